"""Exporting or deleting a student's data, and deleting imported essays, for a teacher."""

from functools import partial

from bot.actions.delete_imports import delete_marked_essays, delete_submissions
from bot.actions.export_student import data_for_staff
from bot.actions.forget_student import delete_data, kept_of, requests_from, scope_for_staff
from bot.features.marking.cards import remove_buttons
from bot.features.privacy import views
from bot.features.privacy.ids import PrivacyJob
from bot.features.privacy.jobs import settle, tell_the_student
from bot.features.privacy.payloads import DeletingImports, OnStudent
from bot.jobs.home_refresh import refresh_home
from bot.jobs.names import Job
from bot.slack.blocks import notice
from bot.slack.context import Bot, Handlers
from bot.slack.markup import bold, md, person
from bot.slack.posting import Place
from storage.records.courses import in_slack
from storage.records.deletions import Part, Scope
from storage.records.messages import Request, known_as


def export_student(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    asked, teacher = OnStudent.of(request), request.owner
    bot.people.course_with_data_of(teacher, asked.course, asked.student)
    scope = Scope(request.created, Part.COURSE, asked.course)  # a teacher reads nothing that is in no course
    data = data_for_staff(bot.db, asked.student, scope, reader=teacher)
    bot.poster.upload(job.key, Place(teacher), {data.zip_name: data.zipped}, views.ABOUT_THE_STAFFS_COPY)
    bot.db.delete(Request, request.id)
    return []


def delete_student(bot: Bot, job: Job) -> list[Job]:
    """Delete a student's data in one course, and tell them both."""
    request = bot.request(job)
    asked, teacher = OnStudent.of(request), request.owner
    student, course = asked.student, bot.people.course_with_data_of(teacher, asked.course, asked.student)
    who = person(student) if in_slack(student) else bold([*known_as(bot.db, student), "that student"][0])
    done = md("{} deleted the data of {} in {}.", person(teacher), who, bold(course.title))
    waiting = requests_from(bot.db, student, course.id, request.created)
    bot.people.enrol_in_own_courses(student)  # since one that has set no work yet has no class list
    scope = scope_for_staff(bot.db, student, course.id, request.created)
    delete_data(bot.services, {student: scope}, request.id, partial(remove_buttons, bot))
    settle(bot, waiting, done)
    if in_slack(student):
        told = md("{} has deleted your work in {}. {}", person(teacher), bold(course.title), views.SLACK_KEEPS)
        tell_the_student(bot, job, student, told, kept_of(bot.db, student, request.created))
    bot.poster.post(f"{job.key}:done", Place(teacher), notice(done))
    bot.db.delete(Request, request.id)
    return [refresh_home(bot.db, teacher)]


def delete_imports(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    asked, assignment = DeletingImports.of(request), bot.assignment(request)
    if asked.marked:
        delete_marked_essays(bot.services, assignment, request.created)
    if asked.submissions:
        delete_submissions(bot.services, assignment, request.created, request.id, partial(remove_buttons, bot))
    bot.poster.post(job.key, Place(request.owner), views.imports_deleted(assignment.name, asked))
    return [refresh_home(bot.db, request.owner)]


HANDLERS: Handlers = {
    PrivacyJob.EXPORT_STUDENT: export_student,
    PrivacyJob.DELETE_STUDENT: delete_student,
    PrivacyJob.DELETE_IMPORTS: delete_imports,
}
