"""Keyword search: BM25 over stemmed words, in memory.

This is ours, and not bm25s, because the index is built again whenever the library changes, while the next search waits.
At 50,000 passages that takes 0.5 s, and 5.5 s with bm25s, which ranks the same and saves 4 ms a search.
"""

import zlib
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import select

from storage.records import Database
from storage.records.library import StoredPassage
from storage.text.stems import stems

K1, B = 1.2, 0.75


def terms(text: str) -> NDArray[np.uint32]:
    """Returns the text's stems as numbers. They are stored with a passage, so that the index loads without its text."""
    return np.array([zlib.crc32(stem.encode()) for stem in stems(text)], dtype=np.uint32)


class Keywords:
    """The index of one version of the library. It never changes, so threads share it freely."""

    def __init__(self, db: Database, version: str) -> None:
        with db.read() as session:
            rows = session.execute(select(StoredPassage.id, StoredPassage.reading, StoredPassage.terms)).all()
        self.version = version
        self.ids = [row.id for row in rows]
        self.places = {passage_id: place for place, passage_id in enumerate(self.ids)}
        self._readings, self._reading_of = np.unique([row.reading for row in rows], return_inverse=True)
        lengths = np.array([len(row.terms) // 4 for row in rows], dtype=np.int64)
        self._damping = K1 * (1 - B + B * lengths * len(rows) / max(lengths.sum(), 1))
        # One sorted number for each use of a word: the term in its high half, the passage in its low half.
        self._uses = np.frombuffer(b"".join(row.terms for row in rows), np.uint32).astype(np.uint64)
        self._uses <<= np.uint64(32)
        self._uses |= np.repeat(np.arange(len(rows), dtype=np.uint32), lengths)
        self._uses.sort()

    def scores(self, query: str) -> NDArray[np.float64]:
        """Returns each passage's score for the query, as a share of the best one's."""
        scores = np.zeros(len(self.ids))
        for term in set(terms(query).tolist()):
            bounds = np.array([term << 32, term << 32 | 0xFFFFFFFF], dtype=np.uint64)
            first, last = self._uses.searchsorted(bounds)
            places, counts = np.unique(self._uses[first:last].astype(np.uint32), return_counts=True)
            rarity = np.log(1 + (len(self.ids) - len(places) + 0.5) / (len(places) + 0.5))
            scores[places] += rarity * counts / (counts + self._damping[places])
        return scores / (scores.max(initial=0) or 1)

    def best(self, scores: NDArray[np.float64], count: int, within: Collection[str]) -> list[str]:
        """Returns the ids of the passages that score highest, of all readings or just those `within`."""
        if within:
            scores = scores * np.isin(self._readings, list(within))[self._reading_of]
        return [self.ids[place] for place in np.argsort(-scores, kind="stable")[:count] if scores[place] > 0]
