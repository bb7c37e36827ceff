"""Runs of a workflow, and the cases in which a teacher decides on one."""

from typing import Any

from sqlalchemy import func, select, update
from sqlalchemy.orm import Mapped, mapped_column

from storage.records.database import Database, Dated, Row


class Run(Dated, Row):
    """One review, paper or brief. Its state is queued, paused, done, rejected or failed."""

    __tablename__ = "runs"

    kind: Mapped[str]
    state: Mapped[str] = mapped_column(default="queued", index=True)
    channel: Mapped[str] = mapped_column(default="")
    thread_ts: Mapped[str] = mapped_column(default="")
    title: Mapped[str] = mapped_column(default="")
    document_id: Mapped[str] = mapped_column(default="")
    draft_id: Mapped[str] = mapped_column(default="", index=True)
    inputs: Mapped[dict[str, Any]] = mapped_column(default_factory=dict)
    fresh: Mapped[bool] = mapped_column(default=False)  # a retry, which goes past the cache
    loop: Mapped[int] = mapped_column(default=0)
    result: Mapped[dict[str, Any]] = mapped_column(default_factory=dict)

    @property
    def checkpoint(self) -> str:
        return f"{self.channel}:{self.thread_ts}:{self.id}"


class Case(Dated, Row):
    """A question put to the teachers. Its state is open, decided or replaced."""

    __tablename__ = "cases"

    run_id: Mapped[str] = mapped_column(index=True)
    kind: Mapped[str]  # quality, suspicion, question, drafts or desk
    reason: Mapped[str] = mapped_column(default="")
    state: Mapped[str] = mapped_column(default="open", index=True)
    cards: Mapped[list[dict[str, Any]]] = mapped_column(default_factory=list)  # where its buttons are
    decision: Mapped[dict[str, Any]] = mapped_column(default_factory=dict)
    closed_by: Mapped[str] = mapped_column(default="")  # the request that closed it


def reviews_ahead_of(db: Database, run: Run) -> int:
    return db.all(select(func.count()).where(Run.state == "queued", Run.kind == run.kind, Run.created < run.created))[0]


def cases_of(db: Database, run_id: str) -> list[Case]:
    return db.all(select(Case).filter_by(run_id=run_id).order_by(Case.created))


def open_case_of(db: Database, run_id: str) -> Case | None:
    return next((case for case in cases_of(db, run_id) if case.state == "open"), None)


def open_cases(db: Database) -> list[Case]:
    return db.all(select(Case).filter_by(state="open").order_by(Case.created))


def close_case(db: Database, case_id: str, request_id: str, state: str, decision: dict[str, Any]) -> Case:
    """One conditional write. The request won if the case comes back with its id in `closed_by`."""
    with db.write() as session:
        closing = update(Case).filter_by(id=case_id, state="open")
        session.execute(closing.values(state=state, decision=decision, closed_by=request_id))
    return db.get(Case, case_id)
