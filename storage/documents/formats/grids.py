"""Tables from spreadsheets, and from text: CSV, TSV, pasted cells and Markdown."""

import io
import re
from itertools import islice
from pathlib import PurePath

from storage.documents.clean import cell_text
from storage.documents.csv_text import read_csv
from storage.documents.document import Table

WIDEST = 200
_EXCELS_ROWS = 2**20
_MARKDOWN_RULE = re.compile(r"^ *\|? *:?-+:? *\| *:?-[-:| ]*\r?$", re.MULTILINE)


def workbook(data: bytes) -> list[Table]:
    """A table for each visible sheet that has anything in it."""
    from openpyxl import load_workbook

    tables = []
    for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
        sheet.reset_dimensions()  # some programs write wrong ones
        cells = islice(sheet.iter_rows(), _EXCELS_ROWS + 1)  # every row is yielded, up to the highest number
        rows, indented = [], []
        for row in cells:
            rows.append([_shown(cell.value, cell.number_format) for cell in row[:WIDEST]])
            if row and rows[-1][0] and (_is_indented(str(row[0].value)) or row[0].alignment.indent):
                indented.append(rows[-1][0])
        if len(rows) > _EXCELS_ROWS:
            raise ValueError("a row's number is out of range")
        if sheet.sheet_state == "visible" and any(map(any, rows)):
            title = "" if re.fullmatch(r"Sheet ?\d*", sheet.title) else sheet.title
            tables.append(Table(title=title, rows=rows, indented=indented))
    return tables


def _shown(value: object, number_format: str | None) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return f"{value * 100:.10g}%" if "%" in (number_format or "") else f"{value:.10g}"
    return "" if value is None else cell_text(str(value).replace("_x000D_", ""))


def typed(name: str, text: str) -> list[Table]:
    """The tables in a text: Markdown's or HTML's, or else the whole text as one, if it has cells."""
    if not is_sheet(name) and (_MARKDOWN_RULE.search(text) or "<table" in text.lower()):
        from storage.documents.formats.markdown import from_markdown

        return from_markdown(text).tables
    rows = read_csv(text)[0].rows
    if not is_sheet(name) and all(len(row) < 2 or not any(row) for row in rows):
        return []
    indented = [cell_text(row[0]) for row in rows if row and _is_indented(row[0])]
    return [Table(rows=[[cell_text(cell) for cell in row] for row in rows], indented=indented)]


def is_sheet(name: str) -> bool:
    return PurePath(name).suffix.lower() in (".csv", ".tsv")


def _is_indented(cell: str) -> bool:
    return cell[:1].isspace() and bool(cell.strip())
