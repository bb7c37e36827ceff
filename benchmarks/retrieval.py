"""How often a deciding Climate-FEVER passage is among those found: `python -m benchmarks.retrieval`."""

import argparse
import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.data_sets import read
from benchmarks.scratch import open_library
from graphs.clients.model import ModelSession
from graphs.facts.research import Research, retrieve
from storage.library import Library
from storage.records import Database


def rows(name: str) -> list[dict[str, Any]]:
    return read(f"climate-fever/{name}")


def deciding(claim: dict[str, Any]) -> set[str]:
    return {passage for passage, label in claim["evidence"].items() if label != "NOT_ENOUGH_INFO"}


def options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--folder", type=Path, help="keep the library here, so that the next run need not build it")
    return parser


@contextmanager
def climate_library(folder: Path | None, titles: bool = True) -> Iterator[tuple[Database, Library]]:
    fields = ("id", "text", "article") if titles else ("id", "text")
    data = "\n".join(json.dumps({field: row[field] for field in fields}) for row in rows("passages"))
    with open_library(folder) as (db, library):
        library.add_file("passages.jsonl", data.encode(), owner="benchmark")
        library.catch_up()
        yield db, library


def share(hits: int, total: int) -> str:
    """With its 95% Wilson interval."""
    if not total:
        return "none of 0"
    middle, spread = hits + 1.92, 1.96 * math.sqrt(hits * (total - hits) / total + 0.96)
    low, high = (max(middle + sign * spread, 0) / (total + 3.84) for sign in (-1, 1))
    return f"{hits} of {total} = {hits / total:.1%} ({low:.0%} to {high:.0%})"


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--no-titles", action="store_true", help="add only each row's id and text")
    arguments = parser.parse_args()
    claims = [claim for claim in rows("claims") if deciding(claim)]
    with climate_library(arguments.folder, not arguments.no_titles) as (db, library):
        research = Research(ModelSession(None, db, "benchmark"), library)
        searches = {
            "A search's top five": [library.search(claim["claim"]) for claim in claims],
            "Its top twelve": [library.search(claim["claim"], 12) for claim in claims],
            "Shown to the grader": [retrieve(claim["claim"], research).passages for claim in claims],
        }
    for name, results in searches.items():
        hits = [any(p.id in deciding(claim) for p in found) for claim, found in zip(claims, results, strict=True)]
        # The fusion's settings were chosen on every other claim.
        for half, its in (("held-out", hits[1::2]), ("tuning", hits[0::2])):
            print(f"{name}, {half} half: {share(sum(its), len(its))}")


if __name__ == "__main__":
    main()
