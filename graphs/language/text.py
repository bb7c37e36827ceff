"""Words and sentences, as every measure counts them."""

import re
from collections.abc import Iterable

from storage.documents import Document, Span, from_text

WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")
# Words that are not the writer's own. Marks must open and close like a quotation's, so a stray one hides nothing.
QUOTED = re.compile(
    r"""“[^“”\n]{1,1200}” | (?<![\w.!?])"(?=\S)[^"\n]{1,1200}(?<=\S)"(?!\w)
    | (?<![\w.!?])[‘'](?=\w)(?:[^‘’'\n]|(?<=\w)[’'](?=\w)){1,600}(?<=\S)[’'](?!\w)
    | ^>[^\n]* | (?:https?://|www\.)\S+ | `[^`\n]+`""",
    re.VERBOSE | re.MULTILINE,
)


def words(text: str) -> list[str]:
    return WORD.findall(text.lower().replace("’", "'"))


def word_set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


FUNCTION_WORDS = word_set("""
    a about after all also am an and any are as at be because been before being both but by can can't could did didn't
    do does doesn't don't each even every for from had has have he her here him his how i i'm if in into is it it's its
    just many may me might more most much must my no not of on one only or other our out over own same she should so
    some such than that the their them then there these they this those through to too up us very was we were what when
    where whether which while who why will with without would you your
""")


def content_words(text: str) -> list[str]:
    """The words that carry the subject, cut short so that "student" and "students" are one."""
    return [word.removesuffix("s")[:6] for word in words(text) if word not in FUNCTION_WORDS]


def without(document: Document, sentences: Iterable[Span]) -> Document:
    """The essay with these sentences taken out. Its offsets and numbers are its own."""
    text = document.text
    for sentence in sorted(set(sentences), key=lambda s: -s.start):
        text = text[: sentence.start] + text[sentence.end :].lstrip(" ")
    return document if text == document.text else from_text(text, [document.quote(q) for q in document.quotations])
