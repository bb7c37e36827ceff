"""A teacher's file or pasted text to its rubrics: by code where it has a shape, and by the model where it has none."""

from pathlib import PurePath

from graphs.essay.rubric import build
from graphs.essay.rubric.editable import from_editable
from graphs.essay.rubric.exports import canvas, classroom
from graphs.essay.rubric.extract import copy_pages, extract
from graphs.essay.rubric.grid import grids, rectangle
from graphs.essay.rubric.headings import NAME
from graphs.essay.rubric.schema import Rubric
from graphs.model import Asker, ModelError
from storage.documents import RUBRIC, Scan, Table, decode, read, read_tables
from storage.errors import Refused

FORMS = (
    "These forms need no model: a table in Word, Excel, CSV or Markdown, or cells pasted from a spreadsheet, with a "
    "row for each criterion and points in the headings or the cells; a Canvas or Google Classroom export; or text with "
    "“## Name” for each criterion and a line such as “- 4: what earns it” for each level."
)
_TYPED = (".txt", ".md", ".markdown")
_SHEETS = (".csv", ".tsv", ".xlsx")


def read_rubrics(name: str, data: bytes, asker: Asker) -> list[Rubric]:
    """Every rubric in the file: at least one, and each with a title of its own if several. Raises `Refused`."""
    try:
        rubrics = _read(name, data, asker)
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


def _read(name: str, data: bytes, asker: Asker) -> list[Rubric]:
    tables = read_tables(name, data, RUBRIC)
    suffix = PurePath(name).suffix.lower()
    cells = "\n".join(" | ".join(filter(None, row)) for table in tables for row in table.rows if any(row))
    typed = decode(name, data) if suffix in _TYPED and b"#" in data else ""
    RUBRIC.check_length(typed or cells)
    if rubrics := from_editable(typed) or _from_tables(tables):
        return rubrics
    if suffix in _SHEETS:
        return extract(cells, asker) if cells else []
    document = read(name, data, RUBRIC)
    if isinstance(document, Scan):
        copy = copy_pages(document.pages, asker)
        return _read("rubric.md", copy.encode(), asker) if copy.strip() else []
    return extract(document.text, asker)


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
    return _gathered(rubrics)


def _gathered(rubrics: list[Rubric]) -> list[Rubric]:
    """A table for each criterion makes one rubric."""
    names = {rubric.criteria[0].name for rubric in rubrics}
    if len(names) == len(rubrics) > 1 and all(len(rubric.criteria) == 1 for rubric in rubrics):
        return [build.rubric("", [rubric.criteria[0] for rubric in rubrics])]
    return rubrics
