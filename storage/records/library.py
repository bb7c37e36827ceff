"""The library's readings and their passages. Both search indexes are rebuilt from these rows."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict
from typing import Any

from sqlalchemy import Select, delete, insert, select
from sqlalchemy.orm import Mapped, Session, mapped_column

from storage import clock
from storage.records.courses import FIRST
from storage.records.database import Database, Row, digest, retry_after_a_race

BATCH = 1000


class Reading(Row):
    __tablename__ = "readings"

    title: Mapped[str]
    url: Mapped[str]
    passages: Mapped[int]
    revision: Mapped[str]  # a digest of everything in it
    added: Mapped[float] = mapped_column(default_factory=clock.now)
    course_id: Mapped[str] = mapped_column(default=FIRST)
    assignment_id: Mapped[str] = mapped_column(default="")  # none for a reading of the whole course
    key: Mapped[str] = mapped_column(default="")  # its file's name or its link, by which it is replaced
    publication: Mapped[dict[str, Any]] = mapped_column(default_factory=dict)  # its authors, year and DOI


class StoredPassage(Row):
    """One passage of a reading.

    Its id holds its reading's revision, so a row never changes and an index only gains or loses ids.
    """

    __tablename__ = "passages"

    reading: Mapped[str] = mapped_column(index=True)
    name: Mapped[str] = mapped_column(index=True)  # the id that users see
    title: Mapped[str]
    url: Mapped[str]
    page: Mapped[int | None]
    text: Mapped[str]
    terms: Mapped[bytes]
    vector: Mapped[bytes]


def library_version(db: Database, readings: Select[Reading] | None = None) -> str:
    """Returns a digest that changes whenever the library does, and is empty when the library is."""
    revisions = sorted(db.all((select(Reading) if readings is None else readings).with_only_columns(Reading.revision)))
    return digest(*revisions) if revisions else ""


@retry_after_a_race
def replace_reading(db: Database, reading: Reading, passages: Sequence[StoredPassage]) -> None:
    with db.write() as session:
        _delete(session, reading.id)
        session.execute(insert(Reading), [asdict(reading)])
        session.execute(insert(StoredPassage), [asdict(passage) for passage in passages])


def delete_reading(db: Database, reading_id: str) -> bool:
    with db.write() as session:
        return _delete(session, reading_id)


def vectors_of(db: Database, ids: Collection[str]) -> dict[str, bytes]:
    with db.read() as session:
        rows = session.execute(select(StoredPassage.id, StoredPassage.vector).where(StoredPassage.id.in_(ids)))
        return {row.id: row.vector for row in rows}


def vector_batches(db: Database, readings: Collection[str]) -> Iterator[dict[str, bytes]]:
    """Yields the vectors of these readings, or of all, a batch at a time."""
    query = select(StoredPassage.id, StoredPassage.vector).execution_options(yield_per=BATCH)
    with db.read() as session:
        found = session.execute(query.where(StoredPassage.reading.in_(readings)) if readings else query)
        for rows in found.partitions():
            yield {passage_id: vector for passage_id, vector in rows}  # noqa: C416


def _delete(session: Session, reading_id: str) -> bool:
    deleted = session.scalar(delete(Reading).filter_by(id=reading_id).returning(Reading.id))
    session.execute(delete(StoredPassage).filter_by(reading=reading_id))
    return deleted is not None
