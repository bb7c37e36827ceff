"""When Slack was not heard, and how much of what was missed has been read. No row here names a person."""

from sqlalchemy import delete, func, update
from sqlalchemy.orm import Mapped, mapped_column

from storage.records.database import Database, Row

SLACK = "slack"


class Hearing(Row):
    """One row for all workers. Gaps that have not been read yet are merged into one."""

    __tablename__ = "hearing"

    first: Mapped[float]  # nothing older is ever taken up
    last: Mapped[float]  # when a worker was last known to be listening
    gap_start: Mapped[float | None] = mapped_column(default=None)
    gap_end: Mapped[float] = mapped_column(default=0)


class Bookmark(Row):
    """One person's place in the gap, under the id of their lane."""

    __tablename__ = "bookmarks"

    read_until: Mapped[float] = mapped_column(default=0)
    forgotten: Mapped[float] = mapped_column(default=0)  # when they last asked for their work to be deleted


class HeldJob(Row):
    """A job on a request, which waits until its sender's earlier messages have been read."""

    __tablename__ = "held_jobs"

    job: Mapped[str]
    request_id: Mapped[str]
    lane: Mapped[str] = mapped_column(index=True)
    tag: Mapped[str]
    retry: Mapped[str]
    release_at: Mapped[float]  # at the latest


def note_hearing(db: Database, now: float, *, after_a_gap: bool) -> None:
    gap = {"gap_start": func.coalesce(Hearing.gap_start, Hearing.last), "gap_end": now} if after_a_gap else {}
    with db.write() as session:
        session.execute(update(Hearing).values(last=now, **gap))


def close_gap(db: Database, end: float) -> None:
    """Marks the gap as read, unless it has grown since it was read."""
    with db.write() as session:
        session.execute(update(Hearing).filter_by(gap_end=end).values(gap_start=None))


def move_bookmark(db: Database, lane: str, **times: float) -> None:
    bookmark = Bookmark(id=lane, owner="", **times)
    if not db.add(bookmark):
        db.change(bookmark, **times)


def drop_bookmarks(db: Database, before: float) -> None:
    with db.write() as session:
        session.execute(delete(Bookmark).where(Bookmark.read_until < before, Bookmark.forgotten < before))
