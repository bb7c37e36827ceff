"""Which of a course's students an LMS means. An id or an email says so, and never a name alone."""

from collections import Counter
from dataclasses import replace

from sqlalchemy import select

from bot.classroom.merging import merge
from bot.lms.identity import Identity, Scheme, folded
from bot.lms.sheet import Line, Sheet
from storage.records import Database, digest
from storage.records.classwork import Assignment
from storage.records.courses import NOT_IN_SLACK, Enrolment, Role, in_slack
from storage.records.messages import Person


class Students:
    """An enrolment's `lms_ids` holds a number and a name under each scheme, by assignment but for Canvas's own id."""

    def __init__(self, db: Database, assignment: Assignment) -> None:
        self._db, self._assignment = db, assignment
        enrolled = select(Enrolment).filter_by(course_id=assignment.course_id, role=Role.STUDENT)
        self._enrolled = {row.owner: row for row in db.all(enrolled)}
        people = select(Person).where(Person.id.in_(enrolled.with_only_columns(Enrolment.owner)))
        self._people = {person.id: person for person in db.all(people)}
        self._numbered: dict[tuple[Scheme, str], dict[str, str]] = {}  # each one's holders, and their names
        for student in self._enrolled:
            for who in filter(None, (self.identity(student, scheme) for scheme in Scheme)):
                self._numbered.setdefault((who.scheme, who.number), {})[student] = who.name

    @property
    def canvas_ids(self) -> set[str]:
        return {number for scheme, number in self._numbered if scheme == Scheme.CANVAS}

    def identity(self, student: str, scheme: Scheme) -> Identity | None:
        stored = self._enrolled[student].lms_ids.get(self._key(scheme)) if student in self._enrolled else None
        return Identity(scheme, *stored) if stored else None

    def name(self, student: str) -> str:
        """For a list in which namesakes must differ."""
        person = self._people.get(student)
        who = next(filter(None, (self.identity(student, scheme) for scheme in Scheme)), None)
        if who and not (person and person.name != who.label):
            return str(who)
        return str(replace(who, name=person.name)) if who and person else person.name if person else student

    def outside_slack(self) -> dict[str, str]:
        """Those of this assignment, with their names, in order."""
        names = ((student, self.name(student)) for student in self._assignment.roster if not in_slack(student))
        return dict(sorted(names, key=lambda named: folded(named[1])))

    def find(self, who: Identity, alias: str = "") -> str | None:
        """In Moodle a group's id can be a participant's number, so the names must not differ either."""
        ours = folded(who.name)
        for student, name in self._numbered.get((who.scheme, who.number), {}).items():
            theirs = folded(name)
            if who.scheme != Scheme.MOODLE or ours in theirs or theirs in ours or theirs == folded(alias):
                return student
        return None

    def of_line(self, line: Line) -> str | None:
        """Whose work gives this row its mark: their group's, or their own."""
        return self._group(line) or self._own(line)

    def enrol(self, who: Identity) -> str:
        if (student := self.find(who)) is None:
            student = NOT_IN_SLACK + digest(self._assignment.course_id, self._key(who.scheme), str(who))
            self._people[student] = Person(id=student, owner=student, name=who.label, email="")
            self._db.put(self._people[student])
            self._identify(student, who)
        return student

    def call(self, student: str, name: str) -> None:
        """Slack's own name for someone stays."""
        if name and not in_slack(student) and (person := self._people.get(student)) and person.name != name:
            self._db.change(person, name=name)

    def unite(self, old: str, new: str) -> None:
        ids = {scheme: self.identity(old, scheme) for scheme in Scheme}
        row = self._enrolled[new]
        self._db.change(row, lms_ids=row.lms_ids | self._enrolled[old].lms_ids)
        merge(self._db, old, new)
        del self._enrolled[old]
        self._people.pop(old, None)
        for who in filter(None, ids.values()):
            holders = self._numbered[who.scheme, who.number]
            holders[new] = holders.pop(old)

    def learn(self, sheet: Sheet, *, everyone: bool = False) -> int:
        """Take names and emails from a sheet and, with `everyone`, its other students. Says how many it linked."""
        lines = [line for line in sheet.lines if line.real and not self._group(line)]
        shared = Counter(email for email, _ in {(line.email.casefold(), line.who.number) for line in lines})
        by_email: dict[str, list[str]] = {}
        for person in self._people.values():
            by_email.setdefault(person.email.casefold(), []).append(person.id)
        linked = 0
        for line in lines:
            email, student = line.email.casefold(), self._own(line)
            same = by_email.get(email, []) if email and shared[email] == 1 else []
            same = [other for other in same if other in self._enrolled and not self.identity(other, line.who.scheme)]
            same = list(filter(in_slack, same)) or same
            if len(same) == 1 and not (student and in_slack(student)):
                self.unite(student, same[0]) if student else self._identify(same[0], line.who)
                student, linked = same[0], linked + in_slack(same[0])
            if student is None and everyone and not line.group:
                student = self.enrol(line.who)
            if student and not in_slack(student):
                self.call(student, line.who.name)
                if email and self._people[student].email != line.email:
                    self._db.change(self._people[student], email=line.email)
        return linked

    def _own(self, line: Line) -> str | None:
        """With groups, a number that comes with no name may be a group's."""
        student = self.find(line.who, line.alias)
        known = self.identity(student, line.who.scheme) if student and line.group else None
        return None if known and not (known.name and line.who.name) else student

    def _group(self, line: Line) -> str | None:
        if not (group := folded(line.group)):
            return None
        moodles = (holders for (scheme, _), holders in self._numbered.items() if scheme == Scheme.MOODLE)
        named = [student for holders in moodles for student, name in holders.items() if folded(name) == group]
        return named[0] if len(named) == 1 else None

    def _identify(self, student: str, who: Identity) -> None:
        course = self._assignment.course_id
        new = Enrolment(id=digest(course, student), owner=student, course_id=course, role=Role.STUDENT)
        row = self._enrolled.setdefault(student, new)
        row.lms_ids = row.lms_ids | {self._key(who.scheme): [who.number, who.name]}
        self._db.put(row)
        self._numbered.setdefault((who.scheme, who.number), {})[student] = who.name

    def _key(self, scheme: Scheme) -> str:
        return str(scheme) if scheme == Scheme.CANVAS else f"{scheme}:{self._assignment.id}"
