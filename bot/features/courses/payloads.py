"""What this feature's jobs carry. These are stored as JSON, so a new field needs a default."""

from bot.payloads import Payload
from storage.records.courses import Role


class CourseFields(Payload, frozen=True):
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
