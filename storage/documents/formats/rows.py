"""A table's rows as lines of a document's text."""

import re
from collections.abc import Sequence

from storage.documents.clean import one_line
from storage.documents.document import CELL_BREAK, BlockKind

LONGEST_CELL = 80  # words; a longer one holds a part of the essay
_LONGEST_TITLE = 120  # characters
_ENTRY_NUMBER = re.compile(r"\[\d+\]")


def as_lines(rows: Sequence[Sequence[str]]) -> tuple[BlockKind, list[str]]:
    """The kind of block that these rows are, and a line for each. There are none if the table only lays out prose."""
    filled = [row for row in rows if any(row)]
    if filled and all(_ENTRY_NUMBER.fullmatch(row[0]) for row in filled):  # Word sets a numbered reference list so
        return BlockKind.PROSE, [one_line(" ".join(row)) for row in rows]
    has_columns = len(filled) > 1 and any(sum(map(bool, row)) > 1 for row in filled)
    if not has_columns or any(len(cell.split()) > LONGEST_CELL for row in filled for cell in row):
        return BlockKind.PROSE, []
    return BlockKind.TABLE, [as_line(row) for row in rows]


def as_title(line_above: str) -> str:
    """The line above a table as its title, or nothing if it is too long to be one."""
    return line_above if len(line_above) <= _LONGEST_TITLE else ""


def as_line(cells: Sequence[str]) -> str:
    """A row on one line. An empty cell keeps its place, so that each figure stays under its heading."""
    width = max((n for n, cell in enumerate(cells, 1) if cell), default=0)
    return one_line(CELL_BREAK.join(cells[:width]))
