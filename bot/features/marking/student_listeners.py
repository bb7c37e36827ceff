"""The buttons with which a teacher changes one student's work, or reads its history."""

from bot.actions.field_error import FieldError
from bot.classroom.assignment_settings import due_from, settings_of
from bot.classroom.grading import Adjusting, Change
from bot.classroom.history import history_of
from bot.classroom.work import StudentWork
from bot.features.marking import student_views
from bot.features.marking.ids import MarkingAction, MarkingForm, MarkingJob
from bot.features.marking.payloads import OnWork
from bot.slack.blocks import Message, notice
from bot.slack.inputs import LAST_MINUTE
from bot.slack.router import Act, Router
from storage.records.classwork import Work
from storage.records.courses import in_slack


def register(router: Router) -> None:
    router.click(MarkingAction.ADJUST, _adjust)
    router.click(MarkingAction.EXTEND, _open_extension)
    router.form(MarkingForm.EXTENSION, _extend)
    router.click(MarkingAction.HISTORY, _open_history)


def _work(act: Act) -> StudentWork:
    return StudentWork.on(act.bot.db, act.taught(act.values[0]), act.values[1])


def _adjust(act: Act) -> Message:
    _change(act, Change(kind=Adjusting(act.values[2]), by=act.user, draft_id=act.values[3]))
    return notice("Done. I am telling the student." if in_slack(act.values[1]) else "Done.")


def _open_extension(act: Act) -> None:
    work = _work(act)
    act.open(student_views.extension_form(work, work.settings.time_zone))


def _extend(act: Act) -> None:
    work, given = _work(act), act.inputs
    settings = settings_of(work.assignment)
    due = due_from(given["date"], given["time"] or LAST_MINUTE, settings.time_zone) if given["date"] else None
    if due is None and work.work.extension is None:
        raise FieldError("date", "Choose a date.")
    if due and settings.due and due <= settings.due:
        raise FieldError("date", f"Choose a time after the class's own, {settings.deadline}.")
    _change(act, Change(kind=Adjusting.EXTEND, by=act.user, due=due))


def _change(act: Act, change: Change) -> None:
    work: Work = _work(act).work
    act.enqueue(
        MarkingJob.ADJUST, OnWork(assignment=work.assignment_id, student=work.owner, change=change), about=work.id
    )


def _open_history(act: Act) -> None:
    work = _work(act)
    act.open(student_views.history(work, history_of(act.bot.db, work)))
