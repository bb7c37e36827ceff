"""The errors of language in an essay, found once and shared by the comments and the scorer."""

import re
from collections.abc import Iterable
from threading import Condition

from cachetools import LRUCache, cached

from graphs.language.articles import ARTICLE
from graphs.language.fault import Fault
from graphs.language.grammar import GRAMMAR
from graphs.language.harper_rules import harper_faults
from graphs.language.mechanics import MECHANICS
from graphs.language.patterns import pattern_faults
from graphs.language.screening import are_english
from graphs.language.spelling import spelling_faults
from graphs.language.text import QUOTED
from storage.documents import WRITING, Document
from storage.text.words import words

QUOTED_ABROAD = re.compile(r"„[^„“”\n]{1,1200}[“”]|«[^«»\n]{1,1200}»")
LEFT_OUT = "\ufffc"  # stands for each character that is not the writer's own, and matches no rule
REACH = 7  # words on each side of a fault, most of which must be English


def own_text(document: Document) -> str:
    """Returns the writer's running text, at its own offsets. Quotations, links and all other blocks are blotted out."""
    kept = [character if character == "\n" else LEFT_OUT for character in document.text]
    for block in document.blocks_of(*WRITING):
        kept[block.start : block.end] = document.quote(block)
    text = "".join(kept)
    for marks in (QUOTED, QUOTED_ABROAD):
        text = marks.sub(lambda quotation: LEFT_OUT * len(quotation[0]), text)
    return text


@cached(LRUCache(32), condition=Condition())  # a second branch waits for the first, instead of repeating its work
def errors(text: str) -> list[Fault]:
    """Returns what all the rules find in the text, in order."""
    patterns = pattern_faults(text, [*MECHANICS, *GRAMMAR, ARTICLE])
    return in_english_passages(text, [*patterns, *harper_faults(text), *spelling_faults(text)])


def in_english_passages(text: str, faults: Iterable[Fault]) -> list[Fault]:
    """Returns the faults that have English around them, in order. Of two on the same words, the first given stays."""
    kept, taken = [], set[int]()
    for fault in faults:
        before, after = words(text[max(fault.start - 100, 0) : fault.start]), words(text[fault.end : fault.end + 100])
        place = range(fault.start, fault.end)
        if taken.isdisjoint(place) and are_english(before[-REACH:] + after[:REACH]):
            taken.update(place)
            kept.append(fault)
    return sorted(kept)
