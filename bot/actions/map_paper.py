"""Turns a research paper into its digest and knowledge graph."""

from typing import Any

from bot.actions.read_paper import read_paper
from bot.actions.workflow import Workflow
from bot.services import Services
from graphs.clients.model import ModelSession
from graphs.paper.outcome import paper_of
from graphs.paper.result import Paper
from graphs.paper.state import PaperContext
from storage.documents import Document
from storage.records import Database
from storage.records.files import save_document
from storage.records.runs import Run, RunKind


def map_paper(services: Services, document: Document, name: str) -> Paper:
    """Map a paper for a caller who waits. It is called `name` if it has no title of its own."""
    session = services.session()
    result = paper_workflow(services, save_document(services.db, session.owner, document), session).run_once()
    return result.model_copy(update={"title": result.title or name})


def paper_workflow(services: Services, document_id: str, session: ModelSession) -> Workflow[Paper]:
    """Return the paper graph, ready to run on a stored document."""
    context = PaperContext(session, services.settings.paper)
    return Workflow("paper", {"document_id": document_id}, context, lambda end: paper_of(end.state, services.db))


def queue_paper(
    db: Database, run_id: str, *, owner: str, course_id: str, thread: tuple[str, str], name: str, inputs: dict[str, Any]
) -> Run:
    """Store a run for a paper that has not been fetched yet. Its results go to `thread`, a channel and a time."""
    channel, thread_ts = thread
    run = Run(id=run_id, owner=owner, kind=RunKind.PAPER, channel=channel, thread_ts=thread_ts, title=name)
    run.inputs, run.course_id = inputs, course_id
    db.add(run)
    return run


def attach_paper(db: Database, run: Run, name: str, data: bytes, inputs: dict[str, Any]) -> None:
    """Read the file that was fetched for a run, and store it as the run's document."""
    document = read_paper(name, data)
    document_id = save_document(db, run.owner, document)
    db.change(run, document_id=document_id, title=document.title or run.title, inputs=inputs)
