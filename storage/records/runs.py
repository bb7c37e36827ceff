"""Runs of a workflow, and the cases in which a teacher decides on one."""

from enum import StrEnum
from typing import Any

from pydantic import BaseModel
from sqlalchemy import Index, func, select, update
from sqlalchemy.orm import Mapped, mapped_column

from storage.errors import Service
from storage.records.columns import OneOf
from storage.records.courses import FIRST
from storage.records.database import Database, Dated, Row


class RunKind(StrEnum):
    ESSAY = "essay"
    PAPER = "paper"
    BRIEF = "brief"
    MATRIX = "matrix"  # of several papers. It has no graph to run
    QUESTION = "question"  # for a teacher, about no review. It has no graph either


OF_PAPERS = (RunKind.PAPER, RunKind.MATRIX)  # a reply in their threads is a question


class RunState(StrEnum):
    QUEUED = "queued"
    PAUSED = "paused"
    DONE = "done"
    REJECTED = "rejected"
    FAILED = "failed"
    REPLACED = "replaced"  # by a newer run, or set aside for a better one


class Setback(StrEnum):
    """What let a run down, the gravest first. Those that need a person have their service's name."""

    MODEL = Service.MODEL
    BUDGET = Service.BUDGET
    OUTAGE = "outage"  # of the model
    DECLINED = "declined"
    WEB = Service.WEB
    EMBEDDINGS = Service.EMBEDDINGS
    NONE = ""


class CaseKind(StrEnum):
    QUALITY = "quality"
    SUSPICION = "suspicion"
    QUESTION = "question"
    DRAFTS = "drafts"  # the last draft allowed did not pass
    NEWER = "newer"  # a draft came after a teacher's grade
    DECLINED = "declined"  # the model, or its filter, would not handle the essay
    DESK = "desk"  # nothing was asked: a teacher went to the work


class CaseState(StrEnum):
    OPEN = "open"
    DECIDED = "decided"
    REPLACED = "replaced"


class CardPlace(BaseModel, frozen=True):
    channel: str
    ts: str
    thread_ts: str


class Run(Dated, Row):
    """One review, paper, brief or matrix."""

    __tablename__ = "runs"
    __table_args__ = (Index("ix_runs_state_setback", "state", "setback"),)

    kind: Mapped[RunKind] = mapped_column(OneOf(RunKind))
    state: Mapped[RunState] = mapped_column(OneOf(RunState), default=RunState.QUEUED)
    channel: Mapped[str] = mapped_column(default="")
    thread_ts: Mapped[str] = mapped_column(default="")
    title: Mapped[str] = mapped_column(default="")
    document_id: Mapped[str] = mapped_column(default="")
    draft_id: Mapped[str] = mapped_column(default="", index=True)
    inputs: Mapped[dict[str, Any]] = mapped_column(default_factory=dict)
    fresh: Mapped[bool] = mapped_column(default=False)  # a retry, which goes past the cache
    loop: Mapped[int] = mapped_column(default=0)
    result: Mapped[dict[str, Any]] = mapped_column(default_factory=dict)
    course_id: Mapped[str] = mapped_column(default=FIRST)
    setback: Mapped[Setback] = mapped_column(OneOf(Setback), default=Setback.NONE)

    @property
    def checkpoint(self) -> str:
        return checkpoint_of(self.channel, self.thread_ts, self.id)


class Case(Dated, Row):
    """A question put to the teachers."""

    __tablename__ = "cases"

    run_id: Mapped[str] = mapped_column(index=True)
    kind: Mapped[CaseKind] = mapped_column(OneOf(CaseKind))
    reason: Mapped[str] = mapped_column(default="")
    state: Mapped[CaseState] = mapped_column(OneOf(CaseState), default=CaseState.OPEN, index=True)
    cards: Mapped[list[dict[str, Any]]] = mapped_column(default_factory=list)  # where its buttons are
    decision: Mapped[dict[str, Any]] = mapped_column(default_factory=dict)
    closed_by: Mapped[str] = mapped_column(default="")  # the request that closed it

    @property
    def places(self) -> list[CardPlace]:
        return [CardPlace.model_validate(card) for card in self.cards]


def course_holding(kind: RunKind, channel: str, course_id: str) -> str:
    """Return the course whose teachers may export or delete a run. A paper sent by direct message is no course's."""
    return "" if kind in OF_PAPERS and channel.startswith("D") else course_id


def checkpoint_of(channel: str, thread_ts: str, run_id: str) -> str:
    return f"{channel}:{thread_ts}:{run_id}"


def reviews_ahead_of(db: Database, run: Run) -> int:
    ahead = (Run.state == RunState.QUEUED, Run.kind == run.kind, Run.created < run.created)
    return db.all(select(func.count()).where(*ahead, Run.channel != ""))[0]  # an import keeps to its own lanes


def paper_in_thread(db: Database, channel: str, thread_ts: str, **filters: str) -> Run | None:
    """Returns the latest paper, or matrix of papers, whose results went to a thread."""
    papers = select(Run).filter_by(channel=channel, thread_ts=thread_ts, **filters).where(Run.kind.in_(OF_PAPERS))
    return next(iter(db.all(papers.order_by(Run.created.desc()).limit(1))), None) if thread_ts else None


def cases_of(db: Database, run_id: str) -> list[Case]:
    return db.all(select(Case).filter_by(run_id=run_id).order_by(Case.created))


def cases_on(db: Database, *draft_ids: str) -> list[Case]:
    """Returns the cases about any review of these drafts, oldest first."""
    query = select(Case).join(Run, Run.id == Case.run_id).where(Run.draft_id.in_(draft_ids))
    return db.all(query.order_by(Case.created))


def open_case_of(db: Database, run_id: str) -> Case | None:
    return next((case for case in cases_of(db, run_id) if case.state == CaseState.OPEN), None)


def open_cases(db: Database) -> list[Case]:
    return db.all(select(Case).filter_by(state=CaseState.OPEN).order_by(Case.created))


def close_case(db: Database, case_id: str, request_id: str, state: str, decision: dict[str, Any]) -> Case:
    """Closes a case if it is still open, and returns it. The request won if its id is in `closed_by`."""
    with db.write() as session:
        closing = update(Case).filter_by(id=case_id, state=CaseState.OPEN)
        session.execute(closing.values(state=state, decision=decision, closed_by=request_id))
    return db.get(Case, case_id)
