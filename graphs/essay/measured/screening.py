"""Whether there is an essay, and whether it is in English."""

from graphs.essay.measured.text import words
from storage.documents import Document
from storage.errors import Refused

MIN_WORDS = 25
ENGLISH = frozenset(["the", "and", "of", "to", "that", "is", "it", "you", "they", "are", "for", "have", "be", "with", "not", "this", "will", "can", "we", "because"])


def is_english(document: Document) -> bool:
    found = words(document.text)
    return sum(word in ENGLISH for word in found) >= 0.06 * max(len(found), 1)


def require_essay(document: Document, question: str = "") -> None:
    asked = set(words(question))
    if len(document.text.strip()) < 4 * MIN_WORDS or (asked and set(words(document.text)) <= asked):
        raise Refused("There is no essay in it. Send the whole essay, as a file or as pasted text.")
