"""Reviewing an essay, and what follows in its thread."""

from collections.abc import Callable
from typing import Any

from bot.actions import workflows
from bot.actions.runs import again, follow, lane_of_run, research_for
from bot.classroom import grading
from bot.classroom.assignment_settings import submission_for
from bot.classroom.cases import PAUSES, raised_by, suspicion_decided
from bot.classroom.failed_reviews import NEED_A_PERSON, went_no_better
from bot.classroom.work import StudentWork
from bot.features.concerns import jobs as concerns
from bot.features.intake import practice
from bot.features.intake import views as intake_views
from bot.features.intake.jobs import withdrawable
from bot.features.marking import calibration, cases
from bot.features.outages.views import NO_DRAFT_USED
from bot.features.reviews import look_ups, views
from bot.features.reviews.ids import ReviewJob
from bot.features.reviews.payloads import Asking
from bot.features.reviews.showing import draft_of, previous, shown, upload_marked_up, work_of
from bot.jobs.names import Job, SharedJob
from bot.payloads import EssayInputs, Sent
from bot.slack.blocks import notice
from bot.slack.context import Bot, Handlers, place_of
from bot.slack.markup import Markup, bold, joined, md
from bot.slack.model_sessions import session_on
from bot.slack.posting import Place
from graphs.essay import answers
from graphs.essay.graph import was_skipped
from graphs.gate import Decision
from storage.errors import Refused
from storage.records.classwork import Draft, Work, drafts_of, work_in_thread
from storage.records.messages import Request
from storage.records.runs import Case, CaseKind, Run, RunState, Setback

REPLACES = "This replaces the review that a teacher was looking at."
_NOT_ASKED = (
    "To keep that private, I have not put your question to the course's staff. "
    "If you also have one about your work, press Ask a teacher again."
)


def review(bot: Bot, job: Job) -> list[Job]:
    run = bot.db.get(Run, job.id)
    if run.state == RunState.QUEUED and run.draft_id and EssayInputs.of(run).submission.assignment_id:
        bot.services.require_budget()
    try:
        return proceed(bot, run)
    except Refused as refusal:  # such as a rubric that cannot be read, which must not use up a draft
        if draft := bot.db.find(Draft, run.id):
            grading.discard(bot.db, draft)
        if draft and not run.result and EssayInputs.of(run).submission.rubric_file:
            bot.db.change(bot.db.get(Work, draft.work_id), rubric_file="")
            raise Refused(f"{refusal} {intake_views.ANOTHER_RUBRIC}") from None
        raise


def review_again(bot: Bot, run: Run, run_id: str, asked: Request, *, fresh: bool = False, **inputs: str) -> Job:
    """On the assignment's terms of today. A suspicion that a teacher has decided is not raised again."""
    work, submission = work_of(bot.db, run), EssayInputs.of(run).submission
    if work:
        submission = submission_for(work.assignment, run.document_id) if work.assignment else submission
        submission = submission.model_copy(update={"cleared": suspicion_decided(bot.db, work, run.document_id)})
    more = EssayInputs(submission=submission, asked_by=asked.owner, asked_in=asked.id).stored(**inputs)
    return again(bot, run, run_id, fresh=fresh, **more)


def proceed(bot: Bot, run: Run, decision: Decision | None = None) -> list[Job]:
    """Run or resume the graph, then post what the student should see."""
    resume(bot, run, decision)
    if run.state not in (RunState.PAUSED, RunState.DONE):
        return []
    concerns.in_review(bot, run)
    work, inputs, moot = work_of(bot.db, run), EssayInputs.of(run), list[Case]()
    if work and work[run.draft_id].draft.withdrawn and not work[run.draft_id].draft.grades:  # while it was reviewed
        cases.set_aside(bot, run)
        return []
    spared = work is not None and _settle_setback(bot, run, work)
    if work:
        # Once a teacher has sent it back, it has already taken the first review's place.
        no_better = inputs.mends and not run.loop and went_no_better(bot.db.get(Run, inputs.mends), run)
        if no_better or not grading.record(bot.db, work, run):
            return _keep_the_last(bot, run, inputs, work)
        work = StudentWork.holding(bot.db, work[run.draft_id].draft)
        moot = cases.close_moot(bot, work, by=run.id) if len(work.drafts) > 1 or run.id != run.draft_id else []
    key, place = f"{run.id}:review:{run.loop}", place_of(run)
    lead = joined(" ", [inputs.lead, any(case.kind in PAUSES for case in moot) and REPLACES, spared and NO_DRAFT_USED])
    if run.state == RunState.PAUSED:
        if not run.loop:
            bot.poster.post(key, place, views.with_a_teacher(shown(bot.db, run).review, lead))
        return cases.open_case(bot, run, cases.pause_case(run))
    seen = shown(bot.db, run, work=work)
    bot.poster.post(key, place, views.review_message(seen, run.id, lead=lead, can_ask=work is not None))
    return [
        Job(ReviewJob.REVIEW_FILE, run.id, lane_of_run(run), tag=str(run.loop)),
        *look_ups.after_review(bot, run),
        *(_raise(bot, run, work) if work else []),
        *(calibration.after_review(bot, work.assignment, run) if work and work.assignment else []),
    ]


def resume(bot: Bot, run: Run, decision: Decision | None) -> None:
    inputs, before = EssayInputs.of(run), previous(bot.db, draft_of(bot.db, run))
    earlier = before[1] if before else None
    workflow = workflows.review(bot.services, inputs.submission, research_for(bot, run), earlier, inputs.guidance)
    show = _progress(bot, run, Markup(inputs.receipt))
    try:
        follow(bot, run, workflow, decision, show)
    finally:
        show("end", None)


def review_file(bot: Bot, job: Job) -> list[Job]:
    run = bot.db.get(Run, job.id)
    upload_marked_up(bot, job.key, place_of(run), run)
    return []


def repeat(bot: Bot, job: Job) -> list[Job]:
    """An identical draft gets the same review."""
    request = bot.request(job)
    draft = bot.db.get(Draft, Sent.of(request).same_as)
    run, lead = (
        bot.db.get(Run, draft.run_id),
        f"This is the same text as draft {draft.number}, so it does not use up a draft.",
    )
    if run.state == RunState.FAILED:
        return [Job(SharedJob.REVIEW, run.id, job.lane, tag=request.id)]
    if run.state == RunState.DONE:
        bot.poster.post(job.key, place_of(request), views.review_message(shown(bot.db, run), run.id, lead=lead))
    else:
        bot.say(request, joined(" ", [lead, run.state == RunState.PAUSED and views.LOOKING]))
    return []


def answer(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    if Sent.of(request).choice and concerns.in_message(bot, request, request.text):  # it was read as a draft till now
        return []
    place = place_of(request)
    work = work_in_thread(bot.db, place.channel, place.thread_ts, place.owner)
    drafts = [draft for draft in drafts_of(bot.db, work_id=work.id) if not draft.withdrawn] if work else []
    run = bot.db.get(Run, drafts[-1].run_id) if drafts else None
    if run is None or run.state != RunState.DONE:
        bot.say(
            request,
            views.LOOKING
            if run and run.state == RunState.PAUSED
            else "There is no review here to answer from. Send a draft, or put your question to your teacher.",
        )
        return []
    bot.db.change(request, about=run.id)
    seen, session = shown(bot.db, run), session_on(bot, request, drafts[-1].assignment_id)
    reply = answers.answer(request.text, seen.essay, seen.review, session, show_marks=seen.marks)
    if reply.concern:
        concerns.pass_on(bot, request, [request.text], "a message")
    elif reply.declined:
        return _to_a_teacher(bot, run, f"{run.id}/question-{request.id}", request.text)
    else:
        bot.poster.post(job.key, place, views.answer(reply))
    return []


def ask_teacher(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    case_id = Asking.of(request).case
    if concerns.in_message(bot, request, request.text):  # a case would show it to all of the staff
        place = place_of(request)
        bot.poster.post(job.key, place if place.private else Place(request.owner), notice(_NOT_ASKED))
        return []
    return _to_a_teacher(bot, bot.db.get(Run, cases.run_id_of(case_id)), case_id, request.text)


def _to_a_teacher(bot: Bot, run: Run, case_id: str, asked: str) -> list[Job]:
    bot.say(run, md("I have passed on your question. {}", views.LOOKING), key=f"asked:{case_id}")
    question = Case(id=case_id, owner=run.owner, run_id=run.id, kind=CaseKind.QUESTION, reason=asked)
    return cases.open_case(bot, run, question)


def _settle_setback(bot: Bot, run: Run, work: StudentWork) -> bool:
    """Say whether it has spared a draft. What needs a person is never at the student's cost."""
    if run.setback and not run.result["can_retry"]:  # the graph got round it
        bot.db.change(run, setback=Setback.NONE)
    if run.setback not in NEED_A_PERSON:
        return False
    practice.give_back(bot, run.id)
    if spared := work.assignment is not None and run.id == run.draft_id:
        grading.spare(bot.db, work, run.draft_id)
    return spared


def _keep_the_last(bot: Bot, run: Run, inputs: EssayInputs, work: StudentWork) -> list[Job]:
    """Whoever asked for a run that came out worse is told, once for all that they asked for."""
    if inputs.asked_by in ("", run.owner):
        bot.say(run, "That try went no better, so your review stands. You can try again later.", key="kept")
    else:
        said = (
            "I could not mark {} again in full, because a service failed or marks were lost. "
            "The earlier marks stay. Try again later, from Home."
        )
        what = md("some of {}", bold(work.assignment.name)) if work.assignment else bold(run.title)
        bot.poster.post(f"{inputs.asked_in}:kept", Place(inputs.asked_by), notice(md(said, what)))
    cases.set_aside(bot, run)
    return []


def _raise(bot: Bot, run: Run, work: StudentWork) -> list[Job]:
    """A failed last draft only gathers on the desk: after a deadline there can be a hundred."""
    jobs = []
    for case in raised_by(bot.db, work, run):
        if case.kind == CaseKind.DRAFTS:
            bot.db.add(case)
        else:
            jobs += cases.open_case(bot, run, case)
    return jobs


def _progress(bot: Bot, run: Run, text: Markup) -> Callable[[str, Any], None]:
    """Fills in the receipt as the graph's nodes finish."""
    receipt = bot.poster.find(f"{run.id}:receipt") if run.state == RunState.QUEUED else None
    done: set[str] = set()
    skipped: set[str] = set()

    def show(node: str, update: Any) -> None:
        (skipped if was_skipped(node, update) else done).add(node)
        stages = {"synthesize": "Checking my draft…", "revise": "Checking my revision…", "red_team": "Revising…"}
        if receipt and node not in ("screen", "sources") and not (node == "red_team" and update["step"] != "revise"):
            filled = intake_views.progress(text, done, stages.get(node, ""), skipped, withdrawable(run))
            bot.progress.show(receipt, filled, last=node == "end")

    return show


HANDLERS: Handlers = {
    SharedJob.REVIEW: cases.up_to_its_pause(review),
    ReviewJob.REVIEW_FILE: review_file,
    ReviewJob.REPEAT: repeat,
    ReviewJob.ANSWER: answer,
    ReviewJob.ASK_TEACHER: ask_teacher,
}
