"""Reading one submission in an LMS's download as an essay, and checking all that is opened for a concern."""

import html
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from bot.actions.open_files import session_without_calls, texts_in
from bot.actions.raise_concern import Source, an_essay_for, raise_concern, text_to_check
from bot.classroom.assignment_settings import settings_of
from bot.lms.anonymous import HEADING
from bot.lms.archive import MOST_FILES_EACH, Download, Member
from bot.lms.duplicate_files import copies_among
from bot.lms.identity import Scheme
from bot.lms.students import Students
from bot.services import Services
from graphs.disclosures.find import find_disclosures
from graphs.disclosures.rules import find_by_rules
from graphs.language import require_essay
from graphs.transcription.transcribe import read_essay
from storage.documents import ESSAY, Document, TooLong, join, one_line
from storage.documents.limits import MB
from storage.errors import Refused
from storage.records import digest
from storage.records.classwork import Assignment, Draft
from storage.records.courses import NOT_IN_SLACK

NEW, UNCHANGED, UNREAD = "new", "unchanged", "unread"


@dataclass
class Outcome:
    """What became of one submission."""

    student: str
    status: str = UNREAD
    draft: Draft | None = None
    problems: list[tuple[str, str]] = field(default_factory=list)  # a file's name, and why it was left out
    concern: bool = False


@dataclass(frozen=True)
class SubmissionReader:
    services: Services
    assignment: Assignment
    students: Students
    cause: str

    @property
    def question(self) -> str:
        return settings_of(self.assignment).question

    def files(self, outcome: Outcome, download: Download, members: Sequence[Member]) -> dict[Member, bytes]:
        """Return a submission's files, and note on its outcome each that is left out."""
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

    def essay(self, outcome: Outcome, files: dict[Member, bytes]) -> tuple[Document, dict[Member, bytes]]:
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
        essay, question, is_taken = _joined(list(parts.values())), self.question, False
        try:
            ESSAY.check(essay)
            require_essay(essay, question)
            is_taken = True
        finally:  # a review has the model check its essay, so here it is asked only if that cannot wait
            if not is_taken or find_by_rules(essay, question):
                outcome.concern |= self._check(outcome.student, essay, an_essay_for(self.assignment))
        return essay, {member: files[member] for member in parts}

    def check_stray(self, download: Download, path: str) -> bool:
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
        if disclosures := find_disclosures(document, self.question, session):
            course_id = self.services.courses.for_concerns(self.assignment.course_id, self.assignment)
            raise_concern(self.services, Source(self.cause, student, course_id, found_in), disclosures)
        return bool(disclosures)

    def _own_words(self, student: str, member: Member, data: bytes) -> bytes:
        """Return a file without the title and the student's name, with which Canvas heads a text entry."""
        if member.page != "text" or not (heading := HEADING.search(data)):
            return data
        _, named, name = one_line(html.unescape(heading[1].decode(errors="replace"))).rpartition(": ")
        if named and member.who.scheme == Scheme.CANVAS and self.students.name(student) == str(member.who):
            self.students.call(student, name)
        return data[: heading.start()] + data[heading.end() :]


def _joined(parts: Sequence[Document]) -> Document:
    return join(parts) if len(parts) > 1 else parts[0]
