"""Sets a course up, changes it, and archives it."""

from collections.abc import Collection, Mapping

from pydantic import BaseModel
from sqlalchemy import select

from bot.actions.field_error import FieldError
from bot.classroom.courses import Courses
from bot.classroom.letter_bands import read_bands
from bot.services import Services
from storage.errors import Refused
from storage.records.classwork import Assignment, assignments, plain_title
from storage.records.courses import FIRST, Course, Role
from storage.records.library import Reading


class CourseDetails(BaseModel, frozen=True):
    """What a teacher sets for a course."""

    course: str  # its id
    name: str
    channels: list[str]
    sections: list[str]
    staff: dict[str, Role]
    cases_channel: str
    contacts: list[str] = []
    help_text: str = ""
    guidance: str = ""
    letter_bands: str = ""


def checked_course(services: Services, details: CourseDetails, teacher: str) -> CourseDetails:
    """Return the details as they are to be saved, or raise `FieldError`.

    The first course to be set up may take over the class that was there already. Whoever set work there keeps it.
    """
    courses, channels = services.courses, [*details.channels, *details.sections]
    is_new = all(course.id != details.course for course in courses.all())
    if is_new and courses.takes_over_the_first(teacher, channels, details.staff):
        setters = {assignment.owner for assignment in assignments(services.db, course_id=FIRST)}
        staff = dict.fromkeys(setters.intersection(courses.teachers(FIRST)), Role.TEACHER) | details.staff
        details = details.model_copy(update={"course": FIRST, "staff": staff})
    _check_name(courses, details)
    _check_channels(courses, details, channels, teacher)
    try:
        return details.model_copy(update={"letter_bands": str(read_bands(details.letter_bands))})
    except Refused as refusal:
        raise FieldError("letter_bands", str(refusal)) from None


def save_course(services: Services, details: CourseDetails, teacher: str, section_names: Mapping[str, str]) -> Course:
    """Store a course and its staff from details that have been checked, and return it."""
    courses = services.courses
    course = next((c for c in courses.all() if c.id == details.course), Course(id=details.course, owner=teacher))
    course.name, course.channels, course.cases_channel = details.name, details.channels, details.cases_channel
    course.contacts, course.help_text, course.sections = details.contacts, details.help_text, dict(section_names)
    course.guidance, course.letter_bands = details.guidance, details.letter_bands
    courses.save(course, details.staff)
    return course


def leaves_work_in_the_first(services: Services, course_id: str, teacher: str) -> bool:
    """Say whether a teacher has assignments or readings in the shared first course, which this one has not taken."""
    theirs = (select(table.id).filter_by(course_id=FIRST, owner=teacher) for table in (Assignment, Reading))
    return course_id != FIRST and not services.courses.get(FIRST).name and any(map(services.db.all, theirs))


def archive_course(services: Services, course_id: str, archived: bool) -> tuple[Course, list[Assignment]]:
    """Archive a course or restore it. Return it, with the assignments that archiving has closed."""
    course = services.courses.get(course_id)
    return course, services.courses.archive(course, archived)


def _check_name(courses: Courses, details: CourseDetails) -> None:
    if not details.name:
        raise FieldError("name", "Give it a name.")
    if any(plain_title(c.title) == plain_title(details.name) and c.id != details.course for c in courses.all()):
        raise FieldError("name", "Another course has this name. Add the term or the group.")


def _check_channels(courses: Courses, details: CourseDetails, channels: Collection[str], teacher: str) -> None:
    if not channels:
        raise FieldError("channels", "Choose a channel, here or as a section.")
    if fault := courses.fault_in(details.course, teacher, channels):
        raise FieldError("channels", fault)
    if details.cases_channel and (fault := courses.fault_in(details.course, teacher, channels, details.cases_channel)):
        raise FieldError("cases_channel", fault)
