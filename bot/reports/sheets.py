"""Rows to spreadsheet files in which text stays text."""

import csv
import io
import re
from collections.abc import Sequence
from typing import Any

from storage.documents import printable

Cell = str | float | int | None
Rows = Sequence[Sequence[Cell]]

WIDEST_COLUMN = 60
_FORMULA = re.compile(r"\s*[=+\-@]")


def csv_bytes(rows: Rows) -> bytes:
    """With a byte-order mark, without which Excel misreads accents."""
    out = io.StringIO()
    csv.writer(out).writerows([for_csv(cell) for cell in row] for row in rows)
    return out.getvalue().encode("utf-8-sig")


def xlsx_bytes(rows: Rows, title: str) -> bytes:
    """One sheet, whose first row is a header that stays in view and filters."""
    from openpyxl import Workbook

    book = Workbook()
    sheet = book.active
    sheet.title = " ".join(re.sub(r"[\\/*?:\[\]']", " ", printable(title)).split())[:31] or "Sheet"  # Excel's rules
    write_rows(sheet, rows)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def write_rows(sheet: Any, rows: Rows) -> None:
    """Fill an empty sheet of a workbook. No text becomes a formula."""
    from openpyxl.styles import Alignment, Font

    for r, row in enumerate(rows, 1):
        for c, value in enumerate(row, 1):
            cell = sheet.cell(r, c, printable(value) if isinstance(value, str) else value)
            if isinstance(value, str):
                cell.data_type, cell.quotePrefix = "s", bool(_FORMULA.match(value))
    wrapped = Alignment(wrap_text=True, vertical="top")
    for column in sheet.columns:
        column[0].font = Font(bold=True)
        width = max(len(str(cell.value or "")) for cell in column) + 4
        sheet.column_dimensions[column[0].column_letter].width = min(width, WIDEST_COLUMN)
        for cell in column if width > WIDEST_COLUMN else ():
            cell.alignment = wrapped
    sheet.freeze_panes, sheet.auto_filter.ref = "A2", sheet.dimensions


def for_csv(cell: Cell) -> Cell:
    if isinstance(cell, str):
        text = printable(cell)
        return f"'{text}" if _FORMULA.match(text) else text
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell
