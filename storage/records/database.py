"""The connection to the records, on SQLite or PostgreSQL."""

import hashlib
import importlib
import pkgutil
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from sqlalchemy import JSON, Double, MetaData, Select, bindparam, create_engine, delete, event, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import DeclarativeBase, Mapped, MappedAsDataclass, Session, mapped_column
from tenacity import (
    Retrying,
    retry,
    retry_if_exception,
    retry_if_exception_type,
    stop_after_attempt,
    stop_after_delay,
    wait_fixed,
)

from storage import clock
from storage.errors import Refused
from storage.records.migrations import upgrade

BUSY_SECONDS = 60
DELETED = "That is no longer stored: it has been deleted."


class Row(MappedAsDataclass, DeclarativeBase, kw_only=True):
    """Every row has a text id and names its owner, so that one person's data can be found and deleted."""

    type_annotation_map: ClassVar[dict[Any, Any]] = {
        dict[str, Any]: JSON,
        list[dict[str, Any]]: JSON,
        list[str]: JSON,
        float: Double,
    }

    id: Mapped[str] = mapped_column(primary_key=True)
    owner: Mapped[str] = mapped_column(index=True)


class Dated(MappedAsDataclass, kw_only=True):
    created: Mapped[float] = mapped_column(default_factory=clock.now, index=True)


R = TypeVar("R", bound=Row)
T = TypeVar("T")

# For a write that looks before it inserts: another process may insert the same row in between.
retry_after_a_race = retry(retry=retry_if_exception_type(IntegrityError), stop=stop_after_attempt(2), reraise=True)


def new_id(*parts: str, at: str = "") -> str:
    """Return a new record's id. Ids sort by time, because SQLite runs one second's jobs in their ids' order."""
    return f"{at or f'{clock.now():.6f}'}-{digest(*parts)[:8]}"


def digest(*parts: str | bytes) -> str:
    """Returns a stable id for some content."""
    joined = b"\0".join(part if isinstance(part, bytes) else part.encode(errors="replace") for part in parts)
    return hashlib.sha256(joined).hexdigest()[:24]


def schema() -> MetaData:
    """Returns the tables of every area, as the models have them."""
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        importlib.import_module(f"storage.records.{module.name}")
    return Row.metadata


class Database:
    """Short transactions that return detached rows. Safe to share between threads."""

    def __init__(self, url: str) -> None:
        self.engine = create_engine(url, pool_size=16, max_overflow=0, pool_timeout=120, hide_parameters=True)
        self.before_read: Callable[[], None] = lambda: None
        self._writer: AbstractContextManager[object] = nullcontext()
        if self.engine.dialect.name == "sqlite":
            # SQLite's own wait for a busy file is a sleep and a poll; a lock hands over at once.
            self._writer = threading.RLock()
            event.listen(self.engine, "connect", lambda connection, _: tune_sqlite(connection))
        upgrade(self.engine)

    @contextmanager
    def read(self) -> Iterator[Session]:
        self.before_read()
        with Session(self.engine) as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        with self._writer, Session(self.engine, expire_on_commit=False) as session, session.begin():
            yield session

    def find(self, table: type[R], row_id: str) -> R | None:
        with self.read() as session:
            row: R | None = session.scalar(_by_id(table), {"id": row_id})
            return row

    def get(self, table: type[R], row_id: str) -> R:
        if (row := self.find(table, row_id)) is None:
            raise Refused(DELETED)
        return row

    def all(self, query: Select[T], **parameters: Any) -> list[T]:
        with self.read() as session:
            return list(session.scalars(query, parameters))

    def add(self, row: Row) -> bool:
        """Insert a row unless its id is taken, and say whether it was new."""
        try:
            with self.write() as session:
                session.add(row)
        except IntegrityError:
            return False
        return True

    @retry_after_a_race
    def put(self, row: Row) -> None:
        """Inserts a row, or replaces the one with its id."""
        with self.write() as session:
            session.merge(row)

    def change(self, row: Row, **values: Any) -> None:
        """Write just these columns, to the database and to `row`."""
        with self.write() as session:
            session.execute(update(type(row)).filter_by(id=row.id).values(values))
        for name, value in values.items():
            setattr(row, name, value)

    def add_and_change(self, new: Row, row: Row, **values: Any) -> None:
        """Insert a row and change another with it, or do neither if the new row's id is taken."""
        with suppress(IntegrityError), self.write() as session:
            session.add(new)
            session.flush()
            if values:
                session.execute(update(type(row)).filter_by(id=row.id).values(values))

    def delete(self, table: type[Row], row_id: str) -> None:
        with self.write() as session:
            session.execute(delete(table).filter_by(id=row_id))

    def close(self) -> None:
        self.engine.dispose()


@cache
def _by_id(table: type[Row]) -> Select[Any]:
    """Returns a table's query for one row. It is kept, since building a statement costs more than running it."""
    return select(table).where(table.id == bindparam("id"))


def tune_sqlite(connection: sqlite3.Connection) -> None:
    # secure_delete overwrites what a student asks to have forgotten.
    for pragma in (f"busy_timeout={BUSY_SECONDS * 1000}", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")
    # When two processes switch a new file to WAL at once, SQLite fails one of them without waiting.
    retry_while_busy(lambda: connection.execute("PRAGMA journal_mode=WAL"))


def retry_while_busy(attempt: Callable[[], T]) -> T:
    """Returns what `attempt` returns, trying again for up to a minute while SQLite says that a file is busy."""
    busy = retry_if_exception(lambda error: getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY"))
    return Retrying(retry=busy, stop=stop_after_delay(BUSY_SECONDS), wait=wait_fixed(0.01), reraise=True)(attempt)
