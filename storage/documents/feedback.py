"""Rubricate's marked-up essay, sent back as the next draft. What Rubricate added is not the student's work."""

import re
from typing import Literal, get_args

# Students keep these files, so nothing is ever taken off this list, or reworded.
Heading = Literal[
    "From your teacher",
    "Since your last draft",
    "Marks",
    "Strengths",
    "Next steps",
    "Notes",
    "What my check still found in my draft",
]
GUIDE = "Comments are in the margin, and the rest of the feedback follows the essay."
_FIRST_HEADING = re.compile(rf"^\f?(?:{'|'.join(get_args(Heading))})\r?$", re.MULTILINE)
_OPENING = 600  # characters of title and standing


def is_ours(author: str) -> bool:
    """Whether a margin comment by this author is Rubricate's own."""
    return author.partition(":")[0] == "Rubricate"


def additions(paragraphs: list[tuple[str, str]]) -> list[int]:
    """Which paragraphs of the Word file are Rubricate's, given each one's style and text."""
    added, opening, closing = [], True, False
    for n, (style, text) in enumerate(paragraphs):
        opening = opening and (style == "aside" or (n, style) == (0, "title"))
        closing = (closing or (style == "heading 1" and text in get_args(Heading))) and not style.startswith("essay")
        if opening or closing:
            added.append(n)
    return added


def without_feedback(text: str) -> str:
    """The essay alone, from a copy of the marked-up file in another format, which has lost its styles."""
    if (at := text.find(GUIDE, 0, _OPENING)) < 0:
        return text
    return _FIRST_HEADING.split(text[at + len(GUIDE) :], maxsplit=1)[0]
