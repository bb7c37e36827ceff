"""Words as the audit compares them: without case, accents or punctuation, and each with its place."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from storage.documents import Span
from storage.text.words import WORD_OR_NUMBER, fold, folded_words, word_set

SMALL = word_set("""
    a about after al all also am an and any are as at be because been before being both but by can could did do does
    dont each et even for from had has have he her him his how i if in into is it its just many may me more most much
    my no not of on one only or other our out she should so some such than that the their them then there these they
    this those to too up us very was we were what when where which while who why will with would you your
""")


@dataclass(frozen=True)
class Words:
    text: str
    words: list[str]
    places: list[tuple[int, int]]

    @classmethod
    def of(cls, text: str) -> "Words":
        found = list(WORD_OR_NUMBER.finditer(text))
        return cls(text, [fold(word[0]) for word in found], [word.span() for word in found])

    @cached_property
    def letters(self) -> str:
        return "".join(self.words)

    @cached_property
    def edges(self) -> set[int]:
        """Where in `letters` a word starts or ends."""
        return set(accumulate(map(len, self.words), initial=0))

    @cached_property
    def uses(self) -> dict[str, list[int]]:
        return {word: places for (word,), places in self.runs(1).items()}

    def runs(self, length: int) -> dict[tuple[str, ...], list[int]]:
        """Returns where each run of so many words starts."""
        places: dict[tuple[str, ...], list[int]] = {}
        for place, run in enumerate(zip(*(self.words[shift:] for shift in range(length)), strict=False)):
            places.setdefault(run, []).append(place)
        return places

    def span(self, first: int, stop: int) -> Span:
        return Span(start=self.places[first][0], end=self.places[stop - 1][1])

    def quote(self, first: int, stop: int) -> str:
        return self.text[self.places[first][0] : self.places[stop - 1][1]] if first < stop else ""


def name_words(text: str) -> list[str]:
    """Returns the words that tell one name or title from another."""
    words = folded_words(re.sub(r"['’]s\b", "", text))
    return [word for word in words if word not in SMALL and len(word) > 1] or words
