"""What this feature's jobs carry. These are stored as JSON, so a new field needs a default."""

from bot.payloads import RunInputs


class BriefInputs(RunInputs, frozen=True):
    question: str
