"""Assignments, students' work on them, and the marks that calibration learns from."""

from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Mapped, mapped_column

from storage.errors import Refused
from storage.records.database import Database, Dated, Row


class Assignment(Dated, Row):
    """Its state is unannounced, open or closed."""

    __tablename__ = "assignments"

    name: Mapped[str]
    terms: Mapped[dict[str, Any]]
    rubric: Mapped[dict[str, Any]]
    state: Mapped[str] = mapped_column(default="unannounced")
    proposed: Mapped[list[dict[str, Any]]] = mapped_column(default_factory=list)  # rubrics read but not confirmed
    roster: Mapped[list[str]] = mapped_column(default_factory=list)


class Work(Dated, Row):
    """One student's series of drafts, on an assignment or for practice."""

    __tablename__ = "works"

    assignment_id: Mapped[str] = mapped_column(default="")
    question: Mapped[str] = mapped_column(default="")
    rubric_file: Mapped[str] = mapped_column(default="")
    extra_drafts: Mapped[list[str]] = mapped_column(default_factory=list)  # the decisions that each allowed one


class Thread(Dated, Row):
    """A Slack thread in which its owner hands in one piece of work."""

    __tablename__ = "threads"

    channel: Mapped[str]
    ts: Mapped[str]
    work_id: Mapped[str] = mapped_column(index=True)


class Draft(Dated, Row):
    __tablename__ = "drafts"

    work_id: Mapped[str] = mapped_column(index=True)
    assignment_id: Mapped[str] = mapped_column(index=True)
    number: Mapped[int]
    title: Mapped[str]
    document_id: Mapped[str]
    file_ids: Mapped[list[str]]
    sent_at: Mapped[float]
    run_id: Mapped[str]  # its latest review
    summary: Mapped[dict[str, Any]] = mapped_column(default_factory=dict)  # of that review, for lists of a whole class
    withdrawn: Mapped[bool] = mapped_column(default=False)
    teacher_marks: Mapped[dict[str, Any]] = mapped_column(default_factory=dict)  # criterion: [score, max]
    teacher_comment: Mapped[str] = mapped_column(default="")
    approved_by: Mapped[str] = mapped_column(default="")


class MarkedEssay(Dated, Row):
    """A teacher's marks on one essay: a draft's, under the draft's id, or imported."""

    __tablename__ = "examples"

    assignment_id: Mapped[str] = mapped_column(index=True)
    rubric_version: Mapped[str] = mapped_column(index=True)
    teacher: Mapped[str]
    document_id: Mapped[str]
    scales: Mapped[dict[str, Any]]  # each criterion's top mark at the time
    example: Mapped[dict[str, Any]]


def thread_id(channel: str, ts: str, owner: str) -> str:
    return f"{channel}:{ts}:{owner}"


def work_in_thread(db: Database, channel: str, ts: str, owner: str) -> Work | None:
    thread = db.find(Thread, thread_id(channel, ts, owner))
    return db.find(Work, thread.work_id) if thread else None


def bind_thread(db: Database, channel: str, ts: str, work: Work) -> Work:
    """Tie a thread to a piece of work, which may exist already."""
    db.add(work)
    db.add(Thread(id=thread_id(channel, ts, work.owner), owner=work.owner, channel=channel, ts=ts, work_id=work.id))
    return db.get(Work, work.id)


def drafts_of(db: Database, **columns: str) -> list[Draft]:
    return db.all(select(Draft).filter_by(**columns).order_by(Draft.created, Draft.id))


def assignments(db: Database, **columns: str) -> list[Assignment]:
    return db.all(select(Assignment).filter_by(**columns).order_by(Assignment.created.desc()))


def find_assignment(db: Database, name: str) -> Assignment | None:
    return next((a for a in assignments(db) if a.name.casefold() == name.strip().casefold()), None)


def assignment_named(db: Database, name: str) -> Assignment:
    if found := find_assignment(db, name):
        return found
    known = ", ".join(f"“{assignment.name}”" for assignment in assignments(db)[:10])
    raise Refused(
        f"There is no assignment called “{name}”. {f'There are: {known}.' if known else 'There are none yet.'}"
    )


def examples_stamp(db: Database) -> tuple[int, float]:
    """Changes whenever an example is added, replaced or deleted."""
    with db.read() as session:
        count, dates = session.execute(select(func.count(), func.sum(MarkedEssay.created))).one()
    return count, dates or 0
