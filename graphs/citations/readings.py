"""The readings' own words: the stretches that a text echoes, and the reading that an entry stands for."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from graphs.citations.entries import Entry
from graphs.citations.words import Words, name_words
from storage.library import Library, Passage, Source

_OWN_TITLE = 3  # words, from which a title tells one work from all others


@dataclass(frozen=True)
class Stretch:
    """Passages that follow one another in a reading."""

    passages: Sequence[Passage]

    @cached_property
    def words(self) -> Words:
        return Words.of(" ".join(passage.text.replace("\n", " ") for passage in self.passages))

    def passage_at(self, word: int) -> Passage:
        ends = list(accumulate(len(passage.text) + 1 for passage in self.passages))
        return self.passages[bisect_right(ends, self.words.places[word][0])]

    def credit(self, word: int) -> str:
        passage = self.passage_at(word)
        return f"“{passage.source}”" + (f", p. {passage.page}" if passage.page else "")


class Readings:
    """The course's readings as one essay's checks see them. It keeps the text that it has fetched."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._whole: dict[str, Stretch] = {}

    @cached_property
    def sources(self) -> list[Source]:
        return self._library.sources()

    def echoed_by(self, text: str, least: int, limit: int) -> list[Stretch]:
        """Returns the stretches of the readings that share wording with the text."""
        return list(map(Stretch, self._library.sharing_words(text, least, limit))) if self.sources else []

    def whole(self, source: Source) -> Stretch:
        if source.id not in self._whole:
            self._whole[source.id] = Stretch(self._library.text_of(source.id))
        return self._whole[source.id]

    def behind(self, entry: Entry) -> list[Source]:
        """Returns the readings that are the work of this entry."""
        return [source for source in self.sources if self._is(source, entry)]

    def _is(self, source: Source, entry: Entry) -> bool:
        """Returns whether the reading is the entry's work, by its DOI, its address, its title or how it opens."""
        if source.doi and source.doi.casefold() == entry.doi.casefold():
            return True
        called, title, author = name_words(source.title), name_words(entry.title), name_words(entry.author)[-1:]
        if source.url and source.url.partition("://")[2] in entry.text.replace("/ ", "/").split("://")[-1].rstrip(". "):
            return True
        if author and author[0] in called and str(entry.year) in called:  # a file such as "Roy 2019.pdf"
            return True
        if not title:
            return False
        opening = self._openings[source.id]
        signed = bool(author) and (f" {author[0]} " in opening or author[0] in name_words(source.short))
        shorter = min(len(called), len(title))
        if called[:shorter] == title[:shorter] and shorter:
            return signed or (called == title and shorter >= _OWN_TITLE) or shorter > _OWN_TITLE
        return signed and len(title) > 1 and opening.lstrip().startswith(f"{' '.join(title)} ")

    @cached_property
    def _openings(self) -> dict[str, str]:
        return {reading: f" {' '.join(name_words(text))} " for reading, text in self._library.openings().items()}
