"""An essay as a few numbers."""

from collections import Counter

from pydantic import BaseModel

from graphs.marking.features import WORD_KINDS, count_features, errors_in
from graphs.marking.scorer import shipped
from graphs.marking.substance import substance, writing
from storage.documents import Document, Sentence
from storage.text.words import words

VERSION = 6  # raise it whenever features or weights change, so that stored essays are measured again


class Measures(BaseModel, frozen=True):
    """What the scorer made of an essay, and the exact counts that are shown beside its marks."""

    version: int = VERSION
    words: int = 0
    traits: dict[str, float]  # the shipped scorer's estimates, from 1 to 5
    features: dict[str, float]
    errors: dict[str, int] = {}  # by topic; the same errors as get comments
    sentence_length: float = 0  # the mean, in words
    linking_words: int = 0


def measure(document: Document) -> Measures:
    """Returns the measures of the writer's running text. Headings, tables, code and block quotations do not count."""
    features, sentences = essay_features(document), writing(document)
    return Measures(
        words=document.words,
        traits=shipped().estimate(features),
        features=features,
        errors=Counter(fault.topic.value for fault in errors_in(document, sentences)),
        sentence_length=round(_length(document, sentences) / max(len(sentences), 1), 1),
        linking_words=sum(word in WORD_KINDS["linking"] for s in sentences for word in words(document.quote(s))),
    )


def essay_features(document: Document) -> dict[str, float]:
    """Returns the features of the essay's substance, with the share of it that is padding."""
    kept = substance(document)
    padding = 1 - _length(document, kept) / max(_length(document, writing(document)), 1)
    return {name: round(value, 4) for name, value in {**count_features(document, kept), "padding": padding}.items()}


def _length(document: Document, sentences: list[Sentence]) -> int:
    return sum(len(document.quote(sentence).split()) for sentence in sentences)
