"""Empty records, migrated once in a process: doing it for each test would take longer than most tests."""

import tempfile
from functools import cache
from pathlib import Path

from storage.records import Database


def lay_records(folder):
    """Unless the folder has its own."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (file := folder / "records.sqlite").exists():
        file.write_bytes(_migrated())


@cache
def _migrated():
    with tempfile.TemporaryDirectory() as folder:
        Database(f"sqlite:///{folder}/records.sqlite").close()
        return Path(folder, "records.sqlite").read_bytes()
