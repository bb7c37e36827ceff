"""Putting markers in the place of a writer's name, number and email."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from graphs.anonymity.heading import EMAIL, heading_of, is_ordinary
from graphs.clients.blanks import Blanked
from graphs.language.lexicon import RARE, rank
from storage.text.words import fold

_UNSPACED = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]{2,}")
_WORD = re.compile(r"[^\W\d_\u3040-\u9fff\uac00-\ud7af]{2,}")
_FENCED = {tag: re.compile(rf"<{tag}>\n(.*?)\n</{tag}>", re.DOTALL) for tag in ("essay", "question")}
_SENTENCE_NUMBER = re.compile(r"^\[\d+] ", re.MULTILINE)
_WITHIN_A_NAME = re.compile(r",?[ ._'’-]{1,2}(?:[A-Z]\.? |[A-Z]['’])*")
_INSIDE_A_SENTENCE = re.compile(r"[^\W_],? $")
_NAME_BEFORE = re.compile(r"[^\W_],? [A-Z][a-z]+ $")
_NAME_OR_CITATION_AFTER = re.compile(r" [A-Z][a-z]| et al|,? \(?(?:1[5-9]|20)\d\d\b")
_SENTENCE_STARTS = re.compile(r"(?:^|[.!?…\]“\"‘\n])[\s”\"’]*$")
_SENTENCE_GOES_ON = re.compile(r",? (?:[a-z]|I\b)|['’][a-z]")
_A_DATE = re.compile(r"(?:April|May|June|August) \d")
_LOOK_BACK = 40  # characters

Place = tuple[int, int, str]  # its start, its end, and the kind of marker that it gets


class Writer:
    """Blanks one writer in each prompt of a job. What an essay's heading gave stays blank in the later prompts."""

    def __init__(self, on_record: Callable[[], Iterable[str]] = tuple) -> None:
        self._on_record, self._from_headings = on_record, frozenset[str]()

    def blank(self, prompt: str) -> Blanked:
        question = " ".join(_FENCED["question"].findall(prompt))
        for essay in _FENCED["essay"].findall(prompt):
            self._from_headings |= identifiers_in(_SENTENCE_NUMBER.sub("", essay), question)
        return blank(prompt, {*self._on_record(), *self._from_headings}, question)


def identifiers_in(essay: str, question: str = "") -> set[str]:
    """Return the names and numbers in an essay's heading, and every email in it."""
    heading = heading_of(essay, question)
    return {*heading.names, *heading.numbers, *EMAIL.findall(essay)}


def without_people(text: str, identifiers: Iterable[str]) -> str:
    """Return a text that is to be shown with someone else's work, with blanks that nothing fills in again."""
    return _replaced(text, _places(text, identifiers, ""), lambda words, kind: f"[{kind.lower()}]")


def blank(text: str, identifiers: Iterable[str], question: str = "") -> Blanked:
    """Return the text with a numbered marker for each of these names, numbers and emails."""
    markers: dict[str, str] = {}

    def marker(words: str, kind: str) -> str:
        return markers.setdefault(words, f"[{kind}{len(markers) + 1}]")

    blanked = _replaced(text, _places(text, identifiers, question), marker)
    return Blanked(blanked, {marker: words for words, marker in markers.items()})


def _replaced(text: str, places: Iterable[Place], marker: Callable[[str, str], str]) -> str:
    pieces, done = [], 0
    for start, end, kind in sorted(places, key=lambda place: (place[0], -place[1])):
        if start >= done:
            pieces += [text[done:start], marker(text[start:end], kind)]
            done = end
    return "".join([*pieces, text[done:]])


def _places(text: str, identifiers: Iterable[str], question: str) -> Iterator[Place]:
    parts = set[str]()
    for identifier in identifiers:
        if "@" in identifier or (" " not in identifier and re.search(r"\d{3}", identifier)):
            exact = re.finditer(rf"(?<![^\W_]){re.escape(identifier)}(?![^\W_])", text, re.IGNORECASE)
            yield from ((*found.span(), "EMAIL" if "@" in identifier else "NUMBER") for found in exact)
        else:
            parts.update(map(fold, _WORD.findall(identifier)))
            for name in _UNSPACED.findall(identifier.replace(" ", "")):
                yield from ((*found.span(), "NAME") for found in re.finditer(" ?".join(name), text))
    if parts:
        yield from ((start, end, "NAME") for start, end in _names(text, parts, question))


def _names(text: str, parts: set[str], question: str) -> Iterator[tuple[int, int]]:
    """Yield the place of each whole name, and of each part of one that stands alone and means nothing else."""
    alone = []
    for run in _runs(text, [word for word in _WORD.finditer(text) if fold(word[0]) in parts]):
        if len({fold(word[0]) for word in run}) > 1 and not all(_is_everyday(word[0]) for word in run):
            yield run[0].start(), run[-1].end()
        else:
            alone += [word for word in run if not _A_DATE.match(text, word.start())]
    asked = {fold(word) for word in _WORD.findall(question) if not word.islower()}
    for part, group in groupby(sorted(alone, key=lambda word: fold(word[0])), key=lambda word: fold(word[0])):
        words = list(group)
        # Adam Smith stays in an essay by Adam Okafor. A rare name would tell who wrote it, whoever bears it.
        if part in asked or (rank(part) < RARE and any(_names_another(text, word) for word in words)):
            continue
        if is_ordinary(part) and all(_opens_a_sentence(text, word) for word in words):
            continue  # "Will we go back?" has its capital whoever wrote it
        is_used_as_a_word = any(_is_everyday(word[0]) for word in words)
        for word in words:
            if not _is_everyday(word[0]) and (not is_used_as_a_word or _INSIDE_A_SENTENCE.search(_before(text, word))):
                yield word.span()


def _runs(text: str, words: list[re.Match[str]]) -> list[list[re.Match[str]]]:
    """Group the words that stand together, as in "Kamau, Wanjiru" and "Wanjiru J. Kamau"."""
    runs: list[list[re.Match[str]]] = []
    for word in words:
        if runs and _WITHIN_A_NAME.fullmatch(text, runs[-1][-1].end(), word.start()):
            runs[-1].append(word)
        else:
            runs.append([word])
    return runs


def _is_everyday(word: str) -> bool:
    return word.islower() and (len(word) <= 3 or is_ordinary(word))


def _opens_a_sentence(text: str, word: re.Match[str]) -> bool:
    return bool(_SENTENCE_STARTS.search(_before(text, word)) and _SENTENCE_GOES_ON.match(text, word.end()))


def _names_another(text: str, word: re.Match[str]) -> bool:
    beside = _NAME_BEFORE.search(_before(text, word)) or _NAME_OR_CITATION_AFTER.match(text, word.end())
    return bool(beside) and not word[0].islower()


def _before(text: str, word: re.Match[str]) -> str:
    return text[max(word.start() - _LOOK_BACK, 0) : word.start()]
