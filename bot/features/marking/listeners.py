"""A teacher's buttons on a case."""

from typing import Any

from bot.actions.field_error import FieldError
from bot.actions.run_again import is_being_reviewed
from bot.actions.runs import assignment_for
from bot.classroom.grading import Marking
from bot.features.guidance.listeners import keep_for_the_class
from bot.features.marking import form_listeners, views
from bot.features.marking.form_views import unsaved
from bot.features.marking.ids import MarkingAction, MarkingForm
from bot.features.marking.pressed_case import CHANGED, Pressed
from bot.slack.blocks import Block, Message, button, notice
from bot.slack.decisions import outcome
from bot.slack.router import Act, Router
from storage.errors import Refused
from storage.records.runs import CaseKind, Run, RunKind


def register(router: Router) -> None:
    router.click(MarkingAction.APPROVE, _approve)
    router.click(MarkingAction.ALLOW_DRAFT, lambda act: _press(act, "allow_draft"))
    router.click(MarkingAction.ACCEPT_DRAFT, lambda act: _press(act, "accept_draft"))
    router.click(MarkingAction.KEEP_GRADE, lambda act: _press(act, "keep_grade"))
    router.click(MarkingAction.REPLY, lambda act: act.open(views.reply_form(Pressed.by(act).case.reason)))
    router.click(MarkingAction.SEND_BACK, _open_send_back)
    router.click(MarkingAction.REJECT, _open_reject)
    router.form(MarkingForm.REPLY, lambda act: _decide_with_note(act, "reply"))
    router.form(MarkingForm.SEND_BACK, lambda act: _decide_with_note(act, "send_back"))
    router.form(MarkingForm.REJECT, lambda act: _decide_with_note(act, "reject"))


def _open_send_back(act: Act) -> Message | None:
    pressed = Pressed.by(act)
    if pressed.run.kind == RunKind.PAPER:
        return _decide(act, "send_back")
    if pressed.is_out_of_date(act):
        return _look_again(pressed)
    if pressed.work and pressed.draft_grade.margin.words:
        raise Refused("A teacher has edited this letter, and I never write over that. Choose Edit to change it.")
    is_holding = pressed.work is not None and pressed.work.settings.hold_feedback
    goes_unread = is_holding and not pressed.draft_grade.feedback_held
    act.open(views.send_back_form(assignment_for(act.bot.db, pressed.run) is not None, goes_unread))
    return None


def _open_reject(act: Act) -> Message | None:
    pressed = Pressed.by(act)
    if pressed.run.kind == RunKind.PAPER:
        return _decide(act, "reject")
    if pressed.is_out_of_date(act):
        return _look_again(pressed)
    act.open(views.reject_form(pressed.draft_grade if pressed.work else None))
    return None


def _approve(act: Act) -> Message | None:
    """Approve the marks, or open the form if any is missing or unseen. A question is then still to be answered."""
    pressed = Pressed.by(act)
    if pressed.is_out_of_date(act):
        form_listeners.open_edit(act, _what_is_new(pressed))
        return None
    if pressed.lacks_marks:
        form_listeners.open_edit(act, "A criterion has no mark yet. Give it one to approve these marks.")
        return None
    if pressed.is_unseen(on_a_card=not act.modal_id):
        form_listeners.open_edit(act, "This is not the review that you were shown. Check it, and save to approve it.")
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


def _press(act: Act, action: str) -> Message | None:
    pressed = Pressed.by(act)
    return _look_again(pressed) if pressed.is_out_of_date(act) else _decide(act, action)


def _look_again(pressed: Pressed) -> Message:
    return notice(
        f"{CHANGED} Nothing was done.", button("Open it as it is now", MarkingAction.OPEN_DRAFT, pressed.run.draft_id)
    )


def _what_is_new(pressed: Pressed) -> str:
    latest = (pressed.students_work.live or [pressed.draft_grade])[-1].draft
    sent = latest.created > max(pressed.case.created, pressed.draft_grade.draft.created)
    news = f"They have since sent draft {latest.number}." if sent else CHANGED
    return f"{news} Nothing is approved yet: check these marks, and save."


def _decide(act: Act, action: Any, note: str = "") -> Message | None:
    pressed, decision = Pressed.by(act), Marking(action=action, by=act.user, note=note)
    if action != "reply" and pressed.is_out_of_date(act):  # as a form can be by the time it is sent
        raise Refused(CHANGED)
    if action == "send_back" and pressed.work and is_being_reviewed(act.bot.db, pressed.run.draft_id):
        raise Refused("I am reviewing this again already. Send it back once that is done.")
    if act.inputs.get("keep"):
        _keep_note(act, pressed, note)
    pressed.decide(act, decision)
    return notice(outcome(decision)) if act.modal_id else None


def _keep_note(act: Act, pressed: Pressed, note: str) -> None:
    """Keep a note for the whole class, ahead of the decision so that the new review is written under it."""
    case = pressed.about_the_review  # which refuses whatever the decision would
    if assignment := assignment_for(act.bot.db, act.bot.db.get(Run, case.run_id)):
        keep_for_the_class(act, assignment, note)
