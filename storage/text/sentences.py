"""Where one sentence ends and the next begins."""

import re
from collections.abc import Iterator

from storage.text.abbreviations import is_abbreviation
from storage.text.words import word_set

_STOP = re.compile(
    r"(?:[.!?…؟۔।]+[\"”’')\]»]*|[。！？]+[”’」』）]*)(?:\[\^?[\d, –-]{1,20}\]|[⁽¹²³⁰⁴-⁹ᵃ-ᶻⁱ][,⁻⁾¹²³⁰⁴-⁹ᵃ-ᶻⁱ]*)?"
)
_LAST_WORD = re.compile(r"[\w.’'/@:-]*$")
_NEXT_WORD = re.compile(r" ?[\"“‘'(\[¿¡«]*(\w*)")
_INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.-?)+[^\W\d]|[A-Z]")
_SPECIES = re.compile(r"\b[A-Z]\. [a-z]$")  # as in "B. t. audax"
_NUMBERING = re.compile(r"\d{1,2}(?:\.\d+)*|[IVX]+|[a-zA-Z]")
_CITATION = re.compile(r" \([^()]{1,80}\)[.,;]")
_REACH = 40  # how far back a word is looked for, which keeps the work linear


_NEVER_LAST = word_set("mr mrs ms mx dr prof rev hon gov sen capt lt sgt mt sr sra dra vs v cf viz e.g i.e approx")
_BEFORE_NUMBERS = word_set(
    "no nos p pp fig figs eq eqs sec ch chap vol art para tab ref refs ca c ex "
    "jan feb mar apr jun jul aug sep sept oct nov dec"
)
_MAYBE_LAST = word_set(
    "al etc inc ltd co corp jr st ave dept univ ed eds est ibid resp min hr hrs ft lb lbs oz gen rep col pres govt"
)
_OPENERS = word_set(
    "A After All Also Although An And Another As At Because But By Each Finally First For From Furthermore He Her "
    "Here His How However I If In It Its Many Moreover Most My Now On One Our People She Since So Some Such That The "
    "Their Then There Therefore These They This Those Thus To Today We What When While Why With Yet You"
)


def sentence_bounds(paragraph: str) -> Iterator[tuple[int, int]]:
    """Yields the start and end of each sentence of a paragraph whose spaces are single."""
    start = 0
    for stop in _STOP.finditer(paragraph):
        if stop.end() < len(paragraph) and _ends_sentence(paragraph, stop, start):
            yield start, stop.end()
            start = stop.end() + (paragraph[stop.end()] == " ")
    yield start, len(paragraph)


def _ends_sentence(text: str, stop: re.Match[str], start: int) -> bool:
    mark = stop[0]
    if mark[0] in "。！？":
        return True
    last = _LAST_WORD.search(text, max(start, stop.start() - _REACH), stop.start())
    following = _NEXT_WORD.match(text, stop.end())
    before, after = last[0].strip("'’") if last else "", following[1] if following else ""
    spaced = text[stop.end()] == " "
    if stop.start() == start or not after or _CITATION.match(text, stop.end()):
        return False
    if not spaced and not _space_was_forgotten(before, after):
        return False
    if mark.rstrip("\"”’')]»") != "." or (mark != "." and after[0].islower()):
        # “Why?” she asked, and an ellipsis, carry on in lower case. Learners also start sentences so.
        return not after[0].islower() or mark in ("?", "!", "؟")
    if mark != ".":
        return True
    word = before.lower()
    if word in _NEVER_LAST or (word in _BEFORE_NUMBERS and any(c.isdigit() for c in after)):
        return False
    if stop.start() - len(before) == start and _NUMBERING.fullmatch(before):
        return False
    if after.islower() and _SPECIES.search(text, max(start, stop.start() - _REACH), stop.start()):
        return False
    if word in _MAYBE_LAST or _INITIALS.fullmatch(before):
        return after in _OPENERS and not (len(after) == 1 and text.startswith(".", stop.end() + 2))
    return not (after[0].islower() and is_abbreviation(text, stop.start()))


def _space_was_forgotten(before: str, after: str) -> bool:
    """Says whether a stop between two words lacks its space: as in "ended.Then", but not "3.14" or "example.com"."""
    is_word = before.replace("'", "").replace("’", "").isalnum() and len(before) > 1 and before != "www"
    return is_word and (after in _OPENERS or (len(after) > 1 and after.isalpha() and after.istitle()))
