"""How much of each kind of file is accepted."""

from dataclasses import dataclass

from storage.documents.document import Document
from storage.errors import Refused

MB = 1024 * 1024


class TooLong(Refused):
    """A text that is over a limit. `text` is all that was opened, so that it can still be checked for a concern."""

    def __init__(self, message: str, text: str = "") -> None:
        super().__init__(message)
        self.text = text


@dataclass(frozen=True)
class Limits:
    kind: str  # what the file should hold, as a message names it
    megabytes: int = 25
    words: int = 20_000
    pages: int = 150
    scanned_pages: int = 20
    unpacked_megabytes: int = 100
    seconds: float = 30  # for its parser

    def check_size(self, name: str, n_bytes: int) -> None:
        if n_bytes > self.megabytes * MB:
            raise Refused(
                f"“{name}” is {n_bytes / MB:,.1f} MB, over the limit of {self.megabytes} MB. "
                "Remove or shrink its pictures, and send it again."
            )

    def check(self, document: Document) -> None:
        self.check_length(document.text, document.left_out)

    def check_length(self, text: str, left_out: str = "") -> None:
        """Raises `TooLong` if the text is over the limit. What was `left_out` of it does not count."""
        if (words := len(text.split())) > self.words:
            raise self.too_long(words, self.words, "words, counting any references and notes", text, left_out)
        if len(text) > self.words * 15:  # some scripts put no spaces between words
            raise self.too_long(len(text), self.words * 15, "characters", text, left_out)

    def check_scanned(self, pages: int) -> None:
        if not self.scanned_pages:
            raise Refused("This is a scan or a picture, with no text in it. Send a copy whose text can be selected.")
        if pages > self.scanned_pages:
            raise self.too_long(pages, self.scanned_pages, "scanned pages")

    def too_long(self, count: int, limit: int, unit: str, *opened: str) -> TooLong:
        """The refusal for something that has `count` of this unit, with the texts that were opened."""
        message = f"This {self.kind} has {count:,} {unit}, over the limit of {limit:,}. Send a shorter part of it."
        return TooLong(message, "\n\n".join(filter(None, opened)))


ESSAY = Limits("essay")
PAPER = Limits("text", megabytes=50, words=300_000, pages=300, scanned_pages=0, unpacked_megabytes=200, seconds=120)
RUBRIC = Limits("rubric", pages=20, scanned_pages=6)
SHEET = Limits("table", seconds=60)
