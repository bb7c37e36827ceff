"""Practice on an essay whose marks are held, which would otherwise give them away."""

from sqlalchemy import select

from bot.classroom.work import StudentWork
from storage.documents import Document
from storage.records import Database
from storage.records.classwork import Assignment, Work
from storage.records.files import load_document
from storage.text.runs import is_same_essay


def holding_its_marks(db: Database, student: str, essay: Document) -> Assignment | None:
    """Return the assignment to which a student has handed in much the same essay, if its marks are still held."""
    for row in db.all(select(Work).where(Work.owner == student, Work.assignment_id != "")):
        work = StudentWork.of(db, row)
        held = (each for each in work.live if (each.held or each.feedback_held) and not each.settings.feedback_only)
        texts = (load_document(db, each.draft.document_id).text for each in held)
        if any(is_same_essay(essay.text, text) or is_same_essay(text, essay.text) for text in texts):
            return work.assignment
    return None
