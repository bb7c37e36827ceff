"""What a matrix holds. A cell is stored, so a new field needs a default."""

from pydantic import BaseModel

from graphs.paper.result import Mention
from storage.documents import Publication

NOT_REPORTED = "not reported"


class Quotation(Mention, frozen=True):
    text: str  # exactly the span


class Cell(BaseModel, frozen=True):
    """One paper's answer to one question. With no `answer`, nothing judged it, and the passages are the nearest."""

    column: str
    question: str
    answer: str | None = None
    passages: list[Quotation] = []


class Row(Publication, frozen=True):
    """One paper's row. If the paper could not be read, `error` says why, and there are no cells."""

    file: str
    cells: list[Cell] = []
    notes: list[str] = []
    can_retry: bool = False  # the model failed, so another try could fill more
    error: str | None = None
