"""Finding the passages that answer a question, with no language model: in one paper, or among a search's results."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from storage.documents.document import CELL_BREAK
from storage.library.embeddings import NoEmbeddings, embed
from storage.library.keywords import K1
from storage.text.sentences import sentence_bounds
from storage.text.stems import stems

# What each kind of match adds to a passage's score, at its best.
_WORDS, _SYNONYM, _HEADING, _FIGURES, _MEANING, _ROW = 4, 2, 2, 3, 6, 8
_LENGTH = 0.4  # BM25's b
_COMPARED = 10  # passages whose best sentence is embedded: embedding a whole paper would take seconds
_LONGEST_SENTENCE = 300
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
_SYNONYMS = [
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
_BRACKETED = re.compile(r"\([^()]*\)")  # a unit, in a row's label
QUESTION_WORD = re.compile(r"\w[\w-]*")
_WANTS_PROSE = re.compile(r"\W*(?:why|who|where|how (?:was|were|is|are))\b", re.IGNORECASE)
_HOW_MANY = re.compile(r"\bhow (?:many|much|long|large|big|old)\b|\bsize\b", re.IGNORECASE)
_COUNT = re.compile(
    r"(?<![\w.\[])(?!(?:19|20)\d\d\b)\d[\d,]+\b(?!\])|\b(?:three|four|five|six|seven|eight|nine|ten|twelve)\b", re.I
)


@dataclass(frozen=True)
class Entry:
    """A passage that a `Finder` can choose."""

    text: str
    heading: str = ""
    prior: float = 0  # how likely its place makes it, whatever is asked
    similarity: float | None = None  # the cosine to the question, where a search has worked it out
    rows: Sequence[str] = ()  # of a table, below its header


class Match(NamedTuple):
    place: int  # among the entries
    sentence: str  # its nearest to the question
    bears: bool  # it is about what was asked


def key_words(question: str) -> set[str]:
    """Returns the stems of a question that say what it is about."""
    return set(stems(question)) - _FRAME


class Finder:
    """Ranks a few passages for a question, by its words, their synonyms, headings and meaning."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        texts, headings = [_indexed(entry) for entry in entries], [stems(entry.heading) for entry in entries]
        self._by_text, self._by_heading = KeywordScorer(texts), KeywordScorer(headings)
        self._words = [{*text, *heading} for text, heading in zip(texts, headings, strict=True)]

    def find(self, question: str, limit: int, among: Sequence[int] = ()) -> list[Match]:
        """Returns the entries that best answer the question, the best first: of all, or `among` those."""
        words = key_words(question)
        synonyms = _kindred(words)
        counting = _HOW_MANY.search(question) is not None
        matches = self._by_text.scores(words), self._by_text.scores(synonyms), self._by_heading.scores(words | synonyms)
        rows = [_named_row(entry.rows, words) for entry in self._entries]
        scores = [
            entry.prior
            + _WORDS * own
            + _SYNONYM * related
            + _HEADING * heading
            + (_FIGURES * min(len(_COUNT.findall(entry.text)) / 3, 1) if counting and own + related else 0)
            + _MEANING * (entry.similarity or 0)
            + _ROW * named * (not _WANTS_PROSE.match(question))
            for entry, (named, _), own, related, heading in zip(self._entries, rows, *matches, strict=True)
        ]
        best = sorted(among or range(len(scores)), key=lambda place: -scores[place])[: max(limit, _COMPARED)]
        sentences = {place: rows[place][1] or nearest_sentence(self._entries[place].text, question) for place in best}
        near = {place: self._entries[place].similarity or 0.0 for place in best}
        if unknown := [place for place in best[:_COMPARED] if self._entries[place].similarity is None]:
            with suppress(NoEmbeddings):  # the words alone do nearly as well
                asked, *vectors = embed([question, *(self._gist(place, sentences[place]) for place in unknown)])
                for place, vector in zip(unknown, vectors, strict=True):
                    near[place] = float(asked @ vector)
                    scores[place] += _MEANING * max(near[place], 0)
        return [
            Match(place, sentences[place], near[place] >= ANSWERS or self._share(words, place) > _MOST)
            for place in sorted(best, key=lambda place: -scores[place])[:limit]
        ]

    def _gist(self, place: int, sentence: str) -> str:
        """Returns what is embedded for an entry: its nearest sentence or, of a table, that row and its opening."""
        entry = self._entries[place]
        if entry.rows:
            sentence = f"{_label(sentence)}. {entry.text.partition(entry.rows[0])[0]}"
        return sentence[:_LONGEST_SENTENCE]

    def _share(self, words: Collection[str], place: int) -> float:
        """Returns the share of these words that an entry has, itself or as a synonym."""
        return sum(not self._words[place].isdisjoint(_synonyms(word)) for word in words) / (len(words) or 1)


def _indexed(entry: Entry) -> list[str]:
    """Returns an entry's stems. A table's figures would only make it seem long, and match a dose by chance."""
    text = entry.text
    for row in entry.rows:
        text = text.replace(row, _label(row), 1)
    return stems(text)


def _label(row: str) -> str:
    """Returns the cells of a row that hold words."""
    return " ".join(cell for at, cell in enumerate(row.split("|")) if not at or re.search(r"[^\W\d]{2}", cell))


def _named_row(rows: Sequence[str], words: set[str]) -> tuple[float, str]:
    """Returns how fully a question names one of a table's rows, from 0 to 1, and that row."""
    best = 0.0, ""
    for row in rows:
        label = {stem for stem in stems(_BRACKETED.sub("", _label(row))) if len(stem) > 1 and stem[0].isalpha()}
        if held := len(label & words):
            best = max(best, (held / (len(label) + 1), row), key=lambda found: found[0])
    return best


def _kindred(words: set[str]) -> set[str]:
    return {other for word in words for other in _synonyms(word)} - words


def _synonyms(word: str) -> frozenset[str]:
    return next((group for group in _SYNONYMS if word in group), frozenset([word]))


class KeywordScorer:
    """Scores texts, each given as its stems, by BM25.

    This is ours, and not bm25s, because a paper is read afresh for each question. Building that library's index made an
    answer take a third longer (0.19 s against 0.14 s for 15 pages), and found the same passages.
    """

    def __init__(self, texts: list[list[str]]) -> None:
        self._texts = [Counter(text) for text in texts]
        self._lengths = [len(text) for text in texts]

    def scores(self, words: Collection[str]) -> list[float]:
        """Returns each text's score for these stems, as a share of the best one's."""
        texts, lengths = self._texts, self._lengths
        usual, scores = sum(lengths) / (len(texts) or 1), [0.0] * len(texts)
        for word in sorted(words):
            counts = {place: text[word] for place, text in enumerate(texts) if word in text}
            rarity = math.log(1 + (len(texts) - len(counts) + 0.5) / (len(counts) + 0.5))
            for place, count in counts.items():
                scores[place] += rarity * count / (count + K1 * (1 - _LENGTH + _LENGTH * lengths[place] / usual))
        best = max(scores, default=0) or 1
        return [score / best for score in scores]


def nearest_sentence(text: str, question: str) -> str:
    """Returns the sentence of the text, or the row, that has most of the question's words."""
    words, counting = key_words(question), _HOW_MANY.search(question) is not None
    synonyms = _kindred(words)

    def worth(sentence: str) -> float:
        held = set(stems(sentence))
        return len(held & words) + 0.5 * bool(held & synonyms) + (counting and _COUNT.search(sentence) is not None)

    parts = (
        line[start:end]
        for line in filter(str.strip, text.split("\n"))
        for start, end in ([(0, len(line))] if CELL_BREAK in line else sentence_bounds(line))
    )
    return max(parts, key=worth, default=text)
