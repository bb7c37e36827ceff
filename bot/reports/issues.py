"""What the bot's check found in its own draft, in words."""

from collections.abc import Sequence

from graphs.gate import Issue

KINDS = {
    "citation": "its source did not back it up",
    "coverage": "something was missing",
    "empty": "it could not be read",
    "factual": "its verdict was in doubt",
    "fit": "it did not fit the rest of the review",
    "incomplete": "part of the answer may be missing",
    "marks": "it put a mark in the wrong place",
    "privacy": "it drew on other work",
    "quotation": "it quoted words that are not there",
    "range": "it was outside the scale",
    "rewrite": "it did the writing for you",
    "sentence": "it pointed at a sentence that is not there",
    "unchecked": "it was not confirmed against its sources",
    "unkind": "its tone was wrong",
    "unsupported": "its sources did not back it up",
    "vague": "it was too vague",
    "wrong": "it may have been mistaken",
}


def issue_lines(issues: Sequence[Issue], *, in_full: bool) -> list[str]:
    """The blocking ones first. An issue's own words can repeat what was blocked, or name a mark: teachers only."""
    lines = []
    for issue in sorted(issues, key=lambda issue: not issue.blocking):
        words = issue.message if in_full and issue.message else KINDS.get(issue.kind, "it did not pass")
        lines.append(f"{issue.part.capitalize() or 'The draft'}{' (blocking)' * issue.blocking}: {words}")
    return list(dict.fromkeys(lines))
