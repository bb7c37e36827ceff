"""The teacher's marked essays, as arrays to fit on."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

import numpy as np
from pydantic import BaseModel

from graphs.marking.measures import VERSION, Measures
from graphs.marking.scorer import REACH, Array, shipped
from graphs.rubrics import Criterion, Rubric

LEAST_SPREAD = 0.3  # a class that hardly varies in a feature must not make a small difference look large
TRAIT_SPREAD = 0.6
FEWEST = 5  # essays, before the teacher's scale is known

# How the teacher's marks were set: before seeing the bot's, in a sheet, after seeing them, or by letting them stand.
Origin = Literal["unseen", "imported", "seen", "approved"]
INDEPENDENT: tuple[Origin, ...] = ("unseen", "imported")


class Example(BaseModel, frozen=True):
    """An essay that the teacher has marked."""

    measures: Measures | None = None  # None when it is not in English
    marks: dict[str, float] = {}
    total: float | None = None  # as a share of the maximum, when only a total was given
    model_marks: dict[str, float] = {}
    origin: Origin = "unseen"
    outdated: bool = False  # the model in use has not scored it, so any `model_marks` are another's

    @property
    def independent(self) -> bool:
        """Says whether the teacher marked it without seeing the bot's marks, which would pull theirs closer."""
        return self.origin in INDEPENDENT


def usable(measures: Measures | None) -> Measures | None:
    """Returns the measures if this version made them, and otherwise None."""
    return measures if measures and measures.version == VERSION else None


class Evidence:
    """The examples as arrays, with one row for each and NaN for whatever is missing."""

    def __init__(self, rubric: Rubric, examples: Sequence[Example]) -> None:
        self.origins = Counter(example.origin for example in examples)
        self.current = sum(example.independent and not example.outdated for example in examples)
        self.examples = examples = _telling(examples, self.current)
        self.outdated = any(example.outdated and example.model_marks for example in examples)
        self.independent = np.array([example.independent for example in examples], dtype=bool)
        self.totals = np.array([example.total for example in examples], dtype=float)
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
        """Returns an essay's measures as a row, scaled as the examples' are."""
        return self._scaled(self._row(measures))

    def marks(self, criterion: Criterion) -> Array:
        """Returns the teacher's marks. Where only a total is known, each criterion gets the same share of it."""
        own = self.own_marks(criterion)
        return np.where(np.isnan(own), self.totals * criterion.max, own).clip(0, criterion.max)

    def own_marks(self, criterion: Criterion) -> Array:
        """Returns the marks that the teacher gave for this criterion itself."""
        return np.array([example.marks.get(criterion.name) for example in self.examples], dtype=float)

    def model_marks(self, criterion: Criterion) -> Array:
        return np.array([example.model_marks.get(criterion.name) for example in self.examples], dtype=float)

    def _scaled(self, raw: Array) -> Array:
        scaled: Array = (raw - self.center) / self.spread
        return scaled.clip(-REACH, REACH)

    def _row(self, measures: Measures) -> Array:
        traits = [(measures.traits[trait] - 3) / TRAIT_SPREAD for trait in shipped().traits]
        return np.concatenate([traits, shipped().standardize(measures.features)])


def markable(criterion: Criterion) -> bool:
    """Says whether the bot may mark the criterion, and has more than one mark to choose from."""
    return not criterion.teacher_only and criterion.max > criterion.min


def _telling(examples: Sequence[Example], current: int) -> list[Example]:
    """Returns the examples to fit on. Approvals and another model's scores count only while there is little else.

    An approval repeats the bot's own marks, and another model has another bias.
    """
    if current >= FEWEST:
        kept = [example for example in examples if example.origin != "approved"]
        return [example.model_copy(update={"model_marks": {}}) if example.outdated else example for example in kept]
    # Changes without the approvals beside them would make the teacher seem to change every mark.
    tempering = any(example.origin == "seen" for example in examples)
    return [example for example in examples if tempering or example.origin != "approved"]
