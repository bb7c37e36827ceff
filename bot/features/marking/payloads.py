"""What this feature's jobs carry. These are stored as JSON, so a new field needs a default."""

from bot.classroom.adjustments import Change
from bot.classroom.grading import Marking
from bot.payloads import Payload


class Deciding(Payload, frozen=True):
    case: str
    decision: Marking
    answers: str = ""  # another case, to which the same decision is the answer


class OnWork(Payload, frozen=True):
    assignment: str
    student: str
    change: Change
    seen: str | None = None  # how the student's marks stood, once the job has begun


class Previewed(Payload, frozen=True):
    cases: dict[str, str] = {}  # those that the preview of a teacher's Word files would decide, with each file's name
