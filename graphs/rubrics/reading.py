"""A teacher's file or pasted text to its rubrics: by code where it has a shape, and by the model where it has none."""

import re
from pathlib import PurePath

from graphs.clients.model import ModelError, ModelSession
from graphs.rubrics import build
from graphs.rubrics.blocks import as_lines, outside_tables
from graphs.rubrics.editable import from_editable
from graphs.rubrics.exports import canvas, classroom
from graphs.rubrics.extract import copy_pages, extract
from graphs.rubrics.grid import grids, rectangle
from graphs.rubrics.headings import NAME, TOTAL
from graphs.rubrics.outline import from_outline
from graphs.rubrics.schema import Rubric
from storage.documents import RUBRIC, Scan, Table, decode, read
from storage.documents.reading import _read_layout
from storage.errors import Refused

FORMS = (
    "These forms need no model: a table in Word, Excel, CSV or Markdown, or cells pasted from a spreadsheet, with a "
    "row for each criterion and points in the headings or the cells; a Canvas or Google Classroom export; or text with "
    "each criterion's name on a line, and under it a line such as “4: what earns it” for each level."
)
_TYPED = (".txt", ".md", ".markdown")
_MOST_PROSE = 100  # words in whole paragraphs, besides the levels
_SHEETS = (".csv", ".tsv", ".xlsx")


def read_rubrics(name: str, data: bytes, session: ModelSession) -> list[Rubric]:
    """Every rubric in the file: at least one, and each with a title of its own if several. Raises `Refused`."""
    try:
        rubrics = _read(name, data, session)
    except ModelError as error:
        raise Refused(
            f"“{name}” is not a table with points, so it needs a model to read it, and {error}. {FORMS}"
        ) from None
    if not rubrics:
        raise Refused(f"No rubric was found in “{name}”. {FORMS}")
    titles = [rubric.title for rubric in rubrics]
    return [
        rubric.model_copy(update={"title": f"{rubric.title or 'Rubric'} {n}"})
        if len(rubrics) > 1 and (not rubric.title or titles.count(rubric.title) > 1)
        else rubric
        for n, rubric in enumerate(rubrics, 1)
    ]


def reads_as_rubric(name: str, data: bytes) -> bool:
    """Whether a file that came with an essay is plainly a rubric. No model is asked, and when in doubt it is not."""
    try:
        blocks, tables = _read_layout(name, data, RUBRIC)
        rubrics = _by_shape(blocks, tables, _typed(name, data))
    except Refused:
        return False
    criteria = [criterion for rubric in rubrics for criterion in rubric.criteria]
    # An essay may hold a table of figures, or have a rubric pasted under it.
    levels = " ".join(level.description for criterion in criteria for level in criterion.levels)
    prose = [block for block in blocks if isinstance(block, str) and block[-40:].strip() not in levels]
    is_scored = any(len(c.levels) > 1 and any(level.description or level.name for level in c.levels) for c in criteria)
    says_so = bool(
        re.search("(?i)rubric|criteri", " ".join([name, *prose[:2], *(" ".join(t.rows[0]) for t in tables if t.rows)]))
    )
    return (
        bool(criteria)
        and (is_scored or says_so)
        and sum(len(line.split()) for line in prose if len(line) > 150) < _MOST_PROSE
    )


def _typed(name: str, data: bytes) -> str:
    return decode(name, data) if PurePath(name).suffix.lower() in _TYPED and b"#" in data else ""


def _read(name: str, data: bytes, session: ModelSession) -> list[Rubric]:
    blocks, tables = _read_layout(name, data, RUBRIC)
    if rubrics := _by_shape(blocks, tables, _typed(name, data)):
        return rubrics
    if PurePath(name).suffix.lower() in _SHEETS:
        return extract(cells, session) if (cells := _cells(tables)) else []
    document = read(name, data, RUBRIC)
    if isinstance(document, Scan):
        copy = copy_pages(document.pages, session)
        return _read("rubric.md", copy.encode(), session) if copy.strip() else []
    return extract(document.text, session)


def _by_shape(blocks: list[str | Table], tables: list[Table], typed: str) -> list[Rubric]:
    RUBRIC.check_length("\n".join(block for block in blocks if isinstance(block, str)))
    RUBRIC.check_length(_cells(tables))
    lines = as_lines(blocks)
    edited, outline = from_editable(typed), from_outline(lines) if lines else []
    if _levels(outline) > _levels(edited) and any(len(c.levels) > 1 for c in outline[0].criteria):
        return outline
    # Beside a whole table, headings with points are its title or its sections.
    if edited and (lines is not None or _levels(edited) > sum(len(rubric.criteria) for rubric in edited)):
        return edited
    rubrics = _from_tables(_with_total(_rejoined(tables), blocks))
    if len(rubrics) == 1 and lines is None:
        return [build._noted(rubrics[0], *outside_tables(blocks, rubrics[0]))]
    return rubrics or outline or edited


def _rejoined(tables: list[Table]) -> list[Table]:
    """A table that has no title, the last one's header and none of its rows' names carries it on, as on a new page."""
    whole = tables[:1]
    for table in tables[1:]:
        last, names = whole[-1], {row[0] for row in table.rows[1:] if any(row)}
        if not table.title and table.rows[:1] == last.rows[:1] and names.isdisjoint(r[0] for r in last.rows if any(r)):
            whole[-1] = Table(title=last.title, rows=[*last.rows, *table.rows[1:]])
        else:
            whole.append(table)
    return whole


def _with_total(tables: list[Table], blocks: list[str | Table]) -> list[Table]:
    """A total that is written beside a lone table counts as its last row."""
    lines = [block.strip("#* ") for block in blocks if isinstance(block, str) and len(block) < 80]
    totals = [line for line in lines if TOTAL.fullmatch(line) and re.search(r"\d", line)]
    if len(tables) != 1 or not totals or not tables[0].rows:
        return tables
    return [Table(title=tables[0].title, rows=[*tables[0].rows, totals[-1:]])]


def _cells(tables: list[Table]) -> str:
    return "\n".join(" | ".join(filter(None, row)) for table in tables for row in table.rows if any(row))


def _levels(rubrics: list[Rubric]) -> int:
    return sum(len(criterion.levels) for rubric in rubrics for criterion in rubric.criteria)


def _from_tables(tables: list[Table]) -> list[Rubric]:
    rubrics: list[Rubric] = []
    faults: list[Refused] = []
    for table in tables:
        if rows := rectangle(table.rows):
            try:
                rubrics += classroom(rows) or canvas(rows) or grids(table.title, rows)
            except Refused as fault:
                if any(NAME.fullmatch(cell) for row in rows[:3] for cell in row):
                    raise
                faults.append(fault)
    # Beside a rubric, a table that names no criteria and makes no sense is a cover sheet or a key to the grades.
    if faults and not rubrics:
        raise faults[0]
    notes = [f"A table was left out. {fault}" for fault in faults]
    return [build._noted(rubric, *notes) for rubric in _gathered(rubrics)]


def _gathered(rubrics: list[Rubric]) -> list[Rubric]:
    """A table for each criterion makes one rubric."""
    names = {rubric.criteria[0].name for rubric in rubrics}
    if len(names) == len(rubrics) > 1 and all(len(rubric.criteria) == 1 for rubric in rubrics):
        return [
            build.rubric("", [rubric.criteria[0] for rubric in rubrics], [note for r in rubrics for note in r.notes])
        ]
    return rubrics
