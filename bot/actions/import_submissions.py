"""Each submission in an LMS's download to a draft that waits for its review. Doing it again adds only what changed."""

import html
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath

from sqlalchemy import select

from bot.actions.hand_in import add_draft
from bot.actions.open_files import session_without_calls, texts_in
from bot.actions.raise_concern import Source, an_essay_for, raise_concern, text_to_check
from bot.classroom import assignments
from bot.classroom.assignment_settings import AssignmentSettings, settings_of, submission_for
from bot.classroom.draft_grade import draft_grade_of
from bot.classroom.lateness import how_late
from bot.classroom.work import StudentWork
from bot.lms.anonymous import HEADING, now_named
from bot.lms.archive import MOST_FILES_EACH, Download, Member, open_download
from bot.lms.columns import gradebook_columns
from bot.lms.deadline import lateness_of
from bot.lms.duplicate_files import copies_among
from bot.lms.groups import authors_of
from bot.lms.identity import Identity, Scheme
from bot.lms.last_import import LATE, ON_TIME, LastImport, Reported
from bot.lms.namesakes import settle_namesakes
from bot.lms.questions import NO_ANSWERS, Answers
from bot.lms.report import Report
from bot.lms.sheet import Kind, Sheet, SheetRow
from bot.lms.students import Students
from bot.payloads import EssayInputs
from bot.services import Services
from graphs.disclosures.find import find_disclosures
from graphs.disclosures.rules import find_by_rules
from graphs.language import require_essay
from graphs.transcription.transcribe import read_essay
from storage import clock
from storage.documents import ESSAY, Document, TooLong, join, one_line
from storage.documents.limits import MB
from storage.errors import Refused
from storage.records import Database, digest, new_id
from storage.records.classwork import Assignment, AssignmentState, Draft, Lateness, drafts_of
from storage.records.courses import NOT_IN_SLACK, in_slack
from storage.records.files import File, has_same_text, save_document, save_file
from storage.records.locks import alone
from storage.records.runs import Run, RunKind, RunState

_NEW, _UNCHANGED, UNREAD = "new", "unchanged", "unread"
_STRAY = "Its name does not say whose it is."
_HOW_LATE = "These files do not say how late some work is. I will ask for the days when you fill in the grade sheet."
_UNDATED = "Moodle's zip does not say who was late, so no total is final yet. Import it with the worksheet."
_ONE_NAME = "Shares a name with others, so I could not tell who is who. Both assignments' worksheets would show it"
_CHANGED, _SENT_AGAIN = "Lateness has changed", "Late in the LMS, but I had the same text earlier, and go by that"
_SENT_UNDATED = "Late in the LMS, but I had the same text earlier, and cannot tell if that was late"
_TEST_STUDENT = "studenttest"

Track = Callable[[Sequence[Identity]], Iterable[Identity]]


@dataclass
class Outcome:
    """What became of one submission."""

    student: str
    status: str = UNREAD
    draft: Draft | None = None
    problems: list[tuple[str, str]] = field(default_factory=list)  # a file's name, and why it was left out
    concern: bool = False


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
    _said: dict[str, Reported] = field(default_factory=dict, init=False)  # of each draft's lateness, by its id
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

    def read_download(self, name: str, data: bytes, sheet: Sheet | None, track: Track) -> None:
        """Enrol everyone in the zip and the sheet, and store each submission that is new."""
        lines, students = sheet.lines if sheet else [], self.students
        download = open_download(name, data, students.canvas_ids | {line.who.number for line in lines})
        if sheet and self.settings.late_penalty:
            sheet.require_lateness()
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
        self._store_lateness()
        for student, held in self._held.items():  # only now, or a second try would take undated work for dated
            students.hold(student, held)
        undated = any(self.students.is_undated(outcome.student) for outcome in self.outcomes)
        self.notes += [_UNDATED] * bool(undated and self.settings.late_penalty)
        self._add_to_roster(outcome.student for outcome in self.outcomes)
        self.strays_at_risk = [path for path in self.strays if self._check_stray(download, path)]

    @property
    def waiting(self) -> list[Run]:
        """The reviews still to do, with any that an earlier import left."""
        runs = (self.db.get(Run, t.draft.run_id) for t in self.outcomes if t.draft and not t.draft.withdrawn)
        return [run for run in runs if run.state in (RunState.QUEUED, RunState.FAILED) or self._unrecorded(run)]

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
        new, same, unread = (sum(t.status == status for t in self.outcomes) for status in (_NEW, _UNCHANGED, UNREAD))
        counts = f"{new} new, {same} unchanged, {unread} with nothing that I could read"
        report = Report(f"Submissions for “{self.assignment.name}”: {counts}.", notes=list(self.notes))
        for outcome in self.outcomes:
            for _, why in outcome.problems:
                report.add("Not read", f"{self.students.name(outcome.student)}: {why}")
        for path in self.strays:
            report.add("Not read", f"“{one_line(path)}”: {_STRAY}")
        for outcome in self.outcomes:
            if outcome.status == _NEW and outcome.draft and outcome.draft.days_late:
                report.add("Late", self.students.name(outcome.student))
        report.groups |= self._listed.groups
        known = (outcome.draft.lateness for outcome in self.outcomes if outcome.draft)
        if self.settings.late_penalty and any(each.unknown and each.given is None for each in known):
            report.notes.append(_HOW_LATE)
        return report

    def _open_the_desk(self) -> None:
        """Open an unannounced assignment.

        One that was added in a terminal has no channel to be announced in, and would never show on Home.
        """
        if self.assignment.state == AssignmentState.UNANNOUNCED:
            if self.assignment.proposed:
                raise Refused(f"Confirm the rubric of “{self.assignment.name}” first: the work is marked by it.")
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

    def _add_to_roster(self, students: Iterable[str]) -> None:
        roster = self.db.get(Assignment, self.assignment.id).roster
        self.db.change(self.assignment, roster=sorted({*roster, *(s for s in students if not in_slack(s))}))

    def _import_one(
        self, outcome: Outcome, download: Download, members: Sequence[Member], said: Reported | None
    ) -> Outcome:
        files, days_late = self._files(outcome, download, members), said.days if said else None
        work = StudentWork.on(self.db, self.assignment, outcome.student)
        earlier = [draft_grade.draft for draft_grade in reversed(work.drafts) if draft_grade.draft.imported]
        ids = [digest(outcome.student, member.path, data) for member, data in files.items()]
        held, same_files = self.students.held(outcome.student, work.drafts), True
        if (draft := next((draft for draft in earlier if draft.file_ids == ids), None)) is None:
            try:
                essay, files = self._essay(outcome, files)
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
        held = held if held and held.draft is draft else None
        undated = members[0].who.scheme == Scheme.MOODLE and held is not None and held.days_late is None
        if said and self._is_about(draft, said, may_rise=undated and same_files):
            self._said[draft.id] = said
        self._held[outcome.student] = LastImport(draft, held.days_late if held and days_late is None else days_late)
        ours = EssayInputs.of(self.db.get(Run, draft.id)).asked_in == self.cause
        outcome.draft, outcome.status = draft, _NEW if ours else _UNCHANGED
        return outcome

    def _is_about(self, draft: Draft, said: Reported, may_rise: bool) -> bool:
        """An LMS dates the latest upload. So a text gets later only when a worksheet first says when it came."""
        if said.days <= (draft.days_late or 0) or may_rise or draft.lateness.unknown:
            return True
        why = _SENT_UNDATED if draft_grade_of(self.db, draft).undated else _SENT_AGAIN
        self._listed.add(why, self.students.name(draft.owner))
        return False

    def _store_lateness(self) -> None:
        """Store what the LMS says of each draft. That waits for them all, since one can show another's deadline."""
        known = lateness_of(self._said, drafts_of(self.db, assignment_id=self.assignment.id), self.settings)
        for outcome in self.outcomes:
            draft, said = outcome.draft, self._said.get(outcome.draft.id) if outcome.draft else None
            if draft and said and (said.days, known[draft.id]) != (draft.days_late, draft.lateness):
                self._update_lateness(draft, said.days, known[draft.id], is_new=outcome.status == _NEW)

    def _update_lateness(self, draft: Draft, days: int, known: Lateness, is_new: bool) -> None:
        name, before = self.students.name(draft.owner), draft_grade_of(self.db, draft)
        was, mark = before.days_late, before.summary.total if before.undated else before.final
        self.db.change(draft, days_late=days, lateness=known)
        after = draft_grade_of(self.db, draft)
        moved = f", so {mark:g} → {after.final:g}" if None not in (mark, after.final) and mark != after.final else ""
        if was != after.days_late and not is_new:
            self._listed.add(_CHANGED, f"{name}: {how_late(was)} → {how_late(after.days_late)}{moved}")

    def _files(self, outcome: Outcome, download: Download, members: Sequence[Member]) -> dict[Member, bytes]:
        files: dict[Member, bytes] = {}
        for member in members:
            try:
                if member.page == "link":
                    raise Refused("They handed in a link, which I do not open.")
                if len(files) == MOST_FILES_EACH or sum(map(len, files.values())) > ESSAY.unpacked_megabytes * MB:
                    limit = f"{MOST_FILES_EACH} files or {ESSAY.unpacked_megabytes} MB"
                    raise Refused(f"“{member.name}” is past the limit of {limit} from one student.")
                files[member] = download.read(member)
            except Refused as refusal:
                outcome.problems.append((member.path, str(refusal)))
        return files

    def _essay(self, outcome: Outcome, files: dict[Member, bytes]) -> tuple[Document, dict[Member, bytes]]:
        """Return the files that can be read, as one essay. All that is opened is checked before it is turned away."""
        parts, session = {}, self.services.session(outcome.student, assignment_id=self.assignment.id)
        others = []  # texts that no review will read
        for member, data in files.items():
            try:
                parts[member] = read_essay([(member.name, self._own_words(outcome.student, member, data))], session)[0]
                others.append(parts[member].left_out)
            except Refused as refusal:
                outcome.problems.append((member.path, str(refusal)))
                others.append(refusal.text if isinstance(refusal, TooLong) else "")
        for copy, original in copies_among(parts).items():
            outcome.problems.append((copy.path, f"“{copy.name}” repeats “{original.name}”, which I took in its place."))
            others.append(parts.pop(copy).text)
        for text in filter(None, others):
            outcome.concern |= self._check(outcome.student, text_to_check(text), an_essay_for(self.assignment))
        if not parts:
            raise Refused
        essay, question, is_taken = _joined(list(parts.values())), self.settings.question, False
        try:
            ESSAY.check(essay)
            require_essay(essay, question)
            is_taken = True
        finally:  # a review has the model check its essay, so here it is asked only if that cannot wait
            if not is_taken or find_by_rules(essay, question):
                outcome.concern |= self._check(outcome.student, essay, an_essay_for(self.assignment))
        return essay, {member: files[member] for member in parts}

    def _check_stray(self, download: Download, path: str) -> bool:
        """Check a file that names no student, and say whether it raised a concern. Its contact is told the file."""
        try:
            file = PurePosixPath(path).name, download.read_path(path, PurePosixPath(path).name)
        except Refused:
            return False
        nobody = NOT_IN_SLACK + digest(self.assignment.id, path)[:16]
        where = f"“{one_line(path)}”, a file for “{self.assignment.name}” that names no student"
        texts = texts_in([file], session_without_calls(self.services, nobody))
        return any(self._check(nobody, text_to_check(text), where) for text in texts)

    def _check(self, student: str, document: Document, found_in: str) -> bool:
        """Store any disclosure of harm, which the Slack app then takes to a person, and say whether there is one."""
        session = self.services.session(student, assignment_id=self.assignment.id)
        session.before_call = self.services.require_budget
        if disclosures := find_disclosures(document, self.settings.question, session):
            raise_concern(self.services, Source(self.cause, student, self.assignment.course_id, found_in), disclosures)
        return bool(disclosures)

    def _own_words(self, student: str, member: Member, data: bytes) -> bytes:
        """Return a file without the title and the student's name, with which Canvas heads a text entry."""
        if member.page != "text" or not (heading := HEADING.search(data)):
            return data
        _, named, name = one_line(html.unescape(heading[1].decode(errors="replace"))).rpartition(": ")
        if named and member.who.scheme == Scheme.CANVAS and self.students.name(student) == str(member.who):
            self.students.call(student, name)
        return data[: heading.start()] + data[heading.end() :]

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


def _joined(parts: Sequence[Document]) -> Document:
    return join(parts) if len(parts) > 1 else parts[0]
