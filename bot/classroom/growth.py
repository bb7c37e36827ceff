"""A student across a course's assignments: their marks on each criterion, and the letter that they last had."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile

from sqlalchemy import select

from bot.classroom.counting import counted
from bot.classroom.draft_grade import DraftGrade
from bot.classroom.groups import work_shared_by
from bot.classroom.marks import GivenMark
from bot.classroom.work import StudentWork
from storage.records import Database
from storage.records.classwork import Assignment, Work
from storage.records.runs import Run, RunState


@dataclass(frozen=True)
class Growth:
    """One student's marks in one course, on the criteria that they have been marked on more than once."""

    assignments: Sequence[str]  # their titles, in the order in which the student began them
    criteria: dict[str, list[GivenMark | None]]  # by name, with a place for each assignment
    provisional: bool  # some of the marks have no teacher's approval


def works_in(db: Database, student: str, course_id: str) -> list[StudentWork]:
    """Return a student's work on each of a course's assignments."""
    query = select(Work).filter_by(owner=student).join(Assignment, Assignment.id == Work.assignment_id)
    return [StudentWork.of(db, row) for row in db.all(query.where(Assignment.course_id == course_id))]


def growth_in(db: Database, works: Iterable[StudentWork]) -> Growth | None:
    """Return the growth that one course's works show, from only the marks that their student may see.

    Criteria of different assignments are the same one if they have the same name.
    """
    marked = (work_shared_by(db, work) or work for work in works)
    seen = [(work.assignment, shown) for work in _in_order(marked) if work.assignment and (shown := _marks_shown(work))]
    by_name = [{m.name.casefold(): m for m in shown.marks if m.score is not None and m.max} for _, shown in seen]
    names = {key: mark.name for marks in by_name for key, mark in marks.items()}
    repeated = [key for key in names if sum(key in marks for marks in by_name) > 1]
    used = [n for n, marks in enumerate(by_name) if marks.keys() & repeated]
    if not used:
        return None
    return Growth(
        assignments=[seen[n][0].name for n in used],
        criteria={names[key]: [by_name[n].get(key) for n in used] for key in repeated},
        provisional=not all(seen[n][1].approved_by for n in used),
    )


def last_faults(db: Database, student: str, assignment: Assignment) -> list[str]:
    """Return what the student's last letter on an earlier assignment of this course asked them to change.

    Only a letter that reached them in Slack counts, as the teacher saved it.
    """
    works = _in_order(works_in(db, student, assignment.course_id))
    earlier = list(takewhile(lambda work: work.work.assignment_id != assignment.id, works))
    for draft_grade in (each for work in reversed(earlier) for each in reversed(work.live)):
        if draft_grade.shows_feedback:
            run = db.get(Run, draft_grade.draft.run_id)
            if run.state == RunState.DONE and run.channel:
                letter = draft_grade.review(run)
                return [": ".join(filter(None, (p.title, p.text))) for p in (*letter.next_steps, *letter.proofreading)]
    return []


def _in_order(works: Iterable[StudentWork]) -> list[StudentWork]:
    """Order works by their first draft, since a teacher can prepare a term's assignments in any order."""
    return sorted((work for work in works if work.drafts), key=lambda work: work.drafts[0].draft.created)


def _marks_shown(work: StudentWork) -> DraftGrade | None:
    """Return the draft that counts among those whose marks the student may see."""
    shown = [draft_grade for draft_grade in work.live if draft_grade.shows_marks]
    return counted(shown) if shown and not work.work.excused else None
