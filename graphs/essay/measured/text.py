"""Words and sentences, as every measure counts them."""

import re
from collections.abc import Iterable

from storage.documents import Document, Span, from_text

WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")


def words(text: str) -> list[str]:
    return WORD.findall(text.lower().replace("’", "'"))


def without(document: Document, sentences: Iterable[Span]) -> Document:
    """The essay with these sentences taken out. Its offsets and numbers are its own."""
    text = document.text
    for sentence in sorted(set(sentences), key=lambda s: -s.start):
        text = text[: sentence.start] + text[sentence.end :].lstrip(" ")
    return document if text == document.text else from_text(text)
