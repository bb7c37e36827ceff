"""Reviewing a draft, and posting what came of it in its thread."""

from bot.actions.calibrate_marks import Need, need_of
from bot.actions.cases import decision_of
from bot.actions.look_up_sources import has_sources_to_look_up
from bot.actions.review_draft import Ending, Reviewed, review_draft, spares_a_draft
from bot.actions.runs import assignment_for
from bot.classroom.cases import PAUSES
from bot.features.concerns.checks import Writing, check_for_concern
from bot.features.concerns.delivery import announce_concern
from bot.features.reviews import views
from bot.features.reviews.delivery import is_personal, place_for_words, post_review, private_place
from bot.features.reviews.ids import ReviewJob
from bot.features.reviews.imported import post_to_members
from bot.features.reviews.receipts import Ticks
from bot.features.reviews.showing import is_held, shown, upload_marked_up
from bot.jobs.names import Job, SharedJob
from bot.jobs.run_jobs import close_cards, lane_of_run, post_cards, recalibrate
from bot.payloads import EssayInputs
from bot.reports.shown import FEEDBACK_HELD
from bot.slack.blocks import notice
from bot.slack.context import Bot, Handlers, place_of
from bot.slack.markup import Markup, bold, joined, md
from bot.slack.model_sessions import session_on
from bot.slack.posting import Place
from graphs.gate import Decision
from graphs.review import Review
from storage import clock
from storage.errors import Refused
from storage.records.classwork import Assignment
from storage.records.files import load_document
from storage.records.runs import Case, CaseKind, Run

REPLACES = "This replaces the review that a teacher was looking at."
NO_DRAFT_USED = "A fault on our side spoiled this review, so it does not use up a draft. Your teachers are being told."
_LET_DOWN = (
    "I could not mark {} again in full, because a service failed, marks were lost or a new review failed my checks. "
    "The earlier marks stay. Try again later, from Home."
)
_NO_MODEL = (
    "I could not mark {} again in full, because some criteria need a language model, and none is set up. "
    "The earlier marks stay. To change them, open the work from Home and choose Edit."
)
_LOOK_UPS = "look-ups"  # one lane for all: Crossref takes one request at a time, from however many machines


def review(bot: Bot, job: Job) -> list[Job]:
    """Review a draft or a sample for the first time."""
    run = bot.db.get(Run, job.id)
    try:
        return review_and_post(bot, run, None)
    except Refused:
        if bot.db.find(Run, run.id):  # intake left it to this review to have the model check the essay
            essay = Writing(load_document(bot.db, run.document_id), EssayInputs.of(run).submission.question)
            check_for_concern(bot, run, essay, assignment_for(bot.db, run), patient=True)
        raise


def review_and_post(bot: Bot, run: Run, decision: Decision | None) -> list[Job]:
    """Run a review, or resume it with a teacher's decision, and post what the student should see."""
    ticks = Ticks(bot, run)
    try:
        reviewed = review_draft(bot.services, run, session_on(bot, run), decision, ticks.on_node)
    except Exception:
        ticks.finish()
        raise
    held = is_held(bot.db, run)
    if held or reviewed.ending != Ending.REVIEWED:
        ticks.finish()
    if reviewed.concern:
        announce_concern(bot, run, reviewed.concern)
    jobs = []
    match reviewed.ending:
        case Ending.REVIEWED if held:
            _say_it_is_held(bot, run, reviewed)
            jobs = _jobs_after(bot, run, reviewed)
        case Ending.REVIEWED:
            jobs = [_post_review(bot, run, reviewed, ticks), *_jobs_after(bot, run, reviewed)]
        case Ending.PAUSED if held:
            _say_it_is_held(bot, run, reviewed)
        case Ending.PAUSED if not run.loop and not decision_of(reviewed.opened[0]):
            said = views.with_a_teacher(shown(bot.db, run).review, _lead(run, reviewed))
            bot.poster.post(f"{run.id}:review:0", place_for_words(bot, run), said)
        case Ending.NO_BETTER:
            _say_the_last_stands(bot, run)
    return [
        *close_cards(run, reviewed.closed),
        *jobs,
        *(post_cards(run, case) for case in reviewed.opened if _has_cards(case)),
    ]


def send_word_file(bot: Bot, job: Job) -> list[Job]:
    """Upload the essay, marked up. It has the marks, so no channel gets it."""
    run = bot.db.get(Run, job.id)
    upload_marked_up(bot, job.key, private_place(bot, run), run)
    return []


def _post_review(bot: Bot, run: Run, reviewed: Reviewed, ticks: Ticks) -> Job:
    """Post a finished review, and return the job that uploads its Word file."""
    work, loop = reviewed.work, str(run.loop)
    seen = shown(bot.db, run, work=work)
    rounds = views.quality_loop(seen) if place_of(run).private or not is_personal(bot.db, run) else []
    on_the_receipt = ticks.finish(*rounds) and bool(rounds)
    post_review(bot, f"{run.id}:review:{loop}", run, seen, _lead(run, reviewed), with_rounds=not on_the_receipt)
    if work and work.work.is_group:
        post_to_members(bot, run)
    return Job(ReviewJob.REVIEW_FILE, run.id, lane_of_run(run), tag=loop)


def _say_it_is_held(bot: Bot, run: Run, reviewed: Reviewed) -> None:
    """Tell a student that their feedback waits for a teacher, once however often the draft is reviewed."""
    is_spared = reviewed.work is not None and spares_a_draft(run, reviewed.work)
    said = views.held(joined(" ", [FEEDBACK_HELD, is_spared and NO_DRAFT_USED]), run.id)
    bot.poster.post(f"{run.draft_id}:held", place_of(run), said)


def _jobs_after(bot: Bot, run: Run, reviewed: Reviewed) -> list[Job]:
    """Return the jobs that add to a finished review: its look-ups, and its calibration."""
    work, jobs = reviewed.work, []
    if has_sources_to_look_up(bot.services, run):
        jobs.append(Job(ReviewJob.LOOK_UP, run.id, _LOOK_UPS, tag=str(run.loop)))
    return jobs + (_calibration_jobs(bot, work.assignment, run) if work and work.assignment else [])


def _lead(run: Run, reviewed: Reviewed) -> Markup:
    """Return what is said above a review: why it was run, what it replaces, and whether it used a draft."""
    replaces = any(case.kind in PAUSES for case in reviewed.closed)
    is_spared = reviewed.work is not None and spares_a_draft(run, reviewed.work)
    return joined(" ", [EssayInputs.of(run).lead, replaces and REPLACES, is_spared and NO_DRAFT_USED])


def _has_cards(case: Case) -> bool:
    """Say whether a case is posted. A failed last draft only gathers on the desk: a deadline can bring a hundred."""
    return case.kind != CaseKind.DRAFTS


def _calibration_jobs(bot: Bot, assignment: Assignment, run: Run) -> list[Job]:
    """Return the job that would bring a review's marks nearer to the teacher's scale, if one would."""
    result = Review.model_validate(run.result)
    match need_of(bot.services, assignment, result):
        case Need.MOVING:
            return [recalibrate(assignment.id, run.id)]
        case Need.SCORES:
            this_hour = f"{result.marker}:{clock.now() // 3600}"  # so a failure is tried again each hour
            return [Job(SharedJob.SCORE_EXAMPLES, assignment.id, assignment.id, tag=this_hour)]
        case Need.BLIND_MARKS:
            return [Job(SharedJob.ASK_FOR_MARKS, assignment.id, assignment.id, tag=run.id)]
    return []


def _say_the_last_stands(bot: Bot, run: Run) -> None:
    """Tell whoever asked for a run that it came out worse, once for all the runs that they asked for."""
    inputs = EssayInputs.of(run)
    if inputs.asked_by in ("", run.owner):
        if not is_held(bot.db, run):
            bot.say(run, "That try went no better, so your review stands. You can try again later.", key="kept")
        return
    said = _NO_MODEL if bot.services.model is None and not run.setback else _LET_DOWN
    assignment = assignment_for(bot.db, run)
    what = md("some of {}", bold(assignment.name)) if assignment else bold(run.title)
    bot.poster.post(f"{inputs.asked_in}:kept", Place(inputs.asked_by), notice(md(said, what)))


HANDLERS: Handlers = {
    SharedJob.REVIEW: review,
    ReviewJob.REVIEW_FILE: send_word_file,
}
