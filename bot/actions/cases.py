"""Opening a case for the teachers, and closing one that no longer needs them."""

from collections.abc import Sequence

from bot.actions.runs import assignment_for, set_aside
from bot.classroom.cases import cases_in, is_moot, left_undecided
from bot.classroom.grading import Marking
from bot.classroom.work import StudentWork
from bot.services import Services
from graphs.gate import Decision, Round
from storage.records import Database
from storage.records.messages import Request
from storage.records.runs import CardPlace, Case, CaseKind, CaseState, Run, RunKind, RunState, cases_of, close_case

OUT_OF_DATE = "That is out of date: a newer draft or review has replaced it."


def run_id_of(case_id: str) -> str:
    """Return the id of the run that a case is about, whether or not the case is stored yet."""
    return case_id.rpartition("/")[0]


def decision_of(case: Case) -> Decision | None:
    """Return what a teacher decided. An open case has no decision, and nor has one that was replaced."""
    return Marking.model_validate(case.decision) if case.decision else None


def decides_on(services: Services, user: str, run: Run) -> bool:
    """Say whether this person is on the staff that a run's cases go to."""
    return user in services.courses.readers(run.course_id, assignment_for(services.db, run))


def rounds_of(run: Run) -> list[Round]:
    """Return the rounds of a run's quality loop."""
    return [Round.model_validate(entry) for entry in run.result["rounds"]]


def open_pause_case(db: Database, run: Run) -> Case:
    """Store the case that asks a teacher about a paused run, and return it."""
    if (suspicion := run.result.get("suspicion")) and not run.loop:
        kind, reason = CaseKind.SUSPICION, suspicion
    else:
        kind, reason = CaseKind.QUALITY, f"{_why_it_ran_out(run)} {run.result.get('why_exhausted', '')}".strip()
    db.add(case := Case(id=_pause_id(run.id, run.loop), owner=run.owner, run_id=run.id, kind=kind, reason=reason))
    return case


def pause_reached(db: Database, run: Run, decision: Decision | None) -> Case | None:
    """Return the case of the pause that an earlier try of this step came to, if it came to one.

    A job that finds one must not drive the graph again, since a teacher may have moved the run on.
    """
    return db.find(Case, _pause_id(run.id, decision.loop + 1 if decision else 0))


def open_question(db: Database, run: Run, case_id: str, question: str) -> Case:
    """Store a student's question about a review for the teachers, and return its case."""
    db.add(case := Case(id=case_id, owner=run.owner, run_id=run.id, kind=CaseKind.QUESTION, reason=question))
    return case


def open_question_alone(db: Database, request: Request, course_id: str, title: str) -> tuple[Run, Case]:
    """Store a question that is about no review. Return its case, and the run that says where it was asked."""
    run = Run(id=request.id, owner=request.owner, kind=RunKind.QUESTION, state=RunState.DONE, title=title)
    run.channel, run.thread_ts, run.course_id = request.channel, request.thread_ts, course_id
    db.add(run)
    return run, open_question(db, run, f"{run.id}/question", request.text)


def note_cards(db: Database, case: Case, cards: Sequence[CardPlace]) -> None:
    """Store where a case has been shown, so that its buttons can be taken away once it is closed."""
    db.change(case, cards=[card.model_dump() for card in cards])


def close_moot_cases(services: Services, work: StudentWork, cause: str) -> list[Case]:
    """Close each case of this work whose subject has gone. Return all that `cause` has closed so, on any try."""
    db = services.db
    for case in cases_in(db, work):
        if case.state == CaseState.OPEN and is_moot(work, case, db.get(Run, case.run_id)):
            close_case(db, case.id, cause, CaseState.REPLACED, {})
    return _end_their_pauses(services, closed_as_moot(cases_in(db, work), cause))


def settle_cases_after_withdrawal(services: Services, work: StudentWork, cause: str) -> list[Case]:
    """Close the cases that a withdrawal makes moot and return them, and ask again about a draft that it uncovers."""
    closed = close_moot_cases(services, work, cause)
    for case in left_undecided(services.db, work):
        services.db.add(case)
    return closed


def close_every_case(services: Services, run_id: str, cause: str) -> list[Case]:
    """Close a run's open cases unanswered. Return all that `cause` has closed so, on any try."""
    for case in cases_of(services.db, run_id):
        close_case(services.db, case.id, cause, CaseState.REPLACED, {})
    return _end_their_pauses(services, closed_as_moot(cases_of(services.db, run_id), cause))


def closed_as_moot(cases: Sequence[Case], cause: str) -> list[Case]:
    """Return those of these cases that `cause` closed with no decision."""
    return [case for case in cases if case.closed_by == cause and case.state == CaseState.REPLACED]


def _end_their_pauses(services: Services, closed: list[Case]) -> list[Case]:
    """Set aside each run that was waiting for one of these cases, and return the cases."""
    for case in closed:
        run = services.db.get(Run, case.run_id)
        if run.state == RunState.PAUSED and case.id == _pause_id(run.id, run.loop):
            set_aside(services, run)
    return closed


def _why_it_ran_out(run: Run) -> str:
    rounds = rounds_of(run)
    if run.loop and not any(each.loop == run.loop for each in rounds):
        return "I could not revise it: the model failed, or the run is out of attempts."
    return f"No round passed my check in {len(rounds)} attempt{'' if len(rounds) == 1 else 's'}."


def _pause_id(run_id: str, loop: int) -> str:
    return f"{run_id}/pause{loop}"
