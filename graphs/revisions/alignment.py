"""Where the sentences and words of one draft are in the next."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache, cached_property
from heapq import nlargest

from storage.documents import Document, Sentence, Span
from storage.text.words import folded_words

SAME_SENTENCE = 0.5  # the likeness from which an edited sentence is still that sentence
_HELD_WITHIN = 0.75  # or, for one that was split or joined, the share of the shorter's words that the longer has
_SHORTEST_PIECE = 4  # words
_TOKEN = re.compile(r"[\u3040-\u9fff]|\w+(?:['’]\w+)*|\S")
_Token = re.Match[str]
_Step = tuple[str, int, int, int, int]


class Revision:
    def __init__(self, before: Document, after: Document) -> None:
        self.before, self.after = before, after
        places: dict[str, deque[Sentence]] = defaultdict(deque)
        for sentence in after.sentences:
            places[after.quote(sentence)].append(sentence)
        self._unchanged = {
            s.number: places[text].popleft() for s in before.sentences if places[text := before.quote(s)]
        }
        # A text with no full stops is one sentence, which every one of its comments asks about.
        self._successors, self._alignment = cache(self._find_successors), cache(self._align)

    @cached_property
    def changed(self) -> list[Sentence]:
        """The new draft's sentences that the old one has nowhere."""
        kept = {sentence.number for sentence in self._unchanged.values()}
        return [sentence for sentence in self.after.sentences if sentence.number not in kept]

    def place_of(self, span: Span) -> Span | None:
        """The same words, or whatever stands in their place, which may be nothing. None if their sentence is gone."""
        old = self.before.sentence_at(span.start)
        span = Span(start=span.start, end=min(span.end, old.end))
        if new := self._unchanged.get(old.number):
            return Span(start=span.start + new.start - old.start, end=span.end + new.start - old.start)
        successors = self._successors(old)
        if successors and span.start <= old.start and span.end == old.end:
            return Span(start=successors[0].start, end=successors[0].end)
        places = (self._aligned(span, old, new) for new in successors)
        return max(places, key=lambda place: (self.keeps(span, place), place.end > place.start), default=None)

    def keeps(self, span: Span, place: Span) -> bool:
        return self.before.quote(span).split() == self.after.quote(place).split()

    @cached_property
    def _vocabularies(self) -> dict[Sentence, set[str]]:
        return {sentence: set(_words(self.after, sentence)) for sentence in self.changed}

    def _find_successors(self, old: Sentence) -> list[Sentence]:
        """The edited sentence, or the two that it was split into."""
        words, others = _words(self.before, old), self._vocabularies
        own = set(words)
        nearest = nlargest(2, others, key=lambda s: len(own & others[s]) / (len(own | others[s]) or 1))
        return [sentence for sentence in nearest if _alike(words, _words(self.after, sentence))]

    def _align(self, old: Sentence, new: Sentence) -> tuple[list[_Token], list[_Token], Sequence[_Step]]:
        """The tokens of both sentences, and the steps that turn the old one's into the new one's."""
        was, now = _tokens(self.before, old), _tokens(self.after, new)
        old_words, new_words = ([token[0].casefold() for token in tokens] for tokens in (was, now))
        return was, now, SequenceMatcher(None, old_words, new_words).get_opcodes()

    def _aligned(self, span: Span, old: Sentence, new: Sentence) -> Span:
        was, now, steps = self._alignment(old, new)
        at = range(bisect_right(was, span.start, key=re.Match.end), bisect_left(was, span.end, key=re.Match.start))
        found: list[int] = []
        gap = 0
        for tag, i1, i2, j1, j2 in steps:
            if hit := range(max(at.start, i1), min(at.stop, i2)):
                found += [n - i1 + j1 for n in hit] if i2 - i1 == j2 - j1 else range(j1, j2)
                gap = j1 if tag == "delete" else gap
        if found:
            return Span(start=now[found[0]].start(), end=now[found[-1]].end())
        return Span(start=(point := now[min(gap, len(now) - 1)].start()), end=point)


def _tokens(document: Document, sentence: Sentence) -> list[_Token]:
    return list(_TOKEN.finditer(document.text, sentence.start, sentence.end))


def _words(document: Document, sentence: Sentence) -> list[str]:
    return folded_words(" ".join(_TOKEN.findall(document.quote(sentence))))


def _alike(one: list[str], other: list[str]) -> bool:
    matcher, shorter = SequenceMatcher(None, one, other), min(len(one), len(other))
    shared = sum(block.size for block in matcher.get_matching_blocks())
    return shared > 0 and (matcher.ratio() >= SAME_SENTENCE or shared >= max(_HELD_WITHIN * shorter, _SHORTEST_PIECE))
