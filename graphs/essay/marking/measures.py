"""An essay as a few numbers."""

import math
from typing import get_args

from pydantic import BaseModel

from graphs.essay.measured import language_comments
from graphs.essay.rubric import Trait
from storage.documents import Document

VERSION = 0


class Measures(BaseModel, frozen=True):
    version: int = VERSION
    traits: dict[str, float]
    features: dict[str, float]


def measure(document: Document) -> Measures:
    """A first cut, from the error rate alone; the fitted scorer replaces it."""
    errors = len(language_comments(document)) / max(document.words, 1)
    features = {"length": math.log1p(document.words), "errors": errors}
    return Measures(traits=dict.fromkeys(get_args(Trait), max(3.5 - 20 * errors, 1)), features=features)
