"""Comments on sources: those that are due, those that are not, and their cost: `python -m benchmarks.sources`."""

import random
import re
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import rubricate
from benchmarks.data_sets import PAPERS, college_drafts, read
from benchmarks.scratch import scratch_services
from benchmarks.sources_overlap import library_of
from graphs.citations.audit import audit
from graphs.citations.comments import Topic
from storage.documents import PAPER, Document, from_text
from storage.documents import read as read_document
from storage.library import Library

READINGS = 10
FAULT = re.compile(r"\{([^{}|]*)\|([^{}|]*)(?:\|([^{}|]*))?\}")


def essays() -> Iterator[tuple[str, str, str, list[str]]]:
    """Each one's style, its sound and faulty texts, and the words that mark each fault."""
    for essay in Path(__file__).with_name("sources_essays.txt").read_text(encoding="utf-8").split("\n== ")[1:]:
        style, _, text = essay.replace("\n", "\n\n").partition("\n\n")
        marks = [words for fault in FAULT.finditer(text) if (words := fault[3] or fault[2].strip("()"))]
        yield style, FAULT.sub(r"\1", text), FAULT.sub(r"\2", text), marks


def planted(library: Library) -> None:
    tally: Counter[str] = Counter()
    for style, sound, faulty, marks in essays():
        needless, comments = audit(from_text(sound), library), audit(from_text(faulty), library)
        missed = [words for words in marks if not any(words in comment.quote for comment in comments)]
        tally.update(faults=len(marks), found=len(marks) - len(missed), twins=1, quiet=not needless)
        for fault in [*(f"missed {words}" for words in missed), *(f"{c.topic}: {c.quote}" for c in needless)]:
            print(f"  {style}, “{sound.splitlines()[0]}”: {fault}")
    print("{found} of {faults} planted faults found; no comment on {quiet} of {twins} twins".format_map(tally))


def never_meant_to_cite(library: Library) -> None:
    found = [audit(from_text(row["text"]), library) for row in read("ellipse")]
    print(f"ELLIPSE: a comment on {sum(map(bool, found))} of {len(found)} essays")


def real_writing() -> None:
    """Prints every comment on students' drafts and on published papers, to be read in its context."""
    papers = [read_document(file.name, file.read_bytes(), PAPER) for file in sorted(PAPERS.glob("*.pdf"))]
    parts = {
        "Tuning": [from_text(text) for text in college_drafts(tuned_on=True)],
        "Held out": [from_text(text) for text in college_drafts(tuned_on=False)],
    }
    parts["Papers"] = [paper for paper in papers if isinstance(paper, Document)]
    with library_of({}) as library:
        for part, texts in parts.items():
            found = [(text, comment) for text in texts for comment in audit(text, library)]
            listed = sum(bool(text.references) for text in texts)
            print(f"{part}: {len(found)} comments on {len(texts)} texts, of which {listed} have a list")
            for text, comment in found:
                print(f"  {comment.message}\n    {text.quote(text.sentence_at(comment.start))}")


def quotations() -> None:
    """Runs of words from published PDFs: as they are, with a quoter's liberties, and with one word changed."""
    dice, tally = random.Random(0), Counter[str]()
    with library_of({}) as library:
        for file in sorted(PAPERS.glob("*.pdf"))[:3]:
            paper = read_document(file.name, file.read_bytes(), PAPER)
            assert isinstance(paper, Document)
            library.add(paper, title=file.stem, owner="teacher", key=file.name)
            prose = " ".join(map(paper.quote, paper.body_sentences))
            runs = [run.split() for run in re.findall(r"(?<= )(?:[A-Za-z][a-z-]*[,.]? ){14}", prose)]
            for words in dice.sample(runs, 50):
                at = dice.randrange(2, 12)
                for kind, quoted in {
                    "exact": words,
                    "elided": [words[0].capitalize(), *words[1:5], ". . .", *words[7:10], "[it]", *words[11:]],
                    "altered": [*words[:at], "seldom", *words[at + 1 :]],
                }.items():
                    found = audit(from_text(f'Look. It has "{" ".join(quoted)}" (Roy, 2019, p. 3).'), library)
                    tally[kind] += any(comment.topic == Topic.ALTERED for comment in found)
    print("Of 150 quotations, said to differ: {exact} exact, {elided} elided, {altered} altered".format_map(tally))


def cost() -> None:
    """Whole reviews of unseen essays with no model, in turn with and without the audit. Each is given a list."""
    texts = [row["text"] for row in read("argrewrite") if row["draft"] == 1]
    cited = [sound for _, sound, _, _ in essays()]
    seconds = {True: 0.0, False: 0.0}
    with scratch_services() as services:
        for number in range(READINGS):
            services.library.add(from_text(texts.pop()), title=f"Reading {number}", owner="teacher", key=str(number))
        rubricate.review(text=f"{texts.pop()}\n\n{cited[0]}", services=services)
        for number, (text, ending) in enumerate(zip(texts, cited, strict=False)):
            for audited in (True, False)[:: 1 if number % 2 else -1]:
                with mock.patch("graphs.essay.source_checks.audit", audit if audited else lambda *_: []):
                    started = time.process_time()  # a text of its own, since measures are remembered
                    rubricate.review(text=f"Draft {int(audited)}\n\n{text}\n\n{ending}", services=services)
                    seconds[audited] += (time.process_time() - started) / len(cited)
        started = time.process_time()
        for text, ending in zip(texts, cited, strict=False):
            audit(from_text(f"{text}\n\n{ending}"), services.library)
        print(f"The audit alone: {(time.process_time() - started) / len(cited):.3f} s")
    more = seconds[True] / seconds[False] - 1
    print(
        f"A warm review: {seconds[False]:.3f} s of processor time, and {seconds[True]:.3f} s audited: {more:.0%} more"
    )


def comments() -> None:
    with library_of({}) as library:
        planted(library)
        never_meant_to_cite(library)


if __name__ == "__main__":
    for part in (comments, real_writing, quotations, cost):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
