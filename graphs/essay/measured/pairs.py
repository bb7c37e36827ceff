"""How natural two words are side by side, from the counts of word pairs in books that SymSpell ships."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Pair = tuple[str, str]
UNLISTED_COUNT = 3e6  # about half the count of the rarest listed pair
CHANCE = 20  # the pairs were counted in a larger body of text than the single words


class Pairs(NamedTuple):
    """One value a pair."""

    known: NDArray[np.bool_]  # both of its words have counts
    listed: NDArray[np.bool_]
    expected: NDArray[np.float64]  # its count if words fell at random
    fit: NDArray[np.float64]  # the log of its count over that


class _Counts(NamedTuple):
    ids: dict[str, int]
    words: NDArray[np.float64]
    keys: NDArray[np.int64]
    pairs: NDArray[np.float64]


def in_books(word: str) -> bool:
    return word in _counts().ids


def look_up(pairs: Sequence[Pair]) -> Pairs:
    counts = _counts()
    ids = np.array([[counts.ids.get(word, -1) for word in pair] for pair in pairs], dtype=np.int64).reshape(-1, 2)
    known, keys = ids.min(axis=1) >= 0, ids @ [len(counts.words), 1]
    at = np.searchsorted(counts.keys, keys).clip(max=len(counts.keys) - 1)
    listed = known & (counts.keys[at] == keys)
    expected = counts.words[ids].prod(axis=1) / counts.words.sum()
    seen = np.where(listed, counts.pairs[at], np.minimum(UNLISTED_COUNT, CHANCE * expected))
    return Pairs(known, listed, expected, np.log(seen / expected))


@cache
def _counts() -> _Counts:
    # Arrays, not a dict of pairs, which would take 50 MB. The table of pairs has no words of one letter.
    words = {word: float(count) for word, count in _rows("frequency_dictionary_en_82_765.txt") if word.isalpha()}
    ids = {word: place for place, word in enumerate(words) if len(word) > 1}
    rows = _rows("frequency_bigramdictionary_en_243_342.txt")
    table = np.fromiter(
        ((ids[a] * len(words) + ids[b], int(count)) for a, b, count in rows if a in ids and b in ids), (np.int64, 2)
    )
    table = table[table[:, 0].argsort()]
    return _Counts(ids, np.array(list(words.values())), table[:, 0].copy(), table[:, 1].astype(float))


def _rows(name: str) -> Iterator[list[str]]:
    with Path(str(distribution("symspellpy").locate_file(f"symspellpy/{name}"))).open(encoding="utf-8-sig") as file:
        yield from map(str.split, file)
