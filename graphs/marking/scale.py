"""A marker's scores moved to the teacher's scale: one offset for all criteria, and more only as the marks support it.

The marker is a model, or the shipped scorer. Everything here is in shares of a criterion's range.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from graphs.marking.estimators import MODEL_MISS, OWN_PRIOR, TEACHER_OFFSET, Estimator, Rows, on_scale
from graphs.marking.evidence import FEWEST, TRAIT_SPREAD, Evidence
from graphs.marking.regression import Line, shrunk_spread
from graphs.marking.scorer import Array
from graphs.rubrics import Criterion

ESSAY_MISS = 0.11  # how far an essay's total falls from the line
_ALONE, _WITH_WRITING = (1.0,), (0.85, 0.3)  # the weights of the score and the writing, before any mark
_LEEWAY = 0.15  # how far a weight is believed to be from that
_WRITING_UNIT = 0.3  # makes the writing vary in a class about as much as its marks do
_MOST_STRETCH = 4.0
_SPREAD_COUNT = 10  # marks from which the teacher's spread is half believed
_OWN_OFFSET_COUNT = 8  # marks from which half of a criterion's own offset is believed
_DOUBT = 0.25  # over the count of marks, widens a range whose own width is estimated from few
_MOST_FOLDS = 50


def model_lines(evidence: Evidence, with_writing: bool) -> dict[str, Estimator]:
    """Fits each criterion a line that takes the model's score, and then `writing_of` the essay if `with_writing`."""
    criteria = evidence.criteria
    if not criteria:
        return {}
    scores = np.column_stack([evidence.model_marks(criterion) for criterion in criteria])
    marks = np.column_stack([evidence.own_marks(criterion) for criterion in criteria])
    return _estimators(criteria, scores, marks, evidence, with_writing)


def trait_lines(evidence: Evidence) -> dict[str, Estimator]:
    """Fits each tied criterion a line from its shipped estimate. The line takes `Evidence.inputs_of` the essay."""
    criteria = [criterion for criterion in evidence.criteria if criterion.trait]
    if not criteria:
        return {}
    # Each shipped estimate is itself a line through the inputs.
    columns = np.array([[name == c.trait for c in criteria] for name in evidence.columns], dtype=float)
    middles = np.array(
        [on_scale(c, 3 + TRAIT_SPREAD * at) for c, at in zip(criteria, evidence.center @ columns, strict=True)]
    )
    slopes = columns * evidence.spread[:, None] * [on_scale(c, 1 + TRAIT_SPREAD) - c.min for c in criteria]
    marks = np.column_stack([evidence.own_marks(criterion) for criterion in criteria])
    found = _estimators(criteria, middles + evidence.inputs @ slopes, marks, evidence, with_writing=True)
    lines = {}
    for criterion, middle, slope in zip(criteria, middles, slopes.T, strict=True):
        if fitted := found.get(criterion.name):
            score, writing = fitted.line.weights
            weights = score * slope + writing * _writing_weights(evidence)
            line = replace(fitted.line, offset=fitted.line.offset + score * middle, weights=weights)
            lines[criterion.name] = replace(fitted, line=line)
    return lines


def writing_of(inputs: Array, evidence: Evidence) -> Array:
    """Returns how far the measures put an essay above or below the marked ones."""
    writing: Array = inputs @ _writing_weights(evidence)
    return writing


def _writing_weights(evidence: Evidence) -> Array:
    return np.array([_WRITING_UNIT * OWN_PRIOR.get(name, 0) for name in evidence.columns])


@dataclass(frozen=True)
class _Class:
    """The marked essays, with a row for each essay and a column for each criterion."""

    inputs: Array  # with a third axis: the score, then perhaps the writing
    marks: Array  # NaN wherever the mark or the score is missing
    worth: Array  # each cell's part in its essay's total

    def fit(self, rows: Rows) -> tuple[Array, Array]:
        """Returns each criterion's offset, and the weights that they share."""
        inputs, marks, worth = self.inputs[rows], self.marks[rows], self.worth[rows]
        prior = np.array(_ALONE if inputs.shape[2] == 1 else _WITH_WRITING)
        if not len(rows):  # the only example is being held out
            return np.zeros(marks.shape[1]), np.eye(len(prior))[0]
        essays, totals = np.nansum(inputs * worth[..., None], axis=1), np.nansum(marks * worth, axis=1)
        middle = essays.mean(axis=0)
        weights = _weights(essays - middle, totals - totals.mean(), prior)
        believed = len(rows) / (len(rows) + (ESSAY_MISS / TEACHER_OFFSET) ** 2)
        shared = middle[0] + believed * (totals.mean() - middle[0]) - middle @ weights
        apart = marks - inputs @ weights
        apart -= np.nansum(apart * worth, axis=1, keepdims=True)
        return shared + np.nansum(apart, axis=0) / ((worth > 0).sum(axis=0) + _OWN_OFFSET_COUNT), weights


def _weights(essays: Array, totals: Array, prior: Array) -> Array:
    """Returns the inputs' weights. A ridge sets their mix, and their spread nears the teacher's as marks add up."""
    ridge = (ESSAY_MISS / _LEEWAY) ** 2 * np.eye(len(prior))
    mix = prior + np.linalg.solve(essays.T @ essays + ridge, essays.T @ (totals - essays @ prior))
    believed, fitted = (essays @ prior).std(), (essays @ mix).std()
    if len(totals) < 3 or min(believed, fitted) < 1e-6:
        return prior
    stretch = np.clip(totals.std() / believed, 1 / _MOST_STRETCH, _MOST_STRETCH)
    supported = (len(totals) - 2) / (len(totals) - 2 + _SPREAD_COUNT)
    weights: Array = mix * believed / fitted * stretch**supported
    return weights


def _estimators(
    criteria: Sequence[Criterion], scores: Array, marks: Array, evidence: Evidence, with_writing: bool
) -> dict[str, Estimator]:
    """Fits the criteria together, and returns each one's line with its held-out misses."""
    least, span = np.array([[c.min, c.max - c.min] for c in criteria]).T
    points = np.array([c.weight / c.max for c in criteria])
    guessed = np.isnan(marks)
    marks = np.where(guessed, _shared_out(criteria, scores, evidence), marks)
    known = ~np.isnan(scores + marks)
    rows = np.flatnonzero(known.any(axis=1))
    if not len(rows):
        return {}
    inputs = ((scores - least) / span)[..., None]
    if with_writing:
        writing = np.nan_to_num(writing_of(evidence.inputs, evidence))
        inputs = np.dstack([inputs, np.broadcast_to(writing[:, None], scores.shape)])
    worth = known * points * span
    shares = np.where(known, (marks - least) / span, np.nan)
    essays = _Class(inputs, shares, worth / worth.sum(axis=1, keepdims=True).clip(min=1e-9))

    held_out = np.full(scores.shape, np.nan)
    folds = np.arange(len(rows)) % _MOST_FOLDS
    for fold in np.unique(folds):
        offsets, weights = essays.fit(rows[folds != fold])
        held_out[rows[folds == fold]] = offsets + inputs[rows[folds == fold]] @ weights
    misses = held_out.clip(0, 1) - shares.clip(0, 1)
    # A total does not show how far each criterion's mark strays from it.
    sizes = np.hypot(misses, guessed * MODEL_MISS * (len(criteria) > 1))
    usual = shrunk_spread(np.sqrt(np.nanmean(sizes[rows] ** 2, axis=1)), MODEL_MISS)

    offsets, weights = essays.fit(rows)
    found = {}
    for at, criterion in enumerate(criteria):
        own = known[:, at]
        if not own.any() and len(rows) < FEWEST:  # a new criterion waits for an offset that is worth sharing
            continue
        offset = least[at] * (1 - weights[0]) + span[at] * offsets[at]
        beats_mean = bool(own.any() and np.mean(misses[own, at] ** 2) < shares[own, at].var())
        slopes = weights * [1, span[at]][: len(weights)]
        line = Line(float(offset), slopes, least[at] + span[at] * held_out[own, at], beats_mean)
        error = span[at] * shrunk_spread(sizes[own, at], usual) * (1 + _DOUBT / len(rows))
        found[criterion.name] = Estimator(line, np.flatnonzero(own), span[at] * misses[:, at], error)
    return found


def _shared_out(criteria: Sequence[Criterion], scores: Array, evidence: Evidence) -> Array:
    """Returns the scores, all moved alike until they add up to the teacher's total."""
    weight, top, span = np.array([[c.weight, c.max, c.max - c.min] for c in criteria]).T
    short = np.nansum((evidence.totals[:, None] - scores / top) * weight, axis=1)
    room = (~np.isnan(scores) * weight * span / top).sum(axis=1).clip(min=1e-9)
    moved: Array = scores + np.where(np.isnan(evidence.totals), np.nan, short / room)[:, None] * span
    return moved
