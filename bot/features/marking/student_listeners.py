"""The buttons with which a teacher changes one student's work, or reads its history."""

from bot.actions.field_error import FieldError
from bot.classroom.adjustments import Adjusting, Change
from bot.classroom.assignment_settings import due_from, settings_of
from bot.classroom.draft_grade import DraftGrade
from bot.classroom.groups import groups_draft
from bot.classroom.history import history_of
from bot.classroom.work import StudentWork
from bot.features.marking import student_views
from bot.features.marking.ids import MarkingAction, MarkingForm, MarkingJob
from bot.features.marking.payloads import OnWork
from bot.features.marking.pressed_case import CHANGED
from bot.slack.blocks import Message, notice
from bot.slack.inputs import LAST_MINUTE
from bot.slack.router import Act, Router
from storage import clock
from storage.errors import Refused
from storage.records.classwork import Work
from storage.records.courses import in_slack


def register(router: Router) -> None:
    router.click(MarkingAction.ADJUST, _adjust)
    router.click(MarkingAction.EXTEND, _open_extension)
    router.form(MarkingForm.EXTENSION, _extend)
    router.click(MarkingAction.DAYS_LATE, _open_days_late)
    router.form(MarkingForm.DAYS_LATE, _give_days_late)
    router.click(MarkingAction.HISTORY, _open_history)


def _work(act: Act) -> StudentWork:
    return StudentWork.on(act.bot.db, act.taught(act.values[0]), act.values[1])


def _adjust(act: Act) -> Message:
    work, (_, _, kind, draft_id, *version) = _work(act), act.values
    change = Change(kind=Adjusting(kind), by=act.user, draft_id=draft_id)
    if version not in ([], [work.version]) or not _is_offered(work, change):
        raise Refused(CHANGED)
    _change(act, change)
    return notice("Done. I am telling the student." if in_slack(act.values[1]) else "Done.")


def _is_offered(work: StudentWork, change: Change) -> bool:
    """Say whether the work would be drawn with this change's button now."""
    match change.kind:
        case Adjusting.CHOOSE:
            return any(each.draft.id == change.draft_id and each is not work.counting for each in work.live)
        case Adjusting.ALLOW:
            return not work.takes_a_draft_at(clock.now())
    return change.kind == (Adjusting.STOP_EXCUSING if work.work.excused else Adjusting.EXCUSE)


def _open_extension(act: Act) -> None:
    work = _work(act)
    act.open(student_views.extension_form(work, work.settings.time_zone), *act.values[:2], str(work.work.extension))


def _extend(act: Act) -> None:
    work, given = _work(act), act.inputs
    settings = settings_of(work.assignment)
    due = due_from(given["date"], given["time"] or LAST_MINUTE, settings.time_zone) if given["date"] else None
    if act.values[2:] not in ([], [str(work.work.extension)]):
        raise Refused("Their extension has changed since you opened this. Open their work to see it.")
    if due is None and work.work.extension is None:
        raise FieldError("date", "Choose a date.")
    if due and settings.due and due <= settings.due:
        raise FieldError("date", f"Choose a time after the class's own, {settings.deadline}.")
    shared = groups_draft(act.bot.db, work)
    if due and shared and shared.late and not settings.due:
        raise FieldError(
            "date", "There is no due date to count from. Set one, or give Days late on their group's work."
        )
    if due and due < clock.now() and not any(each.late or each.undated for each in ([shared] if shared else work.live)):
        raise FieldError("date", "That time has passed, and none of their drafts is late.")
    _change(act, Change(kind=Adjusting.EXTEND, by=act.user, due=due))


def _open_days_late(act: Act) -> None:
    act.open(student_views.days_late_form(work := _work(act), _still_there(work, act.values[2])))


def _give_days_late(act: Act) -> None:
    draft = _still_there(_work(act), act.values[2]).draft
    _change(act, Change(kind=Adjusting.DAYS_LATE, by=act.user, draft_id=draft.id, days=int(act.inputs["days"])))


def _still_there(work: StudentWork, draft_id: str) -> DraftGrade:
    if all(each.draft.id != draft_id for each in work.live):
        raise Refused(CHANGED)
    return work[draft_id]


def _change(act: Act, change: Change) -> None:
    work: Work = _work(act).work
    act.enqueue(
        MarkingJob.ADJUST, OnWork(assignment=work.assignment_id, student=work.owner, change=change), about=work.id
    )


def _open_history(act: Act) -> None:
    work = _work(act)
    counting = work.counting or groups_draft(act.bot.db, work)
    act.open(student_views.history(work, counting, history_of(act.bot.db, work)))
