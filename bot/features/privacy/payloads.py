"""What this feature's jobs carry. These are stored as JSON, so a new field needs a default."""

from bot.payloads import OnAssignment, Payload
from storage.records.courses import FIRST


class Consenting(Payload, frozen=True):
    student: str
    course: str = FIRST
    asked_at: float
    agreed: bool
    card: str


class OnStudent(Payload, frozen=True):
    course: str
    student: str


class DeletingImports(OnAssignment, frozen=True):
    marked: bool = False  # the essays from sheets of marks
    submissions: bool = False  # the drafts from an LMS
