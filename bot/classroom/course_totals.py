"""Many assignments at once: what waits in each, and a whole course's grades."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Select, and_, distinct, exists, func, select
from sqlalchemy.orm import aliased

from bot.classroom.assignment_settings import rubric_of, settings_of
from bot.classroom.courses import sections_of
from bot.classroom.gradebook import Cell, Gradebook
from bot.classroom.work import StudentWork
from storage.records import Database
from storage.records.classwork import Assignment, AssignmentState, Draft, Work, assignments
from storage.records.courses import Course
from storage.records.grades import TEACHERS, Grade, Origin
from storage.records.messages import Person
from storage.records.runs import Case, CaseState, Run
from storage.records.spending import spent_on


@dataclass(frozen=True)
class Tally:
    assignment: Assignment
    handed_in: int
    held: int  # students whose marks wait for a teacher, beside those who have an open case
    tokens: int = 0
    unread: int = 0  # students whose latest review, or the one that counts, is held whole, and who have no open case


def tallies(db: Database, taught: Sequence[Assignment]) -> list[Tally]:
    """Count what waits in each assignment. The database counts, since a term's gradebooks take seconds to open."""
    graded, asked, later = aliased(Draft), aliased(Draft), aliased(Draft)
    ids = [assignment.id for assignment in taught]
    works = select(Work.id).where(Work.assignment_id.in_(ids))
    excused = works.where(Work.excused)
    settled = works.join(graded, graded.id == Work.chosen).where(
        ~graded.withdrawn, exists().where(Grade.draft_id == graded.id, Grade.origin.in_(TEACHERS))
    )
    with_a_case = (
        select(asked.work_id)
        .join(Run, Run.draft_id == asked.id)
        .join(Case, Case.run_id == Run.id)
        .where(Case.state == CaseState.OPEN, asked.assignment_id.in_(ids))
    )
    students = (
        select(Draft.assignment_id, func.count(distinct(Draft.owner)))
        .where(Draft.assignment_id.in_(ids), ~Draft.withdrawn, Draft.work_id.not_in(excused))
        .group_by(Draft.assignment_id)
    )
    is_latest = ~exists().where(later.work_id == Draft.work_id, later.created > Draft.created, ~later.withdrawn)
    is_unread = and_(Draft.feedback_held, is_latest | Draft.id.in_(_counting_though_earlier(db, ids, is_latest)))
    unread = students.where(is_unread, Draft.work_id.not_in(with_a_case))
    with_one_unread = (
        select(Draft.work_id).where(Draft.assignment_id.in_(ids), ~Draft.withdrawn, is_unread).correlate(None)
    )
    marked = [a for a in taught if not settings_of(a).feedback_only]
    unearned = and_(
        Draft.assignment_id.in_([a.id for a in marked if settings_of(a).until_calibrated]),
        ~exists().where(Grade.draft_id == Draft.id, Grade.run_id == Draft.run_id, Grade.origin == Origin.CALIBRATED),
        is_latest,
    )
    waiting = students.where(
        Draft.assignment_id.in_([a.id for a in marked if settings_of(a).hold]) | unearned,
        Draft.work_id.not_in(settled.union(with_a_case, with_one_unread)),
        exists().where(Grade.draft_id == Draft.id),
        ~Draft.feedback_held,
    )
    with db.read() as session:
        handed_in, held, letters = (dict(session.execute(query).all()) for query in (_handed_in(ids), waiting, unread))
    tokens = spent_on(db, ids)
    return [
        Tally(a, handed_in.get(a.id, 0), held.get(a.id, 0), tokens.get(a.id, 0), letters.get(a.id, 0)) for a in taught
    ]


def _counting_though_earlier(db: Database, assignment_ids: Sequence[str], is_latest: ColumnElement[bool]) -> list[str]:
    """Return the held drafts that count although a later one has come. Few are both held and overtaken."""
    held = select(Draft).where(Draft.assignment_id.in_(assignment_ids), Draft.feedback_held, ~Draft.withdrawn)
    unsettled = held.join(Work, Work.id == Draft.work_id).where(~is_latest, Work.chosen.in_(("", Draft.id)))
    return [draft.id for draft in db.all(unsettled) if not StudentWork.holding(db, draft).instead_of(draft.id)]


def _handed_in(assignment_ids: Sequence[str]) -> Select[str, int]:
    """Return the query for how many students have a draft that counts on each assignment, as `Gradebook` finds them."""
    group, member = aliased(Work), aliased(Work)
    standing = select(Draft.work_id).where(Draft.assignment_id.in_(assignment_ids), ~Draft.withdrawn)
    sharing = (
        select(member.id)
        .join(group, and_(group.assignment_id == member.assignment_id, group.owner == member.group_of))
        .where(group.id.in_(standing), ~group.excused)
    )
    return (
        select(Work.assignment_id, func.count())
        .where(Work.assignment_id.in_(assignment_ids), ~Work.excused, ~Work.is_group)
        .where(Work.id.in_(standing) | Work.id.in_(sharing))
        .group_by(Work.assignment_id)
    )


def announced_in(db: Database, course: Course) -> list[Assignment]:
    """Return a course's announced assignments, oldest first."""
    return [a for a in reversed(assignments(db, course_id=course.id)) if a.state != AssignmentState.UNANNOUNCED]


def course_rows(db: Database, course: Course, without: Collection[str] = ()) -> list[list[Cell]]:
    """A row for each student, and a column for each assignment with its total after any late penalty.

    A course with letters gets a column of those for each, after all the others. `without` holds the ids of
    assignments to leave out.
    """
    marked = (a for a in announced_in(db, course) if not settings_of(a).feedback_only)
    books = [Gradebook.of(db, assignment) for assignment in marked if assignment.id not in without]
    lettered = books if course.letter_bands else []
    people, sections = {person.id: person for person in db.all(select(Person))}, sections_of(db, course.id)
    titles = [
        f"{a.name} (out of {settings_of(a).total or rubric_of(a).max:g})" for a in (book.assignment for book in books)
    ]
    rows: list[list[Cell]] = []
    for student in dict.fromkeys(student for book in books for student in book.students):
        standings = [book.grade_of(student) for book in books]
        provisional = [
            b.assignment.name for b, s in zip(books, standings, strict=True) if s and not s.is_marked_by_a_teacher
        ]
        person = people.get(student)
        rows.append(
            [
                person.name if person else student,
                person.email if person else "",
                course.sections.get(sections.get(student, ""), ""),
                *(
                    "Excused" if student in b.excused else s.final if s else None
                    for b, s in zip(books, standings, strict=True)
                ),
                "; ".join(provisional),
                *(s.letter if s else "" for s in standings if lettered),
            ]
        )
    return [
        ["Name", "Email", "Section", *titles, "Not yet approved", *(f"{b.assignment.name} (letter)" for b in lettered)],
        *sorted(rows, key=lambda r: str(r[0]).casefold()),
    ]
