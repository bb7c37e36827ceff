"""The LangGraph saver."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.sqlite import SqliteSaver

from storage.records.database import tune_sqlite

Saver = BaseCheckpointSaver[str]


@contextmanager
def sqlite_saver(path: Path) -> Iterator[Saver]:
    with closing(sqlite3.connect(path, check_same_thread=False)) as connection:
        tune_sqlite(connection)
        yield SqliteSaver(connection)


@contextmanager
def postgres_saver(url: str) -> Iterator[Saver]:
    # Imported here so that a SQLite install never loads the driver.
    from langgraph.checkpoint.postgres import PostgresSaver

    with PostgresSaver.from_conn_string(url) as saver:
        saver.setup()
        yield saver


def scrub(saver: Saver) -> None:
    """Empty SQLite's write-ahead log, where deleted checkpoints linger."""
    if isinstance(saver, SqliteSaver):
        with saver.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
