"""A teacher's own comments as they type them: on each line, where in the essay it belongs, and then the comment."""

import re
from collections.abc import Sequence

from bot.classroom.marks import OwnComment
from storage.documents import BlockKind, Document
from storage.errors import Refused

_QUOTES = "\"“”„'‘’"
_ON_A_PARAGRAPH = re.compile(r"(?:paragraph|para\.?|¶)\s*(\d{1,4})\b[\s:.,–—-]*(\w.*|[^\s:.,–—-].*)", re.IGNORECASE)
_MOST_WORDS_QUOTED = 12


def read_comments(lines: Sequence[str], essay: Document, known: Sequence[OwnComment]) -> list[OwnComment]:
    """Return the comment on each line. One that still starts as a `known` comment's line does keeps that place."""
    unused, comments = list(known), []
    for line in filter(None, map(str.strip, lines)):
        same = next((comment for comment in unused if as_line(comment) == line), None)
        alike = same or next((c for c in unused if line.startswith(_opening(c)) and as_line(c) not in lines), None)
        if alike is None:
            comments.append(_on_a_paragraph(line, essay) or _on_quoted_words(line, essay))
        else:
            unused.remove(alike)
            comments.append(same or alike.model_copy(update={"message": line.removeprefix(_opening(alike)).strip()}))
    return comments


def as_line(comment: OwnComment) -> str:
    """Return a comment as a line to edit."""
    return _opening(comment) + " ".join(comment.message.split())


def _opening(comment: OwnComment) -> str:
    return f'"{" ".join(comment.quote.split()[:_MOST_WORDS_QUOTED])}" '


def _on_a_paragraph(line: str, essay: Document) -> OwnComment | None:
    """Read a line such as "Paragraph 3: so what?". Titles, lists and block quotations are not counted."""
    if (found := _ON_A_PARAGRAPH.fullmatch(line)) is None:
        return None
    paragraphs = [span for span in essay.paragraphs if essay.kind_at(span.start) == BlockKind.PROSE]
    if not 1 <= int(found[1]) <= len(paragraphs):
        raise Refused(f"There is no paragraph {found[1]}: the essay has {len(paragraphs)}.")
    span = paragraphs[int(found[1]) - 1]
    return OwnComment(start=span.start, end=span.end, quote=essay.quote(span), message=found[2])


def _on_quoted_words(line: str, essay: Document) -> OwnComment:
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
