"""How much of each kind of file is accepted."""

from dataclasses import dataclass

from storage.documents.document import Document
from storage.errors import Refused

MB = 1024 * 1024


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
        self.check_length(document.text)

    def check_length(self, text: str) -> None:
        if (words := len(text.split())) > self.words:
            raise self._too_long(words, self.words, "words")
        if len(text) > self.words * 15:  # some scripts put no spaces between words
            raise self._too_long(len(text), self.words * 15, "characters")

    def check_pages(self, pages: int) -> None:
        if pages > self.pages:
            raise self._too_long(pages, self.pages, "pages")

    def check_scanned(self, pages: int) -> None:
        if not self.scanned_pages:
            raise Refused("This is a scan or a picture, with no text in it. Send a copy whose text can be selected.")
        if pages > self.scanned_pages:
            raise self._too_long(pages, self.scanned_pages, "scanned pages")

    def _too_long(self, count: int, limit: int, unit: str) -> Refused:
        return Refused(
            f"This {self.kind} has {count:,} {unit}, over the limit of {limit:,}. Send a shorter part of it."
        )


ESSAY = Limits("essay")
PAPER = Limits("text", megabytes=50, words=300_000, pages=300, scanned_pages=0, unpacked_megabytes=200, seconds=120)
RUBRIC = Limits("rubric", pages=20, scanned_pages=6)
SHEET = Limits("table", seconds=60)
