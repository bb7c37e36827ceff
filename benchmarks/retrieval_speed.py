"""Search time at 50,000 passages: `python -m benchmarks.retrieval_speed`.

Each passage is four Climate-FEVER sentences drawn at random, about 110 words, so a query's words are common in the
library. Its vector is the mean of theirs, which spares embedding 50,000 texts.
"""

import tempfile
import time
from pathlib import Path

import numpy as np
from sqlalchemy import select

from benchmarks.retrieval import climate_library, options, rows
from benchmarks.scratch import open_library
from storage.library import Library
from storage.library.vectors import matrix
from storage.records.library import Reading, StoredPassage, replace_reading

A_READING = 500  # passages


def fill(folder: Path, count: int) -> None:
    with climate_library(folder / "sentences") as (db, _):
        sentences = db.all(select(StoredPassage).order_by(StoredPassage.id))
    random = np.random.default_rng(0)
    with open_library(folder) as (db, library):
        for number in range(len(library.sources()), count // A_READING):
            name = f"reading-{number}"
            reading = Reading(id=name, owner="benchmark", title=name, url="", passages=A_READING, revision=name)
            drawn = random.integers(len(sentences), size=(A_READING, 4))
            passages = [_joined(f"{name}:{n}", reading, [sentences[i] for i in four]) for n, four in enumerate(drawn)]
            replace_reading(db, reading, passages)


def _joined(name: str, reading: Reading, parts: list[StoredPassage]) -> StoredPassage:
    vector = matrix(part.vector for part in parts).mean(axis=0)
    return StoredPassage(
        id=name,
        owner=reading.owner,
        reading=reading.id,
        name=name,
        title=reading.title,
        url="",
        page=None,
        text=" ".join(part.text for part in parts),
        terms=b"".join(part.terms for part in parts),
        vector=(vector / np.linalg.norm(vector)).tobytes(),
    )


def timed(name: str, library: Library, queries: list[str]) -> None:
    times, cpu = [], time.process_time()
    for query in queries:
        started = time.perf_counter()
        library.search(query)
        times.append(1000 * (time.perf_counter() - started))
    median, slow = np.percentile(times, [50, 95])
    work = 1000 * (time.process_time() - cpu) / len(queries)
    print(f"{name}: median {median:.0f} ms, 95th percentile {slow:.0f} ms, {work:.0f} ms of processor time each")


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--passages", type=int, default=50_000)
    arguments = parser.parse_args()
    queries = [claim["claim"] for claim in rows("claims")[:200]]
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.folder or Path(scratch)
        fill(folder, arguments.passages)
        with open_library(folder) as (db, library):
            library.catch_up()
            library.search("Loading")
            size = sum(source.passages for source in library.sources())
            print(f"{size:,} passages")
            timed("Search", library, queries)
            timed("As a second process, without Chroma's lock", Library(db, folder), queries[:20])


if __name__ == "__main__":
    main()
