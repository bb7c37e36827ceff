"""What a request and a run carry. These are stored as JSON, so a new field needs a default."""

from typing import Any, Self

from pydantic import BaseModel

from bot.classroom.assignment_settings import AssignmentSettings
from bot.classroom.grading import Change, Marking
from graphs.essay.state import Submission
from graphs.rubrics import Rubric
from storage.records.classwork import AssignmentState
from storage.records.courses import FIRST, Role
from storage.records.messages import Request
from storage.records.runs import Run

_SlackFile = dict[str, Any]


class Payload(BaseModel, frozen=True):
    @classmethod
    def of(cls, row: Request | Run) -> Self:
        return cls.model_validate(row.fields if isinstance(row, Request) else row.inputs)

    def stored(self, **changes: Any) -> dict[str, Any]:
        return self.model_copy(update=changes).model_dump(mode="json", exclude_unset=True)


class Sent(Payload, frozen=True):
    """A message, or the form of `/essay`."""

    mention: bool = False
    form: bool = False
    question: str | None = None
    rubric: list[_SlackFile] = []
    choice: str = ""  # the answer to what the bot asked about it
    label: str = ""  # on the button that gave that answer
    card: str = ""  # the message that asked
    same_as: str = ""  # the draft that has the same text


class OnAssignment(Payload, frozen=True):
    assignment: str
    version: str = ""  # of a rubric
    state: AssignmentState = AssignmentState.CLOSED
    essays: list[_SlackFile] = []
    section: str = ""
    drafts: list[str] | None = None  # to release or to tell of, once they have been picked
    skipped: int = 0


class FromLms(OnAssignment, frozen=True):
    zip: _SlackFile | None = None
    sheet: _SlackFile | None = None
    provisional: bool = False
    feedback: bool = False
    column: str = ""  # Canvas's id of it, once the teacher has been asked
    runs: list[str] | None = None  # that the import left to review


class Tying(OnAssignment, frozen=True):
    rubric: Rubric  # with the ties that the teacher chose


class AssignmentForm(Payload, frozen=True, extra="allow"):
    """The other fields are its terms."""

    assignment: str
    course: str = FIRST
    title: str
    date: str | None = None
    time: str | None = None
    built_in: str | None = None
    rubric_file: list[_SlackFile] | None = None
    rubric_text: str | None = None
    readings: list[_SlackFile] | None = None
    earlier: AssignmentSettings | None = None  # when it was sent


class Copying(Payload, frozen=True):
    assignment: str
    course: str
    title: str


class CourseForm(Payload, frozen=True):
    course: str
    name: str
    channels: list[str]
    sections: list[str]
    staff: dict[str, Role]
    cases_channel: str
    contacts: list[str] = []
    help_text: str = ""


class OnCourse(Payload, frozen=True):
    course: str
    archived: bool = False


class OnConcern(Payload, frozen=True):
    concern: str


class OnRun(Payload, frozen=True):
    run: str
    again: str = ""  # the id of its next try


class OnRuns(Payload, frozen=True):
    runs: list[str]


class Asking(Payload, frozen=True):
    case: str


class Deciding(Payload, frozen=True):
    case: str
    decision: Marking
    answers: str = ""  # another case, to which the same decision is the answer


class OnWork(Payload, frozen=True):
    assignment: str
    student: str
    change: Change
    seen: str | None = None  # how the student's marks stood, once the job has begun


class Consenting(Payload, frozen=True):
    student: str
    course: str = FIRST
    asked_at: float
    agreed: bool
    card: str


class RunInputs(Payload, frozen=True):
    lane: str = ""
    lead: str = ""  # why it is being run again
    asked_by: str = ""  # who asked for that, and is told if it fails
    asked_in: str = ""  # their request
    mends: str = ""  # the spoiled run that it is to replace


class EssayInputs(RunInputs, frozen=True):
    submission: Submission
    receipt: str = ""
    transcribed: bool = False
    guidance: str = ""


class BriefInputs(RunInputs, frozen=True):
    question: str


class PaperInputs(RunInputs, frozen=True):
    file: _SlackFile | None = None
    reference: str = ""
    key: str = ""  # in the library
    url: str = ""
