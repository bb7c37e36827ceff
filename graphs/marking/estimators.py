"""A criterion's mark from the measures, fitted to many of the teacher's marks, and its blend with a model's."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from graphs.marking.evidence import TRAIT_SPREAD, Evidence
from graphs.marking.regression import PRIOR_COUNT, Line, fit_line, shrunk_spread
from graphs.marking.scorer import HIGHEST, LOWEST, Array, shipped
from graphs.rubrics import Criterion

Rows = NDArray[np.intp]

EIGHTY = 1.28  # standard deviations on each side of an 80% range
# Beliefs before any example, as shares of a criterion's scale.
MARK_SPREAD = 0.17
TEACHER_OFFSET = 0.3
MODEL_MISS = 0.17
SHARED_MISS = 0.4  # the correlation between the model's misses and the measures'; assumed
# On a teacher's own criterion, better, fuller and better argued writing tends to earn more. In standard deviations.
OWN_PRIOR = {"overall": 0.3, "length": 0.1, "distinct_words": 0.05, "other_views": 0.05, "support": 0.05}
MAIN_LEEWAY, OTHER_LEEWAY = 0.1, 0.025
ONE_CLASS = 30  # examples; fifty weights would fit their noise, so the leeway widens only past this


@dataclass(frozen=True)
class Estimator:
    """A fitted line, with how far it misses."""

    line: Line
    rows: Rows  # the examples behind it
    misses: Array  # held out, for every example, with NaN where it had nothing to say
    error: float

    @property
    def count(self) -> int:
        return len(self.rows)


def on_scale(criterion: Criterion, level: float) -> float:
    """Converts a level of the shipped scorer, from 1 to 5, to the criterion's scale."""
    return criterion.min + (level - LOWEST) / (HIGHEST - LOWEST) * (criterion.max - criterion.min)


def shipped_error(criterion: Criterion) -> float:
    """Returns the shipped scorer's standard error, on the criterion's scale."""
    return (
        on_scale(criterion, LOWEST + shipped().traits[criterion.trait or "overall"].margin) - criterion.min
    ) / EIGHTY


def from_measures(criterion: Criterion, marks: Array, evidence: Evidence) -> Estimator | None:
    """Fits a weight for each measure to these marks, or returns None if no essay has both."""
    rows = np.flatnonzero(evidence.measured & ~np.isnan(marks))
    if not len(rows):
        return None
    known, span = marks[rows], criterion.max - criterion.min
    spread = shrunk_spread(known - known.mean(), MARK_SPREAD * span / 2)
    main = {*OWN_PRIOR, criterion.trait}
    leeway = spread * np.array([MAIN_LEEWAY if name in main else OTHER_LEEWAY for name in evidence.columns])
    leeway *= np.sqrt(max(len(rows) / ONE_CLASS, 1))
    if criterion.trait:
        # Start from the shipped estimate, and let go of its slope as the teacher's own spread becomes known.
        column, level = evidence.columns.index(criterion.trait), span / (HIGHEST - LOWEST)
        slope, learned = TRAIT_SPREAD * level * evidence.spread[column], len(rows) / (len(rows) + 2 * PRIOR_COUNT)
        prior = np.zeros(len(leeway))
        prior[column] = (1 - learned) * slope + learned * 0.6 * spread
        anchor = (on_scale(criterion, 3 + TRAIT_SPREAD * evidence.center[column]), TEACHER_OFFSET * span)
        error = shipped_error(criterion)
        noise = max(0.8 * spread, (1 - learned) * 1.5 * error)
    else:
        prior = spread * np.array([OWN_PRIOR.get(name, 0) for name in evidence.columns])
        anchor, noise, error = (float(known.mean()), 100 * span), 0.8 * spread, spread
    return _estimator(fit_line(evidence.inputs[rows], known, prior, leeway, noise, anchor), rows, marks, error)


def blend(model_error: float, measured_error: float) -> tuple[float, float]:
    """Returns the model's share of the blend that misses least, and that blend's error."""
    errors = np.array([model_error, measured_error])
    covariance = np.outer(errors, errors) * np.where(np.eye(2), 1, SHARED_MISS)
    weights = np.linalg.solve(covariance, np.ones(2)).clip(min=0)
    weights /= weights.sum()
    return float(weights[0]), float(np.sqrt(weights @ covariance @ weights))


def _estimator(line: Line, rows: Rows, marks: Array, prior_error: float) -> Estimator:
    misses = np.full(len(marks), np.nan)
    misses[rows] = line.held_out - marks[rows]
    return Estimator(line, rows, misses, shrunk_spread(misses[rows], prior_error))
