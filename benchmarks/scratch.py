"""Services and libraries that start empty, and are thrown away afterwards."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from bot.services import Services, connect
from bot.settings import Settings
from storage.library import Library
from storage.records import Database


@contextmanager
def scratch_services(settings: Settings | None = None) -> Iterator[Services]:
    """Open the clients that these settings name, but none of their stores. By default there is no model."""
    with tempfile.TemporaryDirectory() as folder:
        own = {"data_dir": Path(folder, "data"), "deletions_file": None, "database_url": None, "chroma_url": None}
        with connect((settings or Settings.model_construct()).model_copy(update=own)) as services:
            yield services


@contextmanager
def open_library(folder: Path | None = None) -> Iterator[tuple[Database, Library]]:
    """Open a library with records of its own, which are kept only if a folder is given."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = folder or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        with closing(Database(f"sqlite:///{folder}/records.sqlite")) as db, closing(Library(db, folder)) as library:
            yield db, library
