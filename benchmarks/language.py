"""How often language flags touch words that JFLEG's correctors changed: `python -m benchmarks.language [--rules]`.

Rules were chosen and tuned on the odd lines of the file. The even lines are only ever reported on.
"""

import argparse
import csv
import json
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path

from harper import Linter

from benchmarks.marks_data import read
from graphs.language import language_comments
from graphs.language.errors import errors
from graphs.language.fault import Topic
from storage.documents import Span, from_text
from tests.support.shared import DATA

JOINS_LEFT = re.compile(r"[.,;:!?)%]+|n't|'(?:s|re|ve|m|ll|d)?")
WHOLE_SENTENCE = {Topic.LONG.value, Topic.PARAGRAPHS.value}  # these would touch a change without finding it

default_linter = cache(Linter)


@dataclass(frozen=True)
class Line:
    text: str
    words: list[Span]
    changes: list[Span]  # by all four correctors; an insertion counts as the word on each side of it


def read_lines() -> list[Line]:
    files = [
        (DATA / "jfleg" / f"dev.{name}").read_text().splitlines() for name in ("src", "ref0", "ref1", "ref2", "ref3")
    ]
    return [_line(source.split(), [fix.split() for fix in fixes]) for source, *fixes in zip(*files, strict=True)]


def _line(tokens: list[str], corrections: list[list[str]]) -> Line:
    text, words = "", []
    for token in tokens:
        text += " " if text and not JOINS_LEFT.fullmatch(token) and text[-1] != "(" else ""
        words.append(Span(start=len(text), end=len(text) + len(token)))
        text += token
    changes = []
    for corrected in corrections:
        for kind, first, last, _, _ in SequenceMatcher(None, tokens, corrected, autojunk=False).get_opcodes():
            if kind != "equal":
                touched = words[first:last] or words[max(first - 1, 0) : first + 1]
                changes.append(Span(start=touched[0].start, end=touched[-1].end))
    return Line(text, words, changes)


def our_flags(line: Line) -> list[Span]:
    comments = [c for c in language_comments(from_text(line.text)) if c.topic not in WHOLE_SENTENCE]
    return [place for comment in comments for place in (comment, *comment.repeats)]


def every_rule(text: str) -> list[Span]:
    lints = [lint for lint in default_linter().lint(text, language="plaintext") if lint.lint_kind != "Readability"]
    return [Span(start=lint.span.start, end=lint.span.end) for lint in lints]


def by_word_count(line: Line) -> list[Span]:
    """Every twelfth word, which is about as many flags as ours."""
    return line.words[6::12]


def report(name: str, lines: list[Line], flagger: Callable[[Line], list[Span]]) -> None:
    flagged = [(line, flagger(line)) for line in lines]
    right = [any(map(flag.overlaps, line.changes)) for line, flags in flagged for flag in flags]
    found = [any(map(change.overlaps, flags)) for line, flags in flagged for change in line.changes]
    print(
        f"{name:38}{len(right):5} flags, {sum(right) / len(right):.1%} touch a change; "
        f"{sum(found) / len(found):.1%} of changes touched"
    )


def rule_table(lines: list[Line]) -> None:
    """Each rule's precision: all of Harper's as they come, then the ones in use."""
    right: Counter[str] = Counter()
    flags: Counter[str] = Counter()
    for line in lines:
        lints = default_linter().organized_lints(line.text, language="plaintext")
        spans = [(f"Harper {rule}", lint.span.start, lint.span.end) for rule in lints for lint in lints[rule]]
        for rule, start, end in spans + [(f"In use {f.rule}", f.start, f.end) for f in errors(line.text)]:
            flags[rule] += 1
            right[rule] += any(map(Span(start=start, end=end).overlaps, line.changes))
    for rule in sorted(flags, key=lambda rule: (rule[0], -flags[rule])):
        print(f"{rule:42}{right[rule]:4} of {flags[rule]}")


def false_alarms() -> None:
    """On edited technical prose, nearly every flag is false. The odd rows were used in tuning."""
    rows = (DATA / "climate-fever" / "passages.jsonl").read_text().splitlines()[1::2]
    passages = [text for row in rows if (text := json.loads(row)["text"])[0].isupper() and text.endswith(".")]
    pages = [from_text("\n\n".join(passages[at : at + 25])) for at in range(0, len(passages), 25)]
    for name, flagger in (("Rubricate", errors), ("Harper's default rules", every_rule)):
        rate = 1000 * sum(len(flagger(page.text)) for page in pages) / sum(page.words for page in pages)
        print(f"Wikipedia sentences, {name}: {rate:.1f} errors flagged in 1,000 words")


def labelled_comments() -> None:
    """Model-labelled comments on university essays. Rules were mended after the labelling, so some have gone."""
    essays = {(str(essay["writer"]), str(essay["draft"])): essay["text"] for essay in read("argrewrite")}
    starts = cache(lambda key: {comment.start for comment in language_comments(from_text(essays[key]))})
    rows = list(csv.DictReader(Path(__file__).with_name("language_labels.csv").read_text().splitlines()))
    kept = Counter(row["label"] for row in rows if int(row["start"]) in starts((row["writer"], row["draft"])))
    for label, count in Counter(row["label"] for row in rows).most_common():
        print(
            f"ArgRewrite, labelled {label}: {count} of {len(rows)}; {kept[label]} of those places still have a comment"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", action="store_true", help="each rule's precision on the tuning half")
    lines = read_lines()
    if parser.parse_args().rules:
        report("Tuning half", lines[::2], our_flags)
        rule_table(lines[::2])
        return

    report("Rubricate, held-out half", lines[1::2], our_flags)
    report("Harper's default rules", lines[1::2], lambda line: every_rule(line.text))
    report("Word count: every twelfth word", lines[1::2], by_word_count)
    false_alarms()
    labelled_comments()


if __name__ == "__main__":
    main()
