"""A teacher's sheet of essays that they marked earlier."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from graphs.essay.rubric import Rubric
from graphs.essay.rubric.points import NUMBER, number, split_weight
from storage.documents import ESSAY, Document, Scan, from_text, one_line, read, read_tables
from storage.errors import Refused

MOST_ESSAYS = 5000
HEADER_WITHIN = 20  # rows

_TEXT = ("text", "essay", "essay text", "full text")
_FILE = ("file", "file name", "filename", "path")
_TOTAL = ("total", "total mark", "total score", "total points")
_MARK = re.compile(rf"\+?(?P<mark>{NUMBER}) ?(?:(?P<percent>%)|(?:/|out of) ?(?P<top>{NUMBER})|points?|pts?|marks?)?")
_SUMMARY = re.compile(r"(?:grand )?totals?|averages?|mean|median|sum")


@dataclass(frozen=True)
class Marked:
    document: Document
    marks: dict[str, float]  # by criterion name, on the criterion's own scale
    total: float | None


def read_marked(
    name: str, data: bytes, rubric: Rubric, out_of: float, open_file: Callable[[str], bytes]
) -> list[Marked]:
    """Every essay in the sheet, or `Refused` for the first row at fault. `open_file` may raise `OSError`."""
    header, rows = _sheet(name, data)
    columns = _Columns(header, rubric, out_of)
    if not rows:
        raise Refused(f"“{name}” has a header and no essays. Add a row for each essay.")
    if len(rows) > MOST_ESSAYS:
        raise Refused(f"“{name}” has {len(rows):,} rows, over the limit of {MOST_ESSAYS:,}. Import a part of it.")
    marked = []
    for line, row in rows:
        try:
            marked.append(columns.read(row, open_file))
        except Refused as fault:
            raise Refused(f"Row {line} of “{name}”: {fault}") from None
    return marked


def _key(heading: str) -> str:
    return one_line(heading.replace("_", " ")).casefold().rstrip(":")


def _sheet(name: str, data: bytes) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The header, and the numbered rows under it that are about an essay."""
    for table in read_tables(name, data):
        named = [n for n, row in enumerate(table.rows[:HEADER_WITHIN]) if {*map(_key, row)} & {*_TEXT, *_FILE}]
        if named:
            at = max(named, key=lambda n: sum(map(bool, table.rows[n])))
            header = table.rows[at]
            return header, [(n, row) for n, row in enumerate(table.rows, 1) if n > at + 1 and _is_entry(row, header)]
    raise Refused(
        f"“{name}” has no column headed “text” or “file”. Send a CSV or Excel sheet with one of those, "
        "and a “total” column or a column for each criterion."
    )


def _is_entry(row: list[str], header: list[str]) -> bool:
    first = next(filter(None, row), "")
    return bool(first) and row != header and not _SUMMARY.fullmatch(_key(first))


class _Columns:
    def __init__(self, header: list[str], rubric: Rubric, out_of: float) -> None:
        self.header, self.out_of = header, out_of
        self.text, self.file, self.total = self._find(*_TEXT), self._find(*_FILE), self._find(*_TOTAL)
        self.criteria = [(c, column) for c in rubric.criteria if (column := self._find(_key(c.name))) is not None]
        missing = [f"“{c.name}”" for c in rubric.criteria if self._find(_key(c.name)) is None and not c.teacher_only]
        if self.total is None and missing:
            raise Refused(f"The sheet has no “total” column, and none for {', '.join(missing)}. Add one or the other.")

    def _find(self, *names: str) -> int | None:
        """A heading may say what its marks are out of, as in "Total (20)"."""
        for headings in (self.header, [split_weight(heading)[0] for heading in self.header]):
            for name in names:
                found = [n for n, heading in enumerate(headings) if _key(heading) == name]
                if len(found) > 1:
                    raise Refused(f"The sheet has {len(found)} columns headed “{name}”. Keep one of them.")
                if found:
                    return found[0]
        return None

    def read(self, row: list[str], open_file: Callable[[str], bytes]) -> Marked:
        if any(row[len(self.header) :]):
            raise Refused("it has more cells than the header. Put quotation marks around a cell that holds a comma.")
        cells: dict[int | None, str] = {n: cell for n, cell in enumerate(row) if cell}
        marks = {c.name: _mark(cells[n], c.name, c.min, c.max) for c, n in self.criteria if n in cells}
        total = _mark(cells[self.total], "total", 0, self.out_of) if self.total in cells else None
        if not marks and total is None:
            raise Refused("it has no mark. Fill one in, or remove the row.")
        return Marked(_essay(cells.get(self.text), cells.get(self.file), open_file), marks, total)


def _mark(cell: str, column: str, low: float, top: float) -> float:
    if match := _MARK.fullmatch(cell.lower()):
        mark = number(match["mark"]) * (top / 100 if match["percent"] else 1)
        if low <= mark <= top and (not match["top"] or number(match["top"]) == top):
            return round(mark, 6)
    raise Refused(f"“{column}” is “{cell[:40]}”. Write a number from {low:g} to {top:g}.")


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
