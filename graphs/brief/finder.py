"""Finding the passages that answer a question, with no language model: in one paper, or among a search's results."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from storage.library.embeddings import NoEmbeddings, embed
from storage.library.keywords import K1
from storage.text.sentences import sentence_bounds
from storage.text.stems import stems

# Beside the best match on the question's own words, which counts 4.
_WORDS, _KIN, _HEADING, _FIGURES, _MEANING = 4, 2, 2, 3, 6
_LENGTH = 0.4  # BM25's b
_COMPARED = 10  # passages whose best sentence is embedded: embedding a whole paper would take seconds
_LONGEST_SENTENCE = 300
_MOST_ABSENT = 4
ANSWERS = 0.45  # the cosine from which a passage bears on a question, whatever its words
_MOST = 0.5  # or the share of the question's key words that it must pass

# Words that frame a question, and say nothing of its subject.
_FRAME = frozenset(
    stems("""paper study article reading author researcher work use kind type many much other explore mention happen
    say said tell told explain describe discuss please main key exactly actually really get got give gave given make
    made take took part done look whom whose ever need want know mean thing anything long big often employ apart
    besides extent come vs versus general define overall specific specifically source new stand""")
)
# What a reader asks for, in the words that papers use for it.
_KINDRED = [
    frozenset(stems(words))
    for words in (
        "data dataset corpus corpora benchmark collected",
        "baseline compare comparison against control",
        "metric measure evaluate score accuracy assessed scale",
        "result find found performance outperform achieve improve show",
        "participant subject patient respondent responded people sample recruited volunteer enrolled",
        "annotator annotate label crowdsourcing worker rater",
        "size large total contain consist",
        "language English",
        "model method approach architecture",
        "limitation weakness caveat shortcoming drawback",
        "fund funding grant sponsor paid financial",
        "old age aged",
        "cause causal causation",
        "hurt pain painful harm adverse safe",
        "conclude conclusion",
    )
]
_WORD = re.compile(r"\w[\w-]*")
_HOW_MANY = re.compile(r"\bhow (?:many|much|long|large|big|old)\b|\bsize\b", re.IGNORECASE)
_COUNT = re.compile(
    r"(?<![\w.\[])(?!(?:19|20)\d\d\b)\d[\d,]+\b(?!\])|\b(?:three|four|five|six|seven|eight|nine|ten|twelve)\b", re.I
)


@dataclass(frozen=True)
class Entry:
    text: str
    heading: str = ""
    prior: float = 0  # how likely its place makes it, whatever is asked
    similarity: float | None = None  # the cosine to the question, where a search has worked it out


class Match(NamedTuple):
    place: int  # among the entries
    sentence: str  # its nearest to the question
    bears: bool  # it is about what was asked


def key_words(question: str) -> set[str]:
    return set(stems(question)) - _FRAME


def names_in(question: str) -> list[str]:
    """Its capitalised key words, unless it is all in capitals or written as a title."""
    words = [word for word in _WORD.findall(question)[1:] if key_words(word)]
    return [word for word in words if word[0].isupper()] if any(word.islower() for word in question.split()) else []


def either(words: Sequence[str]) -> str:
    return " or ".join(f"“{word}”" for word in words[:_MOST_ABSENT])


class Finder:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        self._texts = [Counter(stems(entry.text)) for entry in entries]
        self._headings = [Counter(stems(entry.heading)) for entry in entries]

    def find(self, question: str, limit: int) -> list[Match]:
        """The best first."""
        words = key_words(question)
        kin = {other for word in words for other in _kin(word)} - words
        counting = _HOW_MANY.search(question) is not None
        matches = _bm25(words, self._texts), _bm25(kin, self._texts), _bm25(words | kin, self._headings)
        scores = [
            entry.prior
            + _WORDS * own
            + _KIN * related
            + _HEADING * heading
            + (_FIGURES * min(len(_COUNT.findall(entry.text)) / 3, 1) if counting and own + related else 0)
            + _MEANING * (entry.similarity or 0)
            for entry, own, related, heading in zip(self._entries, *matches, strict=True)
        ]
        best = sorted(range(len(scores)), key=lambda place: -scores[place])[: max(limit, _COMPARED)]
        sentences = {place: _nearest(self._entries[place].text, words, kin, counting) for place in best}
        near = {place: self._entries[place].similarity or 0.0 for place in best}
        if unknown := [place for place in best[:_COMPARED] if self._entries[place].similarity is None]:
            with suppress(NoEmbeddings):  # the words alone do nearly as well
                asked, *vectors = embed([question, *(sentences[place][:_LONGEST_SENTENCE] for place in unknown)])
                for place, vector in zip(unknown, vectors, strict=True):
                    near[place] = float(asked @ vector)
                    scores[place] += _MEANING * max(near[place], 0)
        return [
            Match(place, sentences[place], near[place] >= ANSWERS or self._share(words, place) > _MOST)
            for place in sorted(best, key=lambda place: -scores[place])[:limit]
        ]

    def absent(self, question: str) -> list[str]:
        """The question's key words, as it writes them, that no entry has."""
        return [
            word
            for word in dict.fromkeys(_WORD.findall(question))
            if (keys := key_words(word)) and not any(self._share(keys, n) for n in range(len(self._entries)))
        ]

    def _share(self, words: Collection[str], place: int) -> float:
        text, heading = self._texts[place], self._headings[place]
        return sum(any(other in text or other in heading for other in _kin(word)) for word in words) / (len(words) or 1)


def _kin(word: str) -> frozenset[str]:
    return next((group for group in _KINDRED if word in group), frozenset([word]))


def _bm25(words: Collection[str], texts: Sequence[Counter[str]]) -> list[float]:
    """Each text's score, as a share of the best one's."""
    lengths = [text.total() for text in texts]
    usual, scores = sum(lengths) / (len(texts) or 1), [0.0] * len(texts)
    for word in sorted(words):
        counts = {place: text[word] for place, text in enumerate(texts) if word in text}
        rarity = math.log(1 + (len(texts) - len(counts) + 0.5) / (len(counts) + 0.5))
        for place, count in counts.items():
            scores[place] += rarity * count / (count + K1 * (1 - _LENGTH + _LENGTH * lengths[place] / usual))
    best = max(scores, default=0) or 1
    return [score / best for score in scores]


def _nearest(text: str, words: set[str], kin: set[str], counting: bool) -> str:
    def worth(sentence: str) -> float:
        held = set(stems(sentence))
        return len(held & words) + 0.5 * bool(held & kin) + (counting and _COUNT.search(sentence) is not None)

    lines = filter(str.strip, text.split("\n"))
    return max((line[start:end] for line in lines for start, end in sentence_bounds(line)), key=worth, default=text)
