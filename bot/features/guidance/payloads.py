"""What this feature's jobs carry. These are stored as JSON, so a new field needs a default."""

from bot.payloads import Payload


class GuidanceChange(Payload, frozen=True):
    assignment: str
    guidance: str | None = None  # the whole of it, if that was changed
    lines: list[str] = []  # to add to it
    dropped_comments: list[str] = []


class Accepting(Payload, frozen=True):
    assignment: str
    proposal: str
    lines: list[str]
    comments: list[str]
