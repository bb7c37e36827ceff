"""Practice on an essay whose marks or feedback are held, which would otherwise give them away."""

from collections.abc import Callable

from sqlalchemy import select

from bot.classroom.draft_grade import DraftGrade
from bot.classroom.groups import groups_work
from bot.classroom.work import StudentWork
from storage.documents import Document
from storage.records import Database
from storage.records.classwork import Work
from storage.records.files import load_document
from storage.text.runs import is_same_essay


def marks_are_held(db: Database, student: str, essay: Document) -> bool:
    """Say whether a student or their group has handed in much the same essay, and may not see its marks yet."""
    return _handed_in(db, student, essay, lambda work: [each for each in work.live if _hides_marks(each)])


def feedback_is_held(db: Database, student: str, essay: Document) -> bool:
    """Say whether their or their group's latest draft is much the same essay, and its review waits for a teacher."""
    return _handed_in(db, student, essay, lambda work: [each for each in work.live[-1:] if each.feedback_held])


def _hides_marks(draft: DraftGrade) -> bool:
    return (draft.held or draft.feedback_held) and not draft.settings.feedback_only


def _handed_in(db: Database, student: str, essay: Document, among: Callable[[StudentWork], list[DraftGrade]]) -> bool:
    rows = db.all(select(Work).where(Work.owner == student, Work.assignment_id != ""))
    own = [StudentWork.of(db, row) for row in rows]
    works = [*own, *filter(None, (groups_work(db, work) for work in own))]
    texts = (load_document(db, each.draft.document_id).text for work in works for each in among(work))
    return any(is_same_essay(essay.text, text) or is_same_essay(text, essay.text) for text in texts)
