"""Which columns of a sheet hold the marks, and what each is out of."""

import math
import re
from dataclasses import dataclass

from graphs.marking.sheet_cells import (
    ASIDE,
    EARNED,
    EXCUSED,
    FILE,
    MARK,
    MAXIMUM,
    NO_MARK,
    OTHER_TOTALS,
    OUT_OF,
    SUMMARY,
    TEXT,
    TOTAL,
    bare_key,
    heading_key,
    points_in,
    positive_number,
    stated_maximum,
)
from graphs.rubrics import Rubric
from graphs.rubrics.points import number, split_weight
from storage.documents import one_line
from storage.errors import Refused

_YEARS = range(1, 14)


@dataclass(frozen=True)
class _Scale:
    """A column of marks, and the range that they are brought to."""

    column: int
    name: str
    low: float
    top: float
    out_of: float  # in the sheet

    def mark(self, cell: str, out_of: float | None = None) -> float:
        """Returns the cell's mark on this scale. Raises `Refused` if it is no number, or is out of range."""
        out_of = out_of or self.out_of
        if match := MARK.fullmatch(cell.lower()):
            mark = round(number(match["mark"]) * self.top / (100 if match["percent"] else out_of), 6)
            if self.low <= mark <= self.top and (not match["top"] or number(match["top"]) == out_of):
                return mark
        raise Refused(
            f"“{self.name}” is “{cell[:40]}”. Write a number from {self.low * out_of / self.top:g} to {out_of:g}."
        )


class Columns:
    """Where a sheet keeps its essays and marks. `notes` says what was assumed, and `Refused` what is ambiguous."""

    def __init__(
        self, above: list[list[str]], header: list[str], rows: list[list[str]], rubric: Rubric, out_of: float
    ) -> None:
        self.header, self.notes = header, list[str]()
        self.text, self.file, self.maximum = self._find(*TEXT), self._find(*FILE), self._find(*MAXIMUM)
        self.group = next((n for n, heading in enumerate(header) if heading_key(heading) == "group"), None)
        self.rows = [row for row in rows if self._has_essay(row) and not self._label(row)]
        found = [(c, self._find(heading_key(c.name))) for c in rubric.criteria]
        missing = [f"“{c.name}”" for c, n in found if n is None and not c.teacher_only]
        total = self._find(*TOTAL)
        self.maxima, stated = self._maxima(above, rows, {n for _, n in found}, total is not None or bool(missing))
        self.criteria = [self._scale(n, c.name, c.min, c.max, c.weight) for c, n in found if n is not None]
        self.complete = len(self.criteria) == len(found) > 1
        if total is not None:
            total = self._mark_beside(total)
        elif missing and (total := self._other_total()) is None:
            raise Refused(f"The sheet has no “total” column, and none for {', '.join(missing)}. Add one or the other.")
        self.total = None if total is None else self._total(total, out_of, stated)
        heeded = [self.maxima[scale.column] for scale in (self.total, *self.criteria) if scale]
        if any(map(positive_number, self.maxima)) and not stated and not any(map(positive_number, heeded)):
            self.notes.append("The row of maximum marks has none in a column that was read, so it was not used.")

    def _maxima(
        self, above: list[list[str]], rows: list[list[str]], criteria: set[int | None], has_total: bool
    ) -> tuple[list[str], float | None]:
        """Returns each column's maximum, and one for the whole essay that may stand in any column."""
        below = [row for row in rows if self._label(row) in MAXIMUM]
        loose = above + [row for row in below if not any(positive_number(row[n]) for n in criteria if n is not None)]
        lone = [row for row in loose if has_total and sum(bool(positive_number(cell)) for cell in row) < 2]
        stated = next(filter(None, map(stated_maximum, lone)), None)
        aligned = [
            row for row in above if {*map(heading_key, row)} & {*MAXIMUM} and not (row in lone and stated_maximum(row))
        ]
        return next(iter(below + aligned), [""] * len(self.header)), stated

    def _find(self, *names: str) -> int | None:
        """Returns the column with the first of these headings, which may also give a maximum, as in "Total (20)"."""
        bare = [split_weight(OUT_OF.sub("", heading[:200]))[0] for heading in self.header]
        for headings in (self.header, bare, [ASIDE.sub("", heading[:200]) for heading in self.header]):
            for name in names:
                found = [n for n, heading in enumerate(headings) if heading_key(heading) == name]
                if len(found) > 1:
                    raise Refused(f"The sheet has {len(found)} columns headed “{name}”. Keep one of them.")
                if found:
                    return found[0]
        return None

    def _marks(self, column: int) -> list[float]:
        return [mark for row in self.rows if (mark := points_in(row[column])) is not None]

    def _mark_beside(self, total: int) -> int:
        """Returns the column of marks: "Total" itself, unless it is what the score beside it is out of."""
        taken = {scale.column for scale in self.criteria}
        names = {n: bare_key(heading) for n, heading in enumerate(self.header) if n not in taken}
        named = [n for name in OTHER_TOTALS if "percent" not in name for n in names if names[n] == name]
        totals, heading = self._marks(total), one_line(self.header[total])
        for column in named if self.maximum is None and totals else []:
            scores, score = self._marks(column), one_line(self.header[column])
            if scores == totals or not scores or (names[column] == "grade" and len({*scores}) == 1):
                continue
            # One score over the top is a slip, which its row's refusal names.
            within = 2 * sum(mark <= max(totals) for mark in scores) > len(scores)
            if within and (len({*totals}) == 1 or names[column] in EARNED):
                self.maximum = total
                self.notes.append(f"“{score}” was read as the mark, and “{heading}” as what it is out of.")
                return column
            if names[column] != "grade":
                self.notes.append(f"“{heading}” was read as the mark, and “{score}” was ignored.")
        if len(totals) > 2 and len({*totals}) == 1:
            self.notes.append(f"“{heading}” is {totals[0]:g} for every essay. Check that it is not the maximum.")
        return total

    def _total(self, column: int, top: float, stated: float | None) -> _Scale:
        heading = one_line(self.header[column])[:200]
        given = OUT_OF.search(heading)
        is_weight = given and given["top"] and "%" in given[0] and positive_number(given["top"]) != 100
        unstated = not stated and self.maximum is None and not positive_number(self.maxima[column])
        if unstated and (is_weight or not given):
            if self._adds_up(column):
                stated = sum(scale.out_of for scale in self.criteria)
            elif re.search(r"\d", heading):
                self.notes.append(f"“{heading}” gives no maximum, so its marks were taken to be out of {top:g}.")
        return self._scale(column, "total", 0, top, otherwise=stated)

    def _adds_up(self, column: int) -> bool:
        """Returns whether each total is the plain sum of its row's marks, one for every criterion."""
        rows = [[points_in(row[n]) for n in (column, *(scale.column for scale in self.criteria))] for row in self.rows]
        whole = [[mark or 0 for mark in row] for row in rows if None not in row and row[0]]
        return self.complete and bool(whole) and all(math.isclose(total, sum(marks)) for total, *marks in whole)

    def _other_total(self) -> int | None:
        """Returns the totals' column by another name, with "Grade" last, or else the one column with a maximum."""
        taken = {None, self.text, self.file, *(scale.column for scale in self.criteria)}
        named = [n for n in map(self._find, OTHER_TOTALS) if n is not None and n not in taken]
        topped = [n for n in range(len(self.header)) if n not in taken and positive_number(self.maxima[n])]
        numeric = [n for n in named if any(MARK.fullmatch(row[n].lower()) for row in self.rows)]
        column = next(iter(numeric or named or (topped if len(topped) == 1 else [])), None)
        if column is not None:
            self._check_not_a_year(column, taken)
            self.notes.append(f"“{one_line(self.header[column])}” was read as the total.")
        return column

    def _check_not_a_year(self, column: int, taken: set[int | None]) -> None:
        """Raises `Refused` if a plain "Grade" may be the school year, and another column the marks."""
        if heading_key(self.header[column]) != "grade" or self.maximum is not None or self.maxima[column]:
            return
        if not all(row[column].isdecimal() and points_in(row[column]) in _YEARS for row in self.rows if row[column]):
            return
        for other in set(range(len(self.header))) - taken - {column, self.group}:
            marks = [row[other] for row in self.rows if MARK.fullmatch(row[other].lower())]
            if marks and all((positive_number(cell) or 0) <= 100 for cell in marks):
                raise Refused(
                    f"Which column holds the marks, “Grade” or “{one_line(self.header[other])[:40]}”? "
                    "“Grade” may be the school year. Head the right one “total”, and send the sheet again."
                )

    def _scale(
        self,
        column: int,
        name: str,
        low: float,
        top: float,
        weight: float | None = None,
        otherwise: float | None = None,
    ) -> _Scale:
        heading = one_line(self.header[column])[:200]
        stated = None if heading_key(heading) == heading_key(name) else OUT_OF.search(heading)
        out_of = (
            positive_number(self.maxima[column])
            or (stated and positive_number(stated["top"] or "100"))
            or otherwise
            or top
        )
        if stated and "%" in stated[0] and not positive_number(self.maxima[column]) and (weight or stated["top"]):
            out_of = 100 if out_of == 100 else otherwise or top  # "Thesis (30%)" gives a weight
        elif out_of == weight and all((positive_number(row[column]) or 0) <= top for row in self.rows):
            out_of = top
        if self.maximum is not None and weight is None:
            tops = {positive_number(row[self.maximum]) or out_of for row in self.rows}
        else:
            tops = {out_of}
        if tops - {top}:
            scales = " or ".join(f"{one:g}" for one in sorted(tops))
            self.notes.append(f"“{heading}” is out of {scales}, so its marks were scaled to be out of {top:g}.")
        return _Scale(column, name, low, top, out_of)

    def _has_essay(self, row: list[str]) -> bool:
        return any(row[n] for n in (self.text, self.file) if n is not None)

    def _label(self, row: list[str]) -> str:
        """Returns what a row that is about no student calls itself, such as "average"."""
        cells = [next(filter(None, row)), *(row if not self._has_essay(row) else [])]
        keys = (heading_key(cell) for cell in cells if len(cell) < 40)
        named = (key for key in keys if key in MAXIMUM or SUMMARY.fullmatch(key))
        essay = "" if self.text is None else row[self.text]
        is_essay = len(essay) >= 40 or (self.file is not None and "." in row[self.file])  # a student may be called Max
        return "" if is_essay else next(named, "")

    def reason_to_skip(self, row: list[str]) -> str:
        """Returns why the row is not imported, with `{}` for the word "row", or nothing if it is."""
        if label := self._label(row):
            return "{} of maximum marks" if label in MAXIMUM else "{} of totals or averages"
        cells = [heading_key(row[scale.column]) for scale in ([self.total] if self.total else []) + self.criteria]
        unmarked = not any(MARK.fullmatch(cell) for cell in cells)
        if (unmarked and any(map(EXCUSED.fullmatch, cells))) or (self.total and EXCUSED.fullmatch(cells[0])):
            return "excused {}"
        if all(NO_MARK.fullmatch(cell) for cell in cells):
            return "{} with no mark"
        return ""
