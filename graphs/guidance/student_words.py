"""Telling whether a text holds a student's words or name, before it is shown with anyone else's essay."""

import re
from collections.abc import Iterable, Iterator, Sequence

from graphs.anonymity.blanking import without_people
from graphs.anonymity.heading import NAME_PART
from graphs.anonymity.joined_names import JoinedNames
from graphs.language.lexicon import forms
from graphs.language.text import IN_QUOTATION_MARKS, spaced_words, word_runs
from storage.documents import Document
from storage.text.words import FUNCTION_WORDS, fold, folded_words

RUN = 4  # words in a row that are the student's, if two of them say something
_CAPITAL_INSIDE_A_SENTENCE = re.compile(r"(?<=[\w,] )[^\W\d_a-z][^\W\d_]+")


class StudentWords:
    """The wording of some essays, the names in them, and the class's names. The question's words are nobody's."""

    def __init__(self, essays: Sequence[Document], names: Iterable[str], question: str) -> None:
        texts = [essay.text for essay in essays]
        self._question, self._essays = spaced_words(question), spaced_words("\n".join(texts))
        self._runs = {run for text in texts for run in _runs(text)} - set(_runs(question))
        in_essays = _names_in(texts) - set(folded_words(question)) - FUNCTION_WORDS
        self._whole_names = set(names)
        self._joined = JoinedNames(self._whole_names)
        self._names = in_essays | {fold(part) for name in self._whole_names for part in NAME_PART.findall(name)}

    def appear_in(self, text: str) -> bool:
        """Say whether the text quotes an essay, repeats a run of its words, or names someone."""
        quotations = (spaced_words("".join(found)) for found in IN_QUOTATION_MARKS.findall(text))
        return (
            any(words in self._essays and words not in self._question for words in quotations if words.strip())
            or not self._runs.isdisjoint(_runs(text))
            or any(fold(word) in self._names and _may_be_a_name(word) for word in NAME_PART.findall(text))
            or any(not word.islower() and fold(word) in self._joined for word in NAME_PART.findall(text))
            or without_people(text, self._whole_names) != text  # as in a script with no spaces
        )


def _names_in(texts: Sequence[str]) -> set[str]:
    """Return the words that have a capital inside a sentence, or that always have one and are no ordinary word."""
    found = {word for text in texts for word in NAME_PART.findall(text)}
    inside = {word for text in texts for word in _CAPITAL_INSIDE_A_SENTENCE.findall(text) if word.lower() not in text}
    always = {word for word in found if word.lower() not in found and _may_be_a_name(word.lower())}
    return {fold(word) for word in inside | always if word[0].isupper()}


def _may_be_a_name(word: str) -> bool:
    """Say whether a word could be a name as it is written: "Hope" and "maya" could, and "hope" could not."""
    return not word.islower() or not (word in FUNCTION_WORDS or forms(word))


def _runs(text: str) -> Iterator[tuple[str, ...]]:
    runs = word_runs(folded_words(text), RUN)
    return (run for run in runs if sum(word not in FUNCTION_WORDS for word in run) > 1)
