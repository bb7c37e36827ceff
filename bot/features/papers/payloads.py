"""What this feature's jobs carry. These are stored as JSON, so a new field needs a default."""

from bot.payloads import Payload, RunInputs, SlackFile


class OnRuns(Payload, frozen=True):
    runs: list[str]


class PaperInputs(RunInputs, frozen=True):
    file: SlackFile | None = None
    reference: str = ""
    key: str = ""  # in the library
    url: str = ""
