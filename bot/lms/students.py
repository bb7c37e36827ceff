"""Which of a course's students an LMS means. An id or an email says so, and never a name alone."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import select

from bot.classroom.draft_grade import DraftGrade
from bot.classroom.groups import groups_in, move_to_groups
from bot.classroom.merging import merge
from bot.classroom.work import StudentWork
from bot.lms.identity import Identity, Scheme, folded, folded_group
from bot.lms.last_import import LastImport, Reported
from bot.lms.sheet import Sheet, SheetRow
from storage.errors import Refused
from storage.records import Database, digest
from storage.records.classwork import Assignment, Draft
from storage.records.courses import NOT_IN_SLACK, Enrolment, Role, in_slack
from storage.records.messages import Person

_A_GROUPS = re.compile(r"\d|group|team")
_FORMERLY = "formerly"
_GROUP, _MEMBER = "group", "member"


class Students:
    """An enrolment's `lms_ids` holds a number and a name under each scheme, by assignment but for Canvas's own id.

    It also has what the LMS holds of theirs for each assignment, whether they are a Moodle group or in one,
    and any name in Canvas's zip that a teacher has said is no group's.
    """

    def __init__(self, db: Database, assignment: Assignment) -> None:
        self._db, self._assignment, self._held = db, assignment, f"held:{assignment.id}"
        self._excused_there, self._grouped = f"excused:{assignment.id}", f"grouped:{self._key(Scheme.MOODLE)}"
        self._alone = f"alone:{assignment.id}"
        self.regrouped: list[str] = []  # the names of those whom a worksheet has taken out of their group
        enrolled = select(Enrolment).filter_by(course_id=assignment.course_id, role=Role.STUDENT)
        self._enrolled = {row.owner: row for row in db.all(enrolled)}
        people = select(Person).where(Person.id.in_(enrolled.with_only_columns(Enrolment.owner)))
        self._people = {person.id: person for person in db.all(people)}
        self._by_email: dict[str, list[str]] = {}
        for person in (person for person in self._people.values() if person.email):
            self._by_email.setdefault(person.email.casefold(), []).append(person.id)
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
        """Return a student's name with their number in the LMS, so that namesakes differ."""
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
        """Return the student who has this id in the LMS.

        In Moodle a group's id can be a participant's number, so the names must not differ either. Nor must those of
        Canvas's groups, since one student may send for two in turn.
        """
        for student, name in self._numbered.get((who.scheme, who.number), {}).items():
            is_alike = _alike(who.name, name, in_full=bool(self._grouped_as(student)))
            if who.scheme == Scheme.CANVAS_GROUP and name != who.name:
                continue
            if who.scheme != Scheme.MOODLE or is_alike or folded(name) == folded(alias):
                return student
        return None

    def of_row(self, line: SheetRow) -> str | None:
        """Return whose grade this row gets. A member whom the worksheet does not name has their group's."""
        return self._own(line) or self.group_in(line)

    def sender_of(self, line: SheetRow) -> str | None:
        """Return who has the upload that this row tells of."""
        return self.group_in(line) or self._own(line)

    def lateness_in(self, lines: Sequence[SheetRow]) -> dict[str, Reported]:
        """Return how late each upload is, by who has it. A group's goes by its members who have no more time."""
        said = ((sender, line.late) for line in lines if line.late and (sender := self.sender_of(line)))
        return dict(sorted(said, key=lambda each: (each[1].days, each[1].seconds or 0)))

    def group_in(self, line: SheetRow) -> str | None:
        """Return who has the work of this row's group, if Moodle's zip had one folder for it."""
        if not (group := folded_group(line.group)):
            return None
        moodles = (holders for (scheme, _), holders in self._numbered.items() if scheme == Scheme.MOODLE)
        named = [student for holders in moodles for student, name in holders.items() if folded_group(name) == group]
        named = [student for student in named if self._grouped_as(student) != _MEMBER]
        return named[0] if len(named) == 1 else None

    def enrol(self, who: Identity) -> str:
        if (student := self.find(who)) is None:
            student = NOT_IN_SLACK + digest(self._assignment.course_id, self._key(who.scheme), str(who))
            self._db.put(self._people.setdefault(student, Person(id=student, owner=student, name=who.label, email="")))
            self.identify(student, who)
        elif who.scheme == Scheme.CANVAS and (person := self._people.get(student)) and _gives_way(person.name, who):
            self.call(student, who.name)
        elif who.scheme == Scheme.MOODLE and who.name and self._is_new(who):
            self.identify(student, who)
            self.call(student, who.name)
        return student

    def call(self, student: str, name: str) -> None:
        """Rename a student who is not in Slack. Slack's own name for someone stays."""
        if name and not in_slack(student) and (person := self._people.get(student)) and person.name != name:
            self._db.change(person, name=name)

    def held(self, student: str, drafts: Sequence[DraftGrade]) -> LastImport | None:
        return LastImport.of(
            self._enrolled[student].lms_ids.get(self._held) if student in self._enrolled else None, drafts
        )

    def hold(self, student: str, held: LastImport) -> None:
        if (row := self._enrolled[student]).lms_ids.get(self._held) != held.stored():
            self._db.change(row, lms_ids=row.lms_ids | {self._held: held.stored()})

    def works_alone_as(self, student: str) -> str:
        """Return the name in Canvas's zip, if any, under which a teacher has said that they work alone."""
        return str(self._enrolled[student].lms_ids.get(self._alone, ""))

    def note_alone(self, student: str, name: str) -> None:
        row = self._enrolled[student]
        self._db.change(row, lms_ids=row.lms_ids | {self._alone: name})

    def is_excused_there(self, student: str) -> bool:
        """Say whether the last of Canvas's gradebooks that was given had them as excused."""
        return student in self._enrolled and bool(self._enrolled[student].lms_ids.get(self._excused_there))

    def note_excused(self, lines: Sequence[SheetRow], columns: Sequence[int]) -> None:
        """Remember who has EX in any of these columns of a gradebook, since Canvas's other sheet does not show it."""
        for line in lines:
            excused = any(line.cells[n].strip().upper() == "EX" for n in columns)
            if (student := self._own(line)) and excused != self.is_excused_there(student):
                row = self._enrolled[student]
                self._db.change(row, lms_ids=row.lms_ids | {self._excused_there: excused})

    def namesakes(self, everyone: Sequence[Identity], lines: Sequence[SheetRow]) -> dict[Identity, list[str]]:
        """Return those in Moodle's zip who are new here, each with the students of other assignments of that name.

        Where both have an email, that settles it.
        """
        emails, earlier = {line.who.number: line.email.casefold() for line in lines}, dict[str, set[str]]()
        for student, row in self._enrolled.items():
            if self.identity(student, Scheme.MOODLE) is None:
                for name in (held[1] for key, held in row.lms_ids.items() if key.startswith(f"{Scheme.MOODLE}:")):
                    earlier.setdefault(folded(name), set()).add(student)
        found = {}
        for who in everyone:
            email = emails.get(who.number)
            if who.scheme == Scheme.MOODLE and who.name and self._is_new(who) and email not in self._by_email:
                alike = sorted(earlier.get(folded(who.name), ()))
                found[who] = [s for s in alike if not (email and s in self._people and self._people[s].email)]
        return {who: alike for who, alike in found.items() if alike}

    def unite(self, old: str, new: str) -> None:
        for who in filter(None, (self.identity(old, scheme) for scheme in Scheme)):
            del self._numbered[who.scheme, who.number][old]
            self._number(new, who)
        row = self._enrolled[new]
        former = [*former_ids(row), *former_ids(self._enrolled[old]), old]
        self._db.change(row, lms_ids=row.lms_ids | self._enrolled[old].lms_ids | {_FORMERLY: former})
        merge(self._db, old, new)
        del self._enrolled[old]
        self._people.pop(old, None)

    def learn(self, sheet: Sheet, *, everyone: bool = False) -> int:
        """Take names and emails from a sheet and, with `everyone`, its other students. Says how many it linked."""
        self._refuse_another_assignments(sheet)
        groups = set(filter(None, map(self.group_in, sheet.lines)))
        for group in groups:
            self._note_grouped(group, _GROUP)
        lines = [line for line in sheet.lines if line.real and self._own(line) not in groups]
        shared = Counter(email for email, _ in {(line.email.casefold(), line.who.number) for line in lines})
        with_a_row, linked = set(map(self._own, lines)), 0
        for line in lines:
            email, student = line.email.casefold(), self._own(line)
            same = self._with_email(line) if shared[email] == 1 else []
            same = [other for other in same if other not in with_a_row and self._may_take(other, line.who)]
            same = list(filter(in_slack, same)) or same
            if len(same) == 1 and not (student and in_slack(student)):
                self.unite(student, same[0]) if student else self.identify(same[0], line.who)
                student, linked = same[0], linked + in_slack(same[0])
            if student is None and (everyone or self.group_in(line)) and (line.who.name or not line.group):
                student = self.enrol(line.who)
            if student and line.group:
                self._note_grouped(student, _MEMBER)
            if student and not in_slack(student):
                self.call(student, "" if "?" in line.who.name else line.who.name)
                if email and self._people[student].email != line.email:
                    self._db.change(self._people[student], email=line.email)
        placed = {member: self.group_in(line) or "" for line in lines if line.group and (member := self._own(line))}
        before = groups_in(self._db, self._assignment)
        self.regrouped += [self.name(each) for each, group in placed.items() if before.get(each, group) != group]
        move_to_groups(self._db, self._assignment, placed)
        return linked

    def _refuse_another_assignments(self, sheet: Sheet) -> None:
        """Raise `Refused` if a group's member has two numbers. Groups keep their names between assignments."""
        numbers = {line.who.number for line in sheet.lines}
        for line in (line for line in sheet.lines if self.group_in(line) and not self._own(line)):
            for student in (each for each in self._with_email(line) if not self._may_take(each, line.who)):
                if (known := self.identity(student, line.who.scheme)) and known.number not in numbers:
                    raise Refused(
                        f"“{sheet.name}” has {line.who}, and an earlier worksheet had {known}, so one of the two is "
                        "another assignment's. If it was the earlier, delete the imported work and import it again."
                    )

    def _is_new(self, who: Identity) -> bool:
        """Say whether this name is new to the assignment. Under anonymous marking, its number came without it."""
        student = self.find(who) or ""
        known, person = self.identity(student, who.scheme), self._people.get(student)
        return known is None or not (known.name or (person and person.email))

    def _grouped_as(self, student: str) -> str:
        """Say whether Moodle's worksheet has shown this record to be a group, or a member of one, or neither."""
        return str(self._enrolled[student].lms_ids.get(self._grouped, ""))

    def _note_grouped(self, student: str, what: str) -> None:
        if self._grouped_as(student) != what:
            row = self._enrolled[student]
            self._db.change(row, lms_ids=row.lms_ids | {self._grouped: what})

    def _enrolment(self, student: str) -> Enrolment:
        course = self._assignment.course_id
        return Enrolment(id=digest(course, student), owner=student, course_id=course, role=Role.STUDENT)

    def _own(self, line: SheetRow) -> str | None:
        """Return the student whose own row this is.

        With groups, a number that comes with no name may be a group's. With their email, any name will do.
        """
        holders = self._numbered.get((line.who.scheme, line.who.number), {})
        if (student := self.find(line.who, line.alias)) and (not line.group or (holders[student] and line.who.name)):
            return student
        return next((other for other in self._with_email(line) if other in holders), None)

    def _with_email(self, line: SheetRow) -> list[str]:
        return [student for student in self._by_email.get(line.email.casefold(), []) if student in self._enrolled]

    def _may_take(self, student: str, who: Identity) -> bool:
        """Say whether a student may be given this id.

        A Moodle number on which no imported work rests may have come from another assignment's worksheet.
        """
        if (known := self.identity(student, who.scheme)) is None or known.number == who.number:
            return True
        group = StudentWork.on(self._db, self._assignment, student).work.group_of
        drafts = select(Draft).filter_by(assignment_id=self._assignment.id).where(Draft.owner.in_((student, group)))
        return who.scheme == Scheme.MOODLE and not any(draft.imported for draft in self._db.all(drafts))

    def identify(self, student: str, who: Identity) -> None:
        """Give a student this id in the LMS."""
        row = self._enrolled.setdefault(student, self._enrolment(student))
        self._number(student, who)
        row.lms_ids = row.lms_ids | {self._key(who.scheme): [who.number, who.name]}
        self._db.put(row)

    def _number(self, student: str, who: Identity) -> None:
        if before := self.identity(student, who.scheme):
            del self._numbered[before.scheme, before.number][student]
        self._numbered.setdefault((who.scheme, who.number), {})[student] = who.name

    def forget_the_assignment(self) -> None:
        """Drop what the LMS said of everyone for this assignment, so that its next import starts afresh."""
        for row in self._enrolled.values():
            kept = {key: known for key, known in row.lms_ids.items() if not key.endswith(f":{self._assignment.id}")}
            if kept != row.lms_ids:
                self._db.change(row, lms_ids=kept)

    def _key(self, scheme: Scheme) -> str:
        return str(scheme) if scheme == Scheme.CANVAS else f"{scheme}:{self._assignment.id}"


def former_ids(place: Enrolment) -> list[str]:
    """Return the ids of the records that turned out to be this student's. A backup may still have them."""
    return list(place.lms_ids.get(_FORMERLY, []))


def numbers_of(place: Enrolment) -> set[str]:
    """Return a student's numbers in any LMS. A group's is none, since it may be a student's too."""
    return {
        known[0]
        for key, known in place.lms_ids.items()
        if key.partition(":")[0] in {*Scheme} - {Scheme.CANVAS_GROUP} and place.lms_ids.get(f"grouped:{key}") != _GROUP
    }


def _alike(one: str, other: str, *, in_full: bool) -> bool:
    """Say whether two names may be the same. Unless they are to match `in_full`, one may be a part of the other.

    Saving a sheet in Windows's encoding turns each letter that it lacks into a question mark.
    """
    if "?" in one + other and one and other:
        return one.encode("cp1252", "replace") == other.encode("cp1252", "replace")
    return folded(one) == folded(other) if in_full else folded(one) in folded(other) or folded(other) in folded(one)


def _gives_way(name: str, latest: Identity) -> bool:
    """A name from a Canvas zip, which is in one word of lower case, may have been their group's."""
    return name.islower() and " " not in name and not _A_GROUPS.search(latest.name)
