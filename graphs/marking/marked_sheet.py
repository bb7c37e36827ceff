"""A teacher's sheet of essays that they marked earlier."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from graphs.marking.sheet_cells import FILE, FULL_WIDTH, NO_MARK, TEXT, heading_key, positive_number
from graphs.marking.sheet_columns import Columns
from graphs.rubrics import Rubric
from storage.documents import ESSAY, Document, Scan, from_text, one_line, read, read_tables
from storage.errors import Refused

MOST_ESSAYS = 5000
HEADER_WITHIN = 20  # rows
_MOST_LISTED = 10  # rows


@dataclass(frozen=True)
class Marked:
    document: Document
    marks: dict[str, float]  # by criterion name, on the criterion's own scale
    total: float | None
    group: str = ""  # for `rubricate evaluate`


def read_marked(
    name: str,
    data: bytes,
    rubric: Rubric,
    out_of: float,
    open_file: Callable[[str], bytes],
    tell: Callable[[str], object] = lambda note: None,
) -> list[Marked]:
    """Returns every marked essay in the sheet. Raises `Refused` for the first row at fault.

    `open_file` may raise `OSError`. `tell` is given a sentence about whatever was skipped or rescaled.
    """
    above, header, rows = _sheet(name, data)
    if len(rows) > MOST_ESSAYS:
        raise Refused(f"“{name}” has {len(rows):,} rows, over the limit of {MOST_ESSAYS:,}. Import a part of it.")
    columns = Columns(above, header, [row for _, row in rows], rubric, out_of)
    marked, skipped = [], defaultdict[str, list[int]](list)
    for line, row in rows:
        try:
            if reason := columns.reason_to_skip(row):
                skipped[reason].append(line)
            else:
                marked.append(_marked(columns, row, open_file))
        except Refused as fault:
            raise Refused(f"Row {line} of “{name}”: {fault}") from None
    notes = [_skipped(reason, lines) for reason, lines in skipped.items()]
    if not marked:
        raise Refused(" ".join([f"“{name}” has no essays with a mark. Add a row for each.", *notes]))
    for note in (*columns.notes, *notes):
        tell(note)
    return marked


def _skipped(reason: str, lines: list[int]) -> str:
    listed = ", ".join(map(str, lines[:_MOST_LISTED])) + ", …" * (len(lines) > _MOST_LISTED)
    rows = "rows" if len(lines) > 1 else "row"
    return f"Skipped {len(lines)} {reason.format(rows)} ({rows} {listed})."


def _sheet(name: str, data: bytes) -> tuple[list[list[str]], list[str], list[tuple[int, list[str]]]]:
    """Returns the rows above the header, the header, and the numbered rows under it."""
    for table in read_tables(name, data):
        named = [n for n, row in enumerate(table.rows[:HEADER_WITHIN]) if {*map(heading_key, row)} & {*TEXT, *FILE}]
        if named:
            at = max(named, key=lambda n: sum(map(bool, table.rows[n])))
            header, numbered = table.rows[at], enumerate(table.rows[at + 1 :], at + 2)
            return (
                [_padded(row, header) for row in table.rows[:at] if any(row)],
                [heading.translate(FULL_WIDTH) for heading in header],
                [(n, _padded(row, header)) for n, row in numbered if any(row) and row != header],
            )
    raise Refused(
        f"“{name}” has no column headed “text” or “file”. Send a CSV or Excel sheet with one of those, "
        "and a “total” column or a column for each criterion."
    )


def _padded(row: list[str], header: list[str]) -> list[str]:
    """Returns the row as wide as the header, with any full-width marks in plain digits."""
    plain = [cell if any(map(str.isalpha, cell)) else cell.translate(FULL_WIDTH) for cell in row]
    return plain + [""] * (len(header) - len(row))


def _marked(columns: Columns, row: list[str], open_file: Callable[[str], bytes]) -> Marked:
    if any(row[len(columns.header) :]):
        raise Refused("it has more cells than the header. Put quotation marks around a cell that holds a comma.")
    cells: dict[int | None, str] = {n: cell for n, cell in enumerate(row) if not NO_MARK.fullmatch(cell.lower())}
    marks = {scale.name: scale.mark(cells[scale.column]) for scale in columns.criteria if scale.column in cells}
    total = None
    if columns.total and columns.total.column in cells:
        total = columns.total.mark(cells[columns.total.column], positive_number(cells.get(columns.maximum, "")))
    essay = _essay(cells.get(columns.text), cells.get(columns.file), open_file)
    return Marked(essay, marks, total, one_line(cells.get(columns.group, "")))


def _essay(text: str | None, file: str | None, open_file: Callable[[str], bytes]) -> Document:
    if text:
        ESSAY.check_length(text)
        return from_text(text)
    if not file:
        raise Refused("it has no essay. Fill in its text or its file's name, or remove the row.")
    try:
        document = read(file, open_file(file))
    except (OSError, LookupError):
        raise Refused(f"the file “{file[:100]}” was not found. Check its name, and keep it with the sheet.") from None
    if isinstance(document, Scan):
        raise Refused(f"“{file}” is a photo or a scan. Put the essay's typed text in a “text” column.")
    return document
