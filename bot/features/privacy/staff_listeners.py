"""A teacher's export or deletion of one student's data, and their deletion of an assignment's imported essays."""

from bot.actions.delete_imports import marked_essays, writers_of_imports
from bot.classroom.groups import sharing_marks_of
from bot.features.privacy import views
from bot.features.privacy.ids import PrivacyAction, PrivacyForm, PrivacyJob
from bot.features.privacy.payloads import DeletingImports, OnStudent
from bot.slack.blocks import Block, Message, modal, notice, section
from bot.slack.router import Act, Router
from storage.errors import Refused
from storage.records.classwork import Assignment


def register(router: Router) -> None:
    router.click(PrivacyAction.STUDENT_DATA, _open_data)
    router.click(PrivacyAction.EXPORT_STUDENT, _export)
    router.click(PrivacyAction.DELETE_STUDENT, _delete)
    router.click(PrivacyAction.DELETE_IMPORTS, _open_imports)
    router.form(PrivacyForm.DELETE_IMPORTS, _delete_imports)


def _student(act: Act) -> OnStudent:
    course_id, student = act.values
    return OnStudent(course=act.bot.people.course_with_data_of(act.user, course_id, student).id, student=student)


def _open_data(act: Act) -> None:
    about = _student(act)
    act.open(views.student_data(about, sharing_marks_of(act.bot.db, about.student, about.course)))


def _export(act: Act) -> Message:
    act.enqueue(PrivacyJob.EXPORT_STUDENT, _student(act), by_dm=True)
    return notice(views.COMING)


def _delete(act: Act) -> Message:
    act.enqueue(PrivacyJob.DELETE_STUDENT, _student(act), by_dm=True)
    return notice(views.DELETING)


def _assignment(act: Act) -> Assignment:
    assignment = act.taught(act.values[0])
    act.bot.people.course_led_by(act.user, assignment.course_id)
    return assignment


def _open_imports(act: Act) -> None:
    db, assignment = act.bot.db, _assignment(act)
    marked, submissions = len(marked_essays(db, assignment)), len(writers_of_imports(db, assignment))
    if not (marked or submissions):
        raise Refused(f"No essays have been imported for “{assignment.name}”.")
    act.open(views.imports_form(assignment.name, marked, submissions))


def _delete_imports(act: Act) -> Block:
    chosen = dict.fromkeys(act.inputs["kinds"], True)
    act.enqueue(PrivacyJob.DELETE_IMPORTS, DeletingImports(assignment=_assignment(act).id, **chosen), by_dm=True)
    return modal("Imported essays", section(views.DELETING))
