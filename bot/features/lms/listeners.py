"""The one button for Canvas and Moodle."""

from bot.actions.field_error import FieldError
from bot.features.lms import views
from bot.features.lms.ids import LmsAction, LmsForm, LmsJob
from bot.features.lms.payloads import FromLms
from bot.lms.students import Students
from bot.slack.blocks import Block
from bot.slack.ids import SharedAction
from bot.slack.router import Act, Router
from storage.records.classwork import Assignment
from storage.records.messages import Request


def register(router: Router) -> None:
    router.click(SharedAction.LMS, _open)
    router.form(LmsForm.LMS, _send)
    router.click(LmsAction.LMS_COLUMN, _choose_column)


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
    act.open(views.form(act.taught(act.values[0])))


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


def _choose_column(act: Act) -> None:
    assignment, request, column = act.values
    act.taught(assignment)
    asked = FromLms.of(act.bot.db.get(Request, request))
    act.enqueue(LmsJob.LMS, asked.model_copy(update={"column": column, "feedback": False}), by_dm=True)
