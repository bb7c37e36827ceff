"""`rubricate matrix`."""

import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.console import REFUSED, AsJson, open_services, print_json, warn, with_progress
from bot.local_files import write_files
from storage.errors import Refused

if TYPE_CHECKING:
    from graphs.matrix.result import Row


def matrix(
    sources: Annotated[list[str], typer.Argument(help="Files, folders, or arXiv ids or links.", metavar="FILE...")],
    ask: Annotated[
        list[str] | None, typer.Option(help="A question of your own, as a column. Repeat it.", metavar="QUESTION")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="Write the sheet (.xlsx or .csv), with BibTeX and RIS.", metavar="FILE")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Compare papers: a row for each, with its question, design, sample, findings, limits and your own questions."""
    from bot.actions.fill_matrix import fill_matrix, listed

    sheet = _sheet_at(out) if out else None
    rows = []
    with open_services() as services:
        papers = listed(services, sources)
        for row in with_progress("Reading", fill_matrix(services, papers, ask or []), len(papers)):
            rows.append(row)
            if row.error:
                warn(row.error if row.title in row.error else f"{row.file}: {row.error}")
            if as_json:
                print_json(row.model_dump(mode="json"))
            elif not row.error:
                print("\n".join(_lines(row)), end="\n\n", flush=True)
    if sheet and not all(row.error for row in rows):
        write_matrix(sheet, rows)
        warn(f"The sheet is {sheet}, and the references are beside it.")
    if any(row.error for row in rows):
        raise typer.Exit(REFUSED)


def write_matrix(sheet: Path, rows: Sequence["Row"]) -> None:
    from bot.reports.matrix_files import matrix_files

    write_files(sheet.parent, {name: build() for name, build in matrix_files(rows, sheet.name).items()})


def _sheet_at(out: Path) -> Path:
    """Return where the sheet goes. What cannot be written is refused now, before the work is paid for."""
    sheet = out / "matrix.xlsx" if out.is_dir() or not out.suffix else out
    if sheet.suffix.lower() not in (".xlsx", ".csv"):
        raise Refused(f"{out} is not a sheet. Give --out a name that ends in .xlsx or .csv, or a folder.")
    write_files(sheet.parent, {})
    return sheet


def _lines(row: "Row") -> Iterator[str]:
    from bot.reports.matrix_files import headline, quotations

    yield f"{row.short}: {row.title} ({row.file})".removeprefix(": ")
    for cell in row.cells:
        yield f"\n  {cell.column}"
        yield textwrap.fill(headline(cell), 100, initial_indent="    ", subsequent_indent="    ")
        for line in filter(None, "\n".join(quotations(cell)).splitlines()):
            yield textwrap.fill(line, 100, initial_indent="    > ", subsequent_indent="    > ")
    yield from (f"\n{note}" for note in row.notes)
