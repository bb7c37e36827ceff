"""Marks that learn from the teacher's."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from graphs.marking.agreement import describe, loses_to_guessing, not_counted, total_called
from graphs.marking.estimators import (
    EIGHTY,
    MODEL_MISS,
    TEACHER_OFFSET,
    Estimator,
    blend,
    from_measures,
    on_scale,
    shipped_error,
)
from graphs.marking.evidence import FEWEST, Evidence, Example, markable, usable
from graphs.marking.measures import Measures
from graphs.marking.reasons import measured_reason
from graphs.marking.regression import PRIOR_COUNT, shrunk_spread, student_t
from graphs.marking.scale import ESSAY_MISS, model_lines, trait_lines, writing_of
from graphs.marking.scorer import HIGHEST, LOWEST, Array, order
from graphs.review import Mark, Source
from graphs.rubrics import Criterion, Rubric

ENOUGH = 15  # examples, before each measure gets a weight of its own and may mark a criterion with no trait
TOO_WIDE = 0.65  # of the scale, for an 80% range
FAR_APART = 0.35  # of the scale, between the model and the measures
FEW_WORDS = 100
_UNPROVEN = 1 / 3  # an uncalibrated range runs from this much of the mark to this much of the way on to the top
_NO_NEARER = (
    "Guessing your average would be nearer than I was, so my marks are not on your scale. Check each one. "
    "A few more blind marks may change that."
)
_OUTDATED = "The model or its instructions have changed since its marks were matched to yours, so this one may be off."


@dataclass(frozen=True)
class _Estimate:
    score: float
    error: float
    calibrated: bool = False


@dataclass(frozen=True)
class Calibration:
    """A rubric with what has been fitted to the teacher's marks on it."""

    rubric: Rubric
    evidence: Evidence
    by_measures: dict[str, Estimator]  # only those that have earned the right to mark
    by_model: dict[str, Estimator]
    by_both: dict[str, Estimator] = field(default_factory=dict)

    def mark(self, criterion: Criterion, measures: Measures | None, model_score: float | None) -> Mark:
        """Returns the criterion's mark and its range, from the measures, the model's score or both."""
        blank = Mark(name=criterion.name, score=None, max=criterion.max, weight=criterion.weight)
        if criterion.teacher_only:
            return blank.model_copy(update={"reason": "The essay cannot show this, so only a teacher can mark it."})
        if not markable(criterion):  # its scale has one value
            return blank.model_copy(update={"score": criterion.max, "source": "measured", "on_scale": self.calibrated})
        given, measures = measures, usable(measures)
        measured = self._measured(criterion, measures) if measures else None
        judged = None if model_score is None else self._judged(criterion, measures, model_score)
        estimate = judged or measured
        if not estimate:
            return blank.model_copy(update={"reason": self._why_none(criterion, given)})
        if judged and measured and measured.calibrated and not judged.calibrated:
            share, error = blend(judged.error, measured.error)
            estimate = _Estimate(share * judged.score + (1 - share) * measured.score, error, calibrated=True)

        source: Source = "calibrated" if estimate.calibrated else "model" if judged else "measured"
        score = model_score if source == "model" else _on_step(criterion, estimate.score)
        low, high = (_on_step(criterion, end) for end in _range(criterion, estimate, source))
        span, flag = criterion.max - criterion.min, ""
        if judged and judged.calibrated and self.evidence.outdated:
            flag = _OUTDATED
        elif judged and measured and abs(judged.score - measured.score) > FAR_APART * span:
            flag = f"The model gave {model_score:g}, but the measures suggest {_on_step(criterion, measured.score):g}."
        elif high - low > TOO_WIDE * span and estimate.calibrated:
            flag = f"This mark is uncertain: it could be anywhere from {low:g} to {high:g}."
        elif measures and not judged and measures.words < FEW_WORDS:
            flag = f"The essay has only {measures.words} words, too few to measure well."
        reason = measured_reason(criterion.trait, measures) if measures and not judged else ""
        if reason and not criterion.trait:
            reason = "Estimated from how your teacher marked essays with writing like yours, not from your ideas."
        filled = {"score": score, "source": source, "low": low, "high": high, "flag": flag, "reason": reason}
        # The measures alone may have been fitted, while this model's own bias is still unknown.
        trusted = self.calibrated and (judged or estimate).calibrated
        return blank.model_copy(update={**filled, "model_score": model_score, "on_scale": trusted})

    @property
    def wanted(self) -> int:
        """Returns how many more essays the teacher should mark unseen, or import."""
        if not self.evidence.criteria:
            return 0
        have = self.evidence.current
        return max((FEWEST if have < FEWEST or self._fits else ENOUGH) - have, 0)

    @property
    def calibrated(self) -> bool:
        """Says whether the marks that it gives have been shown to be on the teacher's scale."""
        return self._fits and not self.wanted and not self.loses_to_guessing

    @cached_property
    def loses_to_guessing(self) -> bool:
        """Says whether the teacher's own average is nearer their totals than the fit, on essays left out of it."""
        return self._fits and loses_to_guessing(self.rubric, *self._held_out())

    def reach(self) -> float | None:
        """Returns the share of the marked criteria's total within which the teacher's falls four times in five."""
        if not self._fits or self.wanted:
            return None
        covered = self._covered()
        misses = np.array([self._misses(c.name)[self.evidence.independent] / c.max for c in covered])
        weights = np.array([c.weight for c in covered])
        known = ~np.isnan(misses)
        totals = (weights @ np.nan_to_num(misses))[known.any(axis=0)] / (weights @ known)[known.any(axis=0)]
        span = float(np.average([1 - c.min / c.max for c in covered], weights=weights))
        spread = shrunk_spread(totals, span * (ESSAY_MISS if self.by_model else MODEL_MISS))
        return student_t(EIGHTY, len(totals) + PRIOR_COUNT) * spread

    def expectation(self, out_of: float | None = None) -> str:
        """Says in plain words how close to expect the essays that the teacher has not marked to be."""
        if self.loses_to_guessing and not self.wanted:
            return _NO_NEARER
        if (reach := self.reach()) is None:
            if not self.wanted:
                return "I cannot mark this rubric your way, so its marks are left to you."
            more = f"{self.wanted} more essay{'s' * (self.wanted > 1)}"
            return f"My marks are not on your scale yet. Mark or import {more}, and I can say how close to expect them."
        covered = self._covered()
        top = (out_of or self.rubric.max) * sum(c.weight for c in covered) / self.rubric.max
        what = total_called(self.rubric, covered)
        within = round(reach * top) if reach * top >= 10 else float(f"{reach * top:.2g}")
        return (
            f"Expect my {what} to be within {within:g} of yours, out of {round(top, 1):g}, on about four essays in "
            f"five. That rests on {self.evidence.current} of your marks."
        )

    def agreement(self, out_of: float | None = None) -> str:
        """Says how near the bot comes to the teacher on essays whose marks it has not seen."""
        found, origins = describe(self.rubric, *self._held_out(), ENOUGH, out_of), self.evidence.origins
        return f"{found} {not_counted(origins['seen'], origins['approved'])}".strip()

    def _held_out(self) -> tuple[dict[str, Array], dict[str, Array]]:
        """Returns, by criterion, the marks that the teacher gave unseen and how far each was missed."""
        criteria, counted = self.evidence.criteria, self.evidence.independent
        marks = {criterion.name: self.evidence.marks(criterion)[counted] for criterion in criteria}
        return marks, {criterion.name: self._misses(criterion.name)[counted] for criterion in criteria}

    @property
    def _fits(self) -> bool:
        return bool(self.by_model or self.by_measures)

    def _covered(self) -> list[Criterion]:
        return [c for c in self.evidence.criteria if c.name in self.by_model or c.name in self.by_measures]

    def _measured(self, criterion: Criterion, measures: Measures) -> _Estimate | None:
        if fitted := self.by_measures.get(criterion.name):
            score = fitted.line.predict(self.evidence.inputs_of(measures))
            return _Estimate(criterion.min + order(measures.features) * (score - criterion.min), fitted.error, True)
        if criterion.trait:
            return _Estimate(on_scale(criterion, measures.traits[criterion.trait]), shipped_error(criterion))
        return None

    def _judged(self, criterion: Criterion, measures: Measures | None, score: float) -> _Estimate:
        if measures and (fitted := self.by_both.get(criterion.name)):
            writing = writing_of(self.evidence.inputs_of(measures), self.evidence)
            return _Estimate(fitted.line.predict(np.array([score, writing])), fitted.error, calibrated=True)
        if fitted := self.by_model.get(criterion.name):
            return _Estimate(fitted.line.predict(np.array([score])), fitted.error, calibrated=True)
        return _Estimate(score, math.hypot(MODEL_MISS, TEACHER_OFFSET) * (criterion.max - criterion.min))

    def _misses(self, name: str) -> Array:
        """Returns how far each example was missed by the fit that would have marked it."""
        misses = np.full(len(self.evidence.examples), np.nan)
        for fits in (self.by_both, self.by_model, self.by_measures):
            if name in fits:
                misses = np.where(np.isnan(misses), fits[name].misses, misses)
        return misses

    def _why_none(self, criterion: Criterion, measures: Measures | None) -> str:
        if not measures:
            return "Only writing in English can be measured, so this needs a teacher or a language model."
        if not usable(measures):
            return "This essay was measured by an earlier version, and has to be measured again."
        if (self.evidence.measured & ~np.isnan(self.evidence.marks(criterion))).sum() >= ENOUGH:
            return "What I can measure does not predict your teacher’s marks for this, so it needs a reader."
        return "This cannot be judged by counting. It needs a teacher or a language model."


def calibrate(rubric: Rubric, examples: Sequence[Example]) -> Calibration:
    """Fits the measures and the model's scores to the teacher's marked essays."""
    evidence = Evidence(rubric, examples)
    marks = {criterion.name: evidence.marks(criterion) for criterion in evidence.criteria}
    by_measures = trait_lines(evidence)
    for criterion in evidence.criteria:
        if (evidence.measured & ~np.isnan(marks[criterion.name])).sum() >= ENOUGH:
            fitted = from_measures(criterion, marks[criterion.name], evidence)
            if fitted and (criterion.trait or _has_earned_it(criterion, fitted, marks, evidence)):
                by_measures[criterion.name] = fitted
    by_both = model_lines(evidence, with_writing=True) if evidence.measured.any() else {}
    return Calibration(rubric, evidence, by_measures, model_lines(evidence, with_writing=False), by_both)


def _range(criterion: Criterion, estimate: _Estimate, source: Source) -> tuple[float, float]:
    """Returns the range in which the teacher's mark should fall four times in five."""
    centre = min(max(estimate.score, criterion.min), criterion.max)
    # The shipped scorer's margin was measured on its own scale only.
    if source == "model" or (source == "measured" and (criterion.min, criterion.max) != (LOWEST, HIGHEST)):
        # Until a teacher has marked, high marks are the likeliest to be too high, and low ones too low.
        return criterion.min + _UNPROVEN * (centre - criterion.min), centre + _UNPROVEN * (criterion.max - centre)
    return centre - EIGHTY * estimate.error, centre + EIGHTY * estimate.error


def _has_earned_it(criterion: Criterion, fitted: Estimator, marks: dict[str, Array], evidence: Evidence) -> bool:
    """Says whether the measures may mark a criterion that is tied to no trait.

    They may if its fit beats guessing the mean; or if the whole rubric's does, and this criterion clearly follows the
    rest. One criterion's marks are noisy, so with a few dozen of them the first test alone often fails a real relation.
    """
    if fitted.count < ENOUGH or fitted.line.beats_mean:
        return fitted.count >= ENOUGH
    others = [marks[other.name] / other.max for other in evidence.criteria if other.name != criterion.name]
    shares = np.ma.masked_invalid([marks[criterion.name] / criterion.max, *others])
    whole = from_measures(
        criterion.model_copy(update={"trait": None}), criterion.max * shares.mean(axis=0).filled(np.nan), evidence
    )
    if not others or not whole or not whole.line.beats_mean:
        return False
    pairs = np.array([shares[0].filled(np.nan), shares[1:].mean(axis=0).filled(np.nan)])
    pairs = pairs[:, ~np.isnan(pairs).any(axis=0)]
    varied = pairs.shape[1] >= ENOUGH and pairs.std(axis=1).min() > 1e-9
    return bool(varied and np.corrcoef(pairs)[0, 1] > 1.65 / math.sqrt(pairs.shape[1]))


def _on_step(criterion: Criterion, score: float) -> float:
    """Rounds a score to a twentieth of the scale or finer. Whole levels would round every criterion the same way."""
    step = next((step for step in (1, 0.5, 0.1, 0.05) if 20 * step <= criterion.max - criterion.min), 0.01)
    return min(max(round(round(score / step) * step, 2), criterion.min), criterion.max)
