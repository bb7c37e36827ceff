"""Opening any student's work from the Home tab."""

from bot.classroom.standing import Standing, assignment_of, counted
from bot.classroom.terms import terms_of
from bot.listeners.router import Act, FieldError, Router
from bot.turns.cases import body_of, card_of, next_case_id
from bot.views import cases as views
from bot.views.blocks import Block
from bot.views.ids import Action, Form
from storage.errors import Refused
from storage.records.classwork import Draft, drafts_of
from storage.records.files import load_document
from storage.records.runs import Case, Run, open_case_of


def register(router: Router) -> None:
    router.click(Action.OPEN_DRAFT, lambda act: act.open(_sheet(act, act.bot.db.get(Draft, act.values[0]))))
    router.click(Action.FIND_STUDENT, open_finder)
    router.form(Form.FIND_STUDENT, find_student)


def open_finder(act: Act) -> None:
    act.taught(act.values[0])
    act.open(views.student_form())


def find_student(act: Act) -> Block:
    assignment = act.taught(act.values[0])
    if not (drafts := drafts_of(act.bot.db, assignment_id=assignment.id, owner=act.inputs["student"])):
        raise FieldError("student", "They have not handed anything in.")
    return _sheet(act, counted([Standing(draft, terms_of(assignment)) for draft in drafts]).draft)


def _sheet(act: Act, draft: Draft) -> Block:
    db = act.bot.db
    act.bot.people.require_teacher(act.user, assignment_of(db, draft))
    run = db.get(Run, draft.run_id)
    if run.state not in ("done", "paused"):
        raise Refused("That draft has no review at the moment.")
    case = open_case_of(db, run.id) or Case(id=next_case_id(db, run), owner=run.owner, run_id=run.id, kind="desk")
    return views.sheet(card_of(act.bot, run, case), body_of(db, run), load_document(db, run.document_id))
