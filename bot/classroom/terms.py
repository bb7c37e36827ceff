"""What a teacher sets for an assignment."""

from datetime import datetime
from typing import Literal
from zoneinfo import ZoneInfo

from pydantic import BaseModel

from graphs.essay.measured import Spelling
from graphs.essay.rubric import Rubric
from graphs.essay.state import Submission
from storage.records.classwork import Assignment

LAST_MINUTE = 60  # work due at 23:59 is on time until midnight


class Terms(BaseModel, frozen=True):
    question: str = ""
    channels: list[str] = []
    readings: list[str] = []  # ids in the library
    due: float | None = None
    time_zone: str = "UTC"
    total: float | None = None  # by default, the rubric's own
    pass_percent: float = 50
    min_words: int | None = None
    max_words: int | None = None
    spelling: Spelling = "any"
    drafts: int = 3
    counts: Literal["latest", "best"] = "latest"
    hold: bool = False
    assistant: str | None = None

    @property
    def due_at(self) -> datetime | None:
        return None if self.due is None else datetime.fromtimestamp(self.due, ZoneInfo(self.time_zone))

    @property
    def deadline(self) -> str:
        due = self.due_at
        return f"{due:%a} {due.day} {due:%b %Y, %H:%M} ({self.time_zone})" if due else ""

    def is_late(self, sent_at: float) -> bool:
        return self.due is not None and sent_at >= self.due + LAST_MINUTE


def terms_of(assignment: Assignment | None) -> Terms:
    """Practice has the default terms."""
    return Terms.model_validate(assignment.terms if assignment else {})


def rubric_of(assignment: Assignment) -> Rubric:
    return Rubric.model_validate(assignment.rubric)


def submission_for(assignment: Assignment, document_id: str, rubric: Rubric | None = None) -> Submission:
    terms = terms_of(assignment)
    return Submission(
        document_id=document_id,
        rubric=rubric or rubric_of(assignment),
        assignment_id=assignment.id,
        out_of=terms.total,
        **terms.model_dump(include={"question", "spelling", "min_words", "max_words"}),
    )
