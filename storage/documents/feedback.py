"""Rubricate's marked-up essay, sent back as the next draft. What Rubricate added is not the student's work."""

import re

# Students keep these files, so none of these words is ever changed.
ESSAY_FOLLOWS = "Your essay, with comments from Rubricate in the margin"
ESSAY_ENDS = "Your essay ends here. Rubricate leaves out what follows."
_STYLES = "feedback"  # the start of their names

# Before 0.3.0 a file had a title and asides, then the essay, and then sections under some of these headings.
_OLD_GUIDE = "Comments are in the margin, and the rest of the feedback follows the essay."
_OLD_HEADINGS = (
    "From your teacher",
    "Since your last draft",
    "Marks",
    "Strengths",
    "Next steps",
    "Notes",
    "What my check still found in my draft",
)
_FIRST_OLD_HEADING = re.compile(rf"^\f?(?:{'|'.join(_OLD_HEADINGS)})\r?$", re.MULTILINE)
_OLD_OPENING = 600  # characters of title and standing


def is_ours(author: str) -> bool:
    """Whether a margin comment by this author is Rubricate's own."""
    return author.partition(":")[0] == "Rubricate"


def additions(paragraphs: list[tuple[str, str]]) -> list[int]:
    """Which paragraphs of the Word file are Rubricate's, given each one's style and text."""
    if any(style == "feedback title" or text in (ESSAY_FOLLOWS, ESSAY_ENDS) for style, text in paragraphs):
        texts = [text for _, text in paragraphs]
        first = texts.index(ESSAY_FOLLOWS) + 1 if ESSAY_FOLLOWS in texts else len(texts)
        past = texts.index(ESSAY_ENDS) if ESSAY_ENDS in texts else 0
        return [n for n, (style, _) in enumerate(paragraphs) if style.startswith(_STYLES) and not first <= n < past]
    added, opening, closing = [], True, False
    for n, (style, text) in enumerate(paragraphs):
        opening = opening and (style == "aside" or (n, style) == (0, "title"))
        closing = (closing or (style == "heading 1" and text in _OLD_HEADINGS)) and not style.startswith("essay")
        if opening or closing:
            added.append(n)
    return added


def without_feedback(text: str) -> str:
    """The essay alone, from a copy in another format, which has lost its styles."""
    if (at := text.find(_OLD_GUIDE, 0, _OLD_OPENING)) >= 0:
        return _FIRST_OLD_HEADING.split(text[at + len(_OLD_GUIDE) :], maxsplit=1)[0]
    return text.split(ESSAY_FOLLOWS, 1)[-1].split(ESSAY_ENDS, 1)[0]
