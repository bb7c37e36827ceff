"""The LMS's own sheet, with an assignment's marks in it. A row or column that has none is left out."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath

from bot.actions.adjust_work import adjust_work
from bot.actions.save_groups import save_groups
from bot.classroom.adjustments import Adjusting, Change
from bot.classroom.assignment_settings import settings_of
from bot.classroom.blind import note_export
from bot.classroom.draft_grade import DraftGrade
from bot.classroom.gradebook import Gradebook
from bot.classroom.lateness import how_late
from bot.classroom.work import StudentWork
from bot.lms.columns import EXCUSED_THERE, Columns, LeftOut, columns_of, may_have_a_comment
from bot.lms.groups import CanvasGroups
from bot.lms.identity import Scheme, folded
from bot.lms.last_import import LastImport, Reported
from bot.lms.questions import NO_ANSWERS, Answers, Questions
from bot.lms.report import REGROUPED, Report
from bot.lms.scale_warning import off_scale
from bot.lms.sheet import Kind, Sheet, SheetRow, figure
from bot.lms.students import Students
from bot.services import Services
from storage.errors import Refused
from storage.records import Database
from storage.records.classwork import Assignment, Draft, drafts_of
from storage.records.runs import Case

_FILLED, _PENALISED = "Filled in", "Late penalty taken off. An LMS with a late policy takes its own off as well"
_UNPENALISED = "Sent without their late penalty"
_REPLACED, _ANOTHER = "Replaces a mark that the LMS has", "Marked on other work than the LMS has"
_REWORDED, _ZERO = "Replaces a comment that Moodle has", "A zero, which some Moodles skip. Check it after the upload"
_LATER = "Moodle shows a later upload, which was never imported. Import the zip with this worksheet"
_LONGER = "Moodle now gives them longer. Import the zip with this worksheet, or give Days late on their work"
_LESS_LATE = "Moodle gives them longer than their group. Give them that extension here too"
_ANONYMOUS = "anonymous, so no row is theirs. Post the grades in Canvas to lift that, and import its new zip"
_MARKERS = "This worksheet has a column for each marker. I left those as they were: check the grades after the upload."
_TWO_FILES = "Upload both files. The second has no column for comments, so that Moodle keeps those that it has."
_MARKER = re.compile(r"marker\d+")


@dataclass(frozen=True)
class Filled:
    data: bytes
    count: int
    report: Report
    marks_only: bytes = b""  # a second file, for the rows whose comments in the LMS must stay as they are
    questions: Questions = field(default_factory=Questions)

    def files_for(self, sheet: str) -> dict[str, bytes]:
        """Return the files to upload, named after the sheet that they were made from."""
        stem = PurePath(sheet).stem
        second = {f"{stem} - filled, marks only.csv": self.marks_only} if self.marks_only else {}
        return {f"{stem} - filled.csv": self.data, **second}


@dataclass
class Answered:
    """What a teacher's answers did to the work."""

    regraded: list[Draft] = field(default_factory=list)  # whose writers now see another grade
    closed: list[Case] = field(default_factory=list)


def save_answers(
    services: Services, assignment: Assignment, sheet: Sheet, answers: Answers, *, by: str, cause: str
) -> Answered:
    """Store what a teacher said of a sheet's rows: who is in each group, and how late work was. Raises `Refused`."""
    db, students, answered = services.db, Students(services.db, assignment), Answered()
    if answers.days_late:
        _note_dates(db, assignment, students, sheet)
    book, lines = Gradebook.of(db, assignment), [line for line in sheet.lines if line.real]
    counting = {line.who.number: book.grade_of(students.of_row(line) or "") for line in lines}
    late = {number: each.draft for number, each in counting.items() if each and each.draft.imported}
    if unknown := [number for number in answers.days_late if number not in late]:
        raise Refused(f"No row of “{sheet.name}” has the number {unknown[0]} and imported work.")
    groups = CanvasGroups(db, book, students, lines)
    groups.check(answers.groups)
    for number, days in answers.days_late.items():
        change = Change(kind=Adjusting.DAYS_LATE, by=by, draft_id=late[number].id, days=days)
        work = StudentWork.holding(db, late[number])
        adjusted = adjust_work(services, work, change, f"{cause}:{number}")
        answered.closed += adjusted.closed
        answered.regraded += [now.draft] if (now := adjusted.work.counting) and now.shows_marks else []
    answered.closed += save_groups(services, groups, answers.groups, cause)  # last, as the days were its sender's
    return answered


def fill_sheet(
    db: Database,
    assignment: Assignment,
    sheet: Sheet,
    *,
    provisional: bool,
    column: str,
    answers: Answers = NO_ANSWERS,
) -> Filled:
    """Return the sheet with the marks in it, less the rows that wait for an answer to one of its `questions`.

    Raises `WhichColumn` when it is in doubt where the marks go.
    """
    if settings_of(assignment).feedback_only:
        raise Refused(f"“{assignment.name}” is for feedback only, so it has no marks to fill in.")
    if not sheet.lines:
        raise Refused(f"There is no student in “{sheet.name}”. Export it again, with no filter.")
    columns, students = columns_of(db, sheet, assignment, column), Students(db, assignment)
    linked = students.learn(sheet)
    if sheet.kind == Kind.GRADEBOOK:
        students.note_excused(sheet.lines, columns.marks)
    _note_dates(db, assignment, students, sheet)
    if provisional:
        note_export(db, assignment)
    book = Gradebook.of(db, db.get(Assignment, assignment.id))
    filled = _Filling(db, book, students, sheet, columns, provisional, answers.without_penalty).filled()
    for name in students.regrouped:
        filled.report.add(REGROUPED, name)
    filled.report.notes += [f"Linked to their Slack accounts by email: {linked}."] * bool(linked)
    return filled


def _note_dates(db: Database, assignment: Assignment, students: Students, sheet: Sheet) -> None:
    """Store that undated work was on time, where the worksheet says so of its student's latest upload.

    Any extension that it shows is stored too, since a teacher gives the days late after that.
    """
    late, settings = students.lateness_in(sheet.lines), settings_of(assignment)
    for draft in drafts_of(db, assignment_id=assignment.id):
        if draft.imported and (said := late.get(draft.owner)):
            if draft.lateness.undated and not said.days:
                db.change(draft, lateness=said.laid_over(draft.lateness, settings))
            elif (extension := said.extended_until(settings)) != draft.lateness.extension:
                db.change(draft, lateness=draft.lateness.model_copy(update={"extension": extension}))


@dataclass
class _Filling:
    db: Database
    book: Gradebook
    students: Students
    sheet: Sheet
    columns: Columns
    provisional: bool
    without_penalty: bool
    report: Report = field(default_factory=lambda: Report(groups={_FILLED: []}))
    questions: Questions = field(default_factory=Questions)
    _asked: set[str] = field(default_factory=set)  # the drafts, since one of a group's has several rows

    def filled(self) -> Filled:
        lines, report, rows, sent = [line for line in self.sheet.lines if line.real], self.report, [], []
        self._ask_about_groups(lines)
        for line in lines:
            try:
                draft_grade = self._grade_for(line)
                cells = self.columns.cells(line, draft_grade)
                if draft_grade:
                    self._require_the_penalty(line, draft_grade)
                    sent.append(draft_grade)
            except LeftOut as why:
                report.add(f"Left out: {why}", str(line.who))
                continue
            rows.append((line, cells))
            self._report(line, cells, draft_grade)
        self._report_those_with_no_row(lines)
        report.groups = {heading: entries for heading, entries in report.groups.items() if entries}
        where = f"{self.sheet.kind.value}: {self.columns.where}"
        report.headline = f"Filled in {len(rows)} of the {len(lines)} rows of {where}."
        first, *second = self._files(rows)
        report.notes += [*off_scale(sent), *[_TWO_FILES] * len(second)]
        report.notes += [_MARKERS] * any(_MARKER.match(folded(heading)) for heading in self.sheet.header)
        return Filled(first, len(rows), report, b"".join(second), self.questions)

    def _ask_about_groups(self, lines: Sequence[SheetRow]) -> None:
        found = CanvasGroups(self.db, self.book, self.students, lines)
        if groups := found.questions():
            self.questions.groups = groups
            self.questions.without_work = {number: str(line.who) for number, line in found.without_work.items()}

    def _grade_for(self, line: SheetRow) -> DraftGrade | None:
        """Return the grade that a row is to get, or None for a student whom the teacher has excused."""
        if (student := self.students.of_row(line)) in self.book.excused:
            return None
        if self.sheet.kind == Kind.RUBRIC and self.students.is_excused_there(student or ""):
            raise LeftOut(EXCUSED_THERE)
        return marked(self.book, student, self.provisional)

    def _require_the_penalty(self, line: SheetRow, draft_grade: DraftGrade) -> None:
        """Leave a row out, and ask, unless its mark will have the late penalty that is due."""
        draft, number = draft_grade.draft, line.who.number
        if not draft_grade.settings.late_penalty:
            return
        if self.sheet.kind == Kind.RUBRIC:
            if draft_grade.days_late != 0 and not self.without_penalty:
                self.questions.penalised[number] = str(line.who)
                raise LeftOut("late, and a rubric's points have no place for the penalty")
            return
        if is_undated := self._is_undated(draft_grade):
            self.sheet.require_lateness()
        late = self._lateness.get(self.students.sender_of(line) or "")
        if draft_grade.awaits_days or (is_undated and late and late.days):
            if draft.id not in self._asked:
                whose = line.who if self.students.of_row(line) == draft.owner else f"The group of {line.who}"
                self.questions.days_late[number] = f"{whose}{f', {late} in Moodle' if late else ''}"
            self._asked.add(draft.id)
            raise LeftOut("late, and I need to be told by how many days")
        if late and draft.lateness.given is None and late.days < min(draft.days_late or 0, draft_grade.days_late or 0):
            raise LeftOut(_LONGER)
        if late and line.late and line.late.days < late.days and draft.owner == self.students.group_in(line):
            added = max(0, (draft.lateness.given or 0) - late.days)  # by a teacher, for the whole group
            if (draft_grade.days_late or 0) > line.late.days + added:
                raise LeftOut(_LESS_LATE)

    @cached_property
    def _lateness(self) -> dict[str, Reported]:
        return self.students.lateness_in(self.sheet.lines)

    def _is_undated(self, draft_grade: DraftGrade) -> bool:
        """Say whether work came from Moodle with no worksheet, and no teacher has said when."""
        draft = draft_grade.draft
        held = self.students.held(draft.owner, self.book.drafts[draft.owner])
        return draft.imported and draft.lateness.given is None and held is not None and held.days_late is None

    def _report(self, line: SheetRow, cells: dict[int, str], draft_grade: DraftGrade | None) -> None:
        report, columns, row = self.report, self.columns, _laid_over(line, cells)
        aside = " (excused)" if draft_grade is None else "" if draft_grade.approved_by else " (provisional)"
        report.add(_FILLED, f"{line.who}{aside}")
        was, now = _marks(line.cells, columns.marks), _marks(row, columns.marks)
        if was and was != now:
            report.add(_REPLACED, f"{line.who}: {was} → {now}")
        if self.sheet.kind == Kind.WORKSHEET and now == "0":
            report.add(_ZERO, str(line.who))
        if (n := columns.comment) in cells and folded(line.cells[n]) not in ("", _words_in(cells[n])):
            report.add(_REWORDED, str(line.who))
        if draft_grade is None:
            return
        draft = draft_grade.draft
        if draft_grade.penalty or draft_grade.final is None:
            heading = _UNPENALISED if self.sheet.kind == Kind.RUBRIC else _PENALISED
            report.add(heading, f"{line.who}: {how_late(draft_grade.days_late)}")
        held = self.students.held(draft.owner, self.book.drafts[draft.owner])
        if self.students.group_in(line) not in (None, draft.owner) or self._sent_later_by_their_group(draft, held):
            report.add(_ANOTHER, f"{line.who}: their own, in place of their group's")
            return  # the row dates the group's upload, which is not what was marked
        if held and (unlike := held.unlike(self.db, draft)):
            report.add(_ANOTHER, f"{line.who}: {unlike}")
        known = max(draft_grade.days_late or 0, draft.days_late or 0, (held and held.days_late) or 0)
        if draft_grade.settings.late_penalty and line.late and line.late.days > known and draft.lateness.given is None:
            report.add(_LATER, f"{line.who}: {line.late}")

    def _sent_later_by_their_group(self, draft: Draft, held: LastImport | None) -> bool:
        """Say whether the last that the LMS had for this draft's writer was their group's work."""
        shared = self.book.drafts.get(self.book.groups.get(draft.owner, ""), [])
        return any(held is None or (held.draft and held.draft.created < each.draft.created) for each in shared)

    def _report_those_with_no_row(self, lines: Sequence[SheetRow]) -> None:
        students, theirs = self.students, {*self.book.counting, *self.book.excused}
        with_a_row = {*map(students.of_row, lines), *map(students.sender_of, lines)}
        with_a_row |= {group for member, group in self.book.groups.items() if member in with_a_row}
        for student in sorted(theirs - with_a_row, key=students.name):
            hidden = students.identity(student, Scheme.ANONYMOUS) and not students.identity(student, Scheme.CANVAS)
            why = _ANONYMOUS if hidden else "no row has their id or email"
            self.report.add(f"Left out: {why}", students.name(student))

    def _files(self, rows: Sequence[tuple[SheetRow, dict[int, str]]]) -> list[bytes]:
        """Return one file, or two if some rows get a comment and others must keep the one that Moodle has."""
        columns, comment = self.columns, self.columns.comment

        def file(own: Sequence[tuple[SheetRow, dict[int, str]]]) -> bytes:
            kept = [n for n in columns.kept if n != comment or any(n in cells for _, cells in own)]
            table = (self.sheet.header, *columns.above, *(_laid_over(*each) for each in own))
            return columns.style.written([row[n] for n in kept] for row in table)

        if comment is None or not any(comment in cells for _, cells in rows):
            return [file(rows)]
        keeping = [row for row in rows if comment not in row[1] and may_have_a_comment(self.sheet, row[0], comment)]
        return [file(own) for own in ([row for row in rows if row not in keeping], keeping) if own]


def marked(book: Gradebook, student: str | None, provisional: bool) -> DraftGrade:
    """Their draft that counts, if its mark may leave. Raises `LeftOut`."""
    if (draft_grade := book.grade_of(student or "")) is None:
        raise LeftOut("their review was withdrawn" if book.has_drafts(student or "") else "I have no work of theirs")
    return ready_to_leave(book, draft_grade, provisional)


def ready_to_leave(book: Gradebook, draft_grade: DraftGrade, provisional: bool) -> DraftGrade:
    """Return a draft that counts, if its mark and its feedback may leave. Raises `LeftOut`."""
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


def _laid_over(line: SheetRow, cells: dict[int, str]) -> list[str]:
    return [cells.get(n, cell) for n, cell in enumerate(line.cells)]


def _words_in(comment: str) -> str:
    """Return the letters of a comment that was written as HTML, as Moodle's export would leave them."""
    return folded(html.unescape(re.sub("<[^>]*>", "", comment)))
