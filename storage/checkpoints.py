"""Where LangGraph keeps its checkpoints, on SQLite or PostgreSQL."""

import sqlite3
import time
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
    from psycopg import Connection
    from psycopg.rows import DictRow, dict_row
    from psycopg_pool import ConnectionPool

    with PostgresSaver.from_conn_string(url) as first:
        assert isinstance(first.conn, Connection)
        # Machines that start together take turns. Waiting inside the server would deadlock with building an index.
        while not first.conn.execute("SELECT 1 WHERE pg_try_advisory_lock(hashtext('checkpoints'))").fetchone():
            time.sleep(0.1)
        first.setup()
    # The saver uses one connection at a time. A pool replaces it after the server restarts.
    pool = ConnectionPool[Connection[DictRow]](
        url,
        kwargs={"autocommit": True, "row_factory": dict_row},
        min_size=1,
        open=False,
        check=ConnectionPool.check_connection,
    )
    with pool:
        yield PostgresSaver(pool)


def scrub(saver: Saver) -> None:
    """Empties SQLite's write-ahead log, where deleted checkpoints linger."""
    if isinstance(saver, SqliteSaver):
        with saver.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
