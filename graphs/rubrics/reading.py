"""Reads a teacher's file or pasted text: tables and the text form by code, and anything else through the model."""

import re
from dataclasses import dataclass
from pathlib import PurePath

from graphs.clients.model import ModelSession
from graphs.clients.model_errors import ModelError
from graphs.rubrics.editable import from_editable
from graphs.rubrics.extract import copy_pages, extract
from graphs.rubrics.level_tables import as_lines
from graphs.rubrics.points import FULL_WIDTH
from graphs.rubrics.schema import Rubric
from graphs.rubrics.tables import from_tables
from graphs.rubrics.ties import tied
from graphs.rubrics.written import Unaccounted, from_written
from storage.documents import RUBRIC, Limits, Scan, Table, decode, read
from storage.documents.reading import read_layout
from storage.errors import Refused

HOW_TO_WRITE = (
    "Send a table in Word, Excel, CSV or Markdown with a row for each criterion, or type it in this form:\n\n"
    "## Thesis\nWeight: 60\n- 4 (Strong): Clear and arguable\n- 2 (Weak): Vague\n\n## Style\nWeight: 40"
)
_TYPED = (".txt", ".md", ".markdown")
_PRINTED_FORM = re.compile(r"^## .+\s+Weight: [\d.,]+\s+(?:About: .*\s+)?- \d|^Trait:", re.MULTILINE)
_HEADING_MARK = re.compile(r"^#+ ")
_MOST_PROSE = 100  # words outside the rubric, in a file that is only a rubric


@dataclass(frozen=True)
class TeachersFile:
    """A rubric or an assignment sheet, opened."""

    blocks: list[str | Table]  # its lines and tables, in order, with full-width digits and signs made plain
    tables: list[Table]  # these include cells that were pasted as text
    typed: str  # its text as it stands, if it is a text file
    lines: list[str]  # to show to a person: empty ones are kept, and a heading has no "#"

    @property
    def text(self) -> str:
        """All that it says, with each row of a table on one line."""
        return "\n".join(filter(None, _lines_of(self.blocks)))


def read_rubrics(name: str, data: bytes, session: ModelSession) -> list[Rubric]:
    """Returns every rubric in the file, each with a title of its own if there are several. Raises `Refused`."""
    if rubrics := rubrics_in(name, open_file(name, data, session, RUBRIC), session):
        return rubrics
    raise Refused(f"No rubric was found in “{name}”. {HOW_TO_WRITE}")


def open_file(name: str, data: bytes, session: ModelSession, limits: Limits) -> TeachersFile:
    """Returns the file's lines and tables. The model copies out a photo or a scan. Raises `Refused`."""
    file = _open(name, data, limits)
    if not file.text and isinstance(scan := read(name, data, limits), Scan):
        return _copied(name, scan, session, limits)
    return file


def rubrics_in(name: str, file: TeachersFile, session: ModelSession) -> list[Rubric]:
    """Returns the rubrics in an opened file, which may be none. Raises `Refused` for one that cannot be read."""
    return _finished(_by_code(file) or _by_model(name, file, session), file)


def exact_rubrics(file: TeachersFile) -> list[Rubric]:
    """Returns the rubrics that code alone can read from the file, and none if it is in any doubt."""
    try:
        return _finished(_by_code(file) or [_as_written(file)], file)
    except Refused:
        return []


def reads_as_rubric(name: str, data: bytes) -> bool:
    """Returns whether a file that came with an essay is plainly a rubric. No model is asked, and in doubt it is not."""
    try:
        file = _open(name, data, RUBRIC)
    except Refused:
        return False
    if not (rubrics := exact_rubrics(file)):
        return False
    levels = [c.levels for rubric in rubrics for c in rubric.criteria if len(c.levels) > 1]
    # An essay may hold a table of figures, or have a rubric pasted under it.
    described = " ".join(level.description for scale in levels for level in scale)
    prose = [block for block in file.blocks if isinstance(block, str) and block[-40:].strip() not in described]
    is_scored = any(level.description or level.name for scale in levels for level in scale)
    labels = [name, *prose[:2], *(" ".join(table.rows[0]) for table in file.tables if table.rows)]
    says_so = bool(re.search("(?i)rubric|criteri", " ".join(labels)))
    return (is_scored or says_so) and sum(len(line.split()) for line in prose if len(line) > 150) < _MOST_PROSE


def _finished(rubrics: list[Rubric], file: TeachersFile) -> list[Rubric]:
    """Returns the rubrics with titles that tell them apart, and with criteria about language tied to traits.

    The printed text form gets no ties, so that a teacher can remove one.
    """
    if not _PRINTED_FORM.search(file.typed):
        rubrics = list(map(tied, rubrics))
    titles = [rubric.title for rubric in rubrics]
    return [
        rubric.model_copy(update={"title": f"{rubric.title or 'Rubric'} {n}"})
        if len(rubrics) > 1 and (not rubric.title or titles.count(rubric.title) > 1)
        else rubric
        for n, rubric in enumerate(rubrics, 1)
    ]


def _open(name: str, data: bytes, limits: Limits) -> TeachersFile:
    blocks, tables = read_layout(name, data, limits)
    file = TeachersFile(
        [block.translate(FULL_WIDTH) if isinstance(block, str) else _half_width(block) for block in blocks],
        list(map(_half_width, tables)),
        decode(name, data) if PurePath(name).suffix.lower() in _TYPED and b"#" in data else "",
        [_HEADING_MARK.sub("", line).rstrip() for line in _lines_of(blocks)],
    )
    limits.check_length(file.text)
    return file


def _lines_of(blocks: list[str | Table]) -> list[str]:
    rows = (block.rows if isinstance(block, Table) else [[block]] for block in blocks)
    return [" | ".join(row).rstrip(" |") for group in rows for row in group]


def _half_width(table: Table) -> Table:
    return table.model_copy(update={"rows": [[cell.translate(FULL_WIDTH) for cell in row] for row in table.rows]})


def _copied(name: str, scan: Scan, session: ModelSession, limits: Limits) -> TeachersFile:
    try:
        copy = copy_pages(scan.pages, session)
    except ModelError as error:
        raise Refused(f"“{name}” is a picture, so it needs a model to read it, and {error}. {HOW_TO_WRITE}") from None
    return _open("rubric.md", copy.encode(), limits) if copy.strip() else TeachersFile([], [], "", [])


def _by_code(file: TeachersFile) -> list[Rubric]:
    return from_editable(file.typed) or from_tables(file.blocks, file.tables)


def _by_model(name: str, file: TeachersFile, session: ModelSession) -> list[Rubric]:
    """Returns the model's reading or, with no model to be had, a written-out rubric that can be read exactly."""
    try:
        return extract(file.text, session) if file.text else []
    except ModelError as error:
        try:
            return [_as_written(file)]
        except Unaccounted as doubt:
            raise Refused(
                f"In “{name}”, {doubt}. So it needs a model to read it, and {error}. {HOW_TO_WRITE}"
            ) from None


def _as_written(file: TeachersFile) -> Rubric:
    if (lines := as_lines(file.blocks)) is None:
        raise Unaccounted("no table holds a whole rubric")
    return from_written(lines)
