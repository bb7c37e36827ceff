"""Courses, and who has which part in them."""

from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import delete, exists, or_, select

from bot.classroom.assignment_settings import settings_of
from bot.classroom.assignments import set_state
from storage.errors import Refused
from storage.records import Database, digest
from storage.records.classwork import Assignment, AssignmentState, Draft, Work, assignments, plain_title
from storage.records.concerns import Concern
from storage.records.courses import FIRST, Course, Desk, Enrolment, Role
from storage.records.library import Reading

_STAFF = (Role.TEACHER, Role.ASSISTANT)
_ALL_STAFF = select(Enrolment).where(or_(*(Enrolment.role == role for role in _STAFF))).order_by(Enrolment.owner)
# The first release let teachers hand in to try an assignment, which must not shut them out of one that they set.
_HANDED_IN = select(Work.owner).where(
    Work.assignment_id == Assignment.id,
    Work.owner != Assignment.owner,
    exists().where(
        Draft.assignment_id == Work.assignment_id, Draft.owner.in_((Work.owner, Work.group_of)), ~Draft.withdrawn
    ),
)


class Courses:
    """The first course has the teachers and the channel for cases that the settings name, until it is set up."""

    def __init__(self, db: Database, teachers: Collection[str] = (), cases_channel: str | None = None) -> None:
        self._db, self._teachers, self._cases_channel = db, tuple(teachers), cases_channel or ""

    def all(self) -> list[Course]:
        stored = self._db.all(select(Course).order_by(Course.created))
        return stored if FIRST in [course.id for course in stored] else [self._first(), *stored]

    def running(self) -> list[Course]:
        return [course for course in self.all() if not course.archived]

    def get(self, course_id: str) -> Course:
        return (
            (self._db.find(Course, FIRST) or self._first()) if course_id == FIRST else self._db.get(Course, course_id)
        )

    def named(self, name: str | None, among: Sequence[Course] | None = None) -> Course:
        """Return the course with this title. With one course running, it needs no name."""
        among = self.all() if among is None else among
        wanted = plain_title(name or "")
        found = [c for c in among if (plain_title(c.title) == wanted if wanted else not c.archived or len(among) == 1)]
        if len(found) != 1:
            known = ", ".join(f"“{course.title}”" for course in among)
            raise Refused(
                f"{f'There is no course called “{name}”' if name else 'Name the course'}. There are: {known}."
            )
        return found[0]

    def assignments_in(self, name: str | None) -> list[Assignment]:
        """Return the assignments of the course with this title or, given none, of every course."""
        return assignments(self._db, course_id=self.named(name).id) if name else assignments(self._db)

    def staff(self, course_id: str) -> dict[str, Role]:
        return self._staffs().get(course_id, {})

    def teachers(self, course_id: str) -> list[str]:
        return [user for user, role in self.staff(course_id).items() if role == Role.TEACHER]

    def roles(self, user: str) -> dict[str, Role]:
        """The courses on whose staff this person is."""
        return {course_id: staff[user] for course_id, staff in self._staffs().items() if user in staff}

    def staffed_by(self, user: str) -> list[Course]:
        roles = self.roles(user)
        return [course for course in self.all() if course.id in roles]

    def every_teacher(self) -> set[str]:
        """Return the teachers of all courses. They may set a course up, and are nobody's students."""
        named = (user for staff in self._staffs().values() for user, role in staff.items() if role == Role.TEACHER)
        return {*self._teachers, *named}

    def taught_by(self, user: str) -> list[Assignment]:
        """Return the assignments of which this person is a marker, newest first."""
        staffed = Assignment.course_id.in_(self.roles(user)) | (Assignment.settings["assistant"].as_string() == user)
        theirs = self._db.all(select(Assignment).where(staffed).order_by(Assignment.created.desc()))
        own = self.handed_in_to(user) if theirs else ()
        return [assignment for assignment in theirs if assignment.id not in own]

    def staff_on(self, assignment: Assignment) -> list[str]:
        """Return its course's staff, and its own assistant."""
        return list(dict.fromkeys(filter(None, [*self.staff(assignment.course_id), settings_of(assignment).assistant])))

    def markers(self, assignment: Assignment) -> list[str]:
        """Return who may see its class's work, and mark it: its staff, less any who handed in to it as a student."""
        staff = self.staff_on(assignment)
        students = self._db.all(_HANDED_IN.where(Assignment.id == assignment.id, Work.owner.in_(staff)))
        return [user for user in staff if user not in students]

    def readers(self, course_id: str, assignment: Assignment | None) -> list[str]:
        """Return who may read a case of this course, which may be about work on an assignment."""
        return self.markers(assignment) if assignment else list(self.staff(course_id))

    def deciders(self, course_id: str, student: str) -> list[str]:
        """Return who may answer someone's request to be forgotten. Only a course's sole teacher answers their own."""
        teachers = self.teachers(course_id)
        return [teacher for teacher in teachers if teacher != student] or teachers

    def were_classmates(self, user: str, student: str, course_id: str) -> bool:
        """Say whether a student has a record on an assignment of this course that this person handed in to."""
        theirs = select(Work.assignment_id).filter_by(owner=student, course_id=course_id)
        return not self.handed_in_to(user).isdisjoint(self._db.all(theirs))

    def handed_in_to(self, user: str) -> set[str]:
        """Return the ids of the assignments that someone has work on, their own or their group's."""
        return set(self._db.all(_HANDED_IN.with_only_columns(Work.assignment_id).where(Work.owner == user)))

    def channels(self, course: Course) -> list[str]:
        """Return the channels whose members are the course's students."""
        announced = (a for a in assignments(self._db, course_id=course.id) if a.state != AssignmentState.UNANNOUNCED)
        used = (channel for assignment in announced for channel in settings_of(assignment).channels)
        return list(dict.fromkeys([*course.channels, *course.sections, *used]))

    def relied_on(self, course: Course) -> list[str]:
        """The channels that it cannot do without today."""
        running = assignments(self._db, course_id=course.id, state=AssignmentState.OPEN)
        used = (channel for assignment in running for channel in settings_of(assignment).channels)
        return list(dict.fromkeys(filter(None, [*course.channels, *course.sections, *used, course.cases_channel])))

    def relying_on(self, channel: str) -> list[Course]:
        return [course for course in self.running() if channel in self.relied_on(course)]

    def meeting_in(self, channel: str, among: Sequence[Course]) -> list[Course]:
        """Those to which the channel belongs, or all of them if it tells nothing."""
        there = (c for c in among if channel == c.cases_channel or channel in self.channels(c))
        return (list(there) if channel and len(among) > 1 else []) or list(among)

    def fault_in(self, course_id: str, user: str, channels: Collection[str], cases_channel: str = "") -> str:
        """Why this teacher cannot give the course these channels: through them it would see into another."""
        own = self.roles(user)
        for other in self.running():
            if cases_channel in (*channels, *(self.channels(other) if other.id != course_id else ())):
                return "Students are in that channel, and cases hold their work. Choose a channel for staff only."
            taken = {*self.channels(other), other.cases_channel} - {""}
            if other.id not in (course_id, *own) and taken & {*channels, cases_channel}:
                return "Another course uses a channel that you chose."
        return ""

    def takes_over_the_first(self, user: str, channels: Collection[str], staff: Collection[str]) -> bool:
        """Say whether a new course would take over the class that was there before any was set up.

        It does not if a teacher who is not on its staff uses that for another class.
        """
        first = self.get(FIRST)
        if first.name or first.archived or FIRST not in self.roles(user):
            return False
        work = assignments(self._db, course_id=FIRST)
        used = set(self.channels(first)).union(*(settings_of(each).channels for each in work))
        if used and used.isdisjoint(channels):
            return False
        here = [each for each in work if not set(settings_of(each).channels).isdisjoint(channels)]
        if not (others := {*self.teachers(FIRST)} - {user, *staff}):
            return True
        if any(each.owner not in (user, *staff) and each not in here for each in work):
            return False
        strangers = others - {each.owner for each in here}
        return not (strangers and self._first_holds(strangers, {student for each in here for student in each.roster}))

    def for_concerns(self, course_id: str, assignment: Assignment | None) -> str:
        """Return the course that hears of a concern: this one, unless the class has set up its own since the work."""
        if course_id != FIRST or assignment is None or self.get(FIRST).name:
            return course_id
        where = set(settings_of(assignment).channels)
        return next((c.id for c in self.running() if c.name and where and where <= {*self.channels(c)}), FIRST)

    def save(self, course: Course, staff: Mapping[str, Role]) -> None:
        with self._db.write() as session:
            session.merge(course)
            leaving = Enrolment.role.in_(_STAFF) | Enrolment.owner.in_(staff)
            session.execute(delete(Enrolment).where(Enrolment.course_id == course.id, leaving))
            session.add_all(_enrolment(course.id, user, role) for user, role in staff.items())

    def archive(self, course: Course, archived: bool) -> list[Assignment]:
        """Archive a course and return the assignments that this closes, or restore it, which reopens none."""
        if course.archived and not archived and (heir := self._heir_of(course)):
            raise Refused(f"“{heir.title}” now uses its channel, so that class would join it. It stays archived.")
        course.archived = archived
        self._db.put(course)
        announced = [a for a in assignments(self._db, course_id=course.id) if a.state != AssignmentState.UNANNOUNCED]
        for assignment in announced if archived else []:
            set_state(self._db, assignment, AssignmentState.CLOSED)
        return announced if archived else []

    def enrol(self, course_id: str, sections: Mapping[str, str]) -> None:
        """Each student with their section. Nobody is taken out, as their work may still be here."""
        known = {row.owner: row for row in self._db.all(select(Enrolment).filter_by(course_id=course_id))}
        for student, section in sections.items():
            if student not in known:
                self._db.add(_enrolment(course_id, student, Role.STUDENT, section))
            elif known[student].section != section:
                self._db.change(known[student], section=section)

    def _first_holds(self, others: Collection[str], students: Collection[str]) -> bool:
        """Say whether the first course has these teachers' readings, or an open concern of none of these students."""
        readings = select(Reading.id).filter_by(course_id=FIRST).where(Reading.owner.in_(others))
        concerns = select(Concern.id).filter_by(course_id=FIRST, followed_up_by="")
        return bool(self._db.all(readings) or self._db.all(concerns.where(Concern.owner.not_in(students))))

    def _heir_of(self, archived: Course) -> Course | None:
        """Return a running course, with other staff, that meets in a channel of this one."""
        channels, staff = set(self.channels(archived)), self.staff(archived.id).keys()
        sharing = (other for other in self.running() if channels & {*self.channels(other), other.cases_channel})
        return next((other for other in sharing if self.staff(other.id).keys() != staff), None)

    def _staffs(self) -> dict[str, dict[str, Role]]:
        staffs: dict[str, dict[str, Role]] = {}
        for row in self._db.all(_ALL_STAFF):
            staffs.setdefault(row.course_id, {})[row.owner] = row.role
        return {FIRST: dict.fromkeys(self._teachers, Role.TEACHER)} | staffs

    def _first(self) -> Course:
        return Course(id=FIRST, owner="", cases_channel=self._cases_channel, created=0)


def section_chosen(db: Database, user: str, assignment: Assignment) -> str:
    """The one that this teacher's Home shows of the assignment, if not the whole class."""
    desk = db.find(Desk, user)
    return desk.section if desk and desk.assignment_id == assignment.id else ""


def sections_of(db: Database, course_id: str) -> dict[str, str]:
    """Each student of a course, with their section's channel."""
    query = select(Enrolment.owner, Enrolment.section).filter_by(course_id=course_id, role=Role.STUDENT)
    with db.read() as session:
        return {row.owner: row.section for row in session.execute(query)}


def _enrolment(course_id: str, user: str, role: Role, section: str = "") -> Enrolment:
    return Enrolment(
        id=digest(course_id, user), owner=user, course_id=course_id, role=role, section=section, slack_id=user
    )
