"""Releasing held marks, and telling students their marks whenever those change without a decision on their draft."""

from collections.abc import Iterable

from bot.actions.release_marks import drafts_to_release, release_marks
from bot.actions.runs import work_of
from bot.classroom.draft_grade import DraftGrade
from bot.classroom.gradebook import Gradebook, last_graded
from bot.classroom.groups import members_sharing
from bot.classroom.work import StudentWork
from bot.features.marking.ids import MarkingJob
from bot.features.marking.views import draft_line
from bot.features.reviews.delivery import private_place
from bot.features.reviews.ids import ReviewJob
from bot.features.reviews.imported import post_to_members
from bot.features.reviews.showing import is_held, shown
from bot.features.reviews.views import marks_message, review_message
from bot.jobs.home_refresh import refresh_home
from bot.jobs.names import Job
from bot.payloads import OnAssignment
from bot.slack.blocks import Block, button, message, section
from bot.slack.context import Bot, Handlers
from bot.slack.ids import SharedAction
from bot.slack.markup import bold, count, lines, md
from bot.slack.posting import Place
from storage.records.classwork import Assignment, Draft
from storage.records.messages import Request
from storage.records.runs import Run

_SKIPPED = (
    " I skipped {} with an open case or an unmarked criterion, or approved when there were no marks, "
    "or marked since the button was drawn. See Home."
)


def release_marks_button(book: Gradebook) -> Block | None:
    """Return the button that releases the marks which are held now, and none that come later."""
    if not book.releasable:
        return None
    flagged = sum(draft_grade.summary.flagged for draft_grade in book.releasable)
    students = book.students_with({draft_grade.draft.id for draft_grade in book.releasable})
    warning = (
        f"{count(students, 'student')} will see their marks, approved by you. {flagged} of the marks are flagged."
    ) + " They are not on your scale yet." * any(not draft_grade.on_scale for draft_grade in book.releasable)
    values = (book.assignment.id, last_graded(book.held), book.section)
    return button("Release held marks", SharedAction.RELEASE_MARKS, *values, confirm=warning)


def release(bot: Bot, job: Job) -> list[Job]:
    """Release an assignment's held marks, and return a job to tell each student."""
    request = bot.request(job)
    if (asked := OnAssignment.of(request)).drafts is None:  # picked once, so that another try releases the same
        drafts, skipped = drafts_to_release(bot.db, bot.assignment(request), asked.section, asked.up_to)
        bot.db.change(request, fields=asked.stored(drafts=drafts, skipped=skipped))
        asked = OnAssignment.of(request)
    released = release_marks(bot.db, asked.drafts or (), request.owner, request.id)
    rest = _SKIPPED.format(asked.skipped) if asked.skipped else ""
    students = Gradebook.of(bot.db, bot.assignment(request)).students_with({draft.id for draft in released})
    bot.whisper(request, f"Released the marks of {count(students, 'student')}.{rest}")
    telling = [Job(MarkingJob.ANNOUNCE_MARKS, draft.run_id, draft.work_id) for draft in released]
    return [*telling, refresh_home(bot.db, request.owner)]


def marks_again(drafts: Iterable[Draft], cause: Request) -> list[Job]:
    """Return the jobs that tell the writers of these drafts their marks, which new settings or a new lateness moved."""
    return [Job(MarkingJob.ANNOUNCE_TERMS, draft.run_id, draft.work_id, tag=cause.id) for draft in drafts]


def announce_release(bot: Bot, job: Job) -> list[Job]:
    return _announce(bot, job, "Your marks have been released.")


def announce_new_settings(bot: Bot, job: Job) -> list[Job]:
    run, now = bot.db.get(Run, job.id), "These are your marks now."
    if (work := work_of(bot.db, run)) and work.settings.feedback_only:
        now = "This assignment now has no marks."
    elif work and not work[run.draft_id].summary.subtotal_max:
        now = "Your marks are still to come."
    return _announce(bot, job, f"Your teacher has made a change. {now}")


def announce_new_scale(bot: Bot, job: Job) -> list[Job]:
    """Tell a student their calibrated marks, unless those have since been approved, held or replaced."""
    run = bot.db.get(Run, job.id)
    draft_grade = StudentWork.holding(bot.db, bot.db.get(Draft, run.draft_id))[run.draft_id]
    if draft_grade.approved_by or not draft_grade.shows_marks or draft_grade.draft.run_id != run.id:
        return []
    lead = "I have learned from essays that your teacher marked, and have put your marks on their scale."
    return _announce(bot, job, lead)


def tell_the_group(bot: Bot, key: str, run: Run, lead: object) -> None:
    """Tell the others who share a run's marks, if there are any, how those and its letter now stand."""
    if draft := bot.db.find(Draft, run.draft_id):
        post_to_members(bot, run)
        for member, shared in members_sharing(bot.db, draft).items():
            tell_a_member(bot, key, member, shared, lead)


def tell_a_member(bot: Bot, key: str, member: str, shared: DraftGrade, lead: object) -> None:
    """Tell a student what their Home shows of their group's marks, unless those are held."""
    if shared.shows_marks:
        title = bold(bot.db.get(Assignment, shared.draft.assignment_id).name)
        said = md("{}\n{}, handed in with your group. {}", lead, title, draft_line(shared))
        comment = shared.comment and lines(md("*From your teacher*"), shared.comment)
        bot.poster.post(f"{key}:{member}", Place(member), message(said, section(said), section(comment)))


def _announce(bot: Bot, job: Job, lead: str) -> list[Job]:
    """Tell those whose marks these are how they now stand, and return the job for a Word file that agrees."""
    run = bot.db.get(Run, job.id)
    if is_held(bot.db, run):
        return []
    tell_the_group(bot, job.key, run, lead)
    if (work := work_of(bot.db, run)) and work.work.excused:
        return []
    seen = shown(bot.db, run)  # work that was imported in a terminal has no thread yet, and its letter is still to send
    said = marks_message(seen, run.id, lead) if run.channel else review_message(seen, run.id, lead=lead)
    bot.poster.post(job.key, private_place(bot, run), said)
    return [Job(ReviewJob.REVIEW_FILE, run.id, job.lane, tag=job.tag or "released")]


HANDLERS: Handlers = {
    MarkingJob.RELEASE: release,
    MarkingJob.ANNOUNCE_MARKS: announce_release,
    MarkingJob.ANNOUNCE_TERMS: announce_new_settings,
    MarkingJob.ANNOUNCE_SCALE: announce_new_scale,
}
