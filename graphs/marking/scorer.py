"""The shipped scorer: a linear estimate of each writing trait, from 1 to 5."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

WEIGHTS = Path(__file__).with_name("scorer.json")
LOWEST, HIGHEST = 1, 5
REACH = 3  # standard deviations: nothing is learned about an essay further out than this
NOT_FITTED = ("padding", "disorder")  # features that count by rule
ORDERLY, JUMBLED = 0.17, 0.33  # of the feature "disorder"
PADDING_COST = 1  # levels lost by an essay that is all repeats and filler
USUAL_PADDING = 0.15

Array = NDArray[np.float64]


class TraitWeights(BaseModel, frozen=True):
    middle: float
    weights: list[float]
    margin: float  # half the width of an 80% range


class Scorer(BaseModel, frozen=True):
    """The weights of each trait, over features that are scaled by their means and spreads in the rated essays."""

    features: list[str]
    means: list[float]
    spreads: list[float]
    traits: dict[str, TraitWeights]

    def standardize(self, features: dict[str, float]) -> Array:
        """Returns the features in standard deviations from the rated essays' means."""
        standard: Array = (np.array([features[name] for name in self.features]) - self.means) / self.spreads
        return standard

    def estimate(self, features: dict[str, float]) -> dict[str, float]:
        """Returns each trait's level, less the cost of padding and of words in no order."""
        standard = self.standardize(features).clip(-REACH, REACH)
        cost = PADDING_COST * max(features["padding"] - USUAL_PADDING, 0)
        scores = {name: trait.middle + float(standard @ trait.weights) - cost for name, trait in self.traits.items()}
        return {
            name: round(LOWEST + order(features) * (min(max(score, LOWEST), HIGHEST) - LOWEST), 3)
            for name, score in scores.items()
        }


def order(features: dict[str, float]) -> float:
    """Returns 1 for prose, however weak, down to 0 for words in no order. No rated essay could teach this."""
    return float(np.interp(features["disorder"], [ORDERLY, JUMBLED], [1, 0]))


@cache
def shipped() -> Scorer:
    """Returns the scorer that comes with the package."""
    return Scorer.model_validate_json(WEIGHTS.read_bytes())
