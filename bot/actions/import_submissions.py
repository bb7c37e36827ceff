"""Each submission in an LMS's download to a draft that waits for its review. Doing it again adds only what changed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from sqlalchemy import select

from bot.actions.hand_in import add_draft
from bot.actions.import_lateness import ImportedLateness
from bot.actions.read_submission import NEW, UNCHANGED, UNREAD, Outcome, SubmissionReader
from bot.classroom import assignments
from bot.classroom.adjustments import has_new_lateness
from bot.classroom.assignment_settings import AssignmentSettings, settings_of, submission_for
from bot.classroom.draft_grade import draft_grade_of
from bot.classroom.work import StudentWork
from bot.lms.anonymous import now_named
from bot.lms.archive import Download, Member, open_download
from bot.lms.columns import gradebook_columns
from bot.lms.groups import authors_of
from bot.lms.identity import Identity, Scheme
from bot.lms.last_import import LATE, ON_TIME, LastImport, Reported
from bot.lms.namesakes import settle_namesakes
from bot.lms.questions import NO_ANSWERS, Answers
from bot.lms.renamed_groups import follow_renamed_groups
from bot.lms.report import REGROUPED, Report
from bot.lms.sheet import Kind, Sheet, SheetRow
from bot.lms.students import Students
from bot.payloads import EssayInputs
from bot.services import TERMINAL, Services
from storage import clock
from storage.documents import Document, one_line
from storage.errors import Refused
from storage.records import Database, digest, new_id
from storage.records.classwork import Assignment, AssignmentState, Draft, Lateness
from storage.records.courses import in_slack
from storage.records.files import File, has_same_text, save_document, save_file
from storage.records.locks import alone
from storage.records.runs import Run, RunKind, RunState

_STRAY = "Its name does not say whose it is."
_HOW_LATE = "These files do not say how late some work is. I will ask for the days when you fill in the grade sheet."
_UNDATED = "Moodle's zip does not say who was late, so no total is final yet. Import it with the worksheet."
_ONE_NAME = "Shares a name with others, so I could not tell who is who. Both assignments' worksheets would show it"
_BACK = "Went back to an earlier text. If it is to count, open their work and choose Make this draft count"
_REJECTED = "Not marked, since a teacher has rejected this text"
_TEST_STUDENT = "studenttest"

Track = Callable[[Sequence[Identity]], Iterable[Identity]]


@dataclass
class Import:
    services: Services
    assignment: Assignment
    cause: str  # the same when an import that was cut short goes on
    by: str = ""  # the teacher in Slack, whose app will do the reviews
    answers: Answers = NO_ANSWERS
    outcomes: list[Outcome] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)
    strays_at_risk: list[str] = field(default_factory=list)  # those that raised a concern
    notes: list[str] = field(default_factory=list)
    _held: dict[str, LastImport] = field(default_factory=dict, init=False)  # by student
    _listed: Report = field(default_factory=Report, init=False)  # namesakes, and lateness that has changed

    @property
    def db(self) -> Database:
        return self.services.db

    @cached_property
    def settings(self) -> AssignmentSettings:
        return settings_of(self.assignment)

    @cached_property
    def students(self) -> Students:
        return Students(self.db, self.assignment)

    @cached_property
    def _reader(self) -> SubmissionReader:
        return SubmissionReader(self.services, self.assignment, self.students, self.cause)

    @cached_property
    def _lateness(self) -> ImportedLateness:
        return ImportedLateness(self.db, self.students, self._listed)

    def read_download(self, name: str, data: bytes, sheet: Sheet | None, track: Track) -> None:
        """Enrol everyone in the zip and the sheet, and store each submission that is new."""
        lines, students = sheet.lines if sheet else [], self.students
        download = open_download(name, data, students.canvas_ids | {line.who.number for line in lines})
        if sheet and self.settings.late_penalty:
            sheet.require_lateness()
        follow_renamed_groups(self.db, self.assignment, students, download)
        named = [*download.submissions, *(line.who for line in lines if line.group)]
        for who in settle_namesakes(students, list(dict.fromkeys(named)), lines, self.answers):
            self._listed.add(_ONE_NAME, str(who))
        self._open_the_desk()
        self._leave_out_the_test_student(download, lines)
        self.strays = download.strays
        enrolled = {who: students.enrol(who) for who in download.submissions}
        for hidden, who in now_named(self.db, self.assignment, students, download).items():
            if hidden != enrolled[who] and not students.identity(hidden, Scheme.CANVAS):
                students.unite(hidden, enrolled[who])
        if any(who.scheme == Scheme.CANVAS for who in download.submissions):
            self._drop_anonymous_with_no_work()
        if sheet:
            self._enrol(sheet, {students.enrol(who) for who in download.submissions})
        late, authors = (
            students.lateness_in(lines),
            authors_of(self.db, self.assignment, students, download.submissions),
        )
        for who in track(list(download.submissions)):
            student, members = authors[who], download.submissions[who]
            in_its_name = LATE if any(member.late for member in members) else ON_TIME
            said = late.get(student) if who.scheme == Scheme.MOODLE else in_its_name
            self.outcomes.append(self._import_one(Outcome(student), download, members, said))
        self._lateness.store(self.assignment, self.outcomes, self.by or TERMINAL, self.cause)
        for student, held in self._held.items():  # only now, or a second try would take undated work for dated
            students.hold(student, held)
        undated = any(draft_grade_of(self.db, each.draft).undated for each in self.outcomes if each.draft)
        self.notes += [_UNDATED] * bool(undated and self.settings.late_penalty)
        self._add_to_roster(outcome.student for outcome in self.outcomes)
        self.strays_at_risk = [path for path in self.strays if self._reader.check_stray(download, path)]

    @property
    def waiting(self) -> list[Run]:
        """The reviews still to do, with any that an earlier import left."""
        runs = (self.db.get(Run, t.draft.run_id) for t in self.outcomes if t.draft and not t.draft.withdrawn)
        return [run for run in runs if run.state in (RunState.QUEUED, RunState.FAILED) or self._unrecorded(run)]

    @property
    def regraded(self) -> list[Draft]:
        """The drafts that count for those whose lateness has changed, where they can see their marks."""
        changed = (o.draft for o in self.outcomes if o.draft and has_new_lateness(self.db, o.draft, self.cause))
        counting = (StudentWork.holding(self.db, draft).counting for draft in changed)
        return [each.draft for each in counting if each and each.shows_marks]

    def take_reviews(self) -> list[Run]:
        """Return the reviews that the caller is to do. A terminal leaves those that the Slack app has queued."""
        runs = self.waiting
        if self.by:
            for run in runs:
                state = RunState.QUEUED if run.state == RunState.FAILED else run.state
                self.db.change(run, state=state, inputs=run.inputs | {"asked_by": self.by})
        else:
            free = [run for run in runs if run.state == RunState.FAILED or not EssayInputs.of(run).asked_by]
            self.notes += [f"Left for the Slack app, which is reviewing them: {len(runs) - len(free)}."] * (
                free != runs
            )
            runs = free
        return runs

    @property
    def report(self) -> Report:
        new, same, unread = (sum(t.status == status for t in self.outcomes) for status in (NEW, UNCHANGED, UNREAD))
        counts = f"{new} new, {same} unchanged, {unread} with nothing that I could read"
        report = Report(f"Submissions for “{self.assignment.name}”: {counts}.", notes=list(self.notes))
        for outcome in self.outcomes:
            for _, why in outcome.problems:
                report.add("Not read", f"{self.students.name(outcome.student)}: {why}")
        for path in self.strays:
            report.add("Not read", f"“{one_line(path)}”: {_STRAY}")
        for outcome in self.outcomes:
            if outcome.status == NEW and outcome.draft and draft_grade_of(self.db, outcome.draft).late:
                report.add("Late", self.students.name(outcome.student))
            if outcome.draft and outcome.draft.withdrawn:
                report.add(_REJECTED, self.students.name(outcome.student))
        for name in self.students.regrouped:
            report.add(REGROUPED, name)
        report.groups |= self._listed.groups
        known = (outcome.draft.lateness for outcome in self.outcomes if outcome.draft)
        if self.settings.late_penalty and any(each.unknown and each.given is None for each in known):
            report.notes.append(_HOW_LATE)
        return report

    def _open_the_desk(self) -> None:
        """Open an unannounced assignment.

        One that was added in a terminal has no channel to be announced in, and would never show on Home.
        """
        assignments.require_a_rubric(self.assignment)
        if self.assignment.state == AssignmentState.UNANNOUNCED:
            assignments.set_state(self.db, self.assignment, AssignmentState.OPEN)

    def _leave_out_the_test_student(self, download: Download, lines: Sequence[SheetRow]) -> None:
        real = {line.who.number: line.real for line in lines}
        for who in list(download.submissions):
            if who.scheme == Scheme.CANVAS and not real.get(who.number, who.name != _TEST_STUDENT):
                del download.submissions[who]
                self.notes.append("I left out Canvas's Test Student.")

    def _enrol(self, sheet: Sheet, handed_in: set[str]) -> None:
        if handed_in.isdisjoint(map(self.students.sender_of, sheet.lines)):
            self.notes.append(f"Nobody in the zip is in “{sheet.name}”, so I took no names from that.")
            return
        if linked := self.students.learn(sheet, everyone=True):
            self.notes.append(f"Linked to their Slack accounts by email: {linked}.")
        if sheet.kind == Kind.GRADEBOOK:
            self.students.note_excused(sheet.lines, gradebook_columns(sheet, self.assignment.name))
        self._add_to_roster(filter(None, (self.students.of_row(line) for line in sheet.lines if line.real)))

    def _drop_anonymous_with_no_work(self) -> None:
        """Take off the roster those whose anonymous files could not be read. A named zip has them by name."""
        students, roster = self.students, self.db.get(Assignment, self.assignment.id).roster
        nameless = (
            s for s in roster if students.identity(s, Scheme.ANONYMOUS) and not students.identity(s, Scheme.CANVAS)
        )
        unread = {student for student in nameless if not StudentWork.on(self.db, self.assignment, student).drafts}
        self.db.change(self.assignment, roster=[student for student in roster if student not in unread])

    def _add_to_roster(self, students: Iterable[str]) -> None:
        roster = self.db.get(Assignment, self.assignment.id).roster
        self.db.change(self.assignment, roster=sorted({*roster, *(s for s in students if not in_slack(s))}))

    def _import_one(
        self, outcome: Outcome, download: Download, members: Sequence[Member], said: Reported | None
    ) -> Outcome:
        files, days_late = self._reader.files(outcome, download, members), said.days if said else None
        work = StudentWork.on(self.db, self.assignment, outcome.student)
        earlier = [draft_grade.draft for draft_grade in reversed(work.drafts) if draft_grade.draft.imported]
        ids = [digest(outcome.student, member.path, data) for member, data in files.items()]
        held, same_files = self.students.held(outcome.student, work.drafts), True
        if (draft := next((draft for draft in earlier if draft.file_ids == ids), None)) is None:
            try:
                essay, files = self._reader.essay(outcome, files)
            except Refused as refusal:
                outcome.problems += [(members[0].path, str(refusal))] if refusal.args else []
                self.students.hold(outcome.student, LastImport(None, days_late))
                return outcome
            ids = [save_file(self.db, outcome.student, member.path, data) for member, data in files.items()]
            draft = next((draft for draft in earlier if draft.file_ids == ids), None)
            if draft := draft or next((d for d in earlier[:1] if has_same_text(self.db, d.document_id, essay)), None):
                same_files = set(self.db.all(select(File.data).where(File.id.in_(draft.file_ids)))) <= {*files.values()}
                self.db.change(draft, file_ids=ids)  # Canvas returns feedback by the id of today's file
            else:
                draft = self._hand_in(work, essay, list(files), ids, said)
        if held and held.draft not in (None, draft) and draft in earlier:
            self._listed.add(_BACK, f"{self.students.name(outcome.student)}: draft {draft.number}")
        held = held if held and held.draft is draft else None
        undated = members[0].who.scheme == Scheme.MOODLE and held is not None and held.days_late is None
        if said:
            self._lateness.note(draft, said, may_rise=undated and same_files)
        self._held[outcome.student] = LastImport(draft, held.days_late if held and days_late is None else days_late)
        ours = EssayInputs.of(self.db.get(Run, draft.id)).asked_in == self.cause
        outcome.draft, outcome.status = draft, NEW if ours else UNCHANGED
        return outcome

    def _hand_in(
        self, work: StudentWork, essay: Document, members: list[Member], ids: list[str], late: Reported | None
    ) -> Draft:
        """Store a draft and its run. The LMS has taken it, so no limit on drafts and no closing date turns it away."""
        db, row, draft_id = self.db, work.work, new_id(work.work.id, self.cause)
        title = one_line(members[0].name) + (f" and {len(members) - 1} more" if len(members) > 1 else "")
        document_id = save_document(db, row.owner, essay)
        submission = submission_for(self.assignment, document_id)
        inputs = EssayInputs(submission=submission, lane=row.id, asked_by=self.by, asked_in=self.cause).stored()
        run = Run(id=draft_id, owner=row.owner, kind=RunKind.ESSAY, title=title, document_id=document_id, inputs=inputs)
        db.add(row)
        draft = add_draft(db, work, run, ids, clock.now(), late.days if late else 0)
        if late is None or late.days:  # the figure comes last, and from the next try if this one is cut short
            db.change(draft, lateness=Lateness(undated=late is None, unknown=late is not None))
        return draft

    def _unrecorded(self, run: Run) -> bool:
        """Say whether a run was cut short between its review and its grade."""
        return run.state in (RunState.DONE, RunState.PAUSED) and not self.db.get(Draft, run.draft_id).grades


@contextmanager
def import_submissions(
    services: Services,
    assignment: Assignment,
    download: tuple[str, bytes],
    sheet: Sheet | None,
    *,
    cause: str,
    by: str = "",
    answers: Answers = NO_ANSWERS,
    track: Track,
) -> Iterator[Import]:
    """Store the work in an LMS's zip, given as its name and bytes, and yield what came of it. Raises `NeedsAnswers`.

    Until the block ends, no other process can import to this assignment.
    """
    busy = f"“{assignment.name}” is being imported already, from Slack or a terminal. Try again when that has ended."
    with alone(services.db, f"import {assignment.id}", busy):
        imported = Import(services, services.db.get(Assignment, assignment.id), cause, by, answers)
        imported.read_download(*download, sheet, track)
        yield imported
