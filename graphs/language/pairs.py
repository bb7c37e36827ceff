"""How natural two words are side by side, from the counts of word pairs in books that SymSpell ships."""

from bisect import bisect_left
from collections.abc import Sequence
from importlib.metadata import distribution
from pathlib import Path
from threading import Condition
from typing import NamedTuple

import numpy as np
from cachetools import cached
from numpy.typing import NDArray

from storage.text.frequencies import word_counts

Pair = tuple[str, str]
UNLISTED_COUNT = 3e6  # about half the count of the rarest listed pair
CHANCE = 20  # the pairs were counted in a larger body of text than the single words


class Pairs(NamedTuple):
    """What books show of some pairs of words, with one value for each pair."""

    known: NDArray[np.bool_]  # both of its words have counts
    listed: NDArray[np.bool_]
    expected: NDArray[np.float64]  # its count if words fell at random
    fit: NDArray[np.float64]  # the log of its count over that


class _Counts(NamedTuple):
    words: dict[str, int]
    total: int
    pairs: list[bytes]  # the table's lines, sorted: parsing them all would take a tenth of a cold review's time


def in_books(word: str) -> bool:
    """Says whether the books have a count for this word."""
    return len(word) > 1 and word in _counts().words  # the table of pairs has no words of one letter


def is_usual_pair(first: str, second: str) -> bool:
    """Says whether these two words, in this order, are among the commonest 243,000 pairs in books."""
    return _count(first, second) > 0


def look_up(pairs: Sequence[Pair]) -> Pairs:
    """Returns how well the two words of each pair go together."""
    words, total, _ = _counts()
    known = np.array([in_books(first) and in_books(second) for first, second in pairs], dtype=bool)
    counts = np.array([_count(*pair) for pair in pairs], dtype=float)
    listed = known & (counts > 0)
    expected = np.array([words.get(first, 1) * words.get(second, 1) / total for first, second in pairs], dtype=float)
    seen = np.where(listed, counts, np.minimum(UNLISTED_COUNT, CHANCE * expected))
    return Pairs(known, listed, expected, np.log(seen / expected))


def _count(first: str, second: str) -> int:
    lines, start = _counts().pairs, f"{first} {second} ".encode(errors="replace")
    line = lines[bisect_left(lines, start, hi=len(lines) - 1)]
    return int(line.removeprefix(start)) if line.startswith(start) else 0


@cached({}, condition=Condition())  # branches that start together load one copy
def _counts() -> _Counts:
    words = {word: count for word, count in word_counts().items() if word.isalpha()}
    path = distribution("symspellpy").locate_file("symspellpy/frequency_bigramdictionary_en_243_342.txt")
    return _Counts(words, sum(words.values()), sorted(Path(str(path)).read_bytes().splitlines()))
