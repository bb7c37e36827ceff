"""What every run needs, whatever its workflow: its model session, its research, and storing what its graph yields."""

from collections.abc import Callable
from functools import lru_cache, partial
from importlib import import_module
from typing import Any

from langgraph.graph.state import CompiledStateGraph
from pydantic import BaseModel

from bot.actions.workflow import Workflow
from bot.classroom.assignment_settings import settings_of
from bot.classroom.failed_reviews import note_setback
from bot.classroom.work import StudentWork
from bot.payloads import EssayInputs
from bot.services import Services
from graphs.clients.model import ModelSession
from graphs.facts import Research
from graphs.gate import Decision
from storage.checkpoints import Saver
from storage.erasure import erase_leftovers
from storage.errors import Refused, RubricateError
from storage.records import Database
from storage.records.classwork import Assignment, work_with
from storage.records.runs import Run, RunKind, RunState

OnNode = Callable[[str, Any], None]  # called with each node's name and update, as it finishes


def ignore_progress(node: str, update: Any) -> None:
    """Show nothing, for a caller with nobody watching."""


@lru_cache(maxsize=len(RunKind))
def graph_for(kind: RunKind, saver: Saver) -> CompiledStateGraph[Any, Any, Any, Any]:
    """Return the compiled graph for this kind of run. A process has one saver, so each is built once."""
    graph: CompiledStateGraph[Any, Any, Any, Any] = import_module(f"graphs.{kind}.graph").build(saver)
    return graph


def assignment_for(db: Database, run: Run) -> Assignment | None:
    """Return the assignment that a run reviews an essay for, if there is one."""
    assignment_id = run.kind == RunKind.ESSAY and EssayInputs.of(run).submission.assignment_id
    return db.find(Assignment, assignment_id) if assignment_id else None


def work_of(db: Database, run: Run) -> StudentWork | None:
    """Return the work that holds a run's draft. A teacher's sample, a paper and a brief have none."""
    return StudentWork.of(db, work_with(db, run.draft_id)) if run.draft_id else None


def session_for(services: Services, run: Run) -> ModelSession:
    """Return a run's use of the model, which notes on the run any service that lets it down.

    A hand-in waits for the day's budget before it starts, and is not cut short once it has. Any other run is.
    """
    assignment = assignment_for(services.db, run)
    session = services.session(run.owner, run.created if run.fresh else 0, assignment.id if assignment else "")
    session.on_failure = partial(_note_failure, services, run)
    if not (assignment and run.draft_id):
        session.before_call = services.require_budget
    session.model = services.model_for(run)
    return session


def research_for(
    services: Services, session: ModelSession, course_id: str | None, assignment: Assignment | None = None
) -> Research:
    """Return what a review or a brief may consult: its course's readings, with its assignment's first."""
    if assignment:
        library = services.library.of(assignment.course_id, assignment_id=assignment.id)
    else:
        library = services.library.of(course_id).announced() if course_id else services.library
    return services.research(session, settings_of(assignment).readings, library)


def advance_run(
    services: Services,
    run: Run,
    workflow: Workflow[BaseModel],
    decision: Decision | None,
    on_node: OnNode = ignore_progress,
) -> None:
    """Take a run to its end or its next pause, and store its result, unless it is there already."""
    is_answered = run.state == RunState.PAUSED and decision is not None and decision.loop == run.loop
    if run.state in (RunState.QUEUED, RunState.FAILED) or is_answered:
        try:
            result, outcome = workflow.advance(graph_for(run.kind, services.saver), run.checkpoint, decision, on_node)
        finally:
            stop_if_forgotten(services, run)
        ended = RunState.REJECTED if decision and decision.action == "reject" else RunState.DONE
        state = RunState.PAUSED if outcome.paused else ended
        services.db.change(run, state=state, result=result.model_dump(mode="json"), loop=outcome.state.get("loop", 0))
    if run.state != RunState.PAUSED:
        services.saver.delete_thread(run.checkpoint)


def set_aside(services: Services, run: Run) -> None:
    """Mark a run as replaced, and drop its checkpoints, since nobody will resume it."""
    services.saver.delete_thread(run.checkpoint)
    services.db.change(run, state=RunState.REPLACED)


def mark_failed(db: Database, run: Run) -> None:
    """Note that a run's job has given up before the run had a result. It can be tried again."""
    if run.state == RunState.QUEUED:
        db.change(run, state=RunState.FAILED)


def note_unjudged(db: Database, run: Run, is_unjudged: bool) -> None:
    """Note whether the model has still to check a run's text for a concern."""
    db.change(run, inputs=db.get(Run, run.id).inputs | {"unjudged": is_unjudged})


def give_thread(db: Database, run: Run, channel: str, thread_ts: str) -> None:
    """Note where a run's result is to be posted, if that is not where it was sent."""
    db.change(run, channel=channel, thread_ts=thread_ts)


def _note_failure(services: Services, run: Run, error: RubricateError) -> None:
    services.on_failure(error)
    note_setback(services.db, run, error)


def stop_if_forgotten(services: Services, run: Run) -> None:
    """Refuse a run that was deleted while its graph ran, and delete what the graph has written since."""
    if services.db.find(Run, run.id) is None:
        services.saver.delete_thread(run.checkpoint)
        erase_leftovers(services.db, run.owner, since=run.created)
        raise Refused("That work has been deleted.")
