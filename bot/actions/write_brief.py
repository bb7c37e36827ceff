"""Answers a question from the library and the web, with a source for every sentence."""

from typing import Any

from bot.actions.workflow import Workflow
from bot.services import Services
from graphs.brief.result import Brief, brief_of
from graphs.brief.state import BriefContext
from graphs.facts import Research
from storage.records import Database
from storage.records.runs import Run, RunKind


def write_brief(services: Services, question: str) -> Brief:
    """Write a brief for a caller who waits."""
    return brief_workflow(services, question, services.research(services.session())).run_once()


def brief_workflow(services: Services, question: str, research: Research) -> Workflow[Brief]:
    """Return the brief graph, ready to run on a question."""
    context = BriefContext(research, services.policy)
    return Workflow("brief", {"question": question}, context, lambda end: brief_of(end.state))


def queue_brief(
    db: Database,
    run_id: str,
    *,
    owner: str,
    course_id: str,
    thread: tuple[str, str],
    title: str,
    inputs: dict[str, Any],
) -> Run:
    """Store a run for a brief that a job will write. It goes to `thread`, a channel and a time."""
    channel, thread_ts = thread
    run = Run(id=run_id, owner=owner, kind=RunKind.BRIEF, channel=channel, thread_ts=thread_ts, title=title)
    run.inputs, run.course_id = inputs, course_id
    db.add(run)
    return run
