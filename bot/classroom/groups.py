"""Students who share the mark of one piece of work, which an LMS gave under one member's id."""

from collections.abc import Collection, Mapping

from sqlalchemy import select, update

from bot.classroom.draft_grade import DraftGrade
from bot.classroom.work import StudentWork, work_on
from storage.records import Database
from storage.records.classwork import Assignment, Draft, Work
from storage.records.courses import in_slack


def set_group(db: Database, assignment: Assignment, author: str, others: Collection[str]) -> None:
    """Make these the only others in the group of the student who has its work. With none, that student is alone."""
    works = [work_on(assignment, student) for student in (author, *others)]
    for work in works:
        db.add(work)
    with db.write() as session:
        session.execute(update(Work).filter_by(assignment_id=assignment.id, group_of=author).values(group_of=""))
        session.execute(update(Work).where(Work.id.in_([work.id for work in works])).values(group_of=author))


def move_to_groups(db: Database, assignment: Assignment, authors: Mapping[str, str]) -> None:
    """Put each of these students in the group whose work that author has, or with "" in none. Others stay put.

    Such an author is the group's own name in Moodle, and so is no member of it.
    """
    for student in filter(authors.get, authors):
        db.add(work_on(assignment, student))
    with db.write() as session:
        stored = session.get_one(Assignment, assignment.id)
        stored.roster = sorted({*stored.roster, *(s for s, author in authors.items() if author and not in_slack(s))})
        for student, author in authors.items():
            session.execute(update(Work).filter_by(assignment_id=assignment.id, owner=student).values(group_of=author))


def groups_work(db: Database, work: StudentWork) -> StudentWork | None:
    """Return the work of the group that a student is in, if another has it."""
    return StudentWork.on(db, work.assignment, work.work.group_of) if work.assignment and work.joins_a_group else None


def groups_draft(db: Database, work: StudentWork) -> DraftGrade | None:
    """Return the draft whose mark a student shares, if they are in a group and no draft of their own stands."""
    group = _work_shared_by(db, work)
    return group.counting.for_member(work.work.extension) if group and group.counting else None


def groups_draft_to_show(db: Database, work: StudentWork) -> DraftGrade | None:
    """Return the draft whose mark a student shares or, if their group's have all been rejected, the last of those."""
    if (group := _work_shared_by(db, work)) and group.drafts and not group.live:
        return group.drafts[-1]
    return groups_draft(db, work)


def members_relying_on(db: Database, draft: Draft) -> list[StudentWork]:
    """Return the work of the other students who have this draft's group's work in place of their own."""
    members = _members(db, assignment_id=draft.assignment_id, group_of=draft.owner)
    return [work for work in members if _work_shared_by(db, work)]


def members_excused_with(db: Database, group: Work) -> list[StudentWork]:
    """Return the work of those for whom this work's excusal decides. That takes a group's own name in Moodle."""
    members = [] if group.group_of else _members(db, assignment_id=group.assignment_id, group_of=group.owner)
    return [work for work in members if not (work.live or work.work.excused)]


def members_sharing(db: Database, draft: Draft) -> dict[str, DraftGrade]:
    """Return the other students whose grade is this draft's, each with that grade as it stands for them."""
    grades = {work.work.owner: groups_draft(db, work) for work in members_relying_on(db, draft)}
    return {member: grade for member, grade in grades.items() if grade and grade.draft.id == draft.id}


def sharing_marks_of(db: Database, author: str, course_id: str) -> list[str]:
    """Return the other students whose marks rest on this one's work, in a course or, with none, in any."""
    members = _members(db, group_of=author, **({"course_id": course_id} if course_id else {}))
    return sorted({work.work.owner for work in members if groups_draft(db, work)})


def _members(db: Database, **columns: str) -> list[StudentWork]:
    return [StudentWork.of(db, row) for row in db.all(select(Work).filter_by(**columns))]


def _work_shared_by(db: Database, work: StudentWork) -> StudentWork | None:
    return None if work.live or work.excused else groups_work(db, work)
