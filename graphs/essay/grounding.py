"""Holding what a model wrote to the essay: the places that it points at, and its words for the student."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from pydantic import BaseModel

from graphs.language.text import IN_QUOTATION_MARKS, spaced_words, word_runs
from storage.documents import Document, Span
from storage.text.words import folded_words

GAP = re.compile(r"\.\.\.|…|\[[^\]]*\]")
BLANK = re.compile(r"_{2,}")
ADDRESS = re.compile(r"(?:https?://|www\.)[^\s)>|]*[^\s)>|.,;]")
MARK = re.compile(r"\b\d+(?:\.\d+)?\s*(?:/|out of)\s*\d+\b|\b(?:mark|score|grade|level) of \d")
RAW = re.compile(r'```|\{\s*"')
LONGEST_TEXT = 900  # characters; anything longer is a passage, not a comment
LONGEST_FIX = 4  # words that advice may offer in place of the student's
LONGEST_FRAME = 10  # words between two blanks of a frame
BORROWED_RUN = 6  # words in a row that count as quoting another student
REWRITE_LIKENESS = 0.7


class Place(BaseModel):
    sentence: int
    words: str

    def find(self, essay: Document) -> Span | None:
        """Where these words are in that sentence, or with no words, the sentence. None if they are not there."""
        sentence = essay.sentence(self.sentence)
        if sentence is None or not essay.quote(sentence).strip():
            return None
        if not self.words.strip():
            return Span(start=sentence.start, end=sentence.end)
        # Models straighten curly quotes and fold white space.
        pattern = re.sub("['’‘\"“”]", "['’‘\"“”]", r"\s+".join(map(re.escape, self.words.split())))
        for candidate in (rf"(?<!\w){pattern}(?!\w)", pattern):  # the second is for scripts with no spaces
            if match := re.compile(candidate, re.IGNORECASE).search(essay.text, sentence.start, sentence.end):
                return Span(start=match.start(), end=match.end())
        return None


class Fault(NamedTuple):
    kind: str
    remedy: str


class Grounds:
    """The texts that feedback may quote, and the other students' essays that it may not."""

    def __init__(self, essay: Document, *also: str, others: Iterable[str] = ()) -> None:
        self._essay, self._source = essay, "\n".join([essay.text, *also])
        self._borrowed = {run for other in others for run in _runs(other)}

    def allows(self, *advice: str) -> bool:
        return not any(self.fault(text, advice=True) for text in advice)

    def fault(self, text: str, *, advice: bool) -> Fault | None:
        """What is wrong with `text`, if anything. Advice may offer a few words of its own, or a frame with blanks."""
        if not text.strip() or RAW.search(text):
            return Fault("empty", "Write this part, in plain sentences.")
        if len(text) > LONGEST_TEXT:
            return Fault("rewrite", "This is too long. Say it in two or three sentences.")
        if any(not self._has(run) for run in self._borrowed & _runs(text)):
            return Fault("privacy", "This uses words from a marked example. Speak only of this essay.")
        if any(address not in self._source for address in ADDRESS.findall(text)):
            return Fault("quotation", "This gives a link that is in none of the material.")
        for quotation in map("".join, IN_QUOTATION_MARKS.findall(text)):
            allowed = 1 if not advice else LONGEST_FRAME if BLANK.search(quotation) else LONGEST_FIX
            pieces = GAP.split(BLANK.sub("…", quotation))
            if any(_length(piece) > allowed and not self._has(folded_words(piece)) for piece in pieces):
                said = "This puts words in quotation marks that are not in the material. Quote exactly, or not at all."
                return Fault("rewrite" if advice else "quotation", said)
        if advice and any(map(self._rewrites, re.split(r"(?<=[.!?:])\s+", IN_QUOTATION_MARKS.sub(" ", text)))):
            return Fault("rewrite", "This rewrites one of the student's sentences. Leave the writing to them.")
        if (stated := _marks_in(text)) and not stated <= _marks_in(self._source):
            return Fault("marks", "This states a mark. Marks go only in the score field.")
        return None

    @cached_property
    def _quotable(self) -> str:
        return spaced_words(self._source)

    @cached_property
    def _sentences(self) -> list[list[str]]:
        return [folded_words(self._essay.quote(sentence)) for sentence in self._essay.sentences]

    def _has(self, words: Iterable[str]) -> bool:
        return f" {' '.join(words)} " in self._quotable

    def _rewrites(self, sentence: str) -> bool:
        words = folded_words(sentence)
        if len(words) < 2 * LONGEST_FIX or BLANK.search(sentence) or self._has(words):
            return False
        matchers = (SequenceMatcher(None, own, words, autojunk=False) for own in self._sentences)
        return any(m.quick_ratio() >= REWRITE_LIKENESS and m.ratio() >= REWRITE_LIKENESS for m in matchers)


def _marks_in(text: str) -> set[tuple[str, ...]]:
    """The numbers of each mark that the text states, so that "4 out of 5" and "4/5" are the same."""
    return {tuple(re.findall(r"[\d.]+", mark)) for mark in MARK.findall(text)}


def _length(text: str) -> int:
    """Count words as a writer does, to whom a hyphenated word is one."""
    return len(folded_words(text.replace("-", "")))


def _runs(text: str) -> set[tuple[str, ...]]:
    return word_runs(folded_words(text), BORROWED_RUN)
