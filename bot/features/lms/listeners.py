"""The one button for Canvas and Moodle."""

from bot.actions.field_error import FieldError
from bot.actions.likely_cost import likely_cost
from bot.features.lms import views
from bot.features.lms.ids import LmsAction, LmsForm, LmsJob
from bot.features.lms.payloads import FromLms
from bot.features.lms.questions import answers_form, answers_in
from bot.lms.questions import Questions
from bot.lms.students import Students
from bot.slack.blocks import Block
from bot.slack.files import name_of
from bot.slack.ids import SharedAction
from bot.slack.people import NOT_YOURS
from bot.slack.router import Act, Router
from storage.errors import Refused
from storage.records.classwork import Assignment
from storage.records.messages import Request

_A_CLASS = 30  # essays, where the class is not known yet


def register(router: Router) -> None:
    router.click(SharedAction.LMS, _open)
    router.form(LmsForm.LMS, _send)
    router.click(LmsAction.LMS_COLUMN, _choose_column)
    router.click(LmsAction.LMS_IMPORT, _import_what_was_sent)
    router.click(LmsAction.LMS_ANSWER, lambda act: act.open(answers_form(_asked(act).questions)))
    router.form(LmsForm.LMS_ANSWERS, _answer)


def menu_of_students(act: Act, assignment: Assignment) -> Block | None:
    names = Students(act.bot.db, assignment).outside_slack()
    return views.outside_slack(names) if names else None


def student_chosen(act: Act, assignment: Assignment) -> str:
    """Return the student who was picked, from Slack's own menu or from that of the imported ones."""
    if not (given := act.inputs.get("imported")):
        if not act.inputs["student"]:
            raise FieldError("student", "Choose a student.")
        return str(act.inputs["student"])
    if act.inputs["student"]:
        raise FieldError("imported", "Choose only one student.")
    names = Students(act.bot.db, assignment).outside_slack()
    found = [student for student, name in names.items() if given == student or f"({given})" in name]
    found = found or [student for student, name in names.items() if given.casefold() in name.casefold()]
    if len(found) != 1:
        raise FieldError("imported", f"That fits {len(found)} students. Give their number in the LMS.")
    return found[0]


def _open(act: Act) -> None:
    assignment = act.taught(act.values[0])
    act.open(views.form(assignment, likely_cost(act.bot.services, assignment, len(assignment.roster) or _A_CLASS)))


def _send(act: Act) -> None:
    assignment, options = act.taught(act.values[0]), act.inputs["options"] or []
    asked = FromLms(
        assignment=assignment.id,
        zip=next(iter(act.inputs["zip"] or []), None),
        sheet=next(iter(act.inputs["sheet"] or []), None),
        provisional=views.PROVISIONAL in options,
        feedback=views.FEEDBACK in options,
    )
    if not (asked.zip or asked.sheet or asked.feedback):
        raise FieldError("zip", "Give a zip of submissions, or a grade sheet.")
    if asked.zip and options:
        raise FieldError("options", "These are for when grades go out. Leave them, or leave out the zip.")
    act.enqueue(LmsJob.LMS, asked, by_dm=True)


def _asked(act: Act) -> FromLms:
    """Return what was sent in the request that a question is about."""
    act.taught(act.values[0])
    return FromLms.of(act.bot.db.get(Request, act.values[1]))


def _choose_column(act: Act) -> None:
    act.enqueue(LmsJob.LMS, _asked(act).model_copy(update={"column": act.values[2], "feedback": False}), by_dm=True)


def _answer(act: Act) -> None:
    asked = _asked(act)
    answers = answers_in(act.inputs, asked.questions, asked.answers)
    again = asked.model_copy(update={"answers": answers, "questions": Questions(), "feedback": False})
    act.enqueue(LmsJob.LMS, again, by_dm=True)


def _import_what_was_sent(act: Act) -> None:
    assignment, message = act.taught(act.values[0]), act.bot.db.get(Request, act.values[1])
    if message.owner != act.user:
        raise Refused(NOT_YOURS)
    zipped, sheet = (
        next((file for file in message.files if name_of(file).casefold().endswith(suffix)), None)
        for suffix in (".zip", ".csv")
    )
    act.enqueue(LmsJob.LMS, FromLms(assignment=assignment.id, zip=zipped, sheet=sheet), by_dm=True)
