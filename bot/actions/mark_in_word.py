"""Marking in Word: the copies that a teacher takes away, and the decisions that those stand for when they come back."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from bot.actions.cases import decides_on
from bot.actions.hand_in import NamedFile
from bot.actions.runs import work_of
from bot.classroom.cases import cases_in, review_case
from bot.classroom.draft_grade import DraftGrade
from bot.classroom.grading import Marking
from bot.classroom.work import StudentWork
from bot.lms.archive import open_zip
from bot.reports.editing import Editable, differs
from bot.reports.edits_made import edits_made
from bot.reports.word_copy import Origin, read_back, teachers_copy
from bot.services import Services
from storage.documents.marked_copy import MarkedCopy
from storage.documents.reading import read_marked_copy
from storage.errors import Refused
from storage.records import Database, digest
from storage.records.files import load_document
from storage.records.messages import Person
from storage.records.runs import Run

_NOT_A_COPY = "It is not a teacher's copy, or its last line is gone. “Mark in Word” gives you one."
_NOT_WORD = "I read a marked copy only as a Word file. Save it as .docx, and send that."
_TO_MARK = " - to mark"
_NOT_YOURS = "It is not for work in your courses, or that work has been deleted."
_TAKE_ANOTHER = "Take a new copy."


@dataclass(frozen=True)
class Marked:
    """A returned copy that changes something."""

    name: str
    run: Run
    case_id: str  # which also says how the work stood when the copy was read
    marking: Marking
    changes: list[str]
    releases: bool  # saving it sends feedback that is held
    counts: bool  # it is of the draft that counts


@dataclass
class Copies:
    """What became of each file that a teacher sent back."""

    marked: list[Marked] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    refused: list[tuple[str, str]] = field(default_factory=list)  # each file's name, and why


def copy_name(db: Database, draft_grade: DraftGrade) -> str:
    """Return a name for a teacher's copy that says whose draft it is."""
    person = db.find(Person, draft_grade.draft.owner)
    name = "".join(c if c.isalnum() or c in " '-" else " " for c in (person.name if person else ""))
    return f"{' '.join(name.split())[:80] or 'Student'} - draft {draft_grade.draft.number}{_TO_MARK}.docx"


def copy_of(db: Database, work: StudentWork, draft_id: str) -> bytes:
    """Return a teacher's copy of a draft's review as it stands."""
    draft_grade = work[draft_id]
    run = db.get(Run, draft_grade.draft.run_id)
    editable = Editable.of(draft_grade, run, load_document(db, run.document_id))
    origin = Origin(run.id, work.next_number - 1, len(draft_grade.draft.grades), _check(editable))
    title = copy_name(db, draft_grade).removesuffix(f"{_TO_MARK}.docx")
    about = f"{work.assignment.name}: {title}" if work.assignment else title
    return teachers_copy(editable, " ".join(about.split()), draft_grade.comment, origin)


def zip_of_copies(db: Database, drafts: Iterable[DraftGrade]) -> bytes:
    """Return a zip with a teacher's copy of each of these drafts."""
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:  # a Word file is compressed already
        for number, draft_grade in enumerate(drafts, 1):
            name, draft = copy_name(db, draft_grade), draft_grade.draft
            unique = f"{PurePath(name).stem} {number}.docx" if name in archive.namelist() else name
            archive.writestr(unique, copy_of(db, StudentWork.holding(db, draft), draft.id))
    return out.getvalue()


def is_named_as_a_copy(name: str) -> bool:
    """Say whether a file has kept a copy's name, in whatever format it was saved."""
    return _TO_MARK in name


def holds_a_copy(name: str, data: bytes) -> bool:
    """Say whether a file is a teacher's copy, or a zip with one in it."""
    return any(isinstance(copy, MarkedCopy) and Origin.of(copy) for _, copy in _opened([(name, data)]))


def read_copies(services: Services, files: Iterable[NamedFile], teacher: str) -> Copies:
    """Work out what saving these files would do, and change nothing."""
    copies = Copies()
    for name, copy in _opened(files):
        try:
            if isinstance(copy, Refused):
                raise copy
            if (marked := _read_copy(services, name, copy, teacher)) is None:
                copies.unchanged.append(name)
            elif first := next((other for other in copies.marked if other.run.id == marked.run.id), None):
                raise Refused(f"It is for the same draft as “{first.name}”.")
            else:
                copies.marked.append(marked)
        except Refused as refusal:
            copies.refused.append((name, str(refusal)))
    return copies


def _opened(files: Iterable[NamedFile]) -> Iterator[tuple[str, MarkedCopy | Refused]]:
    """Yield each file, and each file in a zip, as it was read or with why it could not be."""
    for name, data in files:
        try:
            download = open_zip(name, data) if name.casefold().endswith(".zip") else None
        except Refused as refusal:
            yield name, refusal
            continue
        for path in download.entries if download else [name]:
            own_name = path.rpartition("/")[2]
            try:
                if not own_name.casefold().endswith(".docx"):
                    raise Refused(_NOT_WORD)
                yield own_name, read_marked_copy(own_name, download.read_path(path, own_name) if download else data)
            except Refused as refusal:
                yield own_name, refusal


def _read_copy(services: Services, name: str, copy: MarkedCopy, teacher: str) -> Marked | None:
    """Return the decision that a copy stands for, or nothing if it changes nothing."""
    db = services.db
    if (origin := Origin.of(copy)) is None:
        raise Refused(_NOT_A_COPY)
    run = db.find(Run, origin.run_id)
    if run is None or not decides_on(services, teacher, run) or (work := work_of(db, run)) is None:
        raise Refused(_NOT_YOURS)
    draft_grade = work[run.draft_id]
    _refuse_if_overtaken(work, draft_grade, origin, teacher)
    essay, then = load_document(db, run.document_id), replace(draft_grade, as_of=origin.grades)
    now, given = Editable.of(draft_grade, run, essay), Editable.of(then, run, essay)
    if _check(given) != origin.check:
        raise Refused(f"The review or the rubric has changed since this copy was made. {_TAKE_ANOTHER}")
    returned = read_back(copy, given)
    marks = [mark.model_copy(update={"score": returned.scores[mark.criterion]}) for mark in given.marks]
    saved = replace(given, marks=marks, margin=given.edited(returned.edits))
    changes, is_new_comment = list(edits_made(now, saved)), differs(returned.comment, draft_grade.comment)
    if is_new_comment:
        changes.append(f"Your comment: {returned.comment}" if returned.comment else "Your comment is dropped.")
    was_touched = any(edits_made(given, saved)) or differs(returned.comment, then.comment)
    if not (was_touched and changes):
        return None
    if unmarked := next((mark for mark in marks if mark.score is None), None):
        raise Refused(f"“{unmarked.name}” has no mark. Give it one from 0 to {unmarked.max:g}.")
    marking = Marking(
        action="edit",
        by=teacher,
        loop=run.loop,
        note=returned.comment if is_new_comment else draft_grade.comment,
        marks={mark.criterion: mark.score or 0 for mark in marks},
        margin=None if saved.margin == draft_grade.margin else saved.margin,
    )
    case = review_case(work, draft_grade, cases_in(db, work))
    return Marked(name, run, case.id, marking, changes, draft_grade.feedback_held, not work.instead_of(run.draft_id))


def _refuse_if_overtaken(work: StudentWork, draft_grade: DraftGrade, origin: Origin, teacher: str) -> None:
    """Refuse a copy that would undo something which its teacher may not know of. Their own later saves it may undo."""
    draft = draft_grade.draft
    if draft.withdrawn:
        raise Refused(f"It is for draft {draft.number}, which has been withdrawn.")
    if newer := [each.draft for each in work.live if each.draft.number > origin.drafts]:
        raise Refused(f"It is for draft {draft.number}, and they have since sent draft {newer[-1].number}.")
    if draft.run_id != origin.run_id:
        raise Refused(f"The draft has been reviewed again since this copy was made. {_TAKE_ANOTHER}")
    if any(grade.by not in ("", teacher) for grade in draft.grades[origin.grades :]):
        raise Refused(f"Another teacher has marked it since this copy was made. {_TAKE_ANOTHER}")


def _check(editable: Editable) -> str:
    """Return a digest of all that a copy's labels and comments stand for. Its marks are read as they are typed."""
    criteria = [(mark.criterion, mark.max) for mark in editable.marks]
    words = [(part.label, part.text) for part in editable.parts], [c.message for c in editable.review.all_comments]
    return digest(repr((criteria, words)))[:10]
