"""`rubricate paper`."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.console import AsJson, each, file_bytes, open_services, print_json, scratch_thread, warn
from storage.documents import PAPER, Document, read
from storage.errors import Refused

if TYPE_CHECKING:
    from bot.services import Services
    from graphs.paper import Paper

SUFFIXES = {".pdf", ".docx", ".odt", ".rtf", ".txt", ".md"}  # what is taken from a folder
SHOWN = 6


def paper(
    sources: Annotated[list[str], typer.Argument(help="Files, folders, or arXiv ids or links.", metavar="SOURCE...")],
    as_json: AsJson = False,
    debug: Annotated[Path | None, typer.Option(help="Write every attempt to this folder.", metavar="DIR")] = None,
    out: Annotated[
        Path | None, typer.Option(help="Write the picture, HTML, JSON, GraphML and CSV to this folder.", metavar="DIR")
    ] = None,
) -> None:
    """Give what research papers asked and found, and knowledge graphs that can be checked against their pages."""
    from bot.reports.graph_files import comparison_xlsx

    for folder in filter(None, (debug, out)):
        _write(folder, {})  # so that a folder which cannot be made is refused before the work is paid for
    done: dict[str, Paper] = {}
    with open_services() as services:

        def work(source: str) -> None:
            stem = _free_stem(source, done)
            document, name = document_from(services, source)
            result = done[stem] = _titled(graph_of(services, document), name)
            if as_json:
                print_json({"file": source, **result.model_dump(mode="json")})
            else:
                print("\n".join(_summary(source, result)), end="\n\n", flush=True)
            if out:
                _write(out, _files(stem, result, document))
            if debug:
                _write(debug, _attempts(services, stem, result))

        try:
            each(list(_expanded(sources)), work, as_json)
        finally:
            if out and len(done) > 1:
                _write(out, {"comparison.xlsx": comparison_xlsx(list(done.values()))})
            if out and done:
                warn(f"The files are in {out}.")


def _expanded(sources: Sequence[str]) -> Iterator[str]:
    """A folder with no paper in it stays, to be refused in its turn."""
    for source in sources:
        inside = sorted(Path(source).rglob("*")) if os.path.isdir(source) else []  # noqa: PTH112 (never raises)
        papers = [file for file in inside if file.suffix.lower() in SUFFIXES and not file.name.startswith((".", "~$"))]
        yield from [str(file) for file in papers if file.is_file()] or [source]


def graph_of(services: "Services", document: Document) -> "Paper":
    from bot.actions import workflows
    from storage.records.files import save_document

    session = services.session()
    workflow = workflows.paper(services, save_document(services.db, session.owner, document), session)
    with scratch_thread(services) as thread:
        return workflow.result(services.saver, thread)


def paper_from(services: "Services", source: str) -> "Paper":
    """`source` is a file, or an arXiv id or link."""
    document, name = document_from(services, source)
    return _titled(graph_of(services, document), name)


def _titled(result: "Paper", name: str) -> "Paper":
    return result.model_copy(update={"title": result.title or name})


def document_from(services: "Services", source: str) -> tuple[Document, str]:
    """Also what to call it, if it has no title."""
    from graphs.clients.arxiv_wikipedia import is_reference

    if is_reference(source) and not Path(source).exists():
        fetched = services.sources.fetch(source)
        name, data, title = fetched.name, fetched.data, fetched.title
    elif "://" in source:
        raise Refused("That is not an arXiv link. Download the paper, and give its file.")
    elif os.path.isdir(source):  # noqa: PTH112
        raise Refused(f"The folder {source} holds no papers ({', '.join(sorted(SUFFIXES))}).")
    else:
        name, data, title = Path(source).name, file_bytes(source, PAPER), ""
    document = read(name, data, PAPER)
    assert isinstance(document, Document)  # PAPER refuses scans
    return document, title or name


def _summary(source: str, result: "Paper") -> Iterator[str]:
    from bot.reports.digests import digest_lines
    from bot.reports.graph_files import main_entities, with_pages
    from graphs.paper import Attempt

    quality = result.quality
    yield f"{result.title} ({source})"
    yield from digest_lines(result.digest)
    if not result.key_terms:
        yield (
            f"{len(result.entities)} entities, {len(result.relationships)} relationships: {result.status}. "
            f"Structure {quality.overall:.2f}, grounding {quality.grounding:.2f}, coverage {quality.coverage:.2f}."
        )
    for heading, entities in main_entities(result, SHOWN).items():
        yield f"  {heading}: {'; '.join(map(with_pages, entities))}"
    for closed in [] if result.key_terms else result.rounds:
        attempt = Attempt.of(closed)
        yield f"  {closed.number}. {closed.stage} ({attempt.strategy}): {closed.score:.2f}, bar {closed.bar:.2f}"
        yield from (f"    {issue.message}" for issue in closed.issues)
    yield from result.notes


def _files(stem: str, result: "Paper", document: Document) -> dict[str, bytes]:
    from bot.reports import graph_files
    from bot.reports.explorer import explorer
    from bot.reports.graph_picture import picture

    return {
        f"{stem}.png": picture(result),
        f"{stem}.html": explorer(result, document),
        f"{stem}.json": graph_files.graph_json(result),
        f"{stem}.graphml": graph_files.graphml(result),
        f"{stem}.entities.csv": graph_files.entities_csv(result),
        f"{stem}.relationships.csv": graph_files.relationships_csv(result),
    }


def _attempts(services: "Services", stem: str, result: "Paper") -> dict[str, bytes]:
    from graphs.paper import Attempt
    from storage.records.papers import PaperGraph

    files = {}
    for closed in result.rounds:
        row = services.db.find(PaperGraph, Attempt.of(closed).graph_id)
        record = {**closed.model_dump(mode="json"), "graph": row.body if row else None}
        files[f"{stem}.{closed.number}-{closed.stage}.json"] = json.dumps(record, indent=1).encode()
    return files


def _free_stem(source: str, taken: dict[str, "Paper"]) -> str:
    """Two papers called `main.pdf` must not write over each other."""
    path = Path(source)
    stem = re.sub(r"[^\w.-]+", "_", path.stem if path.suffix.lower() in SUFFIXES else path.name)[:100]
    return next(name for name in (stem, *(f"{stem}-{n}" for n in range(2, len(taken) + 2))) if name not in taken)


def _write(folder: Path, files: dict[str, bytes]) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, data in files.items():
            (folder / name).write_bytes(data)
    except OSError as error:
        raise Refused(f"Files could not be written to {folder}: {error.strerror}.") from None
