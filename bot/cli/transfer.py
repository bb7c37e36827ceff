"""`rubricate transfer`."""

import shutil
import sqlite3
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.cli.console import warn
from storage.errors import Refused

if TYPE_CHECKING:
    from bot.settings import Settings

_ADDRESS = """\
The address must look like postgresql://USER:PASSWORD@HOST/DATABASE. In a password, write @ as %40 and % as %25."""
_NEXT = """\
Set RUBRICATE_DATABASE_URL to that address, and start `rubricate serve`.
{} is as it was. Do not serve from it again, or its unfinished jobs will run twice."""


def transfer(
    url: Annotated[str, typer.Argument(metavar="URL", help="postgresql://USER:PASSWORD@HOST/DATABASE, an empty one.")],
) -> None:
    """Copy everything stored from SQLite to PostgreSQL. Stop the app first."""
    source, target = _both_ends(url)

    from bot.jobs.durable import DurableJobs
    from bot.services import connect
    from storage.transfer import Target, fingerprint

    counts = {}
    with _copy_of(source) as copy, Target.at(target.postgres_url, fingerprint(copy.data_dir)) as database:
        if database.needs_filling():
            for settings in (copy, target):
                with connect(settings) as services:  # which brings the tables up to this version
                    services.saver.get({"configurable": {"thread_id": ""}})  # SQLite's saver makes its own on first use
                DurableJobs(settings).migrate()
            DurableJobs(copy).put_back()
            counts = database.fill(copy.data_dir, DurableJobs.TABLES, _shown)
    for table, count in counts.items():
        print(f"{count:>9,}  {table}")
    print("Every count is the same on both sides." if counts else "This data is in that database already.")
    warn(_NEXT.format(source.data_dir.resolve()))


def _both_ends(url: str) -> tuple["Settings", "Settings"]:
    from psycopg import ProgrammingError
    from psycopg.conninfo import conninfo_to_dict
    from pydantic import SecretStr, ValidationError

    from bot.settings import Settings, load_settings

    settings = load_settings()
    try:
        conninfo_to_dict(Settings(database_url=SecretStr(url)).postgres_url)
    except (ValidationError, ProgrammingError):  # their messages can quote the password
        raise Refused(_ADDRESS) from None
    source, target = (settings.model_copy(update={"database_url": value}) for value in (None, SecretStr(url)))
    if settings.database_url and settings.postgres_url != target.postgres_url:
        raise Refused("With RUBRICATE_DATABASE_URL set, everything is in PostgreSQL. Move it with pg_dump.")
    if not (source.data_dir / "records.sqlite").is_file():
        raise Refused(f"There is nothing to transfer in {source.data_dir.resolve()}. Check RUBRICATE_DATA_DIR.")
    return source, target


@contextmanager
def _copy_of(source: "Settings") -> Iterator["Settings"]:
    """Yield settings that point at a copy of the data, since opening an earlier release's files upgrades them.

    The app cannot start meanwhile.
    """
    from bot.app import sole_worker
    from storage.backup import copy_at_one_instant

    folder = source.data_dir / "unfinished-transfer"  # always the same, so that the next one clears up after a kill
    with ExitStack() as stack:
        try:
            stack.enter_context(sole_worker(source))
            shutil.rmtree(folder, ignore_errors=True)
            stack.callback(shutil.rmtree, folder, ignore_errors=True)
            folder.mkdir(mode=0o700)
            copy_at_one_instant(sorted(source.data_dir.glob("*.sqlite")), folder)
        except Refused:
            raise Refused(f"Rubricate is running on {source.data_dir}. Stop it, and then transfer.") from None
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", None) or error
            raise Refused(f"A working copy could not be made in {source.data_dir}: {cause}.") from None
        yield source.model_copy(update={"data_dir": folder, "deletions_file": source.deletions.file})


def _shown(rows: Iterable[Any], table: str, count: int) -> Iterable[Any]:
    from rich.console import Console
    from rich.progress import track

    if sys.stderr.isatty():
        return track(rows, table, total=count, console=Console(stderr=True), transient=True)
    if count:
        warn(f"Copying {table}.")
    return rows
