"""A teacher's decision on a case, and telling the student of it."""

from dataclasses import replace

from bot.actions.cases import decision_of
from bot.actions.decide_case import Decided, Effect, decide_case
from bot.actions.runs import assignment_for, work_of
from bot.classroom.cases import PAUSES
from bot.classroom.grading import Marking
from bot.classroom.groups import members_relying_on
from bot.classroom.work import StudentWork
from bot.features.guidance.offers import offer_to_learn
from bot.features.library.briefs import write_and_post
from bot.features.marking import views
from bot.features.marking.adjustments import tell_of_change
from bot.features.marking.announcements import tell_the_group
from bot.features.marking.cards import remove_buttons
from bot.features.marking.ids import MarkingJob
from bot.features.marking.payloads import Deciding
from bot.features.papers.jobs import map_and_post
from bot.features.reviews.delivery import private_place
from bot.features.reviews.ids import ReviewJob
from bot.features.reviews.imported import post_groups_letter
from bot.features.reviews.jobs import review_and_post
from bot.features.reviews.showing import shown, what_counts
from bot.features.reviews.views import marks_message, review_message
from bot.jobs.home_refresh import refresh_home
from bot.jobs.names import Job
from bot.jobs.run_jobs import job_for, lane_of_run, post_cards, recalibrate
from bot.slack.blocks import notice
from bot.slack.context import Bot, Handlers, place_of
from bot.slack.decisions import post_withdrawal
from bot.slack.markup import bold, md, person
from bot.slack.posting import Place
from storage.records.messages import Request
from storage.records.runs import Case, Run, RunKind, RunState

_RESUME = {RunKind.ESSAY: review_and_post, RunKind.PAPER: map_and_post, RunKind.BRIEF: write_and_post}
_MARKS_MISSING = "A criterion has no mark, so the marks are not approved. Open the work and choose Edit."


def decide(bot: Bot, job: Job) -> list[Job]:
    """Carry out a teacher's decision, tell the student, and take the buttons off the cards that it closes."""
    request = bot.request(job)
    asked = Deciding.of(request)
    decided = decide_case(bot.services, asked.case, asked.decision, request, asked.answers)
    if decided.effect == Effect.TOO_LATE:
        bot.whisper(request, views.why_closed(decided.case))
        return []
    jobs = _tell_the_student(bot, request, decided, asked.decision)
    if decided.effect == Effect.APPROVED:
        _tell_a_colleague(bot, decided)
    if decided.effect in (Effect.APPROVED, Effect.TO_RESUME) and asked.decision.action in ("approve", "edit"):
        tell_the_group(bot, job.key, decided.run, md("{} has checked your group's work.", person(asked.decision.by)))
    remove_buttons(bot, decided.closed)
    if asked.decision.action == "edit" and (assignment := assignment_for(bot.db, decided.run)):
        offer_to_learn(bot, assignment, request.owner)
    cards = (post_cards(bot.db.get(Run, case.run_id), case) for case in decided.opened)
    return [*jobs, *cards, refresh_home(bot.db, request.owner)]


def send_back(bot: Bot, job: Job) -> list[Job]:
    """Resume a paused run with the guidance that a teacher gave in deciding its case."""
    run = bot.db.get(Run, job.id)
    return _RESUME[run.kind](bot, run, decision_of(bot.db.get(Case, job.tag)))


def _tell_the_student(bot: Bot, request: Request, decided: Decided, decision: Marking) -> list[Job]:
    """Post what a decision means for the run's owner, and return the jobs that are still to do."""
    run, case = decided.run, decided.case
    key = f"{case.id}:decision"
    match decided.effect:
        case Effect.TO_RESUME if decision.action == "send_back":  # which takes the model, and so its own job
            return [Job(MarkingJob.SEND_BACK, run.id, lane_of_run(run), tag=case.id)]
        case Effect.TO_RESUME:
            return _RESUME[run.kind](bot, run, decision)
        case Effect.TO_REVIEW_AGAIN:
            return [job_for(run)]
        case Effect.ANSWERED:
            bot.poster.post(key, private_place(bot, run), views.replied(case.reason, decision))
        case Effect.ADJUSTED if decided.change and (work := work_of(bot.db, run)):
            tell_of_change(bot, work, decided.change, case.id)
        case Effect.REJECTED if work := work_of(bot.db, run):
            which = f"the review of draft {work[run.draft_id].draft.number}"
            post_withdrawal(bot, key, place_of(run), "review", decision, which, what_counts(work))
            _tell_of_rejection(bot, key, work, run, decision)
            post_groups_letter(bot, work)
        case Effect.REJECTED:
            post_withdrawal(bot, key, place_of(run), "review", decision)
        case Effect.APPROVED | Effect.MARKS_MISSING:
            return _post_marks(bot, request, decided, decision)
    return []


def _tell_of_rejection(bot: Bot, key: str, work: StudentWork, run: Run, decision: Marking) -> None:
    """Tell the rest of a group that its draft has been rejected, and what counts for them now."""
    draft, title = work[run.draft_id].draft, bold(work.assignment.name if work.assignment else run.title)
    which = md("the review of your group's draft {} of {}", draft.number, title)
    for member in (each.work.owner for each in members_relying_on(bot.db, draft)):
        post_withdrawal(bot, f"{key}:{member}", Place(member), "review", decision, which, what_counts(work))


def _tell_a_colleague(bot: Bot, decided: Decided) -> None:
    """Tell a teacher whose marks this decision has replaced with others, if they may still see the work."""
    if (work := work_of(bot.db, decided.run)) is None:
        return
    now = work[decided.run.draft_id]
    before = replace(now, as_of=[grade.id for grade in now.draft.grades].index(decided.case.id))
    colleagues = set(bot.people.courses.readers(work.work.course_id, work.assignment)) - {now.approved_by}
    if (
        before.is_marked_by_a_teacher
        and before.approved_by in colleagues
        and before.summary.scores != now.summary.scores
    ):
        gave, gives = (f"{each.summary.subtotal:g} / {each.summary.subtotal_max:g}" for each in (before, now))
        whose, title = person(now.draft.owner), bold(work.assignment.name if work.assignment else now.draft.title)
        said = "{} has changed your marks for {} on {}. You gave {}, and it is now {}."
        told = notice(md(said, person(now.approved_by), whose, title, gave, gives))
        bot.poster.post(f"{decided.case.id}:overruled", Place(before.approved_by), told)


def _post_marks(bot: Bot, request: Request, decided: Decided, decision: Marking) -> list[Job]:
    """Post approved marks, with the whole review if the student has not seen it or its comments have changed."""
    run, case, is_approved = decided.run, decided.case, decided.effect == Effect.APPROVED
    if not is_approved:
        bot.whisper(request, _MARKS_MISSING)
    did = "approved" if decision.action == "approve" else "marked"
    lead, work = is_approved and md("{} has {} this review.", person(decision.by), did), work_of(bot.db, run)
    moving = [recalibrate(work.work.assignment_id, case.id)] if work and decision.blind else []
    if work and work[run.draft_id].feedback_held:
        return moving
    is_unseen = decided.released or case.kind in PAUSES or run.state == RunState.REPLACED or not run.channel
    if is_unseen or decision.margin:
        said = review_message(
            shown(bot.db, run, work=work), run.id, lead=lead, can_ask=work is not None, with_rounds=True
        )
    elif is_approved:
        said = marks_message(shown(bot.db, run, work=work), run.id, lead)
    else:
        return []
    bot.poster.post(f"{case.id}:decision", private_place(bot, run), said)
    return [*moving, Job(ReviewJob.REVIEW_FILE, run.id, lane_of_run(run), tag=case.id)]


HANDLERS: Handlers = {MarkingJob.DECIDE: decide, MarkingJob.SEND_BACK: send_back}
