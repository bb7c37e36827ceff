"""`rubricate backup`."""

import sqlite3
import tempfile
import time
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.console import warn
from storage.errors import Refused


def backup(
    folder: Annotated[Path | None, typer.Argument(help="A new folder. By default, one named for the time.")] = None,
) -> None:
    """Copy the data folder, even while the app runs. The copy is a data folder itself."""
    from bot.settings import load_settings
    from storage.backup import copy_at_one_instant

    settings = load_settings()
    folder = folder or Path(time.strftime("rubricate-backup-%Y-%m-%d-%H%M%S"))
    if settings.database_url:
        raise Refused("With RUBRICATE_DATABASE_URL set, everything is in PostgreSQL. Back it up with pg_dump.")
    if not (stores := sorted(settings.data_dir.glob("*.sqlite"))):
        raise Refused(f"There is nothing to back up in {settings.data_dir.resolve()}. Check RUBRICATE_DATA_DIR.")
    try:
        if folder.exists() and any(folder.iterdir()):
            raise Refused(f"{folder} is not empty. Name a new folder, so that nothing is overwritten.")
        folder.parent.mkdir(parents=True, exist_ok=True)
        # It takes its name only once it is whole, so a backup that was cut short never looks like a good one.
        with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=folder.parent) as unfinished:
            copy_at_one_instant(stores, Path(unfinished))
            settings.deletions.note_in(Path(unfinished))
            Path(unfinished).rename(folder)
    except (OSError, sqlite3.Error) as error:
        raise Refused(f"The backup to {folder} failed: {getattr(error, 'strerror', None) or error}.") from None
    print(folder)
    warn("To restore it, stop Rubricate and put this folder in place of the data folder.")
