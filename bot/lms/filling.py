"""The LMS's own sheet, with an assignment's marks in it. A row or column that has none is left out."""

from dataclasses import dataclass

from bot.classroom.gradebook import Gradebook
from bot.classroom.standing import Standing
from bot.lms.columns import LeftOut, columns_of
from bot.lms.identity import Scheme
from bot.lms.report import Report
from bot.lms.sheet import Kind, Sheet
from bot.lms.students import Students
from storage.errors import Refused
from storage.records import Database
from storage.records.classwork import Assignment

_FILLED = "Filled in"
_ANONYMOUS = "anonymous, so no row is theirs. Post the grades in Canvas to lift that, and import its new zip"
_PENALISED = "Late penalties have been taken off. If the LMS has a late policy too, it takes its own off as well."


@dataclass(frozen=True)
class Filled:
    data: bytes
    count: int
    report: Report


def fill(db: Database, assignment: Assignment, sheet: Sheet, *, provisional: bool = False, column: str = "") -> Filled:
    """Raises `WhichColumn` when that is in doubt."""
    if not sheet.lines:
        raise Refused(f"There is no student in “{sheet.name}”. Export it again, with no filter.")
    columns, students = columns_of(db, sheet, assignment, column), Students(db, assignment)
    linked = students.learn(sheet)
    book, rows, penalised = Gradebook.of(db, db.get(Assignment, assignment.id)), [], False
    report, owners = Report(groups={_FILLED: []}), [students.of_line(line) for line in sheet.lines]
    for line, student in zip(sheet.lines, owners, strict=True):
        try:
            standing = None if student in book.excused else marked(book, student, provisional)
            cells = columns.cells(line, standing)
        except LeftOut as why:
            report.add(f"Left out: {why}", str(line.who))
            continue
        rows.append([cells.get(n, cell) for n, cell in enumerate(line.cells)])
        aside = " (excused)" if standing is None else "" if standing.approved_by else " (provisional)"
        report.add(_FILLED, f"{line.who}{aside}")
        penalised |= bool(standing and standing.penalty)
    for student in sorted({*book.counting, *book.excused}.difference(owners), key=students.name):
        hidden = students.identity(student, Scheme.ANONYMOUS) and not students.identity(student, Scheme.CANVAS)
        report.add(f"Left out: {_ANONYMOUS if hidden else 'no row has their id or email'}", students.name(student))
    report.groups = {heading: entries for heading, entries in report.groups.items() if entries}
    report.headline = f"Filled in {len(rows)} of the {len(sheet.lines)} rows of {sheet.kind.value}: {columns.where}."
    report.notes += [_PENALISED] * (penalised and sheet.kind != Kind.RUBRIC)
    report.notes += [f"Linked to their Slack accounts by email: {linked}."] * bool(linked)
    table = ([row[n] for n in columns.kept] for row in (sheet.header, *columns.above, *rows))
    return Filled(columns.style.written(table), len(rows), report)


def marked(book: Gradebook, student: str | None, provisional: bool) -> Standing:
    """Their draft that counts, if its mark may leave. Raises `LeftOut`."""
    if (standing := book.counting.get(student or "")) is None:
        raise LeftOut("their review was withdrawn" if student in book.drafts else "I have no work of theirs")
    if not standing.reviewed:
        raise LeftOut("not reviewed yet")
    if standing.share is None or standing.by_an_older_rubric:
        raise LeftOut("a criterion has no mark")
    if not standing.approved_by and standing.summary.waiting:
        raise LeftOut("their case is waiting for you")
    if not standing.approved_by and not provisional:
        raise LeftOut("not approved yet")
    return standing
