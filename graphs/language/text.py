"""The parts of an essay that the checks pick out or leave out."""

import re
from collections.abc import Iterable, Sequence

from storage.documents import Document, Span
from storage.text.words import FUNCTION_WORDS, folded_words, words

# Words that are not the writer's own. Marks must open and close like a quotation's, so a stray one hides nothing.
# A quotation in feedback, which may be in any language. Its words are in the one group that is not empty.
IN_QUOTATION_MARKS = re.compile(
    r'"([^"]+)"|„([^“”]+)[“”]|“([^”]+)”|«([^»]+)»|»([^«]+)«|「([^」]+)」|『([^』]+)』'
    r"|(?<!\w)[‘']((?:[^‘’']|(?<=\w)[’'](?=\w))+)[’'](?!\w)"
)
QUOTED = re.compile(
    r"""“[^“”\n]{1,1200}” | (?<![\w.!?])"(?=\S)[^"\n]{1,1200}(?<=\S)"(?!\w)
    | (?<![\w.!?])[‘'](?=\w)(?:[^‘’'\n]|(?<=\w)[’'](?=\w)){1,600}(?<=\S)[’'](?!\w)
    | ^>[^\n]* | (?:https?://|www\.)\S+ | `[^`\n]+`""",
    re.VERBOSE | re.MULTILINE,
)


def content_words(text: str) -> list[str]:
    """Returns the words that carry the subject, cut short so that "student" and "students" are one."""
    return [word.removesuffix("s")[:6] for word in words(text) if word not in FUNCTION_WORDS]


def spaced_words(text: str) -> str:
    """Returns the folded words with a space on each side, so that `in` finds only whole words of one in another."""
    return f" {' '.join(folded_words(text))} "


def word_runs(found: Sequence[str], length: int) -> set[tuple[str, ...]]:
    """Returns every run of so many words in a row."""
    return {tuple(found[at : at + length]) for at in range(len(found) - length + 1)}


def without(document: Document, sentences: Iterable[Span]) -> Document:
    """Returns the essay with these sentences no longer listed, so that nothing measures them.

    Its text and blocks stay as they are. Read its sentences in order, and not by their numbers.
    """
    left_out = {sentence.start for sentence in sentences}
    return document.model_copy(update={"sentences": [s for s in document.sentences if s.start not in left_out]})
