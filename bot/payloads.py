"""The payloads that several features share. A payload is stored as JSON, so a new field needs a default."""

from typing import Any, Self

from pydantic import BaseModel

from graphs.essay.state import Submission
from storage.records.classwork import AssignmentState
from storage.records.messages import Request
from storage.records.runs import Run

SlackFile = dict[str, Any]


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
    rubric: list[SlackFile] = []
    choice: str = ""  # the answer to what the bot asked about it
    label: str = ""  # on the button that gave that answer
    card: str = ""  # the message that asked
    unplaced: bool = False  # its sender was asked which assignment it is for, and one of them may call for fiction
    unjudged: bool = False  # the model failed as it was checked for a concern
    same_as: str = ""  # the draft that has the same text


class OnAssignment(Payload, frozen=True):
    assignment: str
    version: str = ""  # of a rubric
    state: AssignmentState = AssignmentState.CLOSED
    essays: list[SlackFile] = []
    section: str = ""
    drafts: list[str] | None = None  # to release or to tell of, once they have been picked
    skipped: int = 0
    up_to: float | None = None  # when the last grade was made that a button to release was drawn for


class OnRun(Payload, frozen=True):
    run: str
    again: str = ""  # the id of its next try


class RunInputs(Payload, frozen=True):
    lane: str = ""
    lead: str = ""  # why it is being run again
    asked_by: str = ""  # who asked for that, and is told if it fails
    asked_in: str = ""  # their request
    mends: str = ""  # the failed review that it is to replace
    unjudged: bool = False  # the model failed, so it has still to check the text for a concern
    sent_in: str = ""  # a paper's channel, though its thread may have moved to a DM since


class EssayInputs(RunInputs, frozen=True):
    submission: Submission
    receipt: str = ""
    transcribed: bool = False
    guidance: str = ""
    rewrites: str = ""  # the run whose held letter it is to replace, under newer guidance


class OnCourse(Payload, frozen=True):
    course: str
    archived: bool = False
