"""What this feature's jobs carry. These are stored as JSON, so a new field needs a default."""

from bot.classroom.assignment_settings import AssignmentSettings
from bot.payloads import OnAssignment, Payload, SlackFile
from graphs.rubrics import Rubric
from storage.records.courses import FIRST


class Tying(OnAssignment, frozen=True):
    rubric: Rubric  # with the ties that the teacher chose


class AssignmentFields(Payload, frozen=True, extra="allow"):
    """The other fields are its settings."""

    assignment: str
    course: str = FIRST
    title: str  # empty if it is to come from the sheet
    sheet: list[SlackFile] | None = None
    typed: list[str] = []  # the fields that the teacher filled in, which win over the sheet
    date: str | None = None
    time: str | None = None
    built_in: str | None = None
    rubric_file: list[SlackFile] | None = None
    rubric_text: str | None = None
    readings: list[SlackFile] | None = None
    earlier: AssignmentSettings | None = None  # when it was sent


class Copying(Payload, frozen=True):
    assignment: str
    course: str
    title: str
