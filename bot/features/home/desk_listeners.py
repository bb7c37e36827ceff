"""The Home tab's desk: turning its pages, and opening any one student's work from it."""

from bot.actions.cases import decides_on
from bot.actions.field_error import FieldError
from bot.classroom.cases import BESIDE_THE_REVIEW, open_on
from bot.classroom.groups import groups_draft_to_show
from bot.classroom.growth import growth_in, works_in
from bot.classroom.work import StudentWork
from bot.features.home import shared_wording_listeners
from bot.features.home.growth_views import across_the_term
from bot.features.home.ids import HomeAction, HomeJob
from bot.features.lms.listeners import menu_of_students, student_chosen
from bot.features.marking import student_views, views
from bot.features.marking.cards import body_of, card_of
from bot.features.marking.ids import MarkingAction, MarkingForm
from bot.features.marking.pressed_case import Pressed
from bot.features.privacy.views import data_button
from bot.jobs.names import SharedJob
from bot.slack.blocks import Block, Message
from bot.slack.people import ONLY_A_TEACHER
from bot.slack.router import Act, Router
from storage.errors import Refused
from storage.records import new_id
from storage.records.classwork import Draft
from storage.records.courses import Desk, Role
from storage.records.files import load_document
from storage.records.runs import Run


def register(router: Router) -> None:
    router.click(HomeAction.DESK, _turn_to)
    router.click(HomeAction.MORE, lambda act: _choose_from_menu(router, act))
    router.click(MarkingAction.OPEN_DRAFT, _open_draft)
    router.click(MarkingAction.FIND_STUDENT, _open_finder)
    router.form(MarkingForm.FIND_STUDENT, _find_student)


def _choose_from_menu(router: Router, act: Act) -> Message | None:
    try:
        return router.as_click(act)
    finally:
        act.enqueue(HomeJob.CLEAR_MENU, request_id=new_id(act.user, act.trigger_id, HomeJob.CLEAR_MENU))


def _open_finder(act: Act) -> None:
    act.open(views.student_form(menu_of_students(act, act.taught(act.values[0]))))


def _find_student(act: Act) -> Block:
    assignment = act.taught(act.values[0])
    student = student_chosen(act, assignment)
    work = StudentWork.on(act.bot.db, assignment, student)
    in_class = student in assignment.roster or act.bot.people.in_class(student, assignment)
    if not work.drafts and not (in_class and act.bot.people.may_hand_in(student, assignment)):
        raise FieldError("student", "They are not a student of this class.")
    shown = next((s for s in (work.counting, *reversed(work.live)) if s and s.reviewed), None)
    return (
        _sheet(act, work, shown.draft.id)
        if shown
        else student_views.without_a_review(work, groups_draft_to_show(act.bot.db, work), _about_the_student(act, work))
    )


def _turn_to(act: Act) -> None:
    assignment_id, section, page = act.values
    desk = Desk(
        id=act.user, owner=act.user, assignment_id=act.taught(assignment_id).id, section=section, page=int(page)
    )
    act.bot.db.put(desk)
    act.enqueue(SharedJob.HOME)


def _open_draft(act: Act) -> None:
    draft = act.bot.db.get(Draft, act.values[0])
    if not decides_on(act.bot.services, act.user, act.bot.db.get(Run, draft.run_id)):
        raise Refused(ONLY_A_TEACHER)
    act.open(_sheet(act, StudentWork.holding(act.bot.db, draft), draft.id))


def _sheet(act: Act, work: StudentWork, draft_id: str) -> Block:
    bot, pressed = act.bot, Pressed.on(act.bot.db, work, draft_id)
    run, beside = pressed.run, [case for case in open_on(bot.db, draft_id) if case.kind in BESIDE_THE_REVIEW]
    card = card_of(bot, run, pressed.about_the_review)
    asides = (block for case in beside for block in views.aside(card_of(bot, run, case)))
    more = [
        *student_views.controls(work, pressed.draft_grade),
        shared_wording_listeners.on_a_sheet(act, pressed.draft_grade.draft),
        *asides,
        *_about_the_student(act, work),
    ]
    return views.sheet(card, body_of(bot.db, run), load_document(bot.db, run.document_id), more)


def _about_the_student(act: Act, work: StudentWork) -> list[Block | None]:
    """Return their marks across this course and, for its teacher, the way to their data.

    An assignment's own assistant sees no other assignment's marks.
    """
    student, course_id = work.work.owner, work.work.course_id
    role = act.bot.people.courses.staff(course_id).get(act.user)
    growth = growth_in(act.bot.db, works_in(act.bot.db, student, course_id)) if role and work.assignment else None
    return [*across_the_term(growth), data_button(course_id, student) if role == Role.TEACHER else None]
