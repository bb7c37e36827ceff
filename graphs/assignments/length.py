"""The length that a sheet asks for. Only a number of words that it states outright becomes a limit."""

import re

from pydantic import BaseModel

from storage.documents import ESSAY, one_line

_FIGURE = r"\d+(?:[,. ]\d{3}(?!\d))*"
_FIGURES = re.compile(
    r"(?P<rough>(?:\b(?:about|around|approx\w*|roughly|circa|ca?)\b\.?|[~≈]) ?)?"
    rf"(?P<first>{_FIGURE})(?:(?: words)? ?(?:[-–—]|to|and) ?(?P<last>{_FIGURE}))?"
    r"(?P<unit>\+?[ -]?(?:(?:double|single|full|typed)\S* )*[^\W\d]*)"
    r"(?P<loose>[ ,(]*(?:or so|or thereabouts|give or take|approx|\+/?-|±))?",
    re.IGNORECASE,
)
_OTHER_UNIT = re.compile(r"page|pp\b|pgs?\b|side|paragraph|sentence|line|minute|character", re.IGNORECASE)


class Length(BaseModel, frozen=True):
    stated: str = ""  # in the sheet's own words
    min_words: int | None = None
    max_words: int | None = None


def held_to_sheet(found: Length, sheet: str) -> Length:
    """Returns the model's reading of the length, less whatever the sheet does not say."""
    text, stated = one_line(sheet), one_line(found.stated)
    if not stated or (start := text.find(stated)) < 0:
        return Length()
    exact = _exact_counts(text, start, start + len(stated))
    fewest, most = (limit if limit in exact else None for limit in (found.min_words, found.max_words))
    if fewest and most and fewest >= most:  # "a 500-word essay" is a target, which nobody hits exactly
        return Length(stated=stated)
    return Length(stated=stated, min_words=fewest, max_words=most)


def _exact_counts(text: str, start: int, end: int) -> set[int]:
    """Returns the numbers in this stretch that could be limits: those that are not rough, and count nothing but words.

    The text around it is read too, since the model may have left off an "about".
    """
    if "word" not in text[max(start - 20, 0) : end + 10].casefold():
        return set()
    figures, rough_until = list[str](), -1
    for match in _FIGURES.finditer(text):
        restates_a_rough_one = rough_until >= 0 and text[rough_until : match.start()].strip() == "("
        if match["rough"] or match["loose"] or restates_a_rough_one:  # as in "roughly 2 pages (600 words)"
            rough_until = match.end()
        elif match.start() < end and start < match.end() and not _OTHER_UNIT.search(match["unit"]):
            figures += filter(None, match.group("first", "last"))
    return {count for figure in figures if 0 < (count := int(re.sub(r"\D", "", figure)[:9])) <= ESSAY.words}
