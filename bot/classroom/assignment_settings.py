"""What a teacher sets for an assignment."""

from datetime import datetime
from typing import Literal
from zoneinfo import ZoneInfo

from pydantic import BaseModel

from graphs.essay.state import Submission
from graphs.language import Spelling
from graphs.rubrics import Rubric
from storage.records import digest
from storage.records.classwork import Assignment, AssignmentState
from storage.records.messages import DAY

LAST_MINUTE = 60  # work due at 23:59 is on time until midnight


class AssignmentSettings(BaseModel, frozen=True):
    question: str = ""
    guidance: str = ""  # on its feedback, in a teacher's own words
    channels: list[str] = []
    readings: list[str] = []  # ids in the library
    due: float | None = None
    time_zone: str = "UTC"
    total: float | None = None  # by default, the rubric's own
    pass_percent: float = 50
    min_words: int | None = None
    max_words: int | None = None
    spelling: Spelling = "any"
    check_facts: bool = True
    drafts: int = 3
    counts: Literal["latest", "best"] = "latest"
    feedback_only: bool = False  # it has no marks, and its rubric only guides the feedback
    hold: bool = False  # the marks, until a teacher approves them
    hold_feedback: bool = False  # the whole review, until a teacher releases it
    until_calibrated: bool = False  # marks are held until they are on the teacher's scale, or approved
    assistant: str | None = None
    late_penalty: float = 0  # percent of the total, for each day or part of one

    @property
    def due_at(self) -> datetime | None:
        return None if self.due is None else datetime.fromtimestamp(self.due, ZoneInfo(self.time_zone))

    @property
    def deadline(self) -> str:
        return self.moment(self.due) if self.due is not None else ""

    def moment(self, seconds: float) -> str:
        at = datetime.fromtimestamp(seconds, ZoneInfo(self.time_zone))
        return f"{at:%a} {at.day} {at:%b %Y, %H:%M} ({self.time_zone})"

    def is_late(self, sent_at: float) -> bool:
        return self.days_late(sent_at) > 0

    def days_late(self, sent_at: float) -> int:
        return 0 if self.due is None else days_begun(sent_at - self.due - LAST_MINUTE)

    def extended(self, due: float | None) -> "AssignmentSettings":
        """Return these settings with a student's own due date.

        An extension never makes a student's date earlier than the class's, nor gives them one when the class has none.
        """
        return self if due is None or self.due is None or self.due > due else self.model_copy(update={"due": due})


# On a new assignment a person gives the mark. The fields' own defaults are what stored assignments rely on.
FOR_A_NEW_ASSIGNMENT = AssignmentSettings(hold=True)


def version_of_question(question: str) -> str:
    """Return a short digest of a question's words."""
    return digest(*question.split())[:8]


def days_begun(seconds: float) -> int:
    """Return the days, or parts of one, that are so many seconds past a deadline."""
    return max(int(seconds // DAY) + 1, 0)


def due_from(date: str, time: str, zone: str) -> float:
    return datetime.fromisoformat(f"{date}T{time}").replace(tzinfo=ZoneInfo(zone)).timestamp()


def settings_of(assignment: Assignment | None) -> AssignmentSettings:
    """Return an assignment's settings or, for practice, the default ones."""
    return AssignmentSettings.model_validate(assignment.settings if assignment else {})


def rubric_of(assignment: Assignment) -> Rubric:
    return Rubric.model_validate(assignment.rubric)


def rubric_meant_for(assignment: Assignment) -> Rubric:
    """Return an assignment's rubric or, before it is announced, the one that waits to be confirmed."""
    is_waiting = assignment.state == AssignmentState.UNANNOUNCED and len(assignment.proposed) == 1
    return Rubric.model_validate(assignment.proposed[0] if is_waiting else assignment.rubric)


def submission_for(assignment: Assignment, document_id: str, rubric: Rubric | None = None) -> Submission:
    settings = settings_of(assignment)
    return Submission(
        document_id=document_id,
        rubric=rubric or rubric_of(assignment),
        assignment_id=assignment.id,
        out_of=settings.total,
        **settings.model_dump(
            include={"question", "spelling", "min_words", "max_words", "check_facts", "feedback_only"}
        ),
    )
