"""The few rules of Harper that are right 19 times in 20, and its dictionaries."""

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from harper import Dialect, Lint, Linter

from graphs.language.fault import Fault, Topic

# Each rule's topic, and the reason that is given with its correction.
RULES = {
    "ThenThan": (Topic.CONFUSED, "“Than” compares, and “then” is about time."),
    "OpenCompounds": (Topic.ONE_WORD, ""),
}
# A text is linted in pieces, so that a book-length essay does not keep the linter from everyone else.
PIECE = re.compile(r"(?s).{1,4000}(?:\n|\Z)|.{1,4000}[.!?]\s|.{1,4000}\s|.{1,4000}")

# Harper builds spelling tables for each thread that calls it: 5 MB at once, and 64 MB more at the first word that is
# like no other. So it has one thread of its own, which also suits a linter, since that serves one caller at a time.
_harper = ThreadPoolExecutor(1, thread_name_prefix="harper")


def harper_faults(text: str) -> Iterator[Fault]:
    """Yields what the chosen rules find, each with Harper's first correction."""
    for piece in PIECE.finditer(text):
        for rule, lints in _lint(piece[0], Dialect.AMERICAN, tuple(RULES)).items():
            for lint in (lint for lint in lints if lint.suggestions):
                topic, reason = RULES[rule]
                message = f"Write “{lint.suggestions[0].replacement_text}”, not “{lint.problem_text}”. {reason}"
                start, end = piece.start() + lint.span.start, piece.start() + lint.span.end
                yield Fault(start, end, topic, message.strip(), rule)


def unknown_words(text: str, dialect: Dialect) -> list[Lint]:
    """Returns the words that this variety's dictionary lacks, each with the words that are like it."""
    return _lint(text, dialect, ("SpellCheck",))["SpellCheck"]


def _lint(text: str, dialect: Dialect, rules: tuple[str, ...]) -> dict[str, list[Lint]]:
    # Harper takes gigabytes to look for words like one of 2,000 letters, as from a key that was held down.
    text = re.sub(r"[^\s,.]{46,}", lambda word: "*" * len(word[0]), text)
    return _harper.submit(
        lambda: _linter(dialect, rules).organized_lints(text, language="plaintext", dedup=False)
    ).result()


@cache
def _linter(dialect: Dialect, rules: tuple[str, ...]) -> Linter:
    linter = Linter(dialect)
    linter.set_lint_config({rule: rule in rules for rule in linter.get_lint_config()})
    return linter
