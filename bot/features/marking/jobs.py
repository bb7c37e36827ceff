"""A teacher's decision: one conditional write, and then its consequences."""

from bot.actions.allowance import charge_allowance
from bot.actions.runs import again, lane_of_run
from bot.classroom import grading
from bot.classroom.cases import PAUSES
from bot.classroom.gradebook import Gradebook
from bot.classroom.grading import Adjusting, Change, Marking
from bot.classroom.work import StudentWork
from bot.features.intake import practice
from bot.features.library import briefs
from bot.features.marking import adjustments, calibration, cases, views
from bot.features.marking.ids import MarkingJob
from bot.features.marking.payloads import Deciding
from bot.features.papers import jobs as papers
from bot.features.reviews import jobs as reviews
from bot.features.reviews import views as review_views
from bot.features.reviews.ids import ReviewJob
from bot.features.reviews.showing import announce, shown, work_of
from bot.jobs.home_refresh import refresh_home
from bot.jobs.names import Job
from bot.payloads import OnAssignment, OnRun
from bot.slack.context import Bot, Handlers, place_of
from bot.slack.markup import count, md, person
from bot.slack.posting import Place
from storage.records.classwork import Draft
from storage.records.messages import Request
from storage.records.runs import Case, CaseKind, CaseState, Run, RunKind, RunState, close_case

PROCEED = {RunKind.ESSAY: reviews.proceed, RunKind.PAPER: papers.proceed, RunKind.BRIEF: briefs.proceed}
OUT_OF_DATE = "That is out of date: a newer draft or review has replaced it."
_ADJUSTS = {"allow_draft": Adjusting.ALLOW, "accept_draft": Adjusting.CHOOSE}


def why_closed(case: Case) -> str:
    decision = cases.decision_of(case)
    return md("That has already been decided. {}", views.outcome(decision)) if decision else OUT_OF_DATE


def decide(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    asked = Deciding.of(request)
    run, decision = bot.db.get(Run, cases.run_id_of(asked.case)), asked.decision.model_dump()
    bot.db.add(Case(id=asked.case, owner=run.owner, run_id=run.id, kind=CaseKind.DESK))  # any mark can be changed
    case = close_case(bot.db, asked.case, request.id, CaseState.DECIDED, decision)
    if case.closed_by != request.id:
        bot.whisper(request, why_closed(case))
        return []
    answered = [close_case(bot.db, asked.answers, request.id, CaseState.DECIDED, decision)] if asked.answers else []
    jobs = _apply(bot, request, run, case, asked.decision)
    for closed in (case, *answered):
        cases.retire_cards(bot, run, closed)
    if changed := work_of(bot.db, run):
        cases.close_moot(bot, changed, by=request.id)
    return [*jobs, refresh_home(bot.db, request.owner)]


def send_back(bot: Bot, job: Job) -> list[Job]:
    run = bot.db.get(Run, job.id)
    return PROCEED[run.kind](bot, run, cases.decision_of(bot.db.get(Case, job.tag)))


def rerun(bot: Bot, job: Job) -> list[Job]:
    """A user's retry, which goes past the cache."""
    request = bot.request(job)
    asked = OnRun.of(request)
    run = bot.db.get(Run, asked.run)
    run_id = asked.again or f"{run.id}r"
    charge_allowance(bot.services, request)
    if request.owner == run.owner and (theirs := work_of(bot.db, run)) and not theirs.assignment:
        if not bot.db.find(Run, run_id) and practice.is_used_up(bot, run.owner):
            raise practice.refusal(bot, request)
        practice.use_one(bot, run.owner, run_id)
    bot.try_the_model_again()
    bot.whisper(request, "Trying again. The result will appear in the same thread.")
    if run.kind == RunKind.ESSAY:
        return [reviews.review_again(bot, run, run_id, request, fresh=True)]
    return [again(bot, run, run_id, fresh=True)]


def release(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    if (asked := OnAssignment.of(request)).drafts is None:  # picked once, so that another try releases the same
        book = Gradebook.of(bot.db, bot.assignment(request), asked.section)
        chosen = [draft_grade.draft.id for draft_grade in book.releasable]
        bot.db.change(request, fields=asked.stored(drafts=chosen, skipped=len(book.held) - len(chosen)))
        asked = OnAssignment.of(request)
    drafts = filter(None, (bot.db.find(Draft, draft_id) for draft_id in asked.drafts or ()))
    released = [
        draft
        for draft in drafts
        if grading.release(bot.db, StudentWork.holding(bot.db, draft), draft.id, request.owner, request.id)
    ]
    skipped = f" I skipped {asked.skipped} with a criterion unmarked: use Check the next mark." if asked.skipped else ""
    bot.whisper(request, f"Released the marks of {count(len(released), 'student')}.{skipped}")
    return [
        *(Job(MarkingJob.ANNOUNCE_MARKS, draft.run_id, draft.work_id) for draft in released),
        refresh_home(bot.db, request.owner),
    ]


def announce_marks(bot: Bot, job: Job) -> list[Job]:
    return announce(bot, job, "Your marks have been released.")


def announce_terms(bot: Bot, job: Job) -> list[Job]:
    return announce(bot, job, "Your teacher has changed the assignment's settings. These are your marks now.")


def _apply(bot: Bot, request: Request, run: Run, case: Case, decision: Marking) -> list[Job]:
    key, place = f"{case.id}:decision", place_of(run)
    if decision.action == "send_back" and case.kind in PAUSES:
        return [Job(MarkingJob.SEND_BACK, run.id, lane_of_run(run), tag=case.id)]
    if run.kind != RunKind.ESSAY:
        return PROCEED[run.kind](bot, run, decision)
    match decision.action, work_of(bot.db, run):
        case "send_back", _:
            lead = "A teacher asked me to review this again."
            return [reviews.review_again(bot, run, request.id, request, guidance=decision.note, lead=lead)]
        case "reply", _:
            bot.poster.post(key, place if place.private else Place(run.owner), views.replied(case.reason, decision))
        case "keep_grade", _:
            bot.say(run, md("{} has kept your grade, so this draft does not count.", person(decision.by)), key=key)
        case "allow_draft" | "accept_draft", StudentWork() as theirs:
            change = Change(kind=_ADJUSTS[decision.action], by=decision.by, draft_id=run.draft_id)
            adjustments.change(bot, theirs, change, cause=case.id)
        case "reject", theirs:
            reviews.resume(bot, run, decision)
            bot.db.change(run, state=RunState.REJECTED)
            if theirs:
                withdrawal = Change(kind=Adjusting.WITHDRAW, by=decision.by, draft_id=run.draft_id)
                grading.adjust(bot.db, theirs, withdrawal, case.id)
            bot.poster.post(key, place, views.withdrawn("review", decision))
        case _:
            return _approve(bot, request, run, case, decision)
    return []


def _approve(bot: Bot, request: Request, run: Run, case: Case, decision: Marking) -> list[Job]:
    reviews.resume(bot, run, decision)
    unseen, approved = case.kind in PAUSES or run.state == RunState.REPLACED, True
    if theirs := work_of(bot.db, run):
        if case.kind in PAUSES:
            grading.record(bot.db, theirs, run)
        approved = grading.approve(bot.db, StudentWork.of(bot.db, theirs.work), run, decision, case.id)
    if not approved:
        bot.whisper(request, "A criterion has no mark, so the marks are not approved. Open the work and choose Edit.")
    did = "approved" if decision.action == "approve" else "marked"
    lead, seen = approved and md("{} has {} this review.", person(decision.by), did), shown(bot.db, run)
    if unseen or decision.margin:
        said = review_views.review_message(seen, run.id, lead=lead, can_ask=theirs is not None)
    elif approved:
        said = review_views.marks_message(seen, run.id, lead)
    else:
        return []
    bot.poster.post(f"{case.id}:decision", place_of(run), said)
    moving = [calibration.after_marks(theirs.work.assignment_id, case.id)] if theirs and decision.blind else []
    return [*moving, Job(ReviewJob.REVIEW_FILE, run.id, lane_of_run(run), tag=case.id)]


HANDLERS: Handlers = {
    MarkingJob.DECIDE: decide,
    MarkingJob.SEND_BACK: cases.up_to_its_pause(send_back),
    MarkingJob.RERUN: rerun,
    MarkingJob.RELEASE: release,
    MarkingJob.ANNOUNCE_MARKS: announce_marks,
    MarkingJob.ANNOUNCE_TERMS: announce_terms,
}
