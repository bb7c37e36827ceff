"""Students who share the mark of one piece of work, which an LMS gave under one member's id."""

from collections.abc import Collection

from sqlalchemy import update

from bot.classroom.work import work_on
from storage.records import Database
from storage.records.classwork import Assignment, Work


def set_group(db: Database, assignment: Assignment, author: str, others: Collection[str]) -> None:
    """Make these the only others in the group of the student who has its work. With none, that student is alone."""
    works = [work_on(assignment, student) for student in (author, *others)]
    for work in works:
        db.add(work)
    with db.write() as session:
        session.execute(update(Work).filter_by(assignment_id=assignment.id, group_of=author).values(group_of=""))
        session.execute(update(Work).where(Work.id.in_([work.id for work in works])).values(group_of=author))
