"""Asking a teacher for blind marks, moving the class to their scale, and showing them how the two compare."""

from bot.actions import calibrate_marks
from bot.classroom import blind
from bot.classroom.assignment_settings import rubric_of
from bot.classroom.gradebook import Gradebook
from bot.features.marking import blind_views
from bot.features.marking.cards import remove_buttons
from bot.features.marking.ids import MarkingJob
from bot.jobs.home_refresh import refresh_home
from bot.jobs.names import Job, SharedJob
from bot.slack.context import Bot, Handlers
from bot.slack.posting import Place
from bot.slack.telling_teachers import tell_teachers
from graphs.marking.examples import calibration_for
from storage.records import digest
from storage.records.classwork import OF_AN_ASSIGNMENT, Assignment

_SCORED = "scored"  # ends the tag of a job that comes after scoring, and so must not ask for it again


def ask_for_marks(bot: Bot, job: Job) -> list[Job]:
    """Invite the teachers to mark a few essays blind, once, when enough are in."""
    assignment = bot.db.get(Assignment, job.id)
    ask = None if assignment.asked_for_marks else blind.ask_of(bot.db, Gradebook.of(bot.db, assignment))
    if ask and not ask.check:
        said, owner = blind_views.invitation(assignment, ask), OF_AN_ASSIGNMENT + assignment.id
        tell_teachers(bot, f"{assignment.id}:blind", said, owner, assignment.course_id, assignment)
        bot.db.change(assignment, asked_for_marks=True)
    return []


def score_examples(bot: Bot, job: Job) -> list[Job]:
    """Have the model mark the teacher's essays too, and return the job that then moves the grades."""
    bot.services.require_budget()
    calibrate_marks.score_examples(bot.services, bot.db.get(Assignment, job.id))
    return [Job(SharedJob.RECALIBRATE, job.id, job.id, tag=f"{job.tag}:{_SCORED}")]


def recalibrate(bot: Bot, job: Job) -> list[Job]:
    """Move the provisional grades to the teacher's scale, and return the jobs that tell the students."""
    assignment, cause = bot.db.get(Assignment, job.id), digest(job.key)
    if not job.tag.endswith(_SCORED) and calibrate_marks.needs_scores(bot.services, assignment):
        return [Job(SharedJob.SCORE_EXAMPLES, assignment.id, assignment.id, tag=job.tag)]
    result = calibrate_marks.recalibrate(bot.services, assignment, cause)
    redrawing = _show_side_by_side(bot, assignment, {each.draft.id for each in result.moved})
    remove_buttons(bot, result.closed)
    return [*(Job(MarkingJob.ANNOUNCE_SCALE, d.run_id, d.work_id, tag=cause) for d in result.to_tell), *redrawing]


def _show_side_by_side(bot: Bot, assignment: Assignment, moved: set[str]) -> list[Job]:
    """Send the bot's marks beside the teacher's, once for each round of blind marks, to whoever finished it."""
    calibration = calibration_for(bot.db, rubric_of(assignment), assignment.id)
    book = Gradebook.of(bot.db, assignment)
    marked = [] if calibration.wanted else blind.last_round(book)
    if not (essays := [essay for essay in map(blind.compared, marked) if essay.pairs]):
        return []
    teacher, students_moved = marked[-1].approved_by, book.students_with(moved)
    said = blind_views.side_by_side(book, essays, calibration, students_moved)
    place = Place(OF_AN_ASSIGNMENT + assignment.id, bot.poster.dm(teacher))
    bot.poster.post(f"{marked[-1].draft.id}:compared", place, said)
    return [refresh_home(bot.db, teacher)]


HANDLERS: Handlers = {
    SharedJob.ASK_FOR_MARKS: ask_for_marks,
    SharedJob.SCORE_EXAMPLES: score_examples,
    SharedJob.RECALIBRATE: recalibrate,
}
