"""A teacher's buttons on a case."""

from typing import Any

from bot.classroom.standing import marked_review
from bot.listeners.router import Act, FieldError, Router
from bot.tasks import Job, new_id
from bot.turns.bot import place_of
from bot.turns.cases import assignment_for, run_id_of
from bot.turns.decisions import OUT_OF_DATE, why_closed
from bot.turns.showing import draft_of
from bot.views import cases as views
from bot.views.blocks import Message, notice
from bot.views.ids import Action, Form
from graphs.gate import Decision
from storage.errors import Refused
from storage.records.runs import Case, Run, open_case_of


def register(router: Router) -> None:
    router.click(Action.APPROVE, lambda act: _decide(act, "approve"))
    router.click(Action.ALLOW_DRAFT, lambda act: _decide(act, "allow_draft"))
    router.click(Action.EDIT, open_edit)
    router.click(Action.SEND_BACK, open_send_back)
    router.click(Action.REJECT, open_reject)
    router.form(Form.EDIT, edit)
    router.form(Form.SEND_BACK, lambda act: _decide_with_note(act, "send_back"))
    router.form(Form.REJECT, lambda act: _decide_with_note(act, "reject"))
    router.click(Action.CONSENT, consent)


def open_edit(act: Act) -> None:
    run = _decidable(act)
    draft = draft_of(act.bot.db, run)
    act.open(views.edit_form(marked_review(run, draft), draft.teacher_comment if draft else ""))


def open_send_back(act: Act) -> Message | None:
    if _decidable(act).kind == "paper":
        return _decide(act, "send_back")
    act.open(views.send_back_form())
    return None


def open_reject(act: Act) -> Message | None:
    if _decidable(act).kind == "paper":
        return _decide(act, "reject")
    act.open(views.reject_form())
    return None


def edit(act: Act) -> None:
    marks = {}
    for number, mark in enumerate(marked_review(_decidable(act), None).marks):
        if (score := act.inputs.get(f"mark {number}")) is not None:
            if not 0 <= score <= mark.max:
                raise FieldError(f"mark {number}", f"Give a mark from 0 to {mark.max:g}.")
            marks[mark.name] = score
    _decide_with_note(act, "edit", marks=marks)


def consent(act: Act) -> None:
    student, asked_at, answer = act.values
    act.bot.people.require_teacher(act.user)
    fields: dict[str, Any] = {
        "student": student,
        "asked_at": float(asked_at),
        "agreed": answer == "yes",
        "card": act.message_ts,
    }
    if not act.enqueue(Job.CONSENT, request_id=new_id(student, "consent", at=asked_at), **fields):
        raise Refused("That has already been decided.")


def _decide_with_note(act: Act, action: str, **more: Any) -> None:
    _decide(act, action, note=act.inputs.get("note") or "", **more)


def _decide(act: Act, action: Any, **more: Any) -> Message | None:
    decision = Decision(action=action, by=act.user, loop=_decidable(act).loop, **more)
    act.enqueue(Job.DECIDE, case=act.values[0], decision=decision.model_dump())
    return notice(views.outcome(decision)) if act.modal_id else None


def _decidable(act: Act) -> Run:
    """Anyone who can see a button can press it, days later and twice. The job's conditional write has the last word."""
    db, case_id = act.bot.db, act.values[0]
    run, case = db.get(Run, run_id_of(case_id)), db.find(Case, case_id)
    if not (run.kind == "paper" and act.user == run.owner and place_of(run).private):
        act.bot.people.require_teacher(act.user, assignment_for(db, run))
    if case and case.state != "open":
        raise Refused(why_closed(case))
    draft = draft_of(db, run)
    if case is None and (run.state != "done" or open_case_of(db, run.id) or (draft and draft.run_id != run.id)):
        raise Refused(OUT_OF_DATE)
    return run
