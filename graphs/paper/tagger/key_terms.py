"""The key terms of a paper in any field: whole noun phrases that it keeps using, and the names that it spells out."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from typing import Literal

from graphs.language.lexicon import Form, forms, rank
from graphs.paper.coverage import RECURS
from graphs.paper.ground import locate, outermost
from graphs.paper.names import FUNCTION_WORDS, is_coined, is_generic, singular
from graphs.paper.paper_text import PaperText
from storage.text.words import word_set

_MOST = 20
_RARER = 4  # times
_LONGEST = 4  # words
_EVERYDAY = 4000  # the rank under which one word alone is no term, unless the title has it
_WORD = re.compile(r"[^\W\d_]\w*(?:[-‐‑]\w+)*(?:['’]s)?|\S")
_ADJECTIVE = re.compile(r"(?:al|ic|ive|ous|[ai]ble|ful|less|ary|ar|ed|ly|specific|wise|level|term|scale)$")
# Words that place or count a thing, and are no part of its name.
_POINTING = FUNCTION_WORDS | word_set(
    "across additional along another around certain current despite different eight either eligible even every few "
    "first five following four future given greater higher important just larger largest last least less like lower "
    "many multiple next nine often overall own particular possible potential present previous prior rather recent "
    "second seven significant similar six smaller specific still supplementary ten third total various whereas yet"
)
# What any paper speaks of, whatever it is about.
_OF_ANY_PAPER = word_set(
    "abstract amount analysis analyses appendix article association author case category change characteristic "
    "conclusion day detail difference discussion effect estimate evaluation evidence example fig figure file finding "
    "hour impact increase information interval issue item kind level limitation line literature majority material "
    "mean measurement median minute month need number outcome page part participant percent point proportion "
    "publication question range relation relationship report research researcher respondent role sample section "
    "statement study subject table term type unit value variable way week year"
)

_Kind = Literal["noun", "plural", "modifier", "other"]


def key_terms(
    paper: PaperText, named: Collection[str], keywords: Collection[str], is_name: Callable[[str], bool]
) -> list[str]:
    """Returns the paper's key terms, the weightiest first.

    `named` were found by other rules, and compete with the phrases. The authors' keywords always stand.
    """
    chosen = set(map(paper.identity, keywords))
    names = {paper.identity(name): name for name in (*_phrases(paper), *named, *keywords) if is_name(name)}
    sure = chosen | set(map(paper.identity, named))
    title = f" {_plain(paper.document.title)} "
    prose = {sentence.number for sentence in paper.prose}
    uses = {
        key: sum(paper.document.sentence_at(span.start).number in prose for span in spans)
        for key, spans in outermost(locate(names.values(), paper)).items()
    }

    def weight(key: str) -> tuple[bool, float]:
        words = names[key].split()
        specific = len(words) > 1 or is_coined(words[0])
        return key in chosen, math.sqrt(uses[key]) * (1 + specific) * (1 + (f" {_plain(names[key])} " in title))

    kept = (key for key in uses if key in chosen or uses[key] >= (1 if key in sure else RECURS))
    ranked = sorted(kept, key=weight, reverse=True)
    plain = {key: f" {_plain(names[key])} " for key in ranked[: 2 * _MOST]}
    # "Games" adds nothing to "video games".
    whole = (key for key in plain if key in sure or not _is_part(plain[key], uses[key], plain, uses))
    return [names[key] for key in whole][:_MOST]


def _is_part(term: str, count: int, others: dict[str, str], uses: dict[str, int]) -> bool:
    """Says whether a longer term that is not much rarer ends in this one or, if it is one word, holds it."""
    longer = [other for key, other in others.items() if other != term and _RARER * uses[key] >= count]
    return any(other.endswith(term) or (len(term.split()) == 1 and term in other) for other in longer)


def _phrases(paper: PaperText) -> Iterator[str]:
    """Yields the noun phrases that recur.

    The longest one takes a use, so "heart disease" gets none of "ischemic heart disease".
    """
    found = [phrase for text in dict.fromkeys(map(paper.document.quote, paper.prose)) for phrase in _noun_phrases(text)]
    endings = [[" ".join(phrase[start:]) for start in range(len(phrase))][-_LONGEST:] for phrase in found]
    counts = Counter(paper.identity(ending) for each in endings for ending in each)
    spellings: defaultdict[str, list[str]] = defaultdict(list)
    for each in endings:
        if ending := next((ending for ending in each if counts[paper.identity(ending)] >= RECURS), None):
            spellings[paper.identity(ending)].append(ending)
    title = set(_plain(paper.document.title).split())
    for uses in spellings.values():
        term = Counter(uses).most_common(1)[0][0]
        if len(uses) >= RECURS and not is_generic(term) and _is_term(term, title):
            yield term


def _is_term(term: str, title: set[str]) -> bool:
    words = _plain(term).split()
    if " " in term:
        return words[-1] not in _OF_ANY_PAPER or (words[-2] not in _OF_ANY_PAPER and rank(words[-2]) > _EVERYDAY)
    if is_coined(term):
        return len(term) > 2
    specific = rank(_plain(term)) > _EVERYDAY and Form.ING not in forms(term.lower())
    return len(term) > 3 and words[-1] not in _OF_ANY_PAPER and (specific or set(words) <= title)


def _noun_phrases(sentence: str) -> Iterator[list[str]]:
    """Yields each run of modifiers and nouns, up to its last noun. A plural ends one."""
    run: list[str] = []
    for word in [*_WORD.findall(sentence), "."]:
        kind = _kind(word)
        if kind != "other":
            run.append(word)
        if kind in ("other", "plural"):
            while run and _kind(run[-1]) == "modifier":
                run.pop()
            if run and word != "et":  # an author
                yield run
            run = []


@lru_cache(20_000)
def _kind(word: str) -> _Kind:
    lower = word.lower()
    if len(word) < 2 or "'" in word or "’" in word or (lower in _POINTING and not word.isupper()):
        return "other"
    known = Form(0) if is_coined(word) else forms(lower)
    if not known:
        return "modifier" if _ADJECTIVE.search(word) and not word.istitle() else "noun"
    if Form.PAST in known and not known & (Form.BASE | Form.ADJECTIVE):  # "rose" and "fell" are seldom nouns
        return "other"
    if Form.SINGULAR in known:
        return "modifier" if Form.ADJECTIVE in known and _ADJECTIVE.search(lower) else "noun"
    if Form.PLURAL in known:
        return "plural"
    return "modifier" if Form.ADJECTIVE in known else "other"


def _plain(text: str) -> str:
    return " ".join(map(singular, re.findall(r"\w+", text)))
