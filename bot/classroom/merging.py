"""Two records that turn out to be one student."""

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from bot.classroom.cases import newer_than_its_grade
from bot.classroom.work import StudentWork, work_on
from storage.records import Database
from storage.records.classwork import Assignment, Draft, Work
from storage.records.courses import Enrolment
from storage.records.database import schema
from storage.records.grades import Adjustment
from storage.records.messages import Person
from storage.records.overlaps import Indexed


def merge(db: Database, old: str, new: str) -> None:
    """All that `old` owns becomes `new`'s, at once. A grade that a teacher settled on for `new` still counts."""
    tables = schema().tables.values()
    with db.write() as session:
        joined = [_move(session, work, new) for work in session.scalars(select(Work).filter_by(owner=old)).all()]
        for assignment in session.scalars(select(Assignment)):
            if old in assignment.roster:
                assignment.roster = sorted({*assignment.roster, new} - {old})
        session.flush()
        for table in (Person, Enrolment):
            session.execute(delete(table).filter_by(owner=old))
        session.execute(update(Work).filter_by(group_of=old).values(group_of=new))
        # So that they are compared again: nobody shares wording with themselves.
        session.execute(update(Indexed).where(Indexed.owner.in_((old, new))).values(against=""))
        for each in tables:
            session.execute(update(each).where(each.c.owner == old).values(owner=new))
    for work_id in joined:
        for case in newer_than_its_grade(db, StudentWork.of(db, db.get(Work, work_id))):
            db.add(case)


def _move(session: Session, work: Work, student: str) -> str:
    """Make one piece of work a student's, with any that they have there already, and return its id."""
    blank = work_on(session.get_one(Assignment, work.assignment_id), student)
    kept = session.get(Work, blank.id) or blank
    *kept.chosen_before, kept.chosen = [*work.settled_on, *kept.settled_on] or [""]
    kept.excused, kept.group_of = work.excused or kept.excused, work.group_of or kept.group_of
    kept.extension = max(kept.extension or 0, work.extension or 0) or None
    kept.extra_drafts = [*kept.extra_drafts, *work.extra_drafts]
    kept.shielded, kept.is_group = kept.shielded or work.shielded, kept.is_group or work.is_group
    session.add(kept)
    session.delete(work)
    moving = session.scalars(select(Draft).filter_by(work_id=work.id).order_by(Draft.created)).all()
    if kept.last_number:  # the student's own drafts keep the numbers that they know them by
        for number, draft in enumerate(moving, kept.last_number + 1):
            draft.number = number
    kept.last_number = max([kept.last_number, *(draft.number for draft in moving)])
    for table in (Draft, Adjustment):
        session.execute(update(table).filter_by(work_id=work.id).values(work_id=kept.id))
    return kept.id
