"""Copying several SQLite files as they were at one instant, while others write to them."""

import sqlite3
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from storage.records.database import retry_while_busy

LOCK_SECONDS = 0.3  # for each file; whoever writes to the files already locked is waiting meanwhile


def copy_at_one_instant(files: Sequence[Path], folder: Path) -> None:
    """Copies the files into a folder as a crash at one instant would have left them. The app recovers from any crash.

    Copies taken in turn would not do: a job could be marked as done in one file, with its result missing from another.
    """
    with ExitStack() as stack:
        readers = [stack.enter_context(closing(sqlite3.connect(file))) for file in files]
        retry_while_busy(lambda: _start_reading_together(files, readers))
        for file, reader in zip(files, readers, strict=True):
            with closing(sqlite3.connect(folder / file.name)) as copy:
                reader.backup(copy)


def _start_reading_together(files: Sequence[Path], readers: Sequence[sqlite3.Connection]) -> None:
    """Starts a read of every file while all their writers are held off.

    In WAL mode each reader then keeps its view and blocks nobody.
    """
    with ExitStack() as locks:
        for file in files:
            locks.enter_context(closing(sqlite3.connect(file, timeout=LOCK_SECONDS))).execute("BEGIN IMMEDIATE")
        for reader in readers:
            reader.executescript("BEGIN; SELECT count(*) FROM sqlite_master;")
