"""How often the language rules are right: `python -m benchmarks.language [--list SET]`.

The rules were tuned on JFLEG's odd lines and on the tuning drafts. The rest are only reported on.
"""

import argparse
import re
from collections.abc import Callable
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache

from harper import Linter

from benchmarks.data_sets import college_drafts, read
from graphs.language import language_comments
from graphs.language.errors import errors, own_text
from storage.documents import Document, Span, from_text
from tests.support.shared import DATA

JOINS_LEFT = re.compile(r"[.,;:!?)%]+|n't|'(?:s|re|ve|m|ll|d)?")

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
    comments = language_comments(from_text(line.text))
    return [place for comment in comments for place in (comment, *comment.repeats)]


def every_rule(text: str) -> list[Span]:
    lints = [lint for lint in default_linter().lint(text, language="plaintext") if lint.lint_kind != "Readability"]
    return [Span(start=lint.span.start, end=lint.span.end) for lint in lints]


def report(name: str, lines: list[Line], flagger: Callable[[Line], list[Span]]) -> None:
    flagged = [(line, flagger(line)) for line in lines]
    right = [any(map(flag.overlaps, line.changes)) for line, flags in flagged for flag in flags]
    found = [any(map(change.overlaps, flags)) for line, flags in flagged for change in line.changes]
    print(
        f"{name:38}{len(right):5} flags, {sum(right) / len(right):.1%} touch a change; "
        f"{sum(found) / len(found):.1%} of changes touched"
    )


SETS: dict[str, Callable[[], list[str]]] = {
    "tuning": lambda: college_drafts(tuned_on=True),
    "held-out": lambda: college_drafts(tuned_on=False),
    "learners": lambda: [essay["text"] for essay in read("ellipse")[::2]],
}


def list_flags(documents: list[Document]) -> None:
    """Prints every flag in its context, by rule, for a reader to judge."""
    flags = {
        (fault.rule, text[max(fault.start - 50, 0) : fault.start], text[fault.start : fault.end + 40], fault.message)
        for text in map(own_text, documents)
        for fault in errors(text)
    }
    for rule, before, rest, message in sorted(flags):
        print(" ".join(f"{rule}: {before}▸{rest} | {message}".split()))


def false_alarms() -> None:
    """Prints the rate of flags on edited prose, where most are false. The other rows were used in tuning."""
    passages = [row["text"] for row in read("climate-fever/passages")[1::2]]
    passages = [text for text in passages if text[0].isupper() and text.endswith(".")]
    pages = [from_text("\n\n".join(passages[at : at + 25])) for at in range(0, len(passages), 25)]
    ours, theirs = (
        sum(len(errors(own_text(page))) for page in pages),
        sum(len(every_rule(page.text)) for page in pages),
    )
    print(
        f"Flags in {sum(page.words for page in pages):,} words of Wikipedia: {ours}; Harper's default rules: {theirs}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--list", choices=SETS, help="print every flag on this set")
    if name := parser.parse_args().list:
        list_flags([from_text(text) for text in SETS[name]()])
        return
    lines = read_lines()[1::2]
    report("JFLEG, Rubricate", lines, our_flags)
    report("JFLEG, Harper's default rules", lines, lambda line: every_rule(line.text))
    false_alarms()


if __name__ == "__main__":
    main()
