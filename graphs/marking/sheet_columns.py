"""Which columns of a sheet hold the marks, and what each is out of."""

import math
import re
from dataclasses import dataclass

from graphs.marking.sheet_cells import (
    _ASIDE,
    _EARNED,
    _EXCUSED,
    _FILE,
    _MARK,
    _MAXIMUM,
    _NO_MARK,
    _OTHER_TOTALS,
    _OUT_OF,
    _SUMMARY,
    _TEXT,
    _TOTAL,
    _bare,
    _figure,
    _key,
    _stated_maximum,
    _value,
)
from graphs.rubrics import Rubric
from graphs.rubrics.points import number, split_weight
from storage.documents import one_line
from storage.errors import Refused


@dataclass(frozen=True)
class _Scale:
    """A column of marks, and the range that they are brought to."""

    column: int
    name: str
    low: float
    top: float
    out_of: float  # in the sheet

    def mark(self, cell: str, out_of: float | None = None) -> float:
        out_of = out_of or self.out_of
        if match := _MARK.fullmatch(cell.lower()):
            mark = round(number(match["mark"]) * self.top / (100 if match["percent"] else out_of), 6)
            if self.low <= mark <= self.top and (not match["top"] or number(match["top"]) == out_of):
                return mark
        raise Refused(
            f"“{self.name}” is “{cell[:40]}”. Write a number from {self.low * out_of / self.top:g} to {out_of:g}."
        )


class _Columns:
    def __init__(
        self, above: list[list[str]], header: list[str], rows: list[list[str]], rubric: Rubric, out_of: float
    ) -> None:
        self.header, self.notes = header, list[str]()
        self.text, self.file, self.maximum = self._find(*_TEXT), self._find(*_FILE), self._find(*_MAXIMUM)
        self.group = next((n for n, heading in enumerate(header) if _key(heading) == "group"), None)
        self.rows = [row for row in rows if self._has_essay(row) and not self._label(row)]
        found = [(c, self._find(_key(c.name))) for c in rubric.criteria]
        missing = [f"“{c.name}”" for c, n in found if n is None and not c.teacher_only]
        total = self._find(*_TOTAL)
        self.maxima, stated = self._maxima(above, rows, {n for _, n in found}, total is not None or bool(missing))
        self.criteria = [self._scale(n, c.name, c.min, c.max, c.weight) for c, n in found if n is not None]
        self.complete = len(self.criteria) == len(found) > 1
        if total is not None:
            total = self._mark_beside(total)
        elif missing and (total := self._other_total()) is None:
            raise Refused(f"The sheet has no “total” column, and none for {', '.join(missing)}. Add one or the other.")
        self.total = None if total is None else self._total(total, out_of, stated)
        heeded = [self.maxima[scale.column] for scale in (self.total, *self.criteria) if scale]
        if any(map(_figure, self.maxima)) and not stated and not any(map(_figure, heeded)):
            self.notes.append("The row of maximum marks has none in a column that was read, so it was not used.")

    def _maxima(
        self, above: list[list[str]], rows: list[list[str]], criteria: set[int | None], has_total: bool
    ) -> tuple[list[str], float | None]:
        """Each column's maximum, and one for the whole essay that may stand in any column."""
        below = [row for row in rows if self._label(row) in _MAXIMUM]
        loose = above + [row for row in below if not any(_figure(row[n]) for n in criteria if n is not None)]
        lone = [row for row in loose if has_total and sum(bool(_figure(cell)) for cell in row) < 2]
        stated = next(filter(None, map(_stated_maximum, lone)), None)
        aligned = [
            row for row in above if {*map(_key, row)} & {*_MAXIMUM} and not (row in lone and _stated_maximum(row))
        ]
        return next(iter(below + aligned), [""] * len(self.header)), stated

    def _find(self, *names: str) -> int | None:
        """A heading may say what its marks are out of, as in "Total (20)"."""
        bare = [split_weight(_OUT_OF.sub("", heading[:200]))[0] for heading in self.header]
        for headings in (self.header, bare, [_ASIDE.sub("", heading[:200]) for heading in self.header]):
            for name in names:
                found = [n for n, heading in enumerate(headings) if _key(heading) == name]
                if len(found) > 1:
                    raise Refused(f"The sheet has {len(found)} columns headed “{name}”. Keep one of them.")
                if found:
                    return found[0]
        return None

    def _marks(self, column: int) -> list[float]:
        return [mark for row in self.rows if (mark := _value(row[column])) is not None]

    def _mark_beside(self, total: int) -> int:
        """The column of marks: "Total" itself, unless it is what the score beside it is out of."""
        taken = {scale.column for scale in self.criteria}
        names = {n: _bare(heading) for n, heading in enumerate(self.header) if n not in taken}
        named = [n for name in _OTHER_TOTALS if "percent" not in name for n in names if names[n] == name]
        totals, heading = self._marks(total), one_line(self.header[total])
        for column in named if self.maximum is None and totals else []:
            scores, score = self._marks(column), one_line(self.header[column])
            if scores == totals or not scores or (names[column] == "grade" and len({*scores}) == 1):
                continue
            # One score over the top is a slip, which its row's refusal names.
            within = 2 * sum(mark <= max(totals) for mark in scores) > len(scores)
            if within and (len({*totals}) == 1 or names[column] in _EARNED):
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
        given = _OUT_OF.search(heading)
        is_weight = given and given["top"] and "%" in given[0] and _figure(given["top"]) != 100
        unstated = not stated and self.maximum is None and not _figure(self.maxima[column])
        if unstated and (is_weight or not given):
            if self._adds_up(column):
                stated = sum(scale.out_of for scale in self.criteria)
            elif re.search(r"\d", heading):
                self.notes.append(f"“{heading}” gives no maximum, so its marks were taken to be out of {top:g}.")
        return self._scale(column, "total", 0, top, otherwise=stated)

    def _adds_up(self, column: int) -> bool:
        """Whether each total is the plain sum of its row's marks, one for every criterion."""
        rows = [[_value(row[n]) for n in (column, *(scale.column for scale in self.criteria))] for row in self.rows]
        whole = [[mark or 0 for mark in row] for row in rows if None not in row and row[0]]
        return self.complete and bool(whole) and all(math.isclose(total, sum(marks)) for total, *marks in whole)

    def _other_total(self) -> int | None:
        """By another name, or as the one column that has a maximum. "Grade" comes last, as it may be a school year."""
        taken = {None, self.text, self.file, *(scale.column for scale in self.criteria)}
        named = [n for n in map(self._find, _OTHER_TOTALS) if n is not None and n not in taken]
        topped = [n for n in range(len(self.header)) if n not in taken and _figure(self.maxima[n])]
        numeric = [n for n in named if any(_MARK.fullmatch(row[n].lower()) for row in self.rows)]
        column = next(iter(numeric or named or (topped if len(topped) == 1 else [])), None)
        if column is not None:
            self.notes.append(f"“{one_line(self.header[column])}” was read as the total.")
        return column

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
        stated = None if _key(heading) == _key(name) else _OUT_OF.search(heading)
        out_of = _figure(self.maxima[column]) or (stated and _figure(stated["top"] or "100")) or otherwise or top
        if stated and "%" in stated[0] and not _figure(self.maxima[column]) and (weight or stated["top"]):
            out_of = 100 if out_of == 100 else otherwise or top  # "Thesis (30%)" gives a weight
        elif out_of == weight and all((_figure(row[column]) or 0) <= top for row in self.rows):
            out_of = top
        if self.maximum is not None and weight is None:
            tops = {_figure(row[self.maximum]) or out_of for row in self.rows}
        else:
            tops = {out_of}
        if tops - {top}:
            scales = " or ".join(f"{one:g}" for one in sorted(tops))
            self.notes.append(f"“{heading}” is out of {scales}, so its marks were scaled to be out of {top:g}.")
        return _Scale(column, name, low, top, out_of)

    def _has_essay(self, row: list[str]) -> bool:
        return any(row[n] for n in (self.text, self.file) if n is not None)

    def _label(self, row: list[str]) -> str:
        """What a row that is about no student calls itself."""
        cells = [next(filter(None, row)), *(row if not self._has_essay(row) else [])]
        keys = (_key(cell) for cell in cells if len(cell) < 40)
        named = (key for key in keys if key in _MAXIMUM or _SUMMARY.fullmatch(key))
        essay = "" if self.text is None else row[self.text]
        is_essay = len(essay) >= 40 or (self.file is not None and "." in row[self.file])  # a student may be called Max
        return "" if is_essay else next(named, "")

    def reason_to_skip(self, row: list[str]) -> str:
        """With `{}` for the word "row"."""
        if label := self._label(row):
            return "{} of maximum marks" if label in _MAXIMUM else "{} of totals or averages"
        cells = [_key(row[scale.column]) for scale in ([self.total] if self.total else []) + self.criteria]
        unmarked = not any(_MARK.fullmatch(cell) for cell in cells)
        if (unmarked and any(map(_EXCUSED.fullmatch, cells))) or (self.total and _EXCUSED.fullmatch(cells[0])):
            return "excused {}"
        if all(_NO_MARK.fullmatch(cell) for cell in cells) and (any(cells) or not self._has_essay(row)):
            return "{} with no mark"
        return ""
