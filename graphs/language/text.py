"""The parts of an essay that the checks pick out or leave out."""

import re
from collections.abc import Iterable

from storage.documents import Document, Span, from_text
from storage.text.words import FUNCTION_WORDS, words

# Words that are not the writer's own. Marks must open and close like a quotation's, so a stray one hides nothing.
QUOTED = re.compile(
    r"""“[^“”\n]{1,1200}” | (?<![\w.!?])"(?=\S)[^"\n]{1,1200}(?<=\S)"(?!\w)
    | (?<![\w.!?])[‘'](?=\w)(?:[^‘’'\n]|(?<=\w)[’'](?=\w)){1,600}(?<=\S)[’'](?!\w)
    | ^>[^\n]* | (?:https?://|www\.)\S+ | `[^`\n]+`""",
    re.VERBOSE | re.MULTILINE,
)


def content_words(text: str) -> list[str]:
    """Returns the words that carry the subject, cut short so that "student" and "students" are one."""
    return [word.removesuffix("s")[:6] for word in words(text) if word not in FUNCTION_WORDS]


def without(document: Document, sentences: Iterable[Span]) -> Document:
    """Returns the essay with these sentences taken out. Its offsets and numbers are its own."""
    text = document.text
    for sentence in sorted(set(sentences), key=lambda s: -s.start):
        text = text[: sentence.start] + text[sentence.end :].lstrip(" ")
    return document if text == document.text else from_text(text, [document.quote(q) for q in document.quotations])
