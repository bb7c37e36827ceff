"""Tables from spreadsheets, and from text: CSV, TSV, pasted cells and Markdown."""

import csv
import io
import re
from itertools import islice
from pathlib import PurePath

from storage.documents.document import Table
from storage.documents.formats.content import cell_text

WIDEST = 200
_EXCELS_ROWS = 2**20
_MARKDOWN_RULE = re.compile(r"^ *\|? *:?-+:? *\| *:?-[-:| ]*\r?$", re.MULTILINE)
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\r?\n')  # Excel's


def workbook(data: bytes) -> list[Table]:
    from openpyxl import load_workbook

    tables = []
    for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
        sheet.reset_dimensions()  # some programs write wrong ones
        cells = islice(sheet.iter_rows(), _EXCELS_ROWS + 1)  # every row is yielded, up to the highest number
        rows = [[_shown(cell.value, cell.number_format) for cell in row[:WIDEST]] for row in cells]
        if len(rows) > _EXCELS_ROWS:
            raise ValueError("a row's number is out of range")
        if sheet.sheet_state == "visible" and any(map(any, rows)):
            tables.append(Table(title="" if re.fullmatch(r"Sheet ?\d*", sheet.title) else sheet.title, rows=rows))
    return tables


def _shown(value: object, number_format: str | None) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return f"{value * 100:.10g}%" if "%" in (number_format or "") else f"{value:.10g}"
    return "" if value is None else cell_text(str(value).replace("_x000D_", ""))


def typed(name: str, text: str) -> list[Table]:
    is_sheet = _is_sheet(name)
    if not is_sheet and (_MARKDOWN_RULE.search(text) or "<table" in text.lower()):
        from storage.documents.formats.markdown import from_markdown

        return from_markdown(text).tables
    csv.field_size_limit(len(text) + 1)
    separators = "\t;,|"
    if hint := _SEPARATOR_HINT.match(text):
        separators, text = hint[1], text[hint.end() :]
    rows = max((_split(text, separator) for separator in separators), key=_regularity)
    if not is_sheet and not _regularity(rows)[0]:
        return []
    return [Table(rows=[[cell_text(cell) for cell in row] for row in rows])]


def _is_sheet(name: str) -> bool:
    return PurePath(name).suffix.lower() in (".csv", ".tsv")


def _split(text: str, separator: str) -> list[list[str]]:
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True))


def _regularity(rows: list[list[str]]) -> tuple[float, int]:
    """The right separator splits most rows, leaves no stray quotation marks, and gives rows of one width.

    `csv.Sniffer` is misled by title rows, decimal commas and cells of prose.
    """
    widths = [len(row) for row in rows if any(row)]
    split = [width for width in widths if width > 1]
    if not split:
        return 0, 0
    usual = max(set(split), key=lambda width: (split.count(width), width))
    stray = sum(any(cell.count('"') % 2 or "\t" in cell.strip() for cell in row) for row in rows)
    return max(len(split) + split.count(usual) - stray, 0.1) / len(widths), usual
