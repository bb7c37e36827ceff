"""`rubricate library`."""

import sys
import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.progress import track

from bot.cli.console import AsJson, InCourse, each, open_course, open_services, print_json, warn
from bot.local_files import file_bytes
from storage.documents import PAPER
from storage.documents.document import CELL_BREAK
from storage.errors import Refused

if TYPE_CHECKING:
    from bot.actions.add_readings import Added
    from bot.services import Services
    from storage.library import Library, Passage, Source

EMPTY = "The library is empty. Add readings with: rubricate library add PATH"

app = typer.Typer(help="The course's readings, which facts are checked against.", no_args_is_help=True)


@app.command()
def add(
    paths: Annotated[list[str], typer.Argument(help="Files, folders, arXiv ids or Wikipedia links.")],
    as_json: AsJson = False,
    course: InCourse = None,
) -> None:
    """Add readings. A .jsonl file holds `id` and `text` rows. Adding a source again replaces it."""
    names = [name for path in paths for name in _files_in(path)]
    with open_services() as services:
        shelf = services.library.of(services.courses.named(course).id)

        def work(name: str) -> None:
            source, replaced, known = _add(services, shelf, name, own_bar=len(names) == 1)
            if as_json:
                print_json({"file": name, **source.model_dump(), "replaced": replaced or None, "already_there": known})
            elif known:
                print(f"{name} is already in the library, as {_line(source)}")
            else:
                print(f"Replaced “{replaced}” with {_line(source)}" if replaced else f"Added {_line(source)}")

        each(names, work, as_json)
        services.library.catch_up()


@app.command("list")
def list_sources(as_json: AsJson = False, course: InCourse = None) -> None:
    """List the readings, with their ids."""
    with open_course(course) as services:
        sources = services.library.sources()
    if not sources:
        warn(EMPTY)
    for source in sources:
        if as_json:
            print_json(source.model_dump())
        else:
            print(_line(source))


@app.command()
def search(
    queries: Annotated[list[str], typer.Argument(help="Each in quotation marks, if it has several words.")],
    limit: Annotated[int, typer.Option(min=1, max=100, help="Passages for each query.")] = 5,
    as_json: AsJson = False,
    course: InCourse = None,
) -> None:
    """Find the passages that best match each query."""
    with open_course(course) as services:
        if not services.library.version():
            warn(EMPTY)
        for query in queries:
            passages = services.library.look_up(query, limit)
            if as_json:
                print_json({"query": query, "passages": [passage.model_dump() for passage in passages]})
                continue
            print(f"{query}\n" if passages else f"The library has nothing on “{query}”.\n")
            for number, passage in enumerate(passages, 1):
                print(cited(number, passage.text, passage.source, passage.page, passage.url), end="\n\n")


@app.command()
def remove(
    names: Annotated[list[str], typer.Argument(help="Ids or titles, as `library list` shows them.")],
    course: InCourse = None,
) -> None:
    """Remove readings."""
    from bot.actions.add_readings import WhichReading, remove_reading

    with open_course(course) as services:

        def work(name: str) -> None:
            try:
                print(f"Removed {_line(remove_reading(services.library, name))}")
            except WhichReading as doubt:
                raise Refused(f"{doubt} Use an id from: rubricate library list") from None

        each(names, work)


def cited(number: int, text: str, source: str, page: int | None, url: str) -> str:
    """A passage under its number and origin."""
    origin = ", ".join(filter(None, (source, f"page {page}" if page else "", url)))
    lines = text.splitlines() if CELL_BREAK in text else [text]  # a table keeps its rows
    filled = "\n".join(textwrap.fill(" ".join(line.split()), 96) for line in lines if line)
    return f"[{number}] {origin}\n" + textwrap.indent(filled, "    ")


def _files_in(path: str) -> list[str]:
    """A folder's files, without hidden ones and Word's lock files. Anything else stands for itself."""
    if "://" in path or not (folder := Path(path)).is_dir():
        return [path]
    files = sorted(
        str(file)
        for file in folder.rglob("*")
        if file.is_file() and not any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
    )
    return files or [path]


def _add(services: "Services", shelf: "Library", name: str, own_bar: bool) -> "Added":
    from bot.actions.add_readings import add_file, add_link
    from bot.services import TERMINAL
    from graphs.clients.arxiv_wikipedia import is_reference

    def progress(passages: Sequence["Passage"]) -> Iterable["Passage"]:
        quiet = not (own_bar and sys.stderr.isatty())
        return track(passages, "Indexing", console=Console(stderr=True), transient=True, disable=quiet)

    path = Path(name)
    if "://" in name or (is_reference(name) and not path.exists()):
        return add_link(services, shelf, name, TERMINAL, progress)
    if path.is_dir():
        raise Refused(f"The folder {name} has no files in it.")
    # By its whole path, so that week1/notes.pdf and week2/notes.pdf are two readings.
    key = f"path:{path.resolve()}"
    return add_file(shelf, path.name, file_bytes(path, PAPER), TERMINAL, key, progress)


def _line(source: "Source") -> str:
    size = "1 passage" if source.passages == 1 else f"{source.passages:,} passages"
    return f"{source.id}  {source.title} ({'; '.join(filter(None, [source.short, size]))}) {source.url}".strip()
