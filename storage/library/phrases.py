"""Finding the passages that share a text's wording, from the stems that are stored with them."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import select

from storage.library.keywords import terms
from storage.records import Database
from storage.records.library import StoredPassage

_RUN = 3  # stems
_LOW = np.uint64(0xFFFFFFFF)
_MIX = np.uint64(0x9E3779B97F4A7C15)


def run_hashes(words: NDArray[np.uint32], length: int) -> NDArray[np.uint32]:
    """Returns a number for each run of so many words, given a number for each word."""
    mixed = np.zeros(max(len(words) - length + 1, 0), np.uint64)
    for place in range(length):
        mixed = (mixed + words[place : place + len(mixed)]) * _MIX
        mixed ^= mixed >> np.uint64(29)
    return (mixed >> np.uint64(32)).astype(np.uint32)


class Postings:
    """Which texts hold which hashes: a sorted number for each use, with the hash above and the text below."""

    def __init__(self, hashes: NDArray[np.uint32], holders: NDArray[np.uint32]) -> None:
        self._uses = hashes.astype(np.uint64)
        self._uses <<= np.uint64(32)
        self._uses |= holders
        self._uses.sort()

    def holders(self, hashes: NDArray[np.uint32], most: int) -> tuple[NDArray[np.uint32], NDArray[np.float64]]:
        """Returns a text for each use of these hashes, and how rare that hash is.

        Only the first few uses of each are given, which keeps a stock phrase cheap.
        """
        keys = np.unique(hashes).astype(np.uint64) << np.uint64(32)
        firsts = self._uses.searchsorted(keys)
        uses = self._uses.searchsorted(keys | _LOW, "right") - firsts
        counts = np.minimum(uses, most)
        places = np.repeat(firsts - (counts.cumsum() - counts), counts) + np.arange(counts.sum())
        return self._uses[places].astype(np.uint32), 1 / np.repeat(uses, counts)


class Phrases:
    """The index of one version of the library. It never changes, so threads share it freely."""

    def __init__(self, db: Database, version: str) -> None:
        with db.read() as session:
            rows = session.execute(select(StoredPassage.id, StoredPassage.reading, StoredPassage.terms)).all()
        self.version = version
        self._ids, self._readings = [row.id for row in rows], [row.reading for row in rows]
        hashes = run_hashes(np.frombuffer(b"".join(row.terms for row in rows), np.uint32), _RUN)
        holders = np.repeat(np.arange(len(rows), dtype=np.uint32), [len(row.terms) // 4 for row in rows])
        self._postings = Postings(hashes, holders[: len(hashes)])

    def sharing(self, text: str, least: int, within: Collection[str]) -> list[str]:
        """Returns the ids of these readings' passages that have at least so many of the text's runs, most first."""
        holders, _ = self._postings.holders(run_hashes(terms(text), _RUN), 500)
        places, counts = np.unique(holders, return_counts=True)
        order = np.argsort(-counts, kind="stable")[: (counts >= least).sum()]
        return [self._ids[place] for place in places[order] if self._readings[place] in within]
