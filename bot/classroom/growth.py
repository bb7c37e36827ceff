"""A student across a course's assignments: their marks on each criterion, and the letter that they last had."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import Select, select

from bot.classroom.counting import counted
from bot.classroom.draft_grade import DraftGrade
from bot.classroom.marks import GivenMark
from bot.classroom.work import StudentWork
from storage.records import Database
from storage.records.classwork import Assignment, Work
from storage.records.runs import Run, RunState


@dataclass(frozen=True)
class Growth:
    """One student's marks in one course, on the criteria that they have been marked on more than once."""

    assignments: Sequence[str]  # their titles, the oldest first
    criteria: dict[str, list[GivenMark | None]]  # by name, with a place for each assignment
    provisional: bool  # some of the marks have no teacher's approval


def works_in(db: Database, student: str, course_id: str) -> list[StudentWork]:
    """Return a student's work on each of a course's assignments, in the order in which they were set."""
    return [StudentWork.of(db, row) for row in db.all(_works(student, course_id))]


def growth_in(works: Iterable[StudentWork]) -> Growth | None:
    """Return the growth that one course's works show, from only the marks that their student may see.

    Criteria of different assignments are the same one if they have the same name.
    """
    seen = [(work.assignment, shown) for work in works if work.assignment and (shown := _marks_shown(work))]
    seen.sort(key=lambda pair: pair[0].created)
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
    rows = db.all(_works(student, assignment.course_id).where(Assignment.created < assignment.created))
    for draft_grade in (each for row in reversed(rows) for each in reversed(StudentWork.of(db, row).live)):
        if draft_grade.shows_feedback:
            run = db.get(Run, draft_grade.draft.run_id)
            if run.state == RunState.DONE and run.channel:
                letter = draft_grade.review(run)
                return [": ".join(filter(None, (p.title, p.text))) for p in (*letter.next_steps, *letter.proofreading)]
    return []


def _works(student: str, course_id: str) -> Select[Work]:
    query = select(Work).filter_by(owner=student).join(Assignment, Assignment.id == Work.assignment_id)
    return query.where(Assignment.course_id == course_id).order_by(Assignment.created)


def _marks_shown(work: StudentWork) -> DraftGrade | None:
    """Return the draft that counts among those whose marks the student may see."""
    shown = [draft_grade for draft_grade in work.live if draft_grade.shows_marks]
    return counted(shown) if shown and not work.work.excused else None
