"""Students who share the mark of one piece of work. The group has that under a record of its own."""

from collections.abc import Mapping

from sqlalchemy import select, update

from bot.classroom.draft_grade import DraftGrade
from bot.classroom.work import StudentWork, work_on
from storage.records import Database
from storage.records.classwork import Assignment, Draft, Work
from storage.records.courses import in_slack


def move_to_groups(db: Database, assignment: Assignment, groups: Mapping[str, str]) -> None:
    """Put each of these students in that group, or with "" in none. Others stay put."""
    members = {student: group for student, group in groups.items() if group}
    for owner in {*members, *members.values()}:
        db.add(work_on(assignment, owner))
    works = update(Work).filter_by(assignment_id=assignment.id)
    with db.write() as session:
        stored = session.get_one(Assignment, assignment.id)
        stored.roster = sorted({*stored.roster, *(s for s in (*members, *members.values()) if not in_slack(s))})
        session.execute(works.where(Work.owner.in_(members.values())).values(is_group=True))
        for student, group in groups.items():
            session.execute(works.filter_by(owner=student).values(group_of=group))


def groups_in(db: Database, assignment: Assignment) -> dict[str, str]:
    """Return the group of each student who is in one."""
    members = db.all(select(Work).filter_by(assignment_id=assignment.id).where(Work.group_of != ""))
    return {work.owner: work.group_of for work in members}


def groups_work(db: Database, work: StudentWork) -> StudentWork | None:
    """Return the work of the group that a student is in, if they are in one."""
    return StudentWork.on(db, work.assignment, work.work.group_of) if work.assignment and work.joins_a_group else None


def work_shared_by(db: Database, work: StudentWork) -> StudentWork | None:
    """Return the work of a student's group, if that counts in place of their own."""
    return None if work.live or work.excused else groups_work(db, work)


def groups_draft(db: Database, work: StudentWork) -> DraftGrade | None:
    """Return the draft whose mark a student shares, if they are in a group and no draft of their own stands."""
    group = work_shared_by(db, work)
    return group.counting.for_member(work.work.extension) if group and group.counting else None


def groups_draft_to_show(db: Database, work: StudentWork) -> DraftGrade | None:
    """Return the draft that a student handed in with their group, though it may be rejected or they excused."""
    group = None if work.live else groups_work(db, work)
    return (group.counting or group.drafts[-1]).for_member(work.work.extension) if group and group.drafts else None


def members_relying_on(db: Database, draft: Draft) -> list[StudentWork]:
    """Return the work of the students who have this draft's group's work in place of their own."""
    members = _members(db, assignment_id=draft.assignment_id, group_of=draft.owner)
    return [work for work in members if work_shared_by(db, work)]


def members_under(db: Database, group: Work) -> list[StudentWork]:
    """Return the work of those for whom this work's excusal or extension decides."""
    members = _members(db, assignment_id=group.assignment_id, group_of=group.owner)
    return [work for work in members if not (work.live or work.work.excused)]


def members_sharing(db: Database, draft: Draft) -> dict[str, DraftGrade]:
    """Return the students whose grade is this draft's, each with that grade as it stands for them."""
    grades = {work.work.owner: groups_draft(db, work) for work in members_relying_on(db, draft)}
    return {member: grade for member, grade in grades.items() if grade and grade.draft.id == draft.id}


def sharing_marks_of(db: Database, group: str, course_id: str) -> list[str]:
    """Return the students whose marks rest on a group's work, in a course or, with none, in any."""
    members = _members(db, group_of=group, **({"course_id": course_id} if course_id else {}))
    return sorted({work.work.owner for work in members if groups_draft(db, work)})


def _members(db: Database, **columns: str) -> list[StudentWork]:
    return [StudentWork.of(db, row) for row in db.all(select(Work).filter_by(**columns))]
