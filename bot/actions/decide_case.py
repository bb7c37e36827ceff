"""A teacher decides a case: one conditional write, and then its consequences. Safe to do again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from bot.actions.cases import close_moot_cases, run_id_of, settle_cases_after_withdrawal
from bot.actions.review_draft import advance_review
from bot.actions.run_again import review_again
from bot.actions.runs import session_for, work_of
from bot.classroom import adjustments, grading
from bot.classroom.adjustments import Adjusting, Change
from bot.classroom.cases import PAUSES, newer_than_its_grade
from bot.classroom.grading import Marking
from bot.classroom.work import StudentWork
from bot.services import Services
from storage.records.classwork import Work
from storage.records.messages import Request
from storage.records.runs import Case, CaseKind, CaseState, Run, RunKind, RunState, close_case

_ADJUSTMENTS = {
    "allow_draft": Adjusting.ALLOW,
    "accept_draft": Adjusting.CHOOSE,
    "keep_grade": Adjusting.KEEP,
    "send_back": Adjusting.SEND_BACK,
}


class Effect(Enum):
    TOO_LATE = auto()  # the case had been closed, and nothing was done
    TO_RESUME = auto()  # the run's graph is still to be given the decision
    TO_REVIEW_AGAIN = auto()
    ANSWERED = auto()
    ADJUSTED = auto()
    REJECTED = auto()
    APPROVED = auto()
    MARKS_MISSING = auto()  # so they could not be approved


@dataclass(frozen=True)
class Decided:
    """What came of a decision."""

    effect: Effect
    run: Run  # with `TO_REVIEW_AGAIN`, the new one
    case: Case
    closed: Sequence[Case] = ()  # this case, and the others that it has answered or made moot
    change: Change | None = None  # with `ADJUSTED`
    opened: Sequence[Case] = ()  # that the teachers are still to decide
    released: bool = False  # the review had been held, and now goes to its student


def decide_case(services: Services, case_id: str, decision: Marking, request: Request, also_answers: str) -> Decided:
    """Close a case with a decision and carry that out, unless someone else has closed it first.

    `also_answers` is the id of another case to which the same decision is the answer, if there is one.
    """
    db, stored = services.db, decision.model_dump()
    run = db.get(Run, run_id_of(case_id))
    db.add(Case(id=case_id, owner=run.owner, run_id=run.id, kind=CaseKind.DESK))  # any mark can be changed
    case = close_case(db, case_id, request.id, CaseState.DECIDED, stored)
    if case.closed_by != request.id:
        return Decided(Effect.TOO_LATE, run, case)
    answered = [close_case(db, also_answers, request.id, CaseState.DECIDED, stored)] if also_answers else []
    decided = _carry_out(services, run, case, decision, request)
    work = work_of(db, run)
    settle = settle_cases_after_withdrawal if decided.effect == Effect.REJECTED else close_moot_cases
    return replace(decided, closed=[case, *answered, *(settle(services, work, request.id) if work else [])])


def _carry_out(services: Services, run: Run, case: Case, decision: Marking, request: Request) -> Decided:
    db, work = services.db, work_of(services.db, run)
    if work and (kind := _ADJUSTMENTS.get(decision.action)):
        change = Change(kind=kind, by=decision.by, draft_id=run.draft_id)
        adjustments.adjust(db, work, change, case.id)
        if kind != Adjusting.SEND_BACK:
            return Decided(Effect.ADJUSTED, run, case, change=change)
    if run.kind == RunKind.QUESTION:
        return Decided(Effect.ANSWERED, run, case)
    if run.kind != RunKind.ESSAY or (decision.action == "send_back" and case.kind in PAUSES):
        return Decided(Effect.TO_RESUME, run, case)
    match decision.action:
        case "send_back":
            lead = "A teacher asked me to review this again."
            again = review_again(db, run, request.id, request, guidance=decision.note, lead=lead)
            return Decided(Effect.TO_REVIEW_AGAIN, again, case)
        case "reply":
            return Decided(Effect.ANSWERED, run, case)
        case "reject":
            advance_review(services, run, session_for(services, run), decision)
            db.change(run, state=RunState.REJECTED)
            if work:
                withdrawal = Change(kind=Adjusting.WITHDRAW, by=decision.by, draft_id=run.draft_id)
                adjustments.adjust(db, work, withdrawal, case.id)
            return Decided(Effect.REJECTED, run, case)
        case _:
            return _approve(services, run, case, decision)


def _approve(services: Services, run: Run, case: Case, decision: Marking) -> Decided:
    """Approve a review, and release it if it was held. A teacher who marked blind has not read it, so it stays held."""
    db = services.db
    advance_review(services, run, session_for(services, run), decision)
    if (work := work_of(db, run)) is None:  # a sample
        return Decided(Effect.APPROVED, run, case)
    if case.kind in PAUSES:
        grading.record(db, work, run)
    if not grading.approve(db, StudentWork.of(db, work.work), run, decision, case.id):
        return Decided(Effect.MARKS_MISSING, run, case)
    released = not decision.blind and grading.release_feedback(db, work, run.draft_id, decision.by, case.id)
    is_unasked = case.kind in PAUSES and not decision.was_asked_which_counts
    opened = newer_than_its_grade(db, StudentWork.of(db, db.get(Work, work.work.id))) if is_unasked else []
    for each in opened:
        db.add(each)
    return Decided(Effect.APPROVED, run, case, opened=opened, released=released)
