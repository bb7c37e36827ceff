"""Working out which student someone means, from what they know them by."""

from dataclasses import dataclass, field

from sqlalchemy import select, union

from bot.actions.forget_student import courses_holding
from bot.lms.students import numbers_of
from storage.errors import Refused
from storage.records import Database
from storage.records.classwork import Work
from storage.records.concerns import Concern
from storage.records.courses import Enrolment, Role
from storage.records.messages import Person, Request
from storage.records.runs import Run
from storage.text.words import folded_words


@dataclass
class Student:
    id: str
    name: str = ""
    email: str = ""
    lms_ids: set[str] = field(default_factory=set)

    def goes_by(self, given: str) -> bool:
        is_the_name = bool(self.name) and sorted(folded_words(given)) == sorted(folded_words(self.name))
        return is_the_name or given in self.lms_ids or ("@" in given and given.casefold() == self.email.casefold())


def students_in(db: Database, course_id: str = "") -> list[Student]:
    """Return everyone who is enrolled as a student or has work, in one course or in any, by name."""
    where = {"course_id": course_id} if course_id else {}
    students = {owner: Student(owner) for owner in db.all(select(Work.owner).filter_by(**where).distinct())}
    for place in db.all(select(Enrolment).filter_by(role=Role.STUDENT, **where)):
        students.setdefault(place.owner, Student(place.owner)).lms_ids.update(numbers_of(place))
    for person in db.all(select(Person)):
        if student := students.get(person.id):
            student.name, student.email = person.name, person.email
    return sorted(students.values(), key=lambda student: (student.name.casefold(), student.id))


def student_known_by(db: Database, given: str, course_id: str = "") -> str:
    """Return the id of the one student who has this id here or in an LMS, or this email or whole name."""
    owning = (select(table.owner).filter_by(owner=given) for table in (Person, Enrolment, Request, Work, Run, Concern))
    if (
        given
        and db.all(select(union(*owning).subquery()))
        and (not course_id or course_id in courses_holding(db, given))
    ):
        return given
    found = [student for student in students_in(db, course_id) if student.goes_by(given.strip())]
    if len(found) > 1:
        each = ", ".join(f"{student.id} ({student.name})" for student in found)
        raise Refused(f"“{given}” could be any of these: {each}. Give one of their ids.")
    if not found:
        raise Refused(f"Nothing is stored about “{given}”{' in that course' * bool(course_id)}. Try `student list`.")
    return found[0].id
