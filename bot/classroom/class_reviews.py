"""A class's reviews of one assignment, a draft for each student, and how the class did on each criterion."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import mean

from sqlalchemy import select

from bot.classroom.draft_grade import DraftGrade
from bot.classroom.gradebook import Gradebook
from storage.records import Database
from storage.records.runs import Run, RunState


@dataclass(frozen=True)
class Average:
    """The class's mean mark on one criterion."""

    name: str
    mean: float
    max: float
    students: int


def reviewed_drafts(db: Database, book: Gradebook) -> Iterator[tuple[DraftGrade, Run]]:
    """Yield each student's draft that counts or, until its review is finished, their latest that has one."""
    for student, counting in book.counting.items():
        for draft_grade in (counting, *reversed(book.drafts[student])):
            finished = select(Run).filter_by(id=draft_grade.draft.run_id, state=RunState.DONE)
            if draft_grade.reviewed and (runs := db.all(finished)):
                yield draft_grade, runs[0]
                break


def averages(drafts: Sequence[DraftGrade]) -> list[Average]:
    """Return the mean of each of today's criteria on which any of these drafts has a mark."""
    marks = [mark for draft_grade in drafts for mark in draft_grade.marks_to_approve]
    found = []
    for key, (name, top) in {mark.criterion: (mark.name, mark.max) for mark in marks}.items():
        if top and (scores := [mark.score for mark in marks if mark.criterion == key and mark.score is not None]):
            found.append(Average(name, round(mean(scores), 2), top, len(scores)))
    return found
