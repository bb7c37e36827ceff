"""Copying a folder of SQLite files into PostgreSQL, in one transaction."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psycopg
from langgraph.checkpoint.postgres import PostgresSaver
from psycopg.rows import DictRow, dict_row
from psycopg.sql import SQL, Composable, Identifier, Literal
from sqlalchemy.exc import DBAPIError

from storage.checkpoints import sqlite_saver
from storage.errors import Refused
from storage.records import digest
from storage.records.database import schema

# These say how the other tables are laid out, and have rows in a database that has never been used.
_LAYOUT = {"alembic_version", "checkpoint_migrations", "dbos_migrations"}

Track = Callable[[Iterable[Any], str, int], Iterable[Any]]  # wraps the rows of a table, given its name and their count


@dataclass(frozen=True)
class _Table:
    store: str
    name: str
    target: Identifier
    renamed: Mapping[str, str] = field(default_factory=dict)  # columns


def fingerprint(folder: Path) -> str:
    """Returns a digest of a folder's stores, which is the same for two copies that have not changed."""

    def of(file: Path) -> bytes:
        with file.open("rb") as data:
            return hashlib.file_digest(data, "sha256").digest()

    return digest(*map(of, sorted(folder.glob("*.sqlite"))))


class Target:
    """A PostgreSQL database that is to take in the stores with this fingerprint, and nothing else."""

    def __init__(self, connection: psycopg.Connection[DictRow], source: str) -> None:
        self._connection, self._note = connection, f"Transferred from {source}"

    @classmethod
    @contextmanager
    def at(cls, url: str, source: str) -> Iterator["Target"]:
        try:
            with psycopg.connect(url, autocommit=True, row_factory=dict_row, connect_timeout=10) as connection:
                yield cls(connection, source)
        except (psycopg.Error, DBAPIError) as error:
            cause = str(getattr(error, "orig", error)).partition("\n")[0]  # the rest can quote a row
            raise Refused(f"The transfer failed, and can be run again. The cause: {cause}") from None

    def needs_filling(self) -> bool:
        """Says whether this transfer has yet to be made. A database with any other rows is refused."""
        if self._one(SQL("obj_description(to_regclass('alembic_version'), 'pg_class')")) == self._note:
            return False
        query = "SELECT schemaname, tablename FROM pg_tables WHERE schemaname IN (current_schema(), 'dbos') ORDER BY 2"
        used = [
            table["tablename"]
            for table in self._connection.execute(query).fetchall()
            if table["tablename"] not in _LAYOUT
            and self._one(SQL("EXISTS (SELECT FROM {})").format(Identifier(*table.values())))
        ]
        if used:
            where = ", ".join(used[:5]) + (" and more" if used[5:] else "")
            raise Refused(f"That database holds other data (in {where}), so nothing was copied. Name an empty one.")
        return True

    def fill(self, folder: Path, job_tables: Sequence[str], track: Track) -> dict[str, int]:
        """Copies all or nothing, and returns each table's count. Both sides must have this version's tables."""
        tables = [
            *(_Table("records", table.name, Identifier(table.name)) for table in schema().sorted_tables),
            *(_Table("jobs", name, Identifier("dbos", name)) for name in job_tables),
            _Table("checkpoints", "checkpoints", Identifier("checkpoints")),
            _Table("checkpoints", "writes", Identifier("checkpoint_writes"), {"value": "blob"}),
        ]
        with self._connection.transaction():
            everything = SQL(", ").join(table.target for table in tables)
            self._connection.execute(SQL("LOCK TABLE {} IN EXCLUSIVE MODE").format(everything))
            if not self.needs_filling():  # another transfer got there first
                return {}
            counts = {table.name: self._copy(folder / f"{table.store}.sqlite", table, track) for table in tables}
            self._connection.execute(SQL("COMMENT ON TABLE alembic_version IS {}").format(Literal(self._note)))
        return counts

    def _copy(self, file: Path, table: _Table, track: Track) -> int:
        with closing(sqlite3.connect(file)) as source:
            [(count,)] = source.execute(f'SELECT count(*) FROM "{table.name}"')
            if table.name == "checkpoints":
                self._put_checkpoints(file, lambda rows: track(rows, table.name, count))
            else:
                rows = source.execute(f'SELECT * FROM "{table.name}"')
                columns = [table.renamed.get(name, name) for name, *_ in rows.description]
                self._put_rows(table.target, columns, track(rows, table.name, count))
        if (arrived := self._one(SQL("count(*) FROM {}").format(table.target))) != count:
            raise Refused(f"Only {arrived} of the {count} rows of {table.name} arrived, so nothing was copied.")
        return int(count)

    def _put_rows(self, target: Identifier, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        """Copies rows exactly as they are stored, so that no model of today's can drop or reword a part of one."""
        statement = SQL("COPY {} ({}) FROM STDIN").format(target, SQL(", ").join(map(Identifier, columns)))
        with self._connection.cursor().copy(statement) as copy:
            for row in rows:  # PostgreSQL's text cannot hold a NUL
                copy.write_row([value.replace("\0", "\ufffd") if isinstance(value, str) else value for value in row])

    def _put_checkpoints(self, file: Path, track: Callable[[Iterable[Any]], Iterable[Any]]) -> None:
        """Copies checkpoints through the two savers, since each lays a checkpoint out in its own way."""
        saver = PostgresSaver(self._connection)
        with sqlite_saver(file) as source, closing(source.list(None)) as found:  # type: ignore[type-var]
            for config, checkpoint, metadata, parent, _ in track(found):
                first = {"configurable": config["configurable"] | {"checkpoint_id": None}}
                saver.put(parent or first, checkpoint, metadata, checkpoint["channel_versions"])  # type: ignore[arg-type]

    def _one(self, expression: Composable) -> Any:
        [row] = self._connection.execute(SQL("SELECT {}").format(expression))
        [value] = row.values()
        return value
