"""Abbreviations that a paper defines, by the letter matching of Schwartz and Hearst (2003)."""

import re
from collections.abc import Iterator

from graphs.paper.names import FUNCTION_WORDS, is_coined, key_of

_BRACKETED = re.compile(r"\(\s*([^();,]{2,90}?)\s*[),;]")
_AFTER_COMMA = re.compile(r", ([A-Z]{3,6})s?(?=[,;)])")
_WORD = re.compile(r"[^\W_]+")
_PHRASE_BREAK = re.compile(r"[^\w\s'’/&‐‑–-]")
_REACH = 160  # characters before the bracket


def defined_in(sentence: str) -> Iterator[tuple[str, str]]:
    """Yields each short form with its long form, from `Long Form (LF)`, `LF (Long Form)` and `(Long Form, LF)`."""
    for comma in _AFTER_COMMA.finditer(sentence):
        long = _long_form(comma[1], _phrase_before(sentence, comma.start()))
        if _initials(long) == comma[1].lower():
            yield comma[1], long
    for bracket in _BRACKETED.finditer(sentence):
        before, inside = _phrase_before(sentence, bracket.start()), bracket[1]
        if not before:
            continue
        if long := _long_form(inside, before):
            yield inside, long
        elif _long_form(short := before.split()[-1], inside) == inside:
            yield short, inside


def _phrase_before(sentence: str, offset: int) -> str:
    return _PHRASE_BREAK.split(sentence[max(offset - _REACH, 0) : offset])[-1].strip()


def _long_form(short: str, phrase: str) -> str:
    """Returns the end of `phrase` that `short` stands for, or an empty string."""
    if not (is_coined(short) and len(short) <= 12 and short.count(" ") <= 1):
        return ""
    letters = re.sub(r"[\W_]|(?<=[A-Z])s$", "", short).lower()
    if len(letters) < 2:
        return ""
    words = list(_WORD.finditer(phrase))[-min(len(letters) + 5, 2 * len(letters)) :]
    endings = [phrase[word.start() :] for word in reversed(words) if word[0].lower() not in FUNCTION_WORDS]
    by_initials = [ending for ending in endings if _initials(ending) == letters]
    spelled = [ending for ending in endings if _spells(letters, ending.lower())]
    long = next(iter(by_initials + spelled), "")
    # "ResNet-101 (ResNet)" names a family, and "BERT and RoBERTa (BERT)" is no definition.
    own_word = short in _WORD.findall(long) or (key_of(long).startswith(key_of(short)) and is_coined(long.split()[0]))
    return long if len(long) > len(short) + 2 and not own_word else ""


def _initials(phrase: str) -> str:
    return "".join(word[0] for word in _WORD.findall(phrase.lower()) if word not in FUNCTION_WORDS)


def _spells(letters: str, phrase: str) -> bool:
    rest = iter(phrase)
    return phrase[0] == letters[0] and all(letter in rest for letter in letters)
