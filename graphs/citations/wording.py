"""The passages in which two texts have the same wording, or nearly."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from graphs.citations.readings import Readings
from graphs.citations.source_map import SourceMap
from graphs.citations.words import SMALL, Words
from storage.documents import Span
from storage.library.phrases import run_hashes
from storage.text.words import folded_words

PHRASE = 4  # words
_SEED = 3  # words in a row that tie two places together
_GAP = 8  # words that may differ between two runs of one passage
_LEAST_WORDS, _LEAST_TELLING = 8, 4  # in a passage: all that are the same, and those that are not small
_MOST_USES = 20  # of one seed, so that a text which repeats itself stays cheap
_MOSTLY = 0.8
_A_PARAGRAPH, _AN_ESSAY = 40, 100  # words


@dataclass(frozen=True)
class Shared:
    """One passage, by the places of its words in each text."""

    same: tuple[int, ...]  # ours
    first: int  # theirs
    stop: int


@dataclass(frozen=True)
class Wording:
    """An essay's words, and which of them it offers as its own."""

    words: Words
    phrases: NDArray[np.uint32]  # a hash for each run of words, at the place of its first
    own: NDArray[np.bool_]

    @classmethod
    def of(cls, source_map: SourceMap, question: str = "") -> "Wording":
        """Returns the essay's wording. The list, the question, quotations and cited sentences are not its own."""
        words, essay = Words.of(source_map.body), source_map.essay
        starts, own = np.array([start for start, _ in words.places]), np.ones(len(words.words), bool)

        def leave_out(spans: Iterable[Span]) -> None:
            for span in spans:
                own[starts.searchsorted(span.start) : starts.searchsorted(span.end)] = False

        leave_out(source_map.quotations)
        if len(own) > _AN_ESSAY and own.sum() < (1 - _MOSTLY) * len(own):  # marks around it all make no quotation
            own[:] = True
        leave_out(essay.sentence_at(c.span.start) for c in source_map.citations if source_map.is_sure(c))
        whole = cls(words, _phrases(words.words), own)
        return replace(whole, own=own & ~whole.covered_by(np.unique(_phrases(folded_words(question)))))

    @property
    def fingerprint(self) -> NDArray[np.uint32]:
        """The distinct phrases that are wholly its own, and that say something."""
        telling = np.array([word not in SMALL for word in self.words.words], bool)
        return np.unique(self.phrases[(_in_each_phrase(self.own) == PHRASE) & (_in_each_phrase(telling) > 1)])

    def covered_by(self, phrases: NDArray[np.uint32]) -> NDArray[np.bool_]:
        """Returns for each word whether it is part of one of these phrases, which must be sorted."""
        covered, found = np.zeros(len(self.own), bool), _among(self.phrases, phrases)
        for shift in range(PHRASE):
            covered[shift : shift + len(found)] |= found
        return covered

    def without(self, common: NDArray[np.uint32]) -> "Wording":
        """Returns the wording with the common phrases no longer its own, unless that leaves almost nothing.

        An essay that many have handed in whole is not made of stock phrases.
        """
        own = self.own & ~self.covered_by(common)
        return replace(self, own=own) if own.sum() >= (1 - _MOSTLY) * self.own.sum() else self

    def without_short(self, stock: NDArray[np.uint32]) -> "Wording":
        """Returns the wording with short runs of stock phrases no longer its own.

        A sentence that many have is the subject's, or from the task sheet. A paragraph is not.
        """
        own = self.own.copy()
        for first, stop in np.flatnonzero(np.diff(self.covered_by(stock), prepend=False, append=False)).reshape(-1, 2):
            own[first:stop] &= stop - first >= _A_PARAGRAPH
        return replace(self, own=own)

    def span(self, shared: Shared) -> Span:
        return self.words.span(shared.same[0], shared.same[-1] + 1)

    def shared_with(self, theirs: Words) -> list[Shared]:
        """Returns the passages of its own words that the other text has too."""
        passages: list[list[tuple[int, int, int]]] = []
        for run in self._runs(theirs):
            ours, at, _ = run
            last = passages[-1][-1] if passages else None
            if last and ours - last[0] - last[2] <= _GAP and abs(at - last[1] - last[2]) <= 4 * _GAP:
                passages[-1].append(run)
            else:
                passages.append([run])
        found = (
            Shared(
                tuple(place for ours, _, length in runs for place in range(ours, ours + length)),
                min(at for _, at, _ in runs),
                max(at + length for _, at, length in runs),
            )
            for runs in passages
        )
        return [shared for shared in found if self._says_enough(shared.same)]

    def _runs(self, theirs: Words) -> Iterable[tuple[int, int, int]]:
        """Yields the longest shared run at each place, from left to right: where it is in each text, and its length."""
        ours = [word if own else "" for word, own in zip(self.words.words, self.own.tolist(), strict=True)]
        other, seeds, place, expected = theirs.words, theirs.runs(_SEED), 0, 0
        while place < len(ours):
            best = (0, 0, 0)
            for at in seeds.get(tuple(ours[place : place + _SEED]), ())[:_MOST_USES]:
                length, room = _SEED, min(len(ours) - place, len(other) - at)
                while length < room and ours[place + length] == other[at + length]:
                    length += 1
                best = max(best, (length, -abs(at - expected), at))
            length, _, at = best
            if length and not (length == _SEED and SMALL.issuperset(ours[place : place + length])):
                yield place, at, length
                place, expected = place + length, at + length
            else:
                place += 1

    def _says_enough(self, places: Sequence[int]) -> bool:
        telling = {self.words.words[place] for place in places} - SMALL
        return len(places) >= _LEAST_WORDS and len(telling) >= _LEAST_TELLING


@dataclass(frozen=True)
class Echo:
    """A passage that is close to a reading's."""

    shared: Shared
    source: str
    page: int | None
    theirs: str


def echoes(wording: Wording, readings: Readings) -> list[Echo]:
    """Returns the passages that are close to a reading's, in the essay's order.

    Where two readings have a passage, the one with more of it stands.
    """
    found = [
        Echo(shared, passage.source, passage.page, stretch.words.quote(shared.first, shared.stop))
        for stretch in readings.echoed_by(wording.words.text, 2, 60)
        for shared in wording.shared_with(stretch.words)
        for passage in [stretch.passage_at(shared.first)]
    ]
    kept, taken = [], set[int]()
    for echo in sorted(found, key=lambda echo: -len(echo.shared.same)):
        if 2 * len(taken.intersection(echo.shared.same)) < len(echo.shared.same):
            kept.append(echo)
            taken.update(echo.shared.same)
    return sorted(kept, key=lambda echo: echo.shared.same[0])


def _phrases(words: Sequence[str]) -> NDArray[np.uint32]:
    return run_hashes(np.array([zlib.crc32(word.encode()) for word in words], np.uint32), PHRASE)


def _among(phrases: NDArray[np.uint32], ordered: NDArray[np.uint32]) -> NDArray[np.bool_]:
    found: NDArray[np.bool_] = ordered.searchsorted(phrases) < ordered.searchsorted(phrases, "right")
    return found


def _in_each_phrase(flags: NDArray[np.bool_]) -> NDArray[np.int_]:
    totals = np.concatenate([[0], flags.cumsum()])
    counts: NDArray[np.int_] = totals[PHRASE:] - totals[:-PHRASE]
    return counts
