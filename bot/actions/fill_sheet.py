"""The LMS's own sheet, with an assignment's marks in it. A row or column that has none is left out."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.classroom.assignment_settings import settings_of
from bot.classroom.draft_grade import DraftGrade
from bot.classroom.gradebook import Gradebook
from bot.lms.columns import LeftOut, columns_of
from bot.lms.identity import Scheme
from bot.lms.last_import import LastImport, how_late
from bot.lms.report import Report
from bot.lms.scale_warning import off_scale
from bot.lms.sheet import Kind, Sheet, SheetRow, figure
from bot.lms.students import Students
from storage.errors import Refused
from storage.records import Database
from storage.records.classwork import Assignment

_FILLED = "Filled in"
_ANONYMOUS = "anonymous, so no row is theirs. Post the grades in Canvas to lift that, and import its new zip"
_PENALISED = "Late penalties have been taken off. If the LMS has a late policy too, it takes its own off as well."
_REPLACED, _ANOTHER = "Replaces a mark that the LMS has", "Marked on other work than the LMS has"
_LATER = "Moodle shows lateness that was never imported, and so cost nothing. Import the zip with this worksheet"


@dataclass(frozen=True)
class Filled:
    data: bytes
    count: int
    report: Report


def fill_sheet(db: Database, assignment: Assignment, sheet: Sheet, *, provisional: bool, column: str) -> Filled:
    """Return the sheet with the marks in it. Raises `WhichColumn` when it is in doubt where they go."""
    if settings_of(assignment).feedback_only:
        raise Refused(f"“{assignment.name}” is for feedback only, so it has no marks to fill in.")
    if not sheet.lines:
        raise Refused(f"There is no student in “{sheet.name}”. Export it again, with no filter.")
    columns, students = columns_of(db, sheet, assignment, column), Students(db, assignment)
    linked = students.learn(sheet)
    book, rows, sent = Gradebook.of(db, db.get(Assignment, assignment.id)), [], []
    report = Report(groups={heading: [] for heading in (_FILLED, _REPLACED, _ANOTHER, _LATER)})
    lines = [line for line in sheet.lines if line.real]
    owners = [students.of_row(line) for line in lines]
    for line, student in zip(lines, owners, strict=True):
        try:
            draft_grade = None if student in book.excused else marked(book, student, provisional)
            cells = columns.cells(line, draft_grade)
        except LeftOut as why:
            report.add(f"Left out: {why}", str(line.who))
            continue
        rows.append([cells.get(n, cell) for n, cell in enumerate(line.cells)])
        aside = " (excused)" if draft_grade is None else "" if draft_grade.approved_by else " (provisional)"
        report.add(_FILLED, f"{line.who}{aside}")
        was, now = _marks(line.cells, columns.marks), _marks(rows[-1], columns.marks)
        if was and was != now:
            report.add(_REPLACED, f"{line.who}: {was} → {now}")
        if draft_grade:
            sent.append(draft_grade)
            held = students.held(draft_grade.draft.owner, book.drafts[draft_grade.draft.owner])
            if held and (unlike := held.unlike(db, draft_grade.draft)):
                report.add(_ANOTHER, f"{line.who}: {unlike}")
            if days := _unknown_lateness(line, draft_grade, held):
                report.add(_LATER, f"{line.who}: {how_late(days)}")
    for student in sorted({*book.counting, *book.excused}.difference(owners), key=students.name):
        hidden = students.identity(student, Scheme.ANONYMOUS) and not students.identity(student, Scheme.CANVAS)
        report.add(f"Left out: {_ANONYMOUS if hidden else 'no row has their id or email'}", students.name(student))
    report.groups = {heading: entries for heading, entries in report.groups.items() if entries}
    report.headline = f"Filled in {len(rows)} of the {len(lines)} rows of {sheet.kind.value}: {columns.where}."
    report.notes += off_scale(sent)
    report.notes += [_PENALISED] * (sheet.kind != Kind.RUBRIC and any(draft_grade.penalty for draft_grade in sent))
    report.notes += [f"Linked to their Slack accounts by email: {linked}."] * bool(linked)
    table = ([row[n] for n in columns.kept] for row in (sheet.header, *columns.above, *rows))
    return Filled(columns.style.written(table), len(rows), report)


def marked(book: Gradebook, student: str | None, provisional: bool) -> DraftGrade:
    """Their draft that counts, if its mark may leave. Raises `LeftOut`."""
    if (draft_grade := book.counting.get(student or "")) is None:
        raise LeftOut("their review was withdrawn" if student in book.drafts else "I have no work of theirs")
    if not draft_grade.reviewed:
        raise LeftOut("not reviewed yet")
    if draft_grade.feedback_held:
        raise LeftOut("their feedback is held until you release it")
    has_marks = not draft_grade.settings.feedback_only
    if has_marks and (draft_grade.share is None or draft_grade.by_an_older_rubric):
        raise LeftOut("a criterion has no mark")
    if not draft_grade.approved_by and draft_grade.summary.waiting:
        raise LeftOut("their case is waiting for you")
    if has_marks and not draft_grade.approved_by and not provisional:
        raise LeftOut("not approved yet")
    newer = (s for s in book.drafts[draft_grade.draft.owner] if s.draft.created > draft_grade.draft.created)
    for other in (s for s in newer if draft_grade.chosen and not s.draft.withdrawn):
        if not other.reviewed:
            raise LeftOut("their new draft is not reviewed yet")
        if other.draft.id in book.under_question:
            raise LeftOut("their new draft is waiting for you")
    return draft_grade


def _marks(cells: Sequence[str], columns: Sequence[int]) -> str:
    """Return a row's marks as one text, written so that “19,00” and “19” are the same."""
    given = filter(None, (cells[n].strip() for n in columns))
    return " + ".join(cell.upper() if (mark := figure(cell)) is None else f"{mark:g}" for cell in given)


def _unknown_lateness(line: SheetRow, draft_grade: DraftGrade, held: LastImport | None) -> int:
    """The worksheet's days, if they would cost marks and no import has seen them."""
    known = max(draft_grade.days_late, (held and held.days_late) or 0)
    costs = draft_grade.settings.late_penalty and not (draft_grade.work and draft_grade.work.extension is not None)
    return line.days_late if costs and line.days_late and line.days_late > known else 0
