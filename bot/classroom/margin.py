"""A teacher's own comments as they type them: on each line, some of the essay's words in quotes, then the comment."""

import re
from collections.abc import Sequence

from bot.classroom.marks import OwnComment
from storage.documents import Document
from storage.errors import Refused

_QUOTES = "\"“”„'‘’"


def read_comments(typed: str, essay: Document) -> list[OwnComment]:
    return [_comment(line.strip(), essay) for line in typed.splitlines() if line.strip()]


def as_lines(comments: Sequence[OwnComment]) -> str:
    return "\n".join(f'"{" ".join(comment.quote.split())}" {comment.message}' for comment in comments)


def _comment(line: str, essay: Document) -> OwnComment:
    """Split a typed line into the quoted words and the comment.

    The words and the comment may both hold quotation marks, so the longest start that is in the essay is taken.
    """
    ends = [n for n, mark in enumerate(line) if mark in _QUOTES and line[1:n].strip()] if line[0] in _QUOTES else []
    for end in reversed(ends):
        message = line[end + 1 :].lstrip(" :,-–—")
        if message and not line[end + 1].isalnum() and (found := _find(line[1:end], essay)):
            return OwnComment(start=found.start(), end=found.end(), quote=found[0], message=message)
    cause = "quotes words that are not in the essay, or has no comment" if ends else "does not start with quoted words"
    raise Refused(f"The line “{line[:40]}” {cause}.")


def _find(words: str, essay: Document) -> re.Match[str] | None:
    pattern = re.sub(f"[{_QUOTES}]", f"[{_QUOTES}]", r"\s+".join(map(re.escape, words.split())))
    whole = re.search(rf"(?<!\w){pattern}(?!\w)", essay.text, re.IGNORECASE)
    return whole or re.search(pattern, essay.text, re.IGNORECASE)
