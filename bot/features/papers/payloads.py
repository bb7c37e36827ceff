"""What this feature's jobs carry. These are stored as JSON, so a new field needs a default."""

from bot.payloads import Payload, RunInputs, SlackFile
from graphs.paper.follow_ups import Turn


class OnRuns(Payload, frozen=True):
    runs: list[str]


class Asked(Payload, frozen=True):
    """A question in a paper's thread, once it has been answered."""

    turn: Turn | None = None


class PaperInputs(RunInputs, frozen=True):
    file: SlackFile | None = None
    reference: str = ""
    key: str = ""  # in the library
    url: str = ""
