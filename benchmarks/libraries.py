"""Three pieces of our own beside the libraries that could replace them: `python -m benchmarks.libraries`.

It needs `pip install bm25s`. Times are processor time.
"""

import tempfile
import time

import bm25s
import numpy as np
from sqlalchemy import select

from benchmarks.retrieval import rows
from storage.library.keywords import K1, B, Keywords, terms
from storage.records import Database
from storage.records.library import Reading, StoredPassage, replace_reading

PASSAGES = 50_000


def timed(work, times=1):
    started = time.process_time()
    results = [work() for _ in range(times)]
    return results[0], 1000 * (time.process_time() - started) / times


def keywords(db: Database) -> None:
    """The index is built again whenever the library changes. Both start from the terms that are stored."""
    sentences = [terms(row["text"]).tobytes() for row in rows("passages")]
    reading = Reading(id="r", owner="o", title="", url="", passages=PASSAGES, revision="r")
    blank = {"owner": "o", "reading": "r", "name": "", "title": "", "url": "", "page": None, "text": "", "vector": b""}
    drawn = np.random.default_rng(0).integers(len(sentences), size=(PASSAGES, 4))
    stored = [b"".join(sentences[at] for at in four) for four in drawn]
    replace_reading(db, reading, [StoredPassage(id=f"{n:05}", terms=t, **blank) for n, t in enumerate(stored)])

    def their_index():
        index, found = bm25s.BM25(k1=K1, b=B), db.all(select(StoredPassage.terms))
        known, ids = np.unique(np.frombuffer(b"".join(found), np.uint32), return_inverse=True)
        passages = [part.tolist() for part in np.split(ids, np.cumsum([len(row) // 4 for row in found[:-1]]))]
        index.index((passages, {str(term): at for at, term in enumerate(known)}), show_progress=False)
        return index

    queries = [claim["claim"] for claim in rows("claims")[:200]]
    (ours, our_build), (theirs, their_build) = timed(lambda: Keywords(db, "")), timed(their_index)
    our_best, our_search = timed(lambda: [ours.scores(query).argmax() for query in queries])
    asked = (theirs.get_tokens_ids(list({*map(str, terms(query))})) for query in queries)
    their_best, their_search = timed(lambda: [theirs.get_scores_from_ids(ids).argmax() for ids in asked])
    print(f"Indexing {PASSAGES:,} passages: ours {our_build:.0f} ms, bm25s {their_build:.0f} ms")
    print(f"  A search: {our_search / len(queries):.1f} ms, {their_search / len(queries):.1f} ms")
    print(f"  The same best passage for {np.equal(our_best, their_best).sum()} of {len(queries)}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        db = Database(f"sqlite:///{folder}/records.sqlite")
        keywords(db)
        db.close()


if __name__ == "__main__":
    main()
