"""A teacher's buttons on a case."""

from typing import Any

from bot.actions.field_error import FieldError
from bot.actions.runs import assignment_for
from bot.classroom.grading import Marking
from bot.features.guidance.listeners import keep_for_the_class
from bot.features.marking import form_listeners, views
from bot.features.marking.form_views import unsaved
from bot.features.marking.ids import MarkingAction, MarkingForm
from bot.features.marking.pressed_case import Pressed, run_of
from bot.slack.blocks import Block, Message, notice
from bot.slack.decisions import outcome
from bot.slack.router import Act, Router
from storage.errors import Refused
from storage.records.runs import CaseKind, RunKind


def register(router: Router) -> None:
    router.click(MarkingAction.APPROVE, _approve)
    router.click(MarkingAction.ALLOW_DRAFT, lambda act: _decide(act, "allow_draft"))
    router.click(MarkingAction.ACCEPT_DRAFT, lambda act: _decide(act, "accept_draft"))
    router.click(MarkingAction.KEEP_GRADE, lambda act: _decide(act, "keep_grade"))
    router.click(MarkingAction.REPLY, lambda act: act.open(views.reply_form(Pressed.by(act).case.reason)))
    router.click(MarkingAction.SEND_BACK, _open_send_back)
    router.click(MarkingAction.REJECT, _open_reject)
    router.form(MarkingForm.REPLY, lambda act: _decide_with_note(act, "reply"))
    router.form(MarkingForm.SEND_BACK, _send_back)
    router.form(MarkingForm.REJECT, lambda act: _decide_with_note(act, "reject"))


def _open_send_back(act: Act) -> Message | None:
    pressed = Pressed.by(act)
    if pressed.run.kind == RunKind.PAPER:
        return _decide(act, "send_back")
    if pressed.work and pressed.draft_grade.margin.words:
        raise Refused("A teacher has edited this letter, and I never write over that. Choose Edit to change it.")
    act.open(views.send_back_form(can_keep=assignment_for(act.bot.db, pressed.run) is not None))
    return None


def _send_back(act: Act) -> Block | None:
    """Send a result back with a note, and keep that for the whole class if they asked."""
    note = act.inputs.get("note")
    if note and act.inputs.get("keep") and (assignment := assignment_for(act.bot.db, run_of(act))):
        keep_for_the_class(act, assignment, note)
    return _decide_with_note(act, "send_back")


def _open_reject(act: Act) -> Message | None:
    if Pressed.by(act).run.kind == RunKind.PAPER:
        return _decide(act, "reject")
    act.open(views.reject_form())
    return None


def _approve(act: Act) -> Message | None:
    """Approve the marks, or open the form if any is missing or unseen. A question is then still to be answered."""
    pressed = Pressed.by(act)
    if pressed.lacks_marks:
        form_listeners.open_edit(act, "A criterion has no mark yet. Give it one to approve these marks.")
        return None
    if pressed.has_unseen_marks(on_a_card=not act.modal_id):
        form_listeners.open_edit(
            act, "These are not the marks that you were shown. Check them, and save to approve them."
        )
        return None
    if pressed.case.kind != CaseKind.QUESTION:
        return _decide(act, "approve")
    if not pressed.draft_grade.approved_by:
        pressed.decide(act, Marking(action="approve", by=act.user))
    act.open(views.reply_form(pressed.case.reason, "The marks are approved. Their question still needs an answer:"))
    return None


def _decide_with_note(act: Act, action: str) -> Block | None:
    if not (note := act.inputs.get("note")):
        raise FieldError("note", "Write something here.")
    try:
        _decide(act, action, note)
    except Refused as refusal:
        return unsaved(refusal.args[0], {act.labels["note"]: note})
    return None


def _decide(act: Act, action: Any, note: str = "") -> Message | None:
    decision = Marking(action=action, by=act.user, note=note)
    Pressed.by(act).decide(act, decision)
    return notice(outcome(decision)) if act.modal_id else None
