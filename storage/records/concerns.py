"""Disclosures of harm. They stand apart from cases on a run, so nothing that closes or deletes those can reach them."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, delete, select, union, update
from sqlalchemy.orm import Mapped, Session, mapped_column

from storage.records.classwork import Work
from storage.records.database import Database, Dated, Row


class Concern(Dated, Row):
    """What its owner wrote, until a person says that they have followed it up."""

    __tablename__ = "concerns"

    course_id: Mapped[str]
    sentences: Mapped[list[str]]
    found_in: Mapped[str]  # such as "a message"
    cards: Mapped[dict[str, Any]] = mapped_column(default_factory=dict)  # by who was told: its channel and its time
    thread_ts: Mapped[str] = mapped_column(default="")  # in which its owner was last told of it
    told_at: Mapped[float] = mapped_column(default=0)  # and when
    replies: Mapped[dict[str, Any]] = mapped_column(default_factory=dict)  # its owner's words since, by their request
    followed_up_by: Mapped[str] = mapped_column(default="", index=True)
    forgotten: Mapped[bool] = mapped_column(default=False)  # its owner asked for deletion while it was open


def concerns_of(db: Database, owner: str) -> list[Concern]:
    return db.all(select(Concern).filter_by(owner=owner).order_by(Concern.created))


def open_concerns(db: Database) -> list[Concern]:
    return db.all(select(Concern).filter_by(followed_up_by="").order_by(Concern.created))


def close_concern(db: Database, concern_id: str, by: str) -> Concern:
    """Records who followed a concern up, and returns it. The first to say so is the one who is named."""
    with db.write() as session:
        session.execute(update(Concern).filter_by(id=concern_id, followed_up_by="").values(followed_up_by=by))
    return db.get(Concern, concern_id)


def delete_concerns(session: Session, *which: ColumnElement[bool]) -> None:
    """Delete some concerns. Whatever work their owners still have stays shielded, for as long as it is kept."""
    session.execute(update(Work).where(Work.owner.in_(select(Concern.owner).where(*which))).values(shielded=True))
    session.execute(delete(Concern).where(*which))


def shielded_among(db: Database, students: Collection[str]) -> set[str]:
    """Return those who raised a concern, and the groups that have such a member.

    Their work, and what a teacher wrote on it, is never used for anyone else.
    """
    raised = select(Concern.owner).where(Concern.owner.in_(students))
    outlasted = select(Work.owner).where(Work.owner.in_(students), Work.shielded)
    any_member = Work.shielded | Work.owner.in_(select(Concern.owner))
    groups = select(Work.group_of).where(Work.group_of.in_(students), any_member)
    return set(db.all(select(union(raised, outlasted, groups).subquery())))
