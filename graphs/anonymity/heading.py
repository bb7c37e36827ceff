"""Reading who wrote an essay from the lines above it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, takewhile

from graphs.language.lexicon import forms
from storage.text.words import FUNCTION_WORDS, WORD, fold, word_set

EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
NAME_PART = re.compile(r"[^\W\d_]{2,}")  # so that "Maya's" and "Maya-like" hold "Maya"
_MOST_LINES, _LONGEST_LINE, _LONGEST_NAME = 20, 24, 5  # the last two are in words
_MENTIONS_OF_A_SUBJECT = 3
_PARTICLES = word_set("al bin binti da de del della der di dos du el ibn la le ten ter van von y")
_NOT_A_PERSON = word_set("""
    academy assignment class college composition course dear department draft essay faculty institute paper school
    seminar title university
""")
_TEACHER = r"\b(?:(?:Mr|Mrs|Ms|Mx|Miss|Dr|Prof|Professor)\b|(?i:teacher|instructor|tutor|lecturer|supervisor) ?:)"
_WHO = r"name|student|pupil|author|candidate|nombre|nome?|姓名"
_LABEL = rf"(?i:\b(?:{_WHO})s? ?[:：|]|(?:^|written |submitted )by\b:?)"
_ANOTHER = rf"\b(?i:student|candidate|id)\b|{_TEACHER}"  # words that start another field
_NEXT_FIELD = rf"$|[\d|;(/–—]| - |\b\w+ ?:|{_ANOTHER}"
_LABELLED = re.compile(rf"{_LABEL} *([^\W\d][^\d:|;(/–—]*?) *(?={_NEXT_FIELD})")
_BREAK = re.compile(rf"[|;·•()/–—\t]| - |\bby\b|(?={_ANOTHER})|\b\w*\d\w*|{EMAIL.pattern}")
_DATE = r"\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}|\d{4}[-/]\d{2,4}"
_NUMBER = re.compile(r"(?i:\b(?:id|number|no|candidate)\b)\W{0,4}([\w/-]*\d{3}[\w/-]*)|([\w/-]*\d(?:-?\d){4}[\w/-]*)")
_OF_A_FORM = re.compile(rf"{_TEACHER}|{_DATE}|\b20\d\d$|\b[A-Z][A-Za-z]+ ?\d{{2,4}}\b|{EMAIL.pattern}|\d{{5}}")
_ENDS_A_SENTENCE = re.compile(r"[.!?…。！？][\W_]*$")


@dataclass(frozen=True)
class Heading:
    names: list[str]
    numbers: list[str]


def heading_of(essay: str, question: str = "") -> Heading:
    """Return the names and the student numbers above an essay's first sentence.

    A name that is what the essay is about, or that the question gives, is its title.
    """
    filled = (line.strip() for line in essay.splitlines() if line.strip())
    lines = list(takewhile(_is_above_the_text, islice(filled, _MOST_LINES)))
    body = essay.partition(lines[-1])[2] if lines else essay
    found = ("".join(groups) for line in lines for groups in _NUMBER.findall(EMAIL.sub("", line)))
    numbers = [number for number in found if not re.fullmatch(_DATE, number)]
    labelled = [name.strip(" ,.") for line in lines for name in _LABELLED.findall(EMAIL.sub("|", line))]
    names = [name for name in labelled if _could_be_a_name(name, fewest=1) or _has_no_capitals(name)]
    return Heading(names or _unlabelled_names(lines, body, question), numbers)


def is_ordinary(word: str) -> bool:
    """Say whether a word is also an everyday one, as "Grace" and "Will" are."""
    return (plain := fold(word)) in FUNCTION_WORDS or bool(forms(plain))


def _is_above_the_text(line: str) -> bool:
    words = WORD.findall(line)
    running = sum(word.islower() for word in words)
    return len(words) <= _LONGEST_LINE and not (_ENDS_A_SENTENCE.search(line) and running > max(2, len(words) / 2))


def _unlabelled_names(lines: list[str], body: str, question: str) -> list[str]:
    """Return what reads as a name.

    One of everyday words does if it comes first, and has a date or a class beside it or nothing to do with the essay.
    """
    possible = [name for line in lines for name in _pieces(line) if _could_be_a_name(name) and name not in question]
    unrelated = [name for name in possible if _mentions(name, body) < _MENTIONS_OF_A_SUBJECT]
    names = [name for name in unrelated if not _is_everyday(name, body)]
    if any(map(_OF_A_FORM.search, lines)):
        first = [name for name in possible[:1] if name in unrelated or not names or _is_everyday(name, body)]
    else:
        first = [name for name in possible[:1] if not _mentions(name, body)]
    return list(dict.fromkeys([*names, *first]))


def _pieces(line: str) -> Iterator[str]:
    """Yield each stretch of a line that could be one name. "Kamau, Wanjiru" is one, though it has a comma."""
    for piece in _BREAK.split(line):
        if not re.match(rf"\s*{_TEACHER}", piece):
            parts = [part.strip(" ,") for part in re.split(r",| and | & ", piece)]
            yield from [piece.strip(" ,")] if len(parts) == 2 and " " not in parts[0] and "," in piece else parts


def _could_be_a_name(text: str, fewest: int = 2) -> bool:
    words = [word for word in WORD.findall(text) if word not in _PARTICLES]
    return (
        fewest <= len(words) <= _LONGEST_NAME
        and not re.search(r"[^\w\s.,'’-]|['’]s\b", text)
        and all(word[0].isupper() and fold(word) not in _NOT_A_PERSON for word in words)
        and not any(fold(word) in FUNCTION_WORDS - {"a", "i", "an", "he", "do", "so", "may", "will"} for word in words)
    )


def _has_no_capitals(text: str) -> bool:
    """Say whether this is a name typed in lower case, or in a script that has no case."""
    words = WORD.findall(text)
    return text == text.lower() and len(words) <= _LONGEST_NAME and not any(word in FUNCTION_WORDS for word in words)


def _is_everyday(name: str, body: str) -> bool:
    return all(is_ordinary(word) or f" {word.lower()} " in body for word in WORD.findall(name))


def _mentions(name: str, body: str) -> int:
    """Return how often the essay uses the word of a name that it uses most."""
    telling = (word for word in WORD.findall(name) if len(word) > 2 and fold(word) not in FUNCTION_WORDS)
    return max((len(re.findall(rf"(?i)\b{re.escape(word)}", body)) for word in telling), default=0)
