"""Deleting what people handed in: on request, or by age."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, delete, select, text
from sqlalchemy.orm import Session

from storage.checkpoints import Saver, scrub
from storage.records.classwork import Draft, MarkedEssay, Thread, Work
from storage.records.database import Database
from storage.records.files import File, StoredDocument
from storage.records.messages import Person, Post, Request
from storage.records.papers import PaperGraph
from storage.records.replies import Reply
from storage.records.runs import Case, Run

BATCH = 500


def erase(db: Database, saver: Saver, *, before: float, owner: str | None = None, keep_assessed: bool = False) -> None:
    """Delete one person's work, or everyone's, from before a time. Assignments and the library stay.

    With `keep_assessed`, drafts handed in for an assignment stay too, with all that they need.
    """

    def due(table: Any) -> list[ColumnElement[bool]]:
        return [table.created < before, *([table.owner == owner] if owner else [])]

    kept_drafts = select(Draft.id).where(Draft.assignment_id != "") if keep_assessed else None
    doomed_drafts = select(Draft.id).where(*due(Draft), *([Draft.assignment_id == ""] if keep_assessed else []))
    spared = [] if kept_drafts is None else [Run.draft_id.not_in(kept_drafts)]
    doomed_runs = select(Run).where(
        Run.draft_id.in_(doomed_drafts) | Run.id.in_(select(Run.id).where(*due(Run), *spared))
    )
    # Checkpoints go first: once a run's row is gone, nothing says where they are.
    for run in db.all(doomed_runs):
        saver.delete_thread(run.checkpoint)
    with db.write() as session:
        run_ids = doomed_runs.with_only_columns(Run.id)
        session.execute(delete(Case).where(Case.run_id.in_(run_ids)))
        session.execute(delete(Run).where(Run.id.in_(run_ids)))
        session.execute(delete(MarkedEssay).where(MarkedEssay.id.in_(doomed_drafts)))
        session.execute(delete(Draft).where(Draft.id.in_(doomed_drafts)))
        if owner is None:
            session.execute(delete(MarkedEssay).where(*due(MarkedEssay)))
        session.execute(delete(Work).where(*due(Work), Work.id.not_in(select(Draft.work_id))))
        session.execute(delete(Thread).where(*due(Thread), Thread.work_id.not_in(select(Work.id))))
        for table in (Request, Reply, PaperGraph, *([] if keep_assessed else [Post])):
            session.execute(delete(table).where(*due(table)))
        in_use = select(Draft.document_id).union(select(Run.document_id), select(MarkedEssay.document_id))
        session.execute(delete(StoredDocument).where(*due(StoredDocument), StoredDocument.id.not_in(in_use)))
        files_in_use = {file for ids in session.scalars(select(Draft.file_ids)) for file in ids}
        files_in_use.update(session.scalars(select(Work.rubric_file)))
        _delete_files(session, set(session.scalars(select(File.id).where(*due(File)))) - files_in_use)
        if owner and not keep_assessed:
            session.execute(delete(Person).filter_by(owner=owner))
    if db.engine.dialect.name == "sqlite":
        with db.read() as session:  # the write-ahead log still holds the old pages
            session.execute(text("PRAGMA wal_checkpoint(TRUNCATE)"))
    scrub(saver)


def erase_leftovers(db: Database, owner: str, since: float) -> None:
    """What a job cached for someone after they were forgotten."""
    with db.write() as session:
        for table in (Reply, PaperGraph):
            session.execute(delete(table).where(table.owner == owner, table.created >= since))


def _delete_files(session: Session, ids: Collection[str]) -> None:
    ordered = sorted(ids)
    for start in range(0, len(ordered), BATCH):
        session.execute(delete(File).where(File.id.in_(ordered[start : start + BATCH])))
