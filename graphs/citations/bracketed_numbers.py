"""Numbers in brackets that point to no entry: data, and the divisions by which a classic or a Bible is cited."""

import re

from graphs.citations.entries import Entry
from graphs.citations.in_text import Citation, Form
from graphs.citations.source_map import SourceMap
from graphs.citations.words import name_words
from storage.text.words import word_set

_SAMPLE = 50  # citations that show a writer's habit
_FIGURE = re.compile(r"(?<![\w.])\d{1,3}(?:\.\d+)?(?![\d,]?\d)")
_NAMES_DATA = re.compile(
    r"(?i)(?:\b(?:interval|range|IQR|CI|SD|array|vector|matrix|list|tuple|index|coordinates|shape|equation|eq\.)"
    r"(?: (?:of|is|was))?|[=∈<>×+]) ?$"
)
_DIVISION = re.compile(r"\b([A-Z][a-z]+)\.? \d{1,3}[.:]\d|\((?:[1-3] )?([A-Z][a-z]+)\.? \d{1,3}\)")
_SCRIPTURE = re.compile(r"[^.,]*\b(?:Bible|Testament|Tanakh|Torah|Version)\b")
_BOOKS = word_set("""
    genesis exodus leviticus numbers deuteronomy joshua judges ruth samuel kings chronicles ezra nehemiah esther job
    psalms proverbs ecclesiastes song solomon songs isaiah jeremiah lamentations ezekiel daniel hosea joel amos obadiah
    jonah micah nahum habakkuk zephaniah haggai zechariah malachi matthew mark luke john acts romans corinthians
    galatians ephesians philippians colossians thessalonians timothy titus philemon hebrews james peter jude revelation
    mt mk lk jn
""")


def is_data(source_map: SourceMap, citation: Citation) -> bool:
    """Returns whether a number in square brackets is an index, an interval or a list of values."""
    if citation.form == Form.RAISED or source_map.body.startswith("[^", citation.span.start):
        return False
    sentence = source_map.essay.sentence_at(citation.span.start)
    before = source_map.body[max(sentence.start, citation.span.start - 40) : citation.span.start]
    named = bool(_NAMES_DATA.search(before))
    return named or _is_an_index(source_map, citation, before) or _is_a_spread(source_map, citation, before)


def _is_an_index(source_map: SourceMap, citation: Citation, before: str) -> bool:
    """Returns whether the number is an index, as in "x[10]".

    Some writers set every citation against its word, and then only a short name tells.
    """
    if not re.search(r"\w(?:\[\w+\])*$", before):
        return False
    cited = (
        c
        for c in source_map.citations[:_SAMPLE]
        if c.form == citation.form and c != citation and source_map.entries_for(c)
    )
    spaced = [source_map.body[c.span.start - 1] == " " for c in cited]
    return sum(spaced) * 2 > len(spaced) or bool(re.search(r"(?:\b[a-zA-Z]|_\w+)(?:\[\w+\])*$", before))


def _is_a_spread(source_map: SourceMap, citation: Citation, before: str) -> bool:
    """Returns whether the brackets hold two numbers that lie on either side of the figure before them."""
    figures = list(_FIGURE.finditer(before))
    if not figures or len(before[figures[-1].end() :].split()) > 2:
        return False
    ends = [int(number) for number in re.findall(r"\d+", source_map.essay.quote(citation.span))]
    return len(ends) == 2 and ends[0] <= float(figures[-1][0]) <= ends[1]


def is_cited_by_division(entry: Entry, prose: str) -> bool:
    """Returns whether the prose cites the entry by its divisions.

    Scripture is cited by its books, as "Matt. 27.24", and a classic by its title cut short, as "Ham. 3.1".
    """
    names = _BOOKS if _SCRIPTURE.match(entry.text) else name_words(entry.title)[:1]
    cited = {(found[1] or found[2]).lower() for found in _DIVISION.finditer(prose)}
    return any(name.startswith(short) for short in cited for name in names)


def is_scripture(source_map: SourceMap, citation: Citation) -> bool:
    """Returns whether a citation such as "(Genesis 3)" is a chapter of a Bible that the list has."""
    is_a_book = citation.form == Form.PAGED and _BOOKS.issuperset(citation.names)
    return is_a_book and any(_SCRIPTURE.match(entry.text) for entry in source_map.entries)
