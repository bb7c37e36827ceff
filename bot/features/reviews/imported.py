"""Reviews of imported work for those in Slack with no thread for it: students linked later, and groups' members."""

from dataclasses import replace

from bot.actions.runs import work_of
from bot.classroom.gradebook import Gradebook
from bot.classroom.groups import groups_draft, members_relying_on
from bot.classroom.work import StudentWork
from bot.features.reviews.delivery import post_review
from bot.features.reviews.ids import ReviewJob
from bot.features.reviews.showing import shown, upload_marked_up
from bot.features.reviews.views import review_message
from bot.jobs.names import Job
from bot.slack.context import Bot, Handlers
from bot.slack.markup import bold, md
from bot.slack.posting import Place
from storage.records import Database
from storage.records.classwork import Assignment, assignments, thread_of
from storage.records.courses import in_slack
from storage.records.runs import Run

_MARKS_ON_HOME = "Home shows any marks, once they are released."


def unposted_reviews(db: Database, course_id: str, cause: str) -> list[Job]:
    """Return the jobs that post a course's imported reviews. Linking a student links all their assignments."""
    return [job for assignment in assignments(db, course_id=course_id) for job in _unposted(db, assignment, cause)]


def _unposted(db: Database, assignment: Assignment, cause: str) -> list[Job]:
    """Return a job for each review that counts or is the latest, and that someone in Slack may not have had."""
    book = Gradebook.of(db, assignment)
    with_readers = {*filter(in_slack, book.counting), *(book.groups[m] for m in filter(in_slack, book.groups))}
    wanted = (
        each for owner in with_readers & book.counting.keys() for each in (book.counting[owner], book.drafts[owner][-1])
    )
    drafts = {each.draft.id: each.draft for each in wanted if each.shows_feedback}.values()
    unposted = (draft for draft in drafts if draft.imported and not db.get(Run, draft.run_id).channel)
    return [Job(ReviewJob.POST_IMPORTED, draft.run_id, draft.work_id, tag=cause) for draft in unposted]


def post_imported(bot: Bot, job: Job) -> list[Job]:
    run = bot.db.get(Run, job.id)
    if not ((work := work_of(bot.db, run)) and work[run.draft_id].shows_feedback):
        return []
    post_to_members(bot, run)
    post_review(bot, f"{run.id}:review:{run.loop}", run, shown(bot.db, run), "", with_rounds=True)
    return [Job(ReviewJob.REVIEW_FILE, run.id, job.lane, tag=str(run.loop))]


def post_groups_letter(bot: Bot, work: StudentWork) -> None:
    """Send the letter on the group's work that now counts for this one, to any member who has not had it."""
    if shared := groups_draft(bot.db, work) or (work.counting if work.work.is_group else None):
        post_to_members(bot, bot.db.get(Run, shared.draft.run_id))


def post_to_members(bot: Bot, run: Run) -> None:
    """Send a group's letter and Word file to each member in Slack, once for each wording of it."""
    work = work_of(bot.db, run)
    if not (work and work.assignment and work.work.is_group and work[run.draft_id].shows_feedback):
        return
    seen = replace(shown(bot.db, run, work=work), marks=False, held=_MARKS_ON_HOME)
    lead = md("This is the feedback on your group's work for {}.", bold(work.assignment.name))
    for theirs in (each.work for each in members_relying_on(bot.db, work[run.draft_id].draft)):
        member, thread = theirs.owner, thread_of(bot.db, theirs)
        place = Place(member, thread.channel, thread.ts) if thread else Place(member)
        key = f"{run.id}:letter:{run.loop}:{work[run.draft_id].rewordings}:{member}"
        posted = bot.poster.post(key, place, review_message(seen, run.id, lead=lead, can_ask=False))
        upload_marked_up(bot, f"{key}:file", place if thread else posted.thread(member), run)


HANDLERS: Handlers = {ReviewJob.POST_IMPORTED: post_imported}
