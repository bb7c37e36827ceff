"""What the library returns, and how a reading is cut into passages."""

import json
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from pydantic import BaseModel

from storage.documents import Document, Publication, Span, from_text, one_line
from storage.errors import Refused
from storage.text.sentences import sentence_bounds

LENGTH = 600  # characters: about a hundred words, which the embedder reads whole
SHORT = 150  # a heading or a line this short is kept with what follows it


class Source(Publication, frozen=True):
    id: str
    url: str = ""
    passages: int


class Addition(NamedTuple):
    source: Source
    replaced: str = ""  # the title of the reading that it took the place of
    known: bool = False  # it was there already, so nothing changed


class Passage(BaseModel, frozen=True):
    id: str
    text: str
    source: str  # its title
    page: int | None = None
    url: str = ""
    similarity: float = 0  # the cosine to the query

    @property
    def sentences(self) -> list[str]:
        """Returns the passage's sentences, each exactly as it stands in the text."""
        return [line[start:end] for line in self.text.split("\n") if line for start, end in sentence_bounds(line)]


def cut(document: Document) -> Iterator[tuple[str, int | None]]:
    """Yields runs of whole sentences, each with its page. A list of references is no evidence, and is left out."""
    runs: list[Span] = []
    paragraph = 0
    for sentence in document.body_sentences:
        if (
            runs
            and sentence.end - runs[-1].start <= LENGTH
            and document.page_at(sentence.start) == document.page_at(runs[-1].start)
            and (sentence.paragraph == paragraph or runs[-1].end - runs[-1].start < SHORT)
        ):
            runs[-1] = Span(start=runs[-1].start, end=sentence.end)
        else:
            runs.append(sentence)
        paragraph = sentence.paragraph
    for run in runs:
        text = document.passage(run.start, run.end)
        for piece in [text] if len(text) <= 2 * LENGTH else textwrap.wrap(text, LENGTH):
            yield piece, document.page_at(run.start) if len(document.pages) > 1 else None


def from_rows(name: str, lines: str, title: str) -> Iterator[Passage]:
    """Yields the passages of JSON Lines with an `id` and a `text`, and perhaps a `title` (or `article`) and a `url`."""
    first_use: dict[str, int] = {}
    for number, line in enumerate(lines.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if not line.strip():
            continue
        row = _fields(line)
        if not {"id", "text"} <= row.keys():
            raise Refused(f'Line {number} of {name} is not a JSON object with an "id" and a "text". Mend that line.')
        if (first := first_use.setdefault(row["id"], number)) != number:
            raise Refused(f"Lines {first} and {number} of {name} have the same id. Give each row its own.")
        source, text = row.get("title") or row.get("article") or title, row["text"]
        for piece in [text] if len(text) <= 2 * LENGTH else [piece for piece, _ in cut(from_text(text))]:
            if piece:
                yield Passage(id=row["id"], text=piece, source=source, url=row.get("url", ""))


def _fields(line: str) -> dict[str, str]:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    pairs = row.items() if isinstance(row, dict) else ()
    return {key.strip().lower(): one_line(str(value)) for key, value in pairs if isinstance(value, str | int)}
