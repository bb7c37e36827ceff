"""A literature matrix as a sheet, with its references."""

import io
import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from bot.reports.references import bibtex, ris
from bot.reports.sheets import csv_bytes, write_rows
from graphs.matrix.result import Cell, Row
from storage.documents import printable

NEAREST = "Nearest passage"
_WIDTH, _NARROW = 56, 32  # characters
_LINE, _TALLEST = 14, 409  # points; Excel allows no taller row
_LONGEST = 30_000  # characters; Excel allows few more in a cell


def matrix_files(rows: Sequence[Row], name: str = "matrix.xlsx") -> dict[str, Callable[[], bytes]]:
    """The sheet, as CSV if its name ends so, and the references beside it."""
    stem, _, suffix = name.rpartition(".")
    works = [row for row in rows if not row.error]
    return {
        name: partial(matrix_csv if suffix.lower() == "csv" else matrix_xlsx, rows),
        **(
            {f"{stem}.references.bib": partial(bibtex, works), f"{stem}.references.ris": partial(ris, works)}
            if works
            else {}
        ),
    }


def headline(cell: Cell) -> str:
    """A cell's answer, or the word that it has none, with its pages."""
    pages = sorted({passage.page for passage in (cell.passages if cell.answer else cell.passages[:1])})
    where = f" ({'pp.' if len(pages) > 1 else 'p.'} {', '.join(map(str, pages))})" if pages else ""
    return f"{cell.answer or NEAREST}{where}"


def quotations(cell: Cell) -> list[str]:
    """What an answer rests on, each with its page, or else the one nearest passage."""
    if not cell.answer:
        return [f"“{passage.text}”" for passage in cell.passages[:1]]
    return [f"“{passage.text}” (p. {passage.page})".replace("\n\n", "\n") for passage in cell.passages]


def matrix_csv(rows: Sequence[Row]) -> bytes:
    return csv_bytes(_grid(rows, _in_full))


def matrix_xlsx(rows: Sequence[Row]) -> bytes:
    """The answers with their quotations and, on a second sheet, the answers alone, to be seen at a glance."""
    from openpyxl import Workbook

    book = Workbook()
    book.active.title = "Matrix"
    _lay_out(book.active, _grid(rows, _in_full))
    if any(cell.answer for row in rows for cell in row.cells):
        _lay_out(book.create_sheet("Answers alone"), _grid(rows, headline))
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def _in_full(cell: Cell) -> str:
    return "\n\n".join([headline(cell), *quotations(cell)])[:_LONGEST]


def _grid(rows: Sequence[Row], wording: Callable[[Cell], str]) -> list[list[str]]:
    headings = max(([cell.column for cell in row.cells] for row in rows), key=len, default=[])
    return [
        ["Citation", *headings, "Notes"],
        *(
            [
                "\n\n".join(filter(None, [row.short or str(row.year or ""), row.title, row.doi and f"doi:{row.doi}"])),
                *([wording(cell) for cell in row.cells] or ["not read"] * len(headings)),
                row.error or " ".join(row.notes),
            ]
            for row in rows
        ),
    ]


def _lay_out(sheet: Any, grid: list[list[str]]) -> None:
    """Write the grid so that the citations stay in view, and each answer stands out from its quotations."""
    from openpyxl.cell.rich_text import CellRichText, TextBlock
    from openpyxl.cell.text import InlineFont
    from openpyxl.styles import Alignment

    write_rows(sheet, grid)
    sheet.freeze_panes = "B2"
    widths = [_NARROW, *[_WIDTH] * (len(grid[0]) - 2), _NARROW]
    strong, faint = InlineFont(rFont="Calibri", sz=11, b=True), InlineFont(rFont="Calibri", sz=10, color="FF555555")
    for cells, texts in zip(sheet.rows, grid, strict=True):
        for cell, text, width in zip(cells, texts, widths, strict=True):
            first, gap, rest = printable(text).partition("\n\n")
            if rest:
                cell.value = CellRichText(TextBlock(strong, first), TextBlock(faint, gap + rest))
            cell.alignment = Alignment(wrap_text=True, vertical="top")
            sheet.column_dimensions[cell.column_letter].width = width
        lines = max(
            sum(math.ceil(len(line) / width) or 1 for line in text.split("\n"))
            for text, width in zip(texts, widths, strict=True)
        )
        sheet.row_dimensions[cells[0].row].height = min(_LINE * (lines + 1), _TALLEST)
