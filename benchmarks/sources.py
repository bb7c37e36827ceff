"""Comments on sources: those that are due, those that are not, and their cost. `python -m benchmarks.sources`."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.marks_data import read
from benchmarks.sources_overlap import library_of
from graphs.audit.report import audit
from storage.documents import Document, from_text
from storage.library import Library

FAULT = re.compile(r"\{([^{}|]*)\|([^{}|]*)(?:\|([^{}|]*))?\}")


def essays() -> Iterator[tuple[str, str, str, list[str]]]:
    """Each one's style, its sound and faulty texts, and the words that mark each fault."""
    for essay in Path(__file__).with_name("sources_essays.txt").read_text(encoding="utf-8").split("\n== ")[1:]:
        style, _, text = essay.replace("\n", "\n\n").partition("\n\n")
        marks = [words for fault in FAULT.finditer(text) if (words := fault[3] or fault[2].strip("()"))]
        yield style, FAULT.sub(r"\1", text), FAULT.sub(r"\2", text), marks


def planted(library: Library, opened: Callable[[str], Document] = from_text) -> None:
    tally: Counter[str] = Counter()
    for style, sound, faulty, marks in essays():
        needless, comments = audit(opened(sound), library), audit(opened(faulty), library)
        missed = [words for words in marks if not any(words in comment.quote for comment in comments)]
        tally.update(faults=len(marks), found=len(marks) - len(missed), twins=1, quiet=not needless)
        for fault in [*(f"missed {words}" for words in missed), *(f"{c.topic}: {c.quote}" for c in needless)]:
            print(f"  {style}, “{sound.splitlines()[0]}”: {fault}")
    print("{found} of {faults} planted faults found; no comment on {quiet} of {twins} twins".format_map(tally))


def never_meant_to_cite(library: Library) -> None:
    for name in ("ellipse",):
        found = [audit(from_text(row["text"]), library) for row in read(name)]
        print(f"{name}: a comment on {sum(map(bool, found))} of {len(found)} essays")


def main() -> None:
    with library_of({}) as library:
        planted(library)
        never_meant_to_cite(library)


if __name__ == "__main__":
    main()
