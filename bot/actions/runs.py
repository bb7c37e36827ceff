"""Driving a run's graph, and storing what it yields."""

from collections.abc import Callable, Mapping
from typing import Any

from pydantic import BaseModel

from bot.actions.workflow import Workflow
from bot.classroom.assignment_settings import settings_of
from bot.features.marking.cases import assignment_for
from bot.jobs.names import Job, SharedJob
from bot.payloads import RunInputs
from bot.slack.context import Bot
from bot.slack.model_sessions import session_on
from graphs.clients.model import ModelSession
from graphs.facts import Research
from graphs.gate import Decision, Outcome
from storage.erasure import erase_leftovers
from storage.errors import Refused
from storage.records import Database, digest
from storage.records.runs import Run, RunKind, RunState

JOBS = {RunKind.ESSAY: SharedJob.REVIEW, RunKind.PAPER: SharedJob.PAPER, RunKind.BRIEF: SharedJob.BRIEF}
_OF_ONE_RUN = ("guidance", "lead", "receipt", "asked_by", "asked_in", "mends")


def lane_of_run(run: Run) -> str:
    return RunInputs.of(run).lane or digest(run.channel, run.thread_ts)


def job_for(run: Run) -> Job:
    return Job(JOBS[run.kind], run.id, lane_of_run(run))


def session_for(bot: Bot, run: Run) -> ModelSession:
    """A hand-in waits for the budget before it starts, and is not cut short once it has."""
    assignment = assignment_for(bot.db, run)
    session = session_on(bot, run, assignment.id if assignment else "", rationed=not (assignment and run.draft_id))
    if stand_in := bot.services.stand_in:
        session.model = stand_in(bot.db, run) or session.model
    return session


def research_for(bot: Bot, run: Run) -> Research:
    """What a review or a brief may consult."""
    assignment = assignment_for(bot.db, run)
    library = bot.services.library.of(run.course_id, assignment_id=assignment.id if assignment else "")
    return bot.services.research(session_for(bot, run), settings_of(assignment).readings, library)


def again(bot: Bot, run: Run, run_id: str, *, fresh: bool = False, **inputs: Any) -> Job:
    """Another run on the same text, in the same thread."""
    same = {
        name: getattr(run, name)
        for name in ("owner", "kind", "channel", "thread_ts", "title", "document_id", "draft_id", "course_id")
    }
    kept = {name: value for name, value in run.inputs.items() if name not in _OF_ONE_RUN}
    new = Run(id=run_id, inputs=kept | inputs, fresh=fresh, **same)
    bot.db.add(new)
    return job_for(new)


def next_try(db: Database, run_id: str) -> str:
    """Two presses get the same id, unless the first one's run has been set aside."""
    tried = db.find(Run, again := f"{run_id}r")
    return next_try(db, again) if tried and tried.state == RunState.REPLACED else again


def advance(
    bot: Bot,
    run: Run,
    inputs: Mapping[str, Any],
    context: object,
    result_of: Callable[[Outcome], BaseModel],
    decision: Decision | None = None,
    on_node: Callable[[str, Any], None] = lambda name, update: None,
) -> None:
    """`follow`, for a workflow given in its parts."""
    follow(bot, run, Workflow(run.kind, inputs, context, result_of), decision, on_node)


def follow(
    bot: Bot,
    run: Run,
    workflow: Workflow[BaseModel],
    decision: Decision | None = None,
    on_node: Callable[[str, Any], None] = lambda name, update: None,
) -> None:
    """Take a run to its end or its next pause, unless it is already there."""
    answered = run.state == RunState.PAUSED and decision is not None and decision.loop == run.loop
    if run.state in (RunState.QUEUED, RunState.FAILED) or answered:
        try:
            result, outcome = workflow.advance(bot.graphs[run.kind], run.checkpoint, decision, on_node)
        finally:
            _stop_if_forgotten(bot, run)
        ended = RunState.REJECTED if decision and decision.action == "reject" else RunState.DONE
        state = RunState.PAUSED if outcome.paused else ended
        bot.db.change(run, state=state, result=result.model_dump(mode="json"), loop=outcome.state.get("loop", 0))
    if run.state != RunState.PAUSED:
        bot.services.saver.delete_thread(run.checkpoint)


def _stop_if_forgotten(bot: Bot, run: Run) -> None:
    """Its owner may have asked to be forgotten while the graph ran, and the graph has written more since."""
    if bot.db.find(Run, run.id) is None:
        bot.services.saver.delete_thread(run.checkpoint)
        erase_leftovers(bot.db, run.owner, since=run.created)
        raise Refused("That work has been deleted.")
