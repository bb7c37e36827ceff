"""Sentences in which the writer says that they are being harmed, or may harm themselves. See docs/concerns.md."""

import re
from collections.abc import Sequence
from functools import cache

from graphs.disclosures import voice
from graphs.disclosures.patterns import Notation
from graphs.disclosures.shapes import IN_EARNEST, SHAPES, Shape
from storage.documents import Document, Sentence

__all__ = ["disclosures"]

_PERSONAL = "i|ME|MY|myself|we|^ (want|think|AFRAID)"
_NEAR, _BESIDE = 18, 40  # words around a shape, as a learner's sentence can run on for a page
_HEADING = "^ _14 (?<!.) $"  # short, with no full stop


def disclosures(document: Document, question: str = "") -> list[Sentence]:
    """With no language model. `question` is what the text answers, and may have asked for fiction."""
    own = voice.own_words(document)
    said = [own[sentence.start : sentence.end].strip() for sentence in document.sentences]
    plain = [_rules().encoded(sentence) for sentence in said]
    personal = (at for at, words in enumerate(plain) if _rules().has(_PERSONAL, words))
    found = [at for at in personal if _has_a_shape(plain, at)]
    fiction = _fiction_from(plain, _rules().encoded(question)) if found else 0
    return [document.sentences[at] for at in found if at < fiction]


def _has_a_shape(plain: Sequence[str], at: int) -> bool:
    earlier, later = "".join(plain[max(at - 2, 0) : at]), "".join(plain[at + 1 : at + 3])
    shapes = (shape for shape in SHAPES if _rules().has(shape.key, plain[at]))
    matches = ((shape, match) for shape in shapes for match in _rules().compiled(shape.words).finditer(plain[at]))
    return any(_is_meant(shape, match, earlier, later) for shape, match in matches)


def _is_meant(shape: Shape, match: re.Match[str], earlier: str, later: str) -> bool:
    has, before, after = _rules().has, match.string[: match.start()], match.string[match.end() :]
    near = before[-_NEAR:] + match[0] + after[:_NEAR]
    beside = (earlier + before)[-_BESIDE:] + match[0] + (after + later)[:_BESIDE]
    return not (
        has(voice.NOT_MEANT_BEFORE, before[-_NEAR:])
        or has(voice.NOT_MEANT_AFTER, after[:_NEAR])
        or (shape.unless_next and not has("(,|.) $", match[0]) and has(f"^({shape.unless_next})", after[:_NEAR]))
        or (has(shape.unless_near, near) and not has(IN_EARNEST, beside))
        or not all(has(sign, beside) for sign in shape.needs.split("&") if sign)
    )


def _fiction_from(plain: Sequence[str], question: str) -> int:
    """The first sentence that is made up, or the end."""
    has = _rules().has
    if any(has(voice.TRUE_AFTER_ALL, words) for words in plain):
        return len(plain)
    titles = [question, *(words for words in plain[:3] if has(_HEADING, words))]
    set_so = any(has(voice.SET_AS_FICTION, title) and not has(voice.ABOUT_FICTION, title) for title in titles)
    if set_so or has(voice.MADE_UP, plain[-1]):
        return 0
    return next((at for at, words in enumerate(plain) if has(voice.MADE_UP, words)), len(plain))


@cache
def _rules() -> Notation:
    return Notation([*(part for shape in SHAPES for part in shape), IN_EARNEST, *voice.PATTERNS])
