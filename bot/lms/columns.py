"""Where a mark goes in each kind of sheet, and how it is written there."""

import html
import re
from collections.abc import Mapping, Sequence
from typing import Protocol

from bot.classroom.assignment_settings import rubric_of
from bot.classroom.draft_grade import DraftGrade
from bot.lms.csv_style import Style
from bot.lms.identity import folded
from bot.lms.sheet import Kind, Sheet, SheetRow, figure
from bot.reports.sheets import for_csv
from bot.reports.terminal import edited_feedback
from storage.documents import printable
from storage.errors import Refused
from storage.records import Database
from storage.records.classwork import Assignment, plain_title
from storage.records.runs import Run

_TITLED = re.compile(r"(?s)\s*(.*?)\s*[(（](\d+)[)）]\s*")
_IDENTITY = {"student", "lastname", "firstname", "id", "sisuserid", "sisloginid", "integrationid", "rootaccount"}
_NO = {"no", "nein", "non", "nao", "nee", "nej", "nie"}
_COMMENTS = re.compile("feedback|[ck]omment|comentari|retroaliment")
EXCUSED_THERE = "Canvas's gradebook has them as excused (EX). To send their mark, fill it in with that cell cleared"


class WhichColumn(Refused):
    def __init__(self, sheet: Sheet, title: str, headings: Mapping[str, str]) -> None:
        self.question, self.headings = f"Which column of “{sheet.name}” is for “{title}”?", headings  # by Canvas's id
        listed = ", ".join(f"“{heading}”" for heading in headings.values())
        super().__init__(f"{self.question} Give its title or number with --column. There are: {listed}.")


class LeftOut(Exception):
    """Why this row takes no mark."""


class Columns(Protocol):
    style: Style
    kept: Sequence[int]
    marks: Sequence[int]  # the columns that hold one
    above: Sequence[Sequence[str]]  # the rows between the header and the students
    where: str  # the marks went, for the summary
    comment: int | None  # the column for one, where any cell that is sent replaces what the LMS has

    def cells(self, line: SheetRow, draft_grade: DraftGrade | None) -> dict[int, str]:
        """The new cells of a row. With no standing, the student is excused. Raises `LeftOut`."""


def gradebook_columns(sheet: Sheet, title: str) -> list[int]:
    """Return the columns of a gradebook that may be this assignment's: that of its title, or else all of them."""
    titled = {n: found[1] for n, heading in enumerate(sheet.header) if (found := _TITLED.fullmatch(heading))}
    return [n for n, name in titled.items() if plain_title(name) == plain_title(title)] or list(titled)


def may_have_a_comment(sheet: Sheet, line: SheetRow, comment: int) -> bool:
    """Say whether Moodle may hold a comment for this row. One that is only a picture is exported as nothing."""
    graded = line.cells[sheet.column("lastmodifiedgrade") or comment - 1]
    return bool(line.cells[comment].strip()) or any(map(str.isdigit, graded))


def columns_of(db: Database, sheet: Sheet, assignment: Assignment, column: str) -> Columns:
    if sheet.kind == Kind.GRADEBOOK:
        return _Gradebook(sheet, assignment.name, column)
    return _Worksheet(db, sheet) if sheet.kind == Kind.WORKSHEET else _Rubric(db, sheet, assignment)


class _Gradebook:
    comment: int | None = None

    def __init__(self, sheet: Sheet, title: str, column: str) -> None:
        above = [row for row in sheet.rows[1:] if not sheet.cell(row, "id")]
        self._mark = mark = self._find(sheet, title, column)
        points = next((row for row in above if "pointspossible" in map(folded, row)), None)
        self._scale = _Scale(sheet, sheet.header[mark], points[mark] if points else "")
        # Canvas ignores what it calls read-only. Any other column would overwrite something, or become an assignment.
        self.kept: Sequence[int] = [
            n
            for n, heading in enumerate(sheet.header)
            if n == mark or folded(heading) in {*_IDENTITY, "section"} or (points and folded(points[n]) == "readonly")
        ]
        posting = (row for row in above if row is points or folded(row[mark]) == "manualposting")
        self.above: Sequence[Sequence[str]] = list(posting)
        self.marks: Sequence[int] = [mark]
        self.style, self.where = sheet.style, f"“{sheet.header[mark].strip()}”, out of {self._scale.top:g}"

    def cells(self, line: SheetRow, draft_grade: DraftGrade | None) -> dict[int, str]:
        if (held := line.cells[self._mark].strip().upper()) == "N/A":
            raise LeftOut("Canvas takes no mark for them (N/A): it is not assigned to them, or is still anonymous")
        if held == "EX" and draft_grade:
            raise LeftOut(EXCUSED_THERE)
        return {self._mark: self._scale.mark(draft_grade) if draft_grade else "EX"}

    @staticmethod
    def _find(sheet: Sheet, title: str, column: str) -> int:
        titled = {n: found for n, heading in enumerate(sheet.header) if (found := _TITLED.fullmatch(heading))}
        if not titled:
            raise Refused(f"“{sheet.name}” has no assignment's column, and I add none. Export the whole gradebook.")
        wanted = plain_title(column or title)
        by_id = [n for n, found in titled.items() if column and wanted == found[2]]
        same = by_id or [n for n, found in titled.items() if wanted in (plain_title(found[1]), plain_title(found[0]))]
        if len(same) != 1:
            raise WhichColumn(sheet, title, {titled[n][2]: titled[n][0].strip() for n in same or titled})
        return same[0]


class _Worksheet:
    def __init__(self, db: Database, sheet: Sheet) -> None:
        self._db = db
        if sheet.column("scale") is not None:
            raise Refused(f"“{sheet.name}” is graded on a scale of words. In Moodle, set the grade's type to Point.")
        top = sheet.column("maximumgrade") or self._by_its_cells(sheet)
        self._mark = sheet.column("grade") or top - 1
        self._scale = _Scale(sheet, sheet.header[self._mark], sheet.lines[0].cells[top])
        self._open = sheet.column("gradecanbechanged") or min(top + 1, len(sheet.header) - 1)
        named = (n for n, heading in enumerate(sheet.header) if n > top and _COMMENTS.search(folded(heading)))
        self.comment = sheet.column("feedbackcomments") or max(named, default=None)
        self.kept: Sequence[int] = range(len(sheet.header))
        self.above: Sequence[Sequence[str]] = []
        self.marks: Sequence[int] = [self._mark]
        self.style, self.where = sheet.style, f"“{sheet.header[self._mark].strip()}”, out of {self._scale.top:g}"
        self.where += "" if self.comment else " (it has no column for your comments)"

    def cells(self, line: SheetRow, draft_grade: DraftGrade | None) -> dict[int, str]:
        if draft_grade is None:
            raise LeftOut("excused, which Moodle's worksheet cannot say. Exclude the grade in its gradebook")
        if folded(line.cells[self._open]) in _NO:
            raise LeftOut("Moodle has locked their grade")
        cells = {self._mark: self._scale.mark(draft_grade)}
        said = "\n\n".join([draft_grade.comment, edited_feedback(self._db, draft_grade)])
        if self.comment and (comment := printable(said).strip()):
            cells[self.comment] = "<p>{}</p>".format("<br>".join(html.escape(comment).splitlines()))
        return cells

    @staticmethod
    def _by_its_cells(sheet: Sheet) -> int:
        """Find the maximum grade's column: in any language it has one figure in every row, and follows the grade."""
        for n in range(2, len(sheet.header)):
            tops, grades = ({line.cells[at].strip() for line in sheet.lines} for at in (n, n - 1))
            if len(tops) == 1 and figure(*tops) and all(figure(grade) is not None for grade in grades - {""}):
                return n
        raise Refused(f"I cannot find the maximum grade in “{sheet.name}”. Download it with Moodle set to English.")


class _Rubric:
    """Canvas reads this sheet only with commas and decimal points, however it was saved since."""

    comment: int | None = None

    def __init__(self, db: Database, sheet: Sheet, assignment: Assignment) -> None:
        self._db, self._criteria = db, {plain_title(c.name): c for c in rubric_of(assignment).criteria}
        split = ((n, *heading.rpartition(" - ")[::2]) for n, heading in enumerate(sheet.header))
        self._places = {n: (plain_title(name), folded(part)) for n, name, part in split if name}
        if (theirs := {name for name, _ in self._places.values()}) != set(self._criteria):
            odd = ", ".join(f"“{name}”" for name in sorted(theirs ^ set(self._criteria)))
            raise Refused(
                f"The criteria in “{sheet.name}” are not those of “{assignment.name}”, and a row replaces the whole "
                f"assessment. Only one of the two has: {odd}."
            )
        self.kept: Sequence[int] = range(len(sheet.header))
        self.above: Sequence[Sequence[str]] = []
        self.marks: Sequence[int] = [n for n, (_, part) in self._places.items() if part == "points"]
        self.style, self.where = Style(newline=sheet.style.newline), "each criterion, in the rubric's points"

    def cells(self, line: SheetRow, draft_grade: DraftGrade | None) -> dict[int, str]:
        if draft_grade is None:
            raise LeftOut("excused, which only the gradebook can say")
        review = draft_grade.review(self._db.get(Run, draft_grade.draft.run_id))
        marks, cells = {plain_title(mark.name): mark for mark in review.marks}, {}
        for n, (name, part) in self._places.items():
            mark, levels = marks[name], self._criteria[name].levels
            score = round(mark.score or 0, 2)
            within = (level for level in levels if level.min_points is not None and level.min_points <= score)
            nearest = min(levels, key=lambda level: abs(level.points - score))
            rating = next((level for level in within if score <= level.points), nearest)
            emptied = self._criteria[name].key in draft_grade.margin.reasons
            said = {
                "points": f"{score:g}",
                "rating": str(for_csv(rating.name)),
                "comments": str(for_csv(mark.reason)) or ("" if emptied else line.cells[n]),
            }
            cells[n] = said.get(part, line.cells[n])
        return cells


class _Scale:
    def __init__(self, sheet: Sheet, heading: str, maximum: str) -> None:
        if not (top := figure(maximum)):
            fault = f"“{maximum.strip()}” is no clear maximum" if maximum.strip() else "There are no points possible"
            raise Refused(f"{fault} for “{heading}” in “{sheet.name}”. Set its points in the LMS, and export again.")
        cells = (maximum, *(cell for row in sheet.rows[1:] for cell in row))
        marks = (found[1] for cell in cells if (found := re.fullmatch(r"\s*[\d.,]*\d([.,])\d\d?\s*", cell)))
        self.top, self._decimal_mark = top, next(marks, "," if sheet.style.separator == ";" else ".")

    def mark(self, draft_grade: DraftGrade) -> str:
        share = (draft_grade.final or 0) / draft_grade.summary.max
        return f"{share * self.top:.2f}".replace(".", self._decimal_mark)
