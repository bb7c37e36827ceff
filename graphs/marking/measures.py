"""An essay as a few numbers."""

from collections import Counter

from pydantic import BaseModel

from graphs.marking.features import count_features, errors_in
from graphs.marking.scorer import shipped
from graphs.marking.substance import substance
from storage.documents import Document

VERSION = 5  # raise it whenever features or weights change, so that stored essays are measured again


class Measures(BaseModel, frozen=True):
    version: int = VERSION
    words: int = 0
    traits: dict[str, float]  # the shipped scorer's estimates, from 1 to 5
    features: dict[str, float]
    errors: dict[str, int] = {}  # by topic


def measure(document: Document) -> Measures:
    features = essay_features(document)
    errors = Counter(fault.topic.value for fault in errors_in(document, document.body_sentences))
    return Measures(words=document.words, traits=shipped().estimate(features), features=features, errors=errors)


def essay_features(document: Document) -> dict[str, float]:
    kept = substance(document)
    padding = 1 - sum(len(document.quote(sentence).split()) for sentence in kept) / max(document.words, 1)
    return {name: round(value, 4) for name, value in {**count_features(document, kept), "padding": padding}.items()}
