"""What this feature's jobs carry. These are stored as JSON, so a new field needs a default."""

from bot.payloads import Payload
from storage.records.courses import FIRST


class Consenting(Payload, frozen=True):
    student: str
    course: str = FIRST
    asked_at: float
    agreed: bool
    card: str
