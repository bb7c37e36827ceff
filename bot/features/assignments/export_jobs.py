"""Sends a teacher the grades of an assignment, or of a whole course."""

from bot.actions.export_grades import GradeSheet, assignment_grades, course_grades
from bot.classroom.course_totals import announced_in
from bot.features.assignments.ids import AssignmentJob
from bot.jobs.names import Job
from bot.payloads import OnCourse
from bot.slack.context import Bot, Handlers
from bot.slack.posting import Place


def export_assignment(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    assignment = bot.assignment(request)
    bot.people.update_roster(assignment, names=True)
    _send(bot, job, request.owner, assignment_grades(bot.db, assignment))
    return []


def export_course(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    course = bot.people.courses.get(OnCourse.of(request).course)
    for assignment in announced_in(bot.db, course):
        bot.people.update_roster(assignment, names=True)
    _send(bot, job, request.owner, course_grades(bot.db, course, bot.people.courses.handed_in_to(request.owner)))
    return []


def _send(bot: Bot, job: Job, teacher: str, sheet: GradeSheet) -> None:
    said = "Grades. A total is empty while a criterion has no mark, unless that criterion was added after the marking."
    bot.poster.upload(job.key, Place(teacher), sheet.files, said)


HANDLERS: Handlers = {AssignmentJob.GRADES: export_assignment, AssignmentJob.COURSE_GRADES: export_course}
