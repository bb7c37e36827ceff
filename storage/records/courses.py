"""Courses, and the people in them."""

from enum import StrEnum
from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from storage.records.columns import OneOf
from storage.records.database import Dated, Row

FIRST = "first"  # the course that every workspace starts with; it has no row until someone changes it
NOT_IN_SLACK = "lms-"  # starts the id of a student who is known only from an LMS


def in_slack(person: str) -> bool:
    return not person.startswith(NOT_IN_SLACK)


class Role(StrEnum):
    TEACHER = "teacher"
    ASSISTANT = "assistant"
    STUDENT = "student"


class Course(Dated, Row):
    __tablename__ = "courses"

    name: Mapped[str] = mapped_column(default="")
    channels: Mapped[list[str]] = mapped_column(default_factory=list)
    sections: Mapped[dict[str, Any]] = mapped_column(default_factory=dict)  # each one's channel, and its name
    cases_channel: Mapped[str] = mapped_column(default="")
    contacts: Mapped[list[str]] = mapped_column(default_factory=list)  # for concerns, in place of its teachers
    help_text: Mapped[str] = mapped_column(default="")  # for a student who discloses harm
    guidance: Mapped[str] = mapped_column(default="")  # on all of its feedback, in a teacher's own words
    letter_bands: Mapped[str] = mapped_column(default="")  # such as "A 90, B 80, F 0"
    archived: Mapped[bool] = mapped_column(default=False)

    @property
    def title(self) -> str:
        return self.name or "First course"


class Enrolment(Row):
    """Its owner's place in one course."""

    __tablename__ = "enrolments"

    course_id: Mapped[str] = mapped_column(index=True)
    role: Mapped[Role] = mapped_column(OneOf(Role), index=True)
    section: Mapped[str] = mapped_column(default="")  # its channel
    slack_id: Mapped[str] = mapped_column(default="")
    lms_ids: Mapped[dict[str, Any]] = mapped_column(default_factory=dict)


class Desk(Row):
    """What its owner last chose to see on their Home tab."""

    __tablename__ = "desks"

    assignment_id: Mapped[str] = mapped_column(default="")
    section: Mapped[str] = mapped_column(default="")
    page: Mapped[int] = mapped_column(default=0)  # of the other assignments
