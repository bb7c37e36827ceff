"""What the commands share. Results go to standard output; progress and errors to standard error."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer
from rich.console import Console
from rich.progress import Progress, track

from storage.errors import RubricateError

if TYPE_CHECKING:
    from bot.services import Services

REFUSED = 2
_T = TypeVar("_T")

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
AssignmentName = Annotated[str, typer.Argument(metavar="NAME", help="The assignment's title.")]
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]
InCourse = Annotated[str | None, typer.Option("--course", metavar="NAME", help="Which course, when there are several.")]


@contextmanager
def open_services() -> Iterator["Services"]:
    # Imported on use, here and in the commands, so that `--help` and `read` start quickly.
    from bot.services import connect
    from bot.settings import load_settings

    with connect(load_settings()) as services:
        yield services


@contextmanager
def open_course(course: str | None) -> Iterator["Services"]:
    """Open the services with one course's readings."""
    with open_services() as services:
        yield services.within(course)


def print_json(value: dict[str, Any]) -> None:
    print(json.dumps(value), flush=True)


def warn(message: object) -> None:
    print(message, file=sys.stderr)


def confirm(question: str, yes: bool) -> None:
    """Ask a person at a terminal before something that cannot be undone, and stop unless they agree."""
    if not yes and sys.stdin.isatty():
        typer.confirm(f"{question} It cannot be undone.", abort=True, err=True)


def each(inputs: Sequence[str], work: Callable[[str], None], as_json: bool = False) -> None:
    """Do `work` for every input in order, with a progress bar. A refused one is reported, and the others still run."""
    refused = False
    quiet = len(inputs) < 2 or not sys.stderr.isatty()
    bar = Progress(console=Console(stderr=True), disable=quiet, transient=True, redirect_stdout=sys.stdout.isatty())
    with bar:
        for name in bar.track(inputs):
            try:
                work(name)
            except RubricateError as error:
                refused = True
                warn(error if Path(name).name in str(error) else f"{name}: {error}")
                if as_json:
                    print_json({"file": name, "error": str(error)})
    if refused:
        raise typer.Exit(REFUSED)


def with_progress(doing: str, steps: Iterable[_T], total: int | None = None) -> Iterable[_T]:
    """Yield the steps, with a progress bar if standard error is a terminal."""
    return track(steps, doing, total, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())
