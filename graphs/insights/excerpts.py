"""Which words of an essay can be shown to its writer's class."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from graphs.anonymity.blanking import without_people
from graphs.anonymity.heading import EMAIL, NAME_PART
from graphs.anonymity.joined_names import JoinedNames
from storage.documents import WRITING, Document, Span
from storage.text.words import FUNCTION_WORDS, fold

FEWEST_WORDS, LONGEST = 4, 320  # of an excerpt; the second is in characters
_LONGEST_HEADING, _LONGEST_NAME = 15, 4  # in words
_ENDS_A_SENTENCE = re.compile(r"[.!?…:。！？][\W_]*$")
_HEADING_BREAK = re.compile(r"[\n\t:,;|·/–—]| - |\b[Bb]y\b")


class Names:
    """The names of the people in a class: those on record, and those at the head of their essays."""

    def __init__(self, on_record: Iterable[str], essays: Iterable[Document]) -> None:
        names = set(on_record)
        self._on_record = {fold(part) for name in names for part in NAME_PART.findall(name)}
        self._joined = JoinedNames(names)
        self._in_other_scripts = {name for name in names if not name.isascii()}
        in_headings = {fold(part) for essay in essays for part in _names_at_the_head(essay)}
        self._all = self._on_record | (in_headings - FUNCTION_WORDS)

    def occur_in(self, text: str) -> bool:
        """Say whether the text may name one of them. A false alarm costs only an excerpt, so any case counts."""
        # A script with no spaces has no word's edge to look for.
        unspaced = (name for name in self._on_record if not name.isascii())
        return any(name in text for name in unspaced) or any(
            self._is_capitalised(word) or (fold(word) in self._on_record and word not in FUNCTION_WORDS)
            for word in NAME_PART.findall(text)
        )

    def removed_from(self, text: str) -> str:
        """Return the text without their names, however those are written, and without any email."""
        parts = (word for word in NAME_PART.findall(text) if fold(word) in self._on_record)
        text = without_people(text, {*parts, *self._in_other_scripts, *EMAIL.findall(text)})
        return NAME_PART.sub(lambda word: "[name]" if self._is_capitalised(word[0]) else word[0], text)

    def _is_capitalised(self, word: str) -> bool:
        return not word.islower() and (fold(word) in self._all or fold(word) in self._joined)


def excerpt_at(essay: Document, place: Span, names: Names) -> str:
    """Return the whole sentences at a place or, if they are too long, just its words.

    It is empty unless they are the writer's running text, and name nobody in the class.
    """
    first, last = essay.sentence_at(place.start), essay.sentence_at(max(place.end - 1, place.start))
    paragraph = next((span for span in essay.paragraphs if span.overlaps(first)), first)
    if essay.kind_at(first.start) not in WRITING or _is_heading(essay.quote(paragraph)):
        return ""
    spans = (Span(start=first.start, end=last.end), place, first)
    fitting = (text for span in spans if len(text := essay.quote(span).strip()) <= LONGEST and "\n" not in text)
    words = next((text for text in fitting if len(text.split()) >= FEWEST_WORDS), "")
    return "" if "@" in words or names.occur_in(words) else words


def _is_heading(line: str) -> bool:
    """Say whether a line is a title or gives a name, a class or a date. Plain text has no style to tell by."""
    return len(line.split()) <= _LONGEST_HEADING and not _ENDS_A_SENTENCE.search(line)


def _names_at_the_head(essay: Document) -> Iterator[str]:
    """Yield the words of each short run of capitalised words in the lines above an essay. Some are only its title."""
    lines = (line for span in essay.paragraphs for line in essay.quote(span).splitlines())
    for line in takewhile(lambda line: len(line.split()) <= _LONGEST_NAME or _is_heading(line), lines):
        for words in map(NAME_PART.findall, _HEADING_BREAK.split(line)):
            if len(words) <= _LONGEST_NAME and all(word[0].isupper() for word in words):
                yield from words
