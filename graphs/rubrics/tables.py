"""Reads the rubrics in a file's tables, unless the text around them has points of its own."""

import re
from collections import Counter
from contextlib import suppress
from itertools import pairwise

from graphs.rubrics import build
from graphs.rubrics.grid import grids
from graphs.rubrics.headings import LEVEL, LEVEL_WORD, NAME, POINTS, STUDENT, STUDENT_ID, TOTAL, WEIGHT
from graphs.rubrics.level_tables import as_lines
from graphs.rubrics.lines import Line, mentions_points, read_lines
from graphs.rubrics.lms_exports import canvas, classroom
from graphs.rubrics.rows import rectangle
from graphs.rubrics.schema import Rubric
from graphs.rubrics.written import Unaccounted, from_written
from storage.documents import Table
from storage.errors import Refused


def from_tables(blocks: list[str | Table], tables: list[Table]) -> list[Rubric]:
    """Returns the rubrics that the tables hold in full, or none. Raises `Refused` for a rubric with a fault."""
    if len(tables) == 1 and _lists_students(tables[0].rows):
        raise Refused(
            "This sheet has a row for each student, so it holds marks and is no rubric. "
            "Send the rubric itself, with a row for each criterion."
        )
    lines, prose = as_lines(blocks), [block for block in blocks if isinstance(block, str)]
    if prose == blocks:
        tables = [table for table in tables if _is_pasted(table, has_tabs="\t" in "".join(prose))]
    if not tables:
        return []
    if lines is not None:  # any table among the lines holds only levels, or no part of a rubric
        if lines == prose != blocks:
            return []
        with suppress(Unaccounted):
            return [from_written(lines)]
        return _each_table(tables) if prose in (blocks, []) else []
    beside = _points_beside(blocks, tables)
    if sum(line.role != "penalty" for line in beside) > 1:
        return []
    notes = [
        build.left_out(line.text, build.NO_ADJUSTMENTS if line.role == "penalty" else "it is outside the table")
        for line in beside
    ]
    try:
        rubrics = _each_table(_with_total(_rejoined(tables), blocks))
    except Refused:
        if len(prose) < 2 or any(_names_criteria(table.rows) for table in tables):
            raise
        return []  # a table about something else, so the rubric may be in the text
    return [build.with_notes(rubric, *notes) for rubric in rubrics]


def _lists_students(rows: list[list[str]]) -> bool:
    """Returns whether the table is an LMS's sheet of marks. A rubric's line for a name and an ID has blanks in it."""
    header = rows[0] if len(rows) > 1 else []
    named = all(any(map(label.fullmatch, header)) for label in (STUDENT, STUDENT_ID))
    return named and len(header) > 2 and all(header[:3]) and not _names_criteria(rows)


def _names_criteria(rows: list[list[str]]) -> bool:
    return any(NAME.fullmatch(cell) for row in rows[:3] for cell in row)


def _is_pasted(table: Table, has_tabs: bool) -> bool:
    """Returns whether typed text is a sheet's cells, and not prose that has commas or was lined up with tabs."""
    if not (rows := rectangle(table.rows)):
        return False
    if classroom(rows) or canvas(rows):
        return True
    split = [row for row in table.rows if sum(map(bool, row)) > 1]
    is_even = 2 * len(split) > len(rows) and 4 * max(Counter(map(len, split)).values()) >= 3 * len(split)
    has_gap = not all(map(any, zip(*rows, strict=True)))
    labels = (NAME, LEVEL, POINTS, WEIGHT, LEVEL_WORD)
    has_header = any(label.fullmatch(cell) for row in split[:3] for cell in row for label in labels)
    return is_even and not has_gap and (has_tabs or has_header)


def _points_beside(blocks: list[str | Table], tables: list[Table]) -> list[Line]:
    """Returns the lines that look like criteria or penalties, and are neither a title nor a row of a table."""
    titles = {blocks[0] if isinstance(blocks[0], str) else ""}
    titles |= {above for above, below in pairwise(blocks) if isinstance(above, str) and isinstance(below, Table)}
    cells = {cell for table in tables for row in table.rows for cell in row}
    return [
        line
        for line in read_lines([block for block in blocks if isinstance(block, str) and block not in titles])
        if line.role == "penalty"
        or (line.role == "heading" and line.points and line.name not in cells)
        or (line.role == "level" and not line.name and mentions_points(line.text))
    ]


def _rejoined(tables: list[Table]) -> list[Table]:
    """Returns the tables with each joined to the last if it only carries it on, as on a new page."""
    whole = tables[:1]
    for table in tables[1:]:
        last, names = whole[-1], {row[0] for row in table.rows[1:] if any(row)}
        if not table.title and table.rows[:1] == last.rows[:1] and names.isdisjoint(r[0] for r in last.rows if any(r)):
            whole[-1] = last.model_copy(update={"rows": [*last.rows, *table.rows[1:]]})
        else:
            whole.append(table)
    return whole


def _with_total(tables: list[Table], blocks: list[str | Table]) -> list[Table]:
    """Returns the tables, with a total that is written beside a lone one as its last row."""
    lines = [block.strip("#* ") for block in blocks if isinstance(block, str) and len(block) < 80]
    totals = [line for line in lines if TOTAL.fullmatch(line) and re.search(r"\d", line)]
    if len(tables) != 1 or not totals or not tables[0].rows:
        return tables
    return [tables[0].model_copy(update={"rows": [*tables[0].rows, totals[-1:]]})]


def _each_table(tables: list[Table]) -> list[Rubric]:
    rubrics: list[Rubric] = []
    faults: list[Refused] = []
    for table in tables:
        if rows := rectangle(table.rows):
            try:
                rubrics += classroom(rows) or canvas(rows) or grids(table.title, rows, table.indented)
            except Refused as fault:
                if _names_criteria(rows):
                    raise
                faults.append(fault)
    # Beside a rubric, a table that names no criteria and makes no sense is a cover sheet or a key to the grades.
    if faults and not rubrics:
        raise faults[0]
    notes = [f"A table was left out. {fault}" for fault in faults]
    return [build.with_notes(rubric, *notes) for rubric in _gathered(rubrics)]


def _gathered(rubrics: list[Rubric]) -> list[Rubric]:
    """Returns one rubric in place of a table for each criterion."""
    names = {rubric.criteria[0].name for rubric in rubrics}
    if len(names) == len(rubrics) > 1 and all(len(rubric.criteria) == 1 for rubric in rubrics):
        return [
            build.rubric("", [rubric.criteria[0] for rubric in rubrics], [note for r in rubrics for note in r.notes])
        ]
    return rubrics
