"""The one reader of CSV, and of its kin with other separators."""

import csv
import io
import re
from typing import NamedTuple

_SEPARATORS = "\t;,|"
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\r?\n')  # Excel's


class Cells(NamedTuple):
    rows: list[list[str]]  # as they were saved, with their spaces
    separator: str


def read_csv(text: str) -> list[Cells]:
    """Each way to split this text into cells, the likeliest first. A caller that knows its header can choose."""
    csv.field_size_limit(max(csv.field_size_limit(), len(text) + 1))
    separators = _SEPARATORS
    if hint := _SEPARATOR_HINT.match(text):
        separators, text = hint[1], text[hint.end() :]
    return sorted((_split(text, separator) for separator in separators), key=_regularity, reverse=True)


def _split(text: str, separator: str) -> Cells:
    # Spaces can be a cell's own, so they are skipped only where someone typed them before a quoted cell.
    typed = bool(re.search(rf'{re.escape(separator)} +"[^"]', text))
    return Cells(
        list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=typed)), separator
    )


def _regularity(cells: Cells) -> tuple[float, int]:
    """How well a separator fits: the right one splits most rows, to one width, and leaves no stray quotation marks.

    `csv.Sniffer` is misled by title rows, decimal commas and cells of prose.
    """
    widths = [len(row) for row in cells.rows if any(row)]
    split = [width for width in widths if width > 1]
    if not split:
        return 0, 0
    usual = max(set(split), key=lambda width: (split.count(width), width))
    stray = sum(any(cell.count('"') % 2 or "\t" in cell.strip() for cell in row) for row in cells.rows)
    return max(len(split) + split.count(usual) - stray, 0.1) / len(widths), usual
