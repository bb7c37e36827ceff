"""Setting a quotation against a source's words."""

import re
from collections import Counter
from dataclasses import dataclass
from difflib import SequenceMatcher

from graphs.citations.words import SMALL, Words

# What a quoter may do: leave words out, and put their own in square brackets, even within a word.
_LIBERTY = re.compile(r"(?:\. ?){3,}|…|[^\W_]*\[[^\]]*\][\w'’]*")
_ASIDE = re.compile(r"\([^()]*\d[^()]*\)|\[[\d, –-]+\]|(?<=[a-z][.,])\d{1,2}\b")
_SLACK = 6  # words by which a source's version may be longer


@dataclass(frozen=True)
class Likeness:
    share: float  # of the quotation's words that the source has there
    first: int  # the source's words that stand for the first piece that differs
    stop: int
    changes: list[tuple[str, str]]  # the quotation's words, and the source's


def pieces_of(quotation: str) -> list[Words]:
    """Returns the runs of words between the ellipses and square brackets of a quotation."""
    return [words for piece in _LIBERTY.split(quotation) if (words := Words.of(piece)).words]


def holds(source: Words, piece: Words) -> bool:
    """Returns whether the source has the piece.

    Only letters are compared, since a line's end can break a word or lose its hyphen.
    """
    return "".join(piece.words) in source.letters and _bounded(source, piece)


def likeness(pieces: list[Words], source: Words) -> Likeness | None:
    """Returns how the pieces of a quotation differ from the source, or None if the source has every piece."""
    matched, odd = 0, []
    for piece in pieces:
        found = None if holds(source, piece) else _nearest(piece, source)
        if found is None or (found.share and not found.changes):
            matched += len(piece.words)
        else:
            matched += round(found.share * len(piece.words))
            odd.append(found)
    best = max(odd, key=lambda found: found.share, default=None)
    return best and Likeness(matched / sum(len(piece.words) for piece in pieces), best.first, best.stop, best.changes)


def _bounded(source: Words, piece: Words) -> bool:
    """Returns whether the piece starts and ends with words of the source, as "possible" in "impossible" does not."""
    letters, at = "".join(piece.words), -1
    while (at := source.letters.find(letters, at + 1)) >= 0:
        if at in source.edges and at + len(letters) in source.edges:
            return True
    return False


def _nearest(piece: Words, source: Words) -> Likeness:
    """Returns the piece's likeness to the place in the source that is most like it."""
    ours, votes = piece.words, Counter[int]()
    for place, word in enumerate(ours):
        if word not in SMALL or SMALL.issuperset(ours):
            votes.update(at - place for at in source.uses.get(word, ()))
    likely = sorted(votes, key=lambda start: -sum(votes[start + shift] for shift in range(-2, 3)))[:8]
    tries = [_compared(piece, source, start) for start in likely]
    return max(tries, key=lambda found: (found.share, -len(found.changes)), default=Likeness(0, 0, 0, []))


def _compared(piece: Words, source: Words, start: int) -> Likeness:
    """Returns the piece's likeness to the source's words around `start`."""
    ours, slack = piece.words, _SLACK + len(piece.words)
    low = max(start - slack, 0)
    theirs = source.words[low : start + len(ours) + slack]
    blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()[:-1]
    # A lone word far from the rest is chance.
    while len(blocks) > 1 and blocks[0].size == 1 and blocks[1].b - blocks[0].b > blocks[1].a - blocks[0].a + 3:
        blocks.pop(0)
    while len(blocks) > 1 and blocks[-1].size == 1 and blocks[-1].b - blocks[-2].b > blocks[-1].a - blocks[-2].a + 3:
        blocks.pop()
    if not blocks:
        return Likeness(0, 0, 0, [])
    first = low + max(blocks[0].b - blocks[0].a, 0)
    stop = low + min(blocks[-1].b + len(ours) - blocks[-1].a, len(theirs))
    changes = [
        (piece.quote(a, b), source.quote(first + c, first + d))
        for tag, a, b, c, d in SequenceMatcher(None, ours, source.words[first:stop], autojunk=False).get_opcodes()
        if tag != "equal"
        and "".join(ours[a:b]) != "".join(source.words[first + c : first + d])
        and not (a == b and _is_aside(source, first + c, first + d))
    ]
    return Likeness(sum(block.size for block in blocks) / len(ours), first, stop, changes)


def _is_aside(source: Words, first: int, stop: int) -> bool:
    """Returns whether these words are the source's own citation or note mark, which a quoter may leave out."""
    span = source.span(first, stop)
    near = _ASIDE.finditer(source.text, max(span.start - 3, 0), span.end + 3)
    return any(aside.start() <= span.start and span.end <= aside.end() for aside in near)
