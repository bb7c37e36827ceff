"""Assignments, students' work on them, and the marks that calibration learns from."""

from collections.abc import Sequence
from enum import StrEnum
from functools import cache
from typing import Any

from pydantic import BaseModel
from sqlalchemy import Select, bindparam, func, select
from sqlalchemy.orm import Mapped, mapped_column, relationship

from storage.errors import Refused
from storage.records.columns import OneOf, Shaped
from storage.records.courses import FIRST
from storage.records.database import DELETED, Database, Dated, Row
from storage.records.grades import Grade

OF_AN_ASSIGNMENT = "assignment:"  # with its id, the owner of its announcements and imported essays
OF_A_CLASS = "class:"  # with an assignment's id, marks what was drawn from all its essays, and goes when any does
_STRAIGHT = str.maketrans("“”„‘’", '"""\'\'')


class AssignmentState(StrEnum):
    UNANNOUNCED = "unannounced"
    OPEN = "open"
    CLOSED = "closed"


class Assignment(Dated, Row):
    __tablename__ = "assignments"

    name: Mapped[str]
    settings: Mapped[dict[str, Any]] = mapped_column("terms")
    rubric: Mapped[dict[str, Any]]
    state: Mapped[AssignmentState] = mapped_column(OneOf(AssignmentState), default=AssignmentState.UNANNOUNCED)
    proposed: Mapped[list[dict[str, Any]]] = mapped_column(default_factory=list)  # rubrics read but not confirmed
    roster: Mapped[list[str]] = mapped_column(default_factory=list)
    course_id: Mapped[str] = mapped_column(default=FIRST)
    asked_for_marks: Mapped[bool] = mapped_column(default=False)  # its teachers have been asked to mark blind
    marks_exported: Mapped[float] = mapped_column(default=0)  # when the bot's marks last left in a sheet
    state_since: Mapped[float] = mapped_column(default=0)  # work that had to wait goes by the state when it was sent


class Preferred(BaseModel, frozen=True):
    """A draft that counts in place of the one that the assignment's rule picks."""

    draft_id: str = ""
    up_to: int = 0  # it gives way to a draft with a higher number
    by_marks: bool = False  # because its total was the higher, and not because its writer asked


class Lateness(BaseModel, frozen=True):
    """What more is known of how late an imported draft was than its `days_late`.

    Each figure is counted from the class's due date when it was stored. That date is kept here once it changes.
    """

    seconds: float | None = None  # after the LMS's deadline
    unknown: bool = False  # the LMS says only that it was late
    undated: bool = False  # the LMS's files do not say whether it was late
    due: float | None = None  # when the LMS said so
    moved_to: float | None = None  # the LMS's deadline, if an extension or a move there has made it a later one
    extension: float | None = None  # the student's own deadline in the LMS, if it has shown one
    given: int | None = None  # the days, as a teacher gave them
    given_due: float | None = None  # when they did
    given_under: float | None = None  # the extension that those were counted from
    given_moved_to: float | None = None  # and the LMS's deadline, if that was a later one


class Work(Dated, Row):
    """One student's series of drafts, on an assignment or for practice."""

    __tablename__ = "works"

    assignment_id: Mapped[str] = mapped_column(default="", index=True)
    question: Mapped[str] = mapped_column(default="")
    rubric_file: Mapped[str] = mapped_column(default="")
    extra_drafts: Mapped[list[str]] = mapped_column(default_factory=list)  # the decisions that each allowed one
    course_id: Mapped[str] = mapped_column(default=FIRST)
    extension: Mapped[float | None] = mapped_column(default=None)  # the student's own due date
    excused: Mapped[bool] = mapped_column(default=False)
    chosen: Mapped[str] = mapped_column(default="")  # the draft that a teacher chose, or graded while it counted
    last_number: Mapped[int] = mapped_column(default=0)  # of a draft, which may have been deleted since
    chosen_before: Mapped[list[str]] = mapped_column(default_factory=list)  # oldest first
    preferred: Mapped[Preferred] = mapped_column(Shaped(Preferred), default_factory=Preferred)
    let_in: Mapped[int] = mapped_column(default=0)  # up to this many drafts are taken after closing
    group_of: Mapped[str] = mapped_column(default="")  # the group that its owner is in
    is_group: Mapped[bool] = mapped_column(default=False)  # its owner is a group's own record, and no student
    shielded: Mapped[bool] = mapped_column(default=False)  # it has outlasted a concern that its owner raised

    @property
    def settled_on(self) -> list[str]:
        """The ids of the drafts that a teacher has settled on, in that order. Some may have gone since."""
        return [*self.chosen_before, self.chosen] if self.chosen else []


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
    withdrawn: Mapped[bool] = mapped_column(default=False)
    days_late: Mapped[int | None] = mapped_column(default=None)  # as its LMS says, if it came from one
    lateness: Mapped[Lateness] = mapped_column(Shaped(Lateness), default_factory=Lateness)
    feedback_held: Mapped[bool] = mapped_column(default=False)  # from its first review until a teacher releases it
    grades: Mapped[list[Grade]] = relationship(
        primaryjoin="Draft.id == foreign(Grade.draft_id)",
        order_by=(Grade.created, Grade.id),
        lazy="selectin",
        passive_deletes="all",  # storing a copy that lacks a grade takes none away
        default_factory=list,
        init=False,
    )

    def __post_init__(self) -> None:
        self.grades = []  # or reading it once the draft is stored would need a session

    @property
    def imported(self) -> bool:
        """Says whether it came from an LMS.

        Then `sent_at` is when it was imported: an LMS's download does not say when work was handed in.
        """
        return self.days_late is not None


class MarkedEssay(Dated, Row):
    """A teacher's marks on one essay: a draft's, under the draft's id, or imported."""

    __tablename__ = "examples"

    assignment_id: Mapped[str] = mapped_column(index=True)
    rubric_version: Mapped[str] = mapped_column(index=True)
    teacher: Mapped[str]
    document_id: Mapped[str]
    scales: Mapped[dict[str, Any]]  # each criterion's top mark at the time
    example: Mapped[dict[str, Any]]


# Every review runs these several times, and building a statement costs more than running it.
_WORK_WITH = select(Work).join(Draft, Draft.work_id == Work.id).where(Draft.id == bindparam("draft_id"))
_EXAMPLES_STAMP = select(func.count(), func.sum(MarkedEssay.created))


def thread_id(channel: str, ts: str, owner: str) -> str:
    return f"{channel}:{ts}:{owner}"


def work_in_thread(db: Database, channel: str, ts: str, owner: str) -> Work | None:
    thread = db.find(Thread, thread_id(channel, ts, owner))
    return db.find(Work, thread.work_id) if thread else None


def thread_of(db: Database, work: Work) -> Thread | None:
    """Return the latest thread in which this work was handed in."""
    return next(iter(db.all(select(Thread).filter_by(work_id=work.id).order_by(Thread.created.desc()))), None)


def bind_thread(db: Database, channel: str, ts: str, work: Work) -> Work:
    """Tie a thread to a piece of work, which may exist already."""
    db.add(work)
    db.add(Thread(id=thread_id(channel, ts, work.owner), owner=work.owner, channel=channel, ts=ts, work_id=work.id))
    return db.get(Work, work.id)


def drafts_of(db: Database, **columns: str) -> list[Draft]:
    return db.all(_drafts_by(*columns), **columns)


def work_with(db: Database, draft_id: str) -> Work:
    if works := db.all(_WORK_WITH, draft_id=draft_id):
        return works[0]
    raise Refused(DELETED)


@cache
def _drafts_by(*columns: str) -> Select[Draft]:
    return select(Draft).filter_by(**{name: bindparam(name) for name in columns}).order_by(Draft.created, Draft.id)


def assignments(db: Database, **columns: str) -> list[Assignment]:
    return db.all(select(Assignment).filter_by(**columns).order_by(Assignment.created.desc()))


def assignment_named(db: Database, name: str, among: Sequence[Assignment] | None = None) -> Assignment:
    among = assignments(db) if among is None else among
    if len(found := titled(among, name)) > 1:
        raise Refused(f"Several courses have an assignment called “{name}”. Name the course too.")
    if found:
        return found[0]
    known = ", ".join(f"“{assignment.name}”" for assignment in among[:10])
    raise Refused(
        f"There is no assignment called “{name}”. {f'There are: {known}.' if known else 'There are none yet.'}"
    )


def titled(among: Sequence[Assignment], name: str) -> list[Assignment]:
    """Returns the assignments with this title.

    It is tried as it was typed, and only then without the quotation marks around it.
    """
    typed = plain_title(name)
    titles = [typed, typed[1:-1].strip()] if typed[:1] in "\"'" and typed[:1] == typed[-1:] else [typed]
    return next(filter(None, ([a for a in among if plain_title(a.name) == title] for title in titles)), [])


def plain_title(name: str) -> str:
    """Returns a title with its case, spaces and quotation marks evened out, since keyboards differ."""
    return " ".join(name.translate(_STRAIGHT).casefold().split())


def examples_stamp(db: Database) -> tuple[int, float]:
    """Returns a value that changes whenever an example is added, replaced or deleted."""
    with db.read() as session:
        count, dates = session.execute(_EXAMPLES_STAMP).one()
    return count, dates or 0
