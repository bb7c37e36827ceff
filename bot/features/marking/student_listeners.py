"""The Home tab's desk, and any one student's work from it."""

from bot.actions.field_error import FieldError
from bot.classroom.assignment_settings import due_from, settings_of
from bot.classroom.cases import BESIDE_THE_REVIEW, open_on
from bot.classroom.grading import Adjusting, Change
from bot.classroom.history import history_of
from bot.classroom.work import StudentWork
from bot.features.home import shared_wording_listeners
from bot.features.home.ids import HomeAction
from bot.features.lms import listeners as lms
from bot.features.marking import student_views as work_views
from bot.features.marking import views
from bot.features.marking.cases import body_of, card_of, decides_on
from bot.features.marking.ids import MarkingAction, MarkingForm, MarkingJob
from bot.features.marking.payloads import OnWork
from bot.features.marking.pressed_case import Pressed
from bot.jobs.names import SharedJob
from bot.slack.blocks import Block, Message, notice
from bot.slack.inputs import LAST_MINUTE
from bot.slack.people import ONLY_A_TEACHER
from bot.slack.router import Act, Router
from storage.errors import Refused
from storage.records.classwork import Draft, Work
from storage.records.courses import Desk, in_slack
from storage.records.files import load_document
from storage.records.runs import Run


def register(router: Router) -> None:
    router.click(HomeAction.DESK, _turn_to)
    router.click(MarkingAction.OPEN_DRAFT, _open_draft)
    router.click(MarkingAction.FIND_STUDENT, open_finder)
    router.form(MarkingForm.FIND_STUDENT, find_student)
    router.click(MarkingAction.ADJUST, _adjust)
    router.click(MarkingAction.EXTEND, _open_extension)
    router.form(MarkingForm.EXTENSION, _extend)
    router.click(MarkingAction.HISTORY, _open_history)


def open_finder(act: Act) -> None:
    act.open(views.student_form(lms.menu_of_students(act, act.taught(act.values[0]))))


def find_student(act: Act) -> Block:
    assignment = act.taught(act.values[0])
    student = lms.student_chosen(act, assignment)
    work = StudentWork.on(act.bot.db, assignment, student)
    in_class = student in assignment.roster or act.bot.people.in_class(student, assignment)
    if not work.drafts and not (in_class and act.bot.people.may_hand_in(student, assignment)):
        raise FieldError("student", "They are not a student of this class.")
    shown = next((s for s in (work.counting, *reversed(work.live)) if s and s.reviewed), None)
    return _sheet(act, work, shown.draft.id) if shown else work_views.without_a_review(work)


def _turn_to(act: Act) -> None:
    assignment_id, section, page = act.values
    desk = Desk(
        id=act.user, owner=act.user, assignment_id=act.taught(assignment_id).id, section=section, page=int(page)
    )
    act.bot.db.put(desk)
    act.enqueue(SharedJob.HOME)


def _open_draft(act: Act) -> None:
    draft = act.bot.db.get(Draft, act.values[0])
    if not decides_on(act.bot, act.user, act.bot.db.get(Run, draft.run_id)):
        raise Refused(ONLY_A_TEACHER)
    act.open(_sheet(act, StudentWork.holding(act.bot.db, draft), draft.id))


def _sheet(act: Act, work: StudentWork, draft_id: str) -> Block:
    bot, pressed = act.bot, Pressed.on(act.bot.db, work, draft_id)
    run, beside = pressed.run, [case for case in open_on(bot.db, draft_id) if case.kind in BESIDE_THE_REVIEW]
    card = card_of(bot, run, pressed.about_the_review)
    asides = (block for case in beside for block in views.aside(card_of(bot, run, case)))
    more = [
        *work_views.controls(work, pressed.draft_grade),
        shared_wording_listeners.on_a_sheet(act, pressed.draft_grade.draft),
        *asides,
    ]
    return views.sheet(card, body_of(bot.db, run), load_document(bot.db, run.document_id), more)


def _work(act: Act) -> StudentWork:
    return StudentWork.on(act.bot.db, act.taught(act.values[0]), act.values[1])


def _adjust(act: Act) -> Message:
    _change(act, Change(kind=Adjusting(act.values[2]), by=act.user, draft_id=act.values[3]))
    return notice("Done. I am telling the student." if in_slack(act.values[1]) else "Done.")


def _open_extension(act: Act) -> None:
    work = _work(act)
    act.open(work_views.extension_form(work, work.settings.time_zone))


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
    act.open(work_views.history(work, history_of(act.bot.db, work)))
