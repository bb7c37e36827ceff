"""`rubricate paper`."""

import json
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.console import AsJson, each, open_services, print_json, warn
from bot.cli.matrix import write_matrix
from bot.local_files import write_files
from storage.documents import Document, Publication

if TYPE_CHECKING:
    from bot.services import Services
    from graphs.paper.result import Paper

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
    from bot.actions.fill_matrix import fill_matrix, listed
    from bot.actions.map_paper import map_paper
    from bot.actions.read_paper import open_paper, papers_in

    for folder in filter(None, (debug, out)):
        write_files(folder, {})  # so that a folder which cannot be made is refused before the work is paid for
    done: dict[str, str] = {}  # each source, by the name of its files
    with open_services() as services:

        def work(source: str) -> None:
            stem = _free_stem(source, done)
            document, name = open_paper(services, source)
            result, done[stem] = map_paper(services, document, name), source
            if as_json:
                print_json({"file": source, **result.model_dump(mode="json")})
            else:
                print("\n".join(_summary(source, result)), end="\n\n", flush=True)
            if out:
                write_files(out, _files(stem, result, document))
            if debug:
                write_files(debug, _attempts(services, stem, result))

        def compare() -> None:
            if out and len(done) > 1:
                write_matrix(out / "matrix.xlsx", list(fill_matrix(services, listed(services, [*done.values()]), [])))
            if out and done:
                warn(f"The files are in {out}.")

        try:
            each(list(papers_in(sources)), work, as_json)
        except typer.Exit:  # one was refused, and the others were read
            compare()
            raise
        compare()


def _summary(source: str, result: "Paper") -> Iterator[str]:
    from bot.reports.digests import digest_lines
    from bot.reports.graph_files import main_entities, with_pages
    from graphs.paper.result import Attempt

    quality = result.quality
    yield f"{result.title} ({source})"
    yield from filter(None, [Publication.model_validate(result, from_attributes=True).byline])
    yield from digest_lines(result.digest)
    size = f"{len(result.entities)} entities, {len(result.relationships)} relationships"
    if cited := sum(edge.origin == "cited" for edge in result.relationships):
        size += f" ({cited} of them cited work)"
    yield (
        f"{f'{len(result.key_terms)} key terms' if result.key_terms else size}: {result.status}. "
        f"Score {quality.overall:.2f}, grounding {quality.grounding:.2f}, coverage {quality.coverage:.2f}, "
        f"support {quality.support:.2f}."
    )
    for heading, entities in main_entities(result, SHOWN).items():
        yield f"  {heading}: {'; '.join(map(with_pages, entities))}"
    for closed in result.rounds:
        attempt = Attempt.of(closed)
        bar = f"bar {closed.bar:.2f}" if closed.bar else "no bar"
        yield f"  {closed.number}. {closed.stage} ({attempt.strategy}): {closed.score:.2f}, {bar}"
        yield from (f"    {issue.message}" for issue in closed.issues)
    yield from result.notes


def _files(stem: str, result: "Paper", document: Document) -> dict[str, bytes]:
    from bot.reports import graph_files
    from bot.reports.explorer import explorer
    from bot.reports.graph_picture import has_picture, picture

    return {
        **({f"{stem}.png": picture(result)} if has_picture(result) else {}),
        f"{stem}.html": explorer(result, document),
        f"{stem}.json": graph_files.graph_json(result),
        f"{stem}.graphml": graph_files.graphml(result),
        f"{stem}.entities.csv": graph_files.entities_csv(result),
        f"{stem}.relationships.csv": graph_files.relationships_csv(result),
    }


def _attempts(services: "Services", stem: str, result: "Paper") -> dict[str, bytes]:
    from graphs.paper.result import Attempt
    from storage.records.papers import PaperGraph

    files = {}
    for closed in result.rounds:
        row = services.db.find(PaperGraph, Attempt.of(closed).graph_id)
        record = {**closed.model_dump(mode="json"), "graph": row.body if row else None}
        files[f"{stem}.{closed.number}-{closed.stage}.json"] = json.dumps(record, indent=1).encode()
    return files


def _free_stem(source: str, taken: Collection[str]) -> str:
    """Return a name for a paper's files, such that two papers called `main.pdf` do not write over each other."""
    from bot.actions.read_paper import SUFFIXES

    path = Path(source)
    stem = re.sub(r"[^\w.-]+", "_", path.stem if path.suffix.lower() in SUFFIXES else path.name)[:100]
    return next(name for name in (stem, *(f"{stem}-{n}" for n in range(2, len(taken) + 2))) if name not in taken)
