"""Turns tables that hold the levels of one criterion into the lines of a written-out rubric."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from graphs.rubrics.grid import grids
from graphs.rubrics.headings import ABOUT, LEVEL, LEVEL_WORD, NAME, POINTS, TOTAL
from graphs.rubrics.lines import read_lines
from graphs.rubrics.points import Points, points_alone, points_in_cell, points_in_heading, points_text
from graphs.rubrics.rows import Rows, rectangle
from storage.documents import Table, one_line
from storage.errors import Refused


def as_lines(blocks: Sequence[str | Table]) -> list[str] | None:
    """Returns the file's lines with each table written out, or None if a table is a rubric by itself."""
    headers = Counter(tuple(row) for block in blocks if isinstance(block, Table) for row in rectangle(block.rows)[:1])
    lines = []
    for block in blocks:
        if isinstance(block, str):
            lines.append(block)
        elif rows := [row for row in rectangle(block.rows) if not TOTAL.fullmatch(next(filter(None, row)))]:
            found = (
                _listed_in_cells(rows)
                or _scale(rows, headers[tuple(rows[0])] > 1)
                or _scale([list(c) for c in zip(*rows, strict=True)])
            )
            if not found and _may_be_a_rubric(rows):
                return None
            lines += found
    return lines


def _scale(rows: Rows, header_recurs: bool = False) -> list[str]:
    """Returns a line for each row, if the rows are one criterion's levels: points, words and perhaps a name."""
    header = rows[0] if not any(map(_points_in, rows[0])) else []
    body = [[cell for cell in row if cell] for row in rows[bool(header) :]]
    labels = [cell for cell in header if any(label.fullmatch(cell) for label in (POINTS, LEVEL, ABOUT, NAME))]
    # Any other heading is a criterion's name, unless each table has it. So is a row's first cell, unless a level.
    if (
        any(map(NAME.fullmatch, header[:1]))
        or len(header) - header.count("") - len(labels) > (header_recurs and len(header) == 2)
        or len(body) < 2
    ):
        return []
    firsts = [row[0] for row in body if row]
    tops = [points.top for cell in firsts if (points := _points_in(cell))]
    is_headed = bool(header and (LEVEL.fullmatch(header[0]) or POINTS.fullmatch(header[0])))
    if not (is_headed or all(map(LEVEL_WORD.fullmatch, firsts)) or (len(tops) == len(firsts) and _in_order(tops))):
        return []
    lines = [_level(row) for row in body if row]
    return lines if all(lines) else []


def _in_order(points: list[float]) -> bool:
    steps = [below - above for above, below in pairwise(points)]
    return all(step < 0 for step in steps) or all(step > 0 for step in steps)


def _level(row: list[str]) -> str:
    at = next((n for n, cell in reversed(list(enumerate(row))) if points_alone(cell)), 0)
    words = [one_line(cell) for n, cell in enumerate(row) if n != at and not points_alone(cell)]
    if (points := _points_in(row[at])) is None or len(words) + bool(points.rest) > 2:
        return ""
    *name, about = [*filter(None, [one_line(points.rest), *words])] or [""]
    span = points_text(points)
    return (
        f"{span} ({name[0]}): {about}"
        if name and re.fullmatch(r"[^()]{1,40}", name[0])
        else f"{span}: {' '.join([*name, about])}"
    )


def _points_in(cell: str) -> Points | None:
    return points_in_cell(cell) or (points_in_heading(cell) if LEVEL_WORD.fullmatch(cell) else None)


def _listed_in_cells(rows: Rows) -> list[str]:
    """Returns the lines of a table that has a row for each criterion, with all its levels in one cell."""
    listing = [row for row in rows if any(_count_levels(cell) > 1 for cell in row[1:])]
    if len(listing) * 2 < len(rows) or any(
        sum(map(_count_levels, row[1:])) > max(map(_count_levels, row[1:])) + 2 for row in listing
    ):
        return []
    body = [row for row in rows if row[0] and any(row[1:]) and not NAME.fullmatch(row[0])]
    cells = [[f"## {name}", *(f"Weight: {c}" if points_alone(c) else c for c in rest)] for name, *rest in body]
    return [line for row in cells for line in "\n".join(row).split("\n")]


def _count_levels(cell: str) -> int:
    return sum(line.role == "level" and bool(line.points) for line in read_lines(cell.split("\n")))


def _may_be_a_rubric(rows: Rows) -> bool:
    try:
        return bool(grids("", rows, ())) or len(rows[0]) > 2
    except Refused:
        return True
