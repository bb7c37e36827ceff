"""Shared wording: what is flagged, and how the time grows. `python -m benchmarks.sources_overlap [flags] [speed]`."""

import random
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from benchmarks.data_sets import read
from benchmarks.scratch import open_library
from graphs.citations.overlap import Comparison, HandIn, Overlap, phrases_of
from storage.documents import Document, from_text
from storage.library import Library


@contextmanager
def library_of(readings: Mapping[str, str]) -> Iterator[Library]:
    with open_library() as (_, library):
        for title, text in readings.items():
            library.add(from_text(text), title=title, owner="teacher", key=title)
        yield library


def compared(essays: Mapping[str, Document], library: Library) -> dict[str, Overlap]:
    hand_ins = [HandIn(name, name, phrases_of(essay)) for name, essay in essays.items()]
    comparison = Comparison(hand_ins, essays.__getitem__, library)
    return {hand_in.id: comparison.of(hand_in) for hand_in in hand_ins}


def learners() -> None:
    """Essays written apart, each prompt as a class, and with no question given."""
    classes: dict[str, dict[str, Document]] = defaultdict(dict)
    for row in read("ellipse"):
        classes[row["prompt"]][row["id"]] = from_text(row["text"])
    with library_of({}) as library:
        found = [overlap for essays in classes.values() for overlap in compared(essays, library).values()]
    print(f"ELLIPSE: {sum(overlap.flagged for overlap in found)} of {len(found)} flagged")


def copied_answers() -> None:
    rows = read("plagiarism")
    answers = [row for row in rows if row["kind"] != "source"]
    with library_of({row["id"]: row["text"] for row in rows if row["kind"] == "source"}) as library:
        found = compared({row["id"]: from_text(row["text"]) for row in answers}, library)
    flagged = Counter(row["kind"] for row in answers if found[row["id"]].flagged)
    print(", ".join(f"{kind}: {flagged[kind]} of {n}" for kind, n in Counter(r["kind"] for r in answers).items()))


def speed() -> None:
    """ELLIPSE has too few essays, so each is there twice, once with its words sorted anew. One in 20 has a copy."""
    dice = random.Random(0)
    texts = [row["text"] for row in read("ellipse")]
    texts += [" ".join(dice.sample(words, len(words))) for words in map(str.split, texts)]
    dice.shuffle(texts)
    with library_of({row["id"]: row["text"] for row in read("plagiarism") if row["kind"] == "source"}) as library:
        compared({"warm": from_text(texts[-1])}, library)
        for size in (300, 3000):
            started = time.process_time()
            own = [text + f"\n\n{texts[n + 1][:500]}" * (n % 20 == 0) for n, text in enumerate(texts[:size])]
            found = compared({str(n): from_text(text) for n, text in enumerate(own)}, library)
            seconds, copies = time.process_time() - started, sum(found[str(n)].flagged for n in range(0, size, 20))
            print(f"{size} essays: {seconds:.1f} s of processor time; {copies} of {size // 20} copies flagged")


if __name__ == "__main__":
    for name, parts in {"flags": (learners, copied_answers), "speed": (speed,)}.items():
        for part in parts if name in sys.argv or len(sys.argv) == 1 else ():
            part()
