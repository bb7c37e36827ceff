"""Every error of language in a text, found once and shared by the comments and the scorer."""

import re
from collections.abc import Iterable

from graphs.language.articles import article_faults
from graphs.language.fault import Fault
from graphs.language.grammar import GRAMMAR
from graphs.language.harper_rules import SPELL_CHECK, harper_faults, lint
from graphs.language.mechanics import MECHANICS
from graphs.language.memo import once_per_text
from graphs.language.notation import notation
from graphs.language.other_readings import is_correct
from graphs.language.patterns import pattern_faults
from graphs.language.spelling import UNSURE, spelling_faults
from graphs.language.text import QUOTED
from storage.documents import Document

ERROR_PRONE = 0.015  # errors a word
_QUOTED_ABROAD = re.compile(r"„[^„“”\n]{1,1200}[“”]|«[^«»\n]{1,1200}»")
PIECE = re.compile(r"(?s).{1,4000}(?:\n|\Z)|.{1,4000}[.!?]\s|.{1,4000}\s|.{1,4000}")


@once_per_text(32)
def errors(text: str) -> tuple[Fault, ...]:
    found = [*pattern_faults(text, GRAMMAR + MECHANICS), *article_faults(text)]
    # In pieces, so that a book-length essay does not keep the linter from everyone else.
    for piece in PIECE.finditer(text):
        lints, shift = lint(piece[0]), piece.start()
        for fault in (*harper_faults(piece[0], lints), *spelling_faults(piece[0], lints[SPELL_CHECK])):
            found.append(fault._replace(start=fault.start + shift, end=fault.end + shift))
    own = writers_own(text, [fault for fault in found if not is_correct(text, fault)])
    sure = [fault for fault in own if fault.rule != UNSURE]
    # From a writer who makes few errors, an unknown word is more often a term of the subject than a misspelling.
    return tuple(own if len(sure) >= ERROR_PRONE * len(text.split()) else sure)


def _own_text(document: Document) -> str:
    """With spaces for its block quotations, so that every offset still fits."""
    pieces, done = [], 0
    for quotation in document.quotations:
        pieces += [document.text[done : quotation.start], " " * (quotation.end - quotation.start)]
        done = quotation.end
    return "".join([*pieces, document.text[done:]])


def writers_own(text: str, faults: Iterable[Fault]) -> list[Fault]:
    """In order, without those in quotations, links and notation. Of two on the same words, the first given stays."""
    quoted = bytearray(len(text))
    quotations = (match.span() for marks in (QUOTED, _QUOTED_ABROAD) for match in marks.finditer(text))
    for start, end in (*quotations, *notation(text)):
        quoted[start:end] = b"\1" * (end - start)
    kept = []
    seen: set[tuple[int, int | str]] = set()
    for fault in faults:
        place: set[tuple[int, int | str]] = {
            (fault.start, fault.end),
            (fault.start, fault.topic),
            (fault.end, fault.topic),
        }
        if not quoted[fault.start] and not place & seen:
            seen |= place
            kept.append(fault)
    return sorted(kept)
