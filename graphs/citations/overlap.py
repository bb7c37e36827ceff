"""The wording that a hand-in shares with the readings and with other hand-ins. It is for teachers alone."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from graphs.citations.readings import Readings
from graphs.citations.source_map import SourceMap
from graphs.citations.wording import Wording, echoes
from graphs.citations.words import Words
from storage.documents import Document, Span
from storage.library import Library
from storage.library.phrases import Postings

# A hand-in is flagged for this share of its words, if they are no handful, or for one passage this long.
_SHARE, _HANDFUL, _LONG_PASSAGE = 0.15, 20, 30
_FEWEST_FOR_MOST = 4  # writers; two or three with one phrase are no class
_MANY = 5  # writers, from whom a phrase is a stock one
_MOST_HOLDERS = 20  # of one phrase that are looked at
_LEAST_PHRASES, _LEAST_RARITY = 3, 0.5  # shared with a hand-in that is worth reading beside this one
_MOST_OTHERS = 8

Phrases = NDArray[np.uint32]


@dataclass(frozen=True, eq=False)
class HandIn:
    id: str
    writer: str
    phrases: Phrases
    assignment: str = ""


class Match(Span, frozen=True):
    source: str  # a reading's title, or a hand-in's id
    words: int  # that are the same
    text: str = ""  # a reading's passage. Another student's is never copied, so that it goes when their work does.
    page: int | None = None
    theirs: Span | None = None  # where the other hand-in has it
    earliest: tuple[str, str] | None = None  # this writer's first hand-in with it, and the other's


class Overlap(BaseModel, frozen=True):
    share: float = 0  # of its words
    flagged: bool = False
    matches: list[Match] = []


def phrases_of(essay: Document) -> Phrases:
    """Returns the hashes by which an essay is indexed."""
    return Wording.of(SourceMap(essay)).fingerprint


class Comparison:
    """Hand-ins, in the order in which they came, indexed by their phrases."""

    def __init__(self, hand_ins: Sequence[HandIn], load: Callable[[str], Document], library: Library) -> None:
        self._hand_ins, self._load, self._readings = hand_ins, load, Readings(library)
        holders = np.repeat(np.arange(len(hand_ins), dtype=np.uint32), [len(h.phrases) for h in hand_ins])
        self._postings = Postings(_together([h.phrases for h in hand_ins]), holders)
        self._common: dict[str, Phrases] = {}

    def of(self, hand_in: HandIn, question: str = "") -> Overlap:
        """Returns the passages that a hand-in shares with the readings and with other students."""
        wording = Wording.of(SourceMap(self._load(hand_in.id)), question).without(self._common_in(hand_in.assignment))
        found = list(self._with_readings(wording))
        read = {place for _, places in found for place in places}
        # Two students who took a passage from a reading did not take it from each other.
        found += [(m, same) for m, same in self._with_others(hand_in, wording) if 2 * len(read & same) < len(same)]
        words = len({place for _, places in found for place in places})
        share, longest = words / max(len(wording.own), 1), max((match.words for match, _ in found), default=0)
        return Overlap(
            share=round(share, 3),
            flagged=(share >= _SHARE and words >= _HANDFUL) or longest >= _LONG_PASSAGE,
            matches=sorted((match for match, _ in found), key=lambda match: match.start),
        )

    def _with_readings(self, wording: Wording) -> Iterator[tuple[Match, set[int]]]:
        for echo in echoes(wording, self._readings):
            place, same = wording.span(echo.shared).model_dump(), set(echo.shared.same)
            yield Match(**place, source=echo.source, words=len(same), text=echo.theirs, page=echo.page), same

    def _with_others(self, hand_in: HandIn, wording: Wording) -> Iterator[tuple[Match, set[int]]]:
        wording = wording.without_short(self._stock)
        for other in self._nearest(hand_in.writer, wording.fingerprint):
            theirs = Words.of(self._load(other.id).text)
            for shared in wording.shared_with(theirs):
                passage = wording.phrases[shared.same[0] : shared.same[-1]]
                both = np.intersect1d(passage, other.phrases)
                match = Match(
                    **wording.span(shared).model_dump(),
                    source=other.id,
                    words=len(shared.same),
                    theirs=theirs.span(shared.first, shared.stop),
                    earliest=(self._first_with(both, hand_in), self._first_with(both, other)),
                )
                yield match, set(shared.same)

    def _nearest(self, writer: str, phrases: Phrases) -> list[HandIn]:
        """Returns the hand-ins of other writers that share the most of these phrases.

        A rare phrase counts for more. Of someone's drafts on one assignment, the nearest stands for all.
        """
        holders, rarities = self._postings.holders(phrases, _MOST_HOLDERS)
        places, uses, counts = np.unique(holders, return_inverse=True, return_counts=True)
        scores = np.bincount(uses, rarities) * (counts >= _LEAST_PHRASES)
        nearest: dict[tuple[str, str], HandIn] = {}
        for place in places[np.argsort(-scores, kind="stable")[: (scores >= _LEAST_RARITY).sum()]]:
            if (other := self._hand_ins[place]).writer != writer:
                nearest.setdefault((other.writer, other.assignment), other)
        return list(nearest.values())[:_MOST_OTHERS]

    def _first_with(self, phrases: Phrases, hand_in: HandIn) -> str:
        """Returns the id of this writer's first hand-in that has most of the phrases."""
        earlier = self._usage.by_writer[hand_in.writer]
        having = (h for h in earlier if h is hand_in or 2 * np.isin(phrases, h.phrases).sum() > len(phrases))
        return next(having).id

    def _common_in(self, assignment: str) -> Phrases:
        """Returns the phrases of most of those who handed this assignment in, and of most of the course."""
        if assignment not in self._common:
            own = _Usage([hand_in for hand_in in self._hand_ins if hand_in.assignment == assignment])
            self._common[assignment] = np.union1d(own.of_most, self._usage.of_most)
        return self._common[assignment]

    @cached_property
    def _usage(self) -> "_Usage":
        return _Usage(self._hand_ins)

    @cached_property
    def _stock(self) -> Phrases:
        return self._usage.of_at_least(_MANY)


class _Usage:
    """How many writers have each phrase."""

    def __init__(self, hand_ins: Sequence[HandIn]) -> None:
        self.by_writer: dict[str, list[HandIn]] = {}
        for hand_in in hand_ins:
            self.by_writer.setdefault(hand_in.writer, []).append(hand_in)
        used = [np.unique(_together([h.phrases for h in own])) for own in self.by_writer.values()]
        self._phrases, self._writers = np.unique(_together(used), return_counts=True)

    @property
    def of_most(self) -> Phrases:
        return self.of_at_least(max(len(self.by_writer) // 2 + 1, _FEWEST_FOR_MOST))

    def of_at_least(self, writers: int) -> Phrases:
        return self._phrases[self._writers >= writers]


def _together(parts: Sequence[Phrases]) -> Phrases:
    return np.concatenate([np.zeros(0, np.uint32), *parts])
