"""Code checks on the words that a model wrote for a student."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

from storage.documents import Document

QUOTED = re.compile(r'"([^"]+)"|“([^”]+)”|(?<!\w)[‘\']((?:[^‘’\']|(?<=\w)[’\'](?=\w))+)[’\'](?!\w)')
ELISION = re.compile(r"\.\.\.|…|\[[^\]]*\]")
ADDRESS = re.compile(r"(?:https?://|www\.)[^\s)>|]*[^\s)>|.,;]")
MARK = re.compile(r"\b\d+(?:\.\d+)?\s*(?:/|out of)\s*\d+\b|\b(?:mark|score|grade|level) of \d")
RAW = re.compile(r'```|\{\s*"')

LONGEST_TEXT = 700  # characters; anything longer is a passage, not a comment
LONGEST_FIX = 4  # words that advice may offer in place of the student's
BORROWED_RUN = 6  # words in a row that count as quoting another student
REWRITE_LIKENESS = 0.7


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


class Grounds:
    """The texts that feedback may quote, and the other students' essays that it may not."""

    def __init__(self, essay: Document, also: Iterable[str] = (), others: Iterable[str] = ()) -> None:
        self._source = "\n".join([essay.text, *also])
        self._quotable = f" {' '.join(words_of(self._source))} "
        self._sentences = [words_of(essay.quote(sentence)) for sentence in essay.sentences]
        self._borrowed = {run for other in others for run in _runs(words_of(other))}

    def fault(self, text: str, *, advice: bool) -> tuple[str, str] | None:
        """The kind of fault in `text` and what to do about it. Advice may offer a few words of its own."""
        if not text.strip() or RAW.search(text):
            return "empty", "Write this part, in plain sentences."
        if len(text) > LONGEST_TEXT:
            return "rewrite", "This is too long. Name the fault and the next step in two sentences."
        if any(not self._has(run) for run in self._borrowed & _runs(words_of(text))):
            return "privacy", "This uses words from a marked example. Speak only of this essay."
        if any(address not in self._source for address in ADDRESS.findall(text)):
            return "quotation", "This gives a link that is in none of the material."
        for quotation in self._unfounded(text):
            if advice and len(quotation) > LONGEST_FIX:
                return (
                    "rewrite",
                    "This puts words in quotation marks that the student did not write. Do not write for them.",
                )
            if not advice and len(quotation) > 1:
                return "quotation", "This quotes words that are not in the essay. Point at sentences by number instead."
        if any(self._rewrites(words_of(part)) for part in re.split(r"(?<=[.!?:])\s+", QUOTED.sub(" ", text))):
            return (
                "rewrite",
                "This rewrites one of the student's sentences. Name the fault and leave the writing to them.",
            )
        if any(mark not in self._source for mark in MARK.findall(text)):
            return "marks", "This states a mark. Marks go only in the score field."
        return None

    def _has(self, words: Iterable[str]) -> bool:
        return f" {' '.join(words)} " in self._quotable

    def _unfounded(self, text: str) -> list[list[str]]:
        pieces = (piece for groups in QUOTED.findall(text) for piece in ELISION.split("".join(groups)))
        return [words for words in map(words_of, pieces) if words and not self._has(words)]

    def _rewrites(self, words: list[str]) -> bool:
        if len(words) < 2 * LONGEST_FIX or self._has(words):
            return False
        matchers = (SequenceMatcher(None, sentence, words, autojunk=False) for sentence in self._sentences)
        return any(m.quick_ratio() >= REWRITE_LIKENESS and m.ratio() >= REWRITE_LIKENESS for m in matchers)


def _runs(words: list[str]) -> set[tuple[str, ...]]:
    return {tuple(words[i : i + BORROWED_RUN]) for i in range(len(words) - BORROWED_RUN + 1)}
