"""Deletions that have been made, and those that wait for a teacher."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Mapped, mapped_column

from storage.records.columns import OneOf
from storage.records.database import Database, Dated, Row, digest


class Part(StrEnum):
    ALL = "all"
    UNASSESSED = "unassessed"  # all but their work on assignments
    COURSE = "course"  # what belongs to one course
    IMPORTED = "imported"  # one assignment's drafts from an LMS, and all its work by those who are only there


@dataclass(frozen=True)
class Scope:
    """Which of a person's data is meant."""

    before: float
    part: Part = Part.ALL
    of: str = ""  # the id of the course or the assignment

    @property
    def is_personal(self) -> bool:
        """Whether it takes in what belongs to no course, such as their messages."""
        return self.part in (Part.ALL, Part.UNASSESSED)

    def holds(self, created: float, course_id: str, assignment_id: str = "", *, imported: bool = False) -> bool:
        held = {
            Part.ALL: True,
            Part.UNASSESSED: not assignment_id,
            Part.COURSE: course_id == self.of,
            Part.IMPORTED: imported and assignment_id == self.of,
        }
        return created < self.before and held[self.part]


class Deletion(Row):
    """A deletion that has been made in these records. Its `owner` is a digest, so it names nobody."""

    __tablename__ = "deletions"

    before: Mapped[float]
    part: Mapped[Part] = mapped_column(OneOf(Part))
    of: Mapped[str]
    spared: Mapped[list[str]]  # when each draft that it left was sent
    repeated: Mapped[bool] = mapped_column(default=False)  # it was first made in records that a backup has replaced

    @property
    def scope(self) -> Scope:
        return Scope(self.before, self.part, self.of)


class DeletionRequest(Dated, Row):
    """Its owner's request to have their assessed work in one course deleted, until a teacher answers it."""

    __tablename__ = "deletion_requests"

    course_id: Mapped[str]
    cards: Mapped[list[dict[str, Any]]] = mapped_column(default_factory=list)  # each one's `channel` and `ts`


def deletions_covering(db: Database, person: str, sent_at: float) -> list[Deletion]:
    """Return the deletions that a message would have gone with, had it been stored."""
    later = db.all(select(Deletion).filter_by(owner=digest(person)).where(Deletion.before >= sent_at))
    return [each for each in later if each.part != Part.IMPORTED and f"{sent_at:.6f}" not in each.spared]
