"""Releasing the feedback that an assignment has held for a teacher to read."""

from bot.actions.release_marks import release_feedback
from bot.actions.runs import work_of
from bot.classroom.gradebook import Gradebook, graded_by, last_graded
from bot.features.marking.announcements import tell_the_group
from bot.features.marking.ids import MarkingAction, MarkingJob
from bot.features.reviews.delivery import post_review
from bot.features.reviews.ids import ReviewJob
from bot.features.reviews.showing import shown
from bot.jobs.home_refresh import refresh_home
from bot.jobs.names import Job
from bot.payloads import OnAssignment
from bot.slack.blocks import Block, button
from bot.slack.context import Bot, Handlers
from bot.slack.markup import count, joined
from bot.slack.router import Act, Router
from storage.records.messages import Request
from storage.records.runs import Run


def register(router: Router) -> None:
    router.click(MarkingAction.RELEASE_FEEDBACK, _ask_to_release)


def release_button(book: Gradebook) -> Block | None:
    """Return the desk's button that releases the rest, while any feedback is held."""
    if not book.held_feedback:
        return None
    warning = (
        f"{count(len(book.held_feedback), 'review')} that you have not approved will go to the students as they stand. "
        "This approves no marks."
    )
    values = (book.assignment.id, last_graded(book.held_feedback), book.section)
    return button("Release held feedback", MarkingAction.RELEASE_FEEDBACK, *values, confirm=warning)


def releasing(book: Gradebook, cause: Request, up_to: float | None = None) -> list[Job]:
    """Return a job to release each held review, in its work's own lane so that it cannot cross with another run."""
    drafts = (draft_grade.draft for draft_grade in graded_by(book.held_feedback, up_to))
    return [Job(MarkingJob.SEND_FEEDBACK, draft.run_id, draft.work_id, tag=cause.id) for draft in drafts]


def release_all(bot: Bot, job: Job) -> list[Job]:
    """Tell a teacher how many reviews they are releasing, and return the jobs that do it."""
    request = bot.request(job)
    asked = OnAssignment.of(request)
    book = Gradebook.of(bot.db, bot.assignment(request), asked.section)
    jobs = releasing(book, request, asked.up_to)
    newer = len(book.held_feedback) - len(jobs)
    rest = newer and f"I am still holding {newer} that came or changed since that button was drawn."
    bot.whisper(request, joined(" ", [f"Releasing {count(len(jobs), 'review')}.", rest]))
    return jobs


def send_feedback(bot: Bot, job: Job) -> list[Job]:
    """Release one draft's review and post it, unless it has gone out since. The job's tag is the teacher's request."""
    asked, request = bot.db.find(Run, job.id), bot.db.find(Request, job.tag)
    if not (asked and request and (work := work_of(bot.db, asked))):
        return []
    if not release_feedback(bot.db, work, asked.draft_id, request):
        return []
    run = bot.db.get(Run, work[asked.draft_id].draft.run_id)
    lead = "Your teacher has released your feedback."
    post_review(bot, job.key, run, shown(bot.db, run), lead, with_rounds=True)
    tell_the_group(bot, job.key, run, "Your group's work has been reviewed.")
    return [Job(ReviewJob.REVIEW_FILE, run.id, job.lane, tag=job.tag), refresh_home(bot.db, request.owner)]


def _ask_to_release(act: Act) -> None:
    assignment = act.taught(act.values[0])
    up_to, section = act.values[1:]
    asked = OnAssignment(assignment=assignment.id, section=section, up_to=float(up_to))
    act.enqueue(MarkingJob.RELEASE_FEEDBACK, asked, by_dm=True)


HANDLERS: Handlers = {MarkingJob.RELEASE_FEEDBACK: release_all, MarkingJob.SEND_FEEDBACK: send_feedback}
