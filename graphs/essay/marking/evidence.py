"""The teacher's marked essays, as arrays to fit on."""

from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel

from graphs.essay.marking.measures import VERSION, Measures
from graphs.essay.marking.scorer import REACH, Array, shipped
from graphs.essay.rubric import Criterion, Rubric

LEAST_SPREAD = 0.3  # a class that hardly varies in a feature must not make a small difference look large
TRAIT_SPREAD = 0.6


class Example(BaseModel, frozen=True):
    """An essay that the teacher has marked."""

    measures: Measures | None = None  # None when it is not in English
    marks: dict[str, float] = {}
    total: float | None = None  # as a share of the maximum, when only a total was given
    model_marks: dict[str, float] = {}


def usable(measures: Measures | None) -> Measures | None:
    return measures if measures and measures.version == VERSION else None


class Evidence:
    """One row an example, with NaN for whatever is missing."""

    def __init__(self, rubric: Rubric, examples: Sequence[Example]) -> None:
        self.examples = examples
        self.criteria = [criterion for criterion in rubric.criteria if markable(criterion)]
        self.columns = [*shipped().traits, *shipped().features]
        measures = [usable(example.measures) for example in examples]
        self.measured = np.array([found is not None for found in measures], dtype=bool)
        self.raw = np.full((len(examples), len(self.columns)), np.nan)
        for row, found in enumerate(measures):
            if found:
                self.raw[row] = self._row(found)
        known = self.raw[self.measured] if self.measured.any() else np.zeros((1, len(self.columns)))
        self.center = known.mean(axis=0)
        # A few essays say little about the class's spread, so it starts from the spread of the shipped set.
        self.spread = np.sqrt((len(known) * known.var(axis=0) + 4) / (len(known) + 4)).clip(min=LEAST_SPREAD)
        self.inputs = self._scaled(self.raw)

    def inputs_of(self, measures: Measures) -> Array:
        return self._scaled(self._row(measures))

    def marks(self, criterion: Criterion) -> Array:
        """Where only a total is known, each criterion is taken to have earned the same share."""
        totals = np.array([example.total for example in self.examples], dtype=float)
        own = np.array([example.marks.get(criterion.name) for example in self.examples], dtype=float)
        return np.where(np.isnan(own), totals * criterion.max, own).clip(0, criterion.max)

    def model_marks(self, criterion: Criterion) -> Array:
        return np.array([example.model_marks.get(criterion.name) for example in self.examples], dtype=float)

    def _scaled(self, raw: Array) -> Array:
        scaled: Array = (raw - self.center) / self.spread
        return scaled.clip(-REACH, REACH)

    def _row(self, measures: Measures) -> Array:
        traits = [(measures.traits[trait] - 3) / TRAIT_SPREAD for trait in shipped().traits]
        return np.concatenate([traits, shipped().standardize(measures.features)])


def markable(criterion: Criterion) -> bool:
    return not criterion.teacher_only and criterion.max > criterion.min
