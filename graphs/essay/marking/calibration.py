"""Marks that learn from the teacher's."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from graphs.essay.marking.agreement import describe
from graphs.essay.marking.estimators import (
    EIGHTY,
    MODEL_MISS,
    Estimator,
    blend,
    from_measures,
    from_model,
    on_scale,
    shipped_error,
)
from graphs.essay.marking.evidence import Evidence, Example, markable, usable
from graphs.essay.marking.measures import Measures
from graphs.essay.marking.reasons import measured_reason
from graphs.essay.marking.scorer import Array, order
from graphs.essay.review import Mark, Source
from graphs.essay.rubric import Criterion, Rubric

ENOUGH = 15  # examples, before measures alone may mark a criterion of the teacher's own
TOO_WIDE = 0.65  # of the scale, for an 80% range
FAR_APART = 0.35  # of the scale, between the model and the measures
FEW_WORDS = 100


@dataclass(frozen=True)
class _Estimate:
    score: float
    error: float
    calibrated: bool = False


@dataclass(frozen=True)
class Calibration:
    rubric: Rubric
    evidence: Evidence
    by_measures: dict[str, Estimator]  # only those that have earned the right to mark
    by_model: dict[str, Estimator]

    def mark(self, criterion: Criterion, measures: Measures | None, model_score: float | None) -> Mark:
        blank = Mark(name=criterion.name, score=None, max=criterion.max, weight=criterion.weight)
        if criterion.teacher_only:
            return blank.model_copy(update={"reason": "The essay cannot show this, so only a teacher can mark it."})
        if not markable(criterion):
            return blank.model_copy(update={"score": criterion.max, "source": "measured"})  # its scale has one value
        measures = usable(measures)
        measured = self._measured(criterion, measures) if measures else None
        judged = None if model_score is None else self._judged(criterion, model_score)
        estimate = judged or measured
        if not estimate:
            return blank.model_copy(update={"reason": self._why_none(criterion, measures)})
        if judged and measured and (judged.calibrated or measured.calibrated):
            share, error = self._blend(criterion.name, judged.error, measured.error)
            estimate = _Estimate(share * judged.score + (1 - share) * measured.score, error, calibrated=True)

        source: Source = "calibrated" if estimate.calibrated else "model" if judged else "measured"
        score = model_score if source == "model" else _on_step(criterion, estimate.score)
        centre, reach = min(max(estimate.score, criterion.min), criterion.max), EIGHTY * estimate.error
        low, high = _on_step(criterion, centre - reach), _on_step(criterion, centre + reach)
        span, flag = criterion.max - criterion.min, ""
        if judged and measured and abs(judged.score - measured.score) > FAR_APART * span:
            flag = f"The model gave {model_score:g}, but the measures suggest {_on_step(criterion, measured.score):g}."
        elif high - low > TOO_WIDE * span:
            flag = f"This mark is uncertain: it could be anywhere from {low:g} to {high:g}."
        elif measures and not judged and measures.words < FEW_WORDS:
            flag = f"The essay has only {measures.words} words, too few to measure well."
        reason = measured_reason(criterion.trait, measures) if measures and not judged else ""
        if reason and not criterion.trait:
            reason = "Estimated from how your teacher marked essays with writing like yours, not from your ideas."
        filled = {"score": score, "source": source, "low": low, "high": high, "flag": flag, "reason": reason}
        return blank.model_copy(update={**filled, "model_score": model_score})

    def agreement(self) -> str:
        """How near the bot comes to the teacher on essays whose marks it has not seen."""
        criteria = self.evidence.criteria
        marks = {criterion.name: self.evidence.marks(criterion) for criterion in criteria}
        return describe(self.rubric, marks, {c.name: self._misses(c.name) for c in criteria}, ENOUGH)

    def _measured(self, criterion: Criterion, measures: Measures) -> _Estimate | None:
        if fitted := self.by_measures.get(criterion.name):
            score = fitted.line.predict(self.evidence.inputs_of(measures))
            return _Estimate(criterion.min + order(measures.features) * (score - criterion.min), fitted.error, True)
        if criterion.trait:
            return _Estimate(on_scale(criterion, measures.traits[criterion.trait]), shipped_error(criterion))
        return None

    def _judged(self, criterion: Criterion, score: float) -> _Estimate:
        if fitted := self.by_model.get(criterion.name):
            return _Estimate(fitted.line.predict(np.array([score])), fitted.error, calibrated=True)
        return _Estimate(score, MODEL_MISS * (criterion.max - criterion.min))

    def _both_misses(self, name: str) -> Array:
        nothing = np.full(len(self.evidence.examples), np.nan)
        return np.column_stack(
            [fits[name].misses if name in fits else nothing for fits in (self.by_model, self.by_measures)]
        )

    def _blend(self, name: str, model_error: float, measured_error: float) -> tuple[float, float]:
        both = self._both_misses(name)
        return blend(model_error, measured_error, both[~np.isnan(both).any(axis=1)])

    def _misses(self, name: str) -> Array:
        model, measured = self._both_misses(name).T
        either: Array = np.where(np.isnan(model), measured, model)
        if name not in self.by_model or name not in self.by_measures:
            return either
        share, _ = self._blend(name, self.by_model[name].error, self.by_measures[name].error)
        blended: Array = share * model + (1 - share) * measured
        return np.where(np.isnan(blended), either, blended)

    def _why_none(self, criterion: Criterion, measures: Measures | None) -> str:
        if not measures:
            return "Only writing in English can be measured, so this needs a teacher or a language model."
        if (self.evidence.measured & ~np.isnan(self.evidence.marks(criterion))).sum() >= ENOUGH:
            return "What I can measure does not predict your teacher’s marks for this, so it needs a reader."
        return "This cannot be judged by counting. It needs a teacher or a language model."


def calibrate(rubric: Rubric, examples: Sequence[Example]) -> Calibration:
    evidence = Evidence(rubric, examples)
    marks = {criterion.name: evidence.marks(criterion) for criterion in evidence.criteria}
    by_measures, by_model = {}, {}
    for criterion in evidence.criteria:
        if judged := from_model(criterion, marks[criterion.name], evidence):
            by_model[criterion.name] = judged
        fitted = from_measures(criterion, marks[criterion.name], evidence)
        if fitted and (criterion.trait or _has_earned_it(criterion, fitted, marks, evidence)):
            by_measures[criterion.name] = fitted
    return Calibration(rubric, evidence, by_measures, by_model)


def _has_earned_it(criterion: Criterion, fitted: Estimator, marks: dict[str, Array], evidence: Evidence) -> bool:
    """Its fit beats guessing the mean; or the whole rubric's does, and this criterion clearly follows the rest.

    One criterion's marks are noisy, so with a few dozen of them the first test alone often fails a real relation.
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
    """Steps of a twentieth of the scale or finer. Whole levels would round every criterion of a total the same way."""
    step = next((step for step in (1, 0.5, 0.1, 0.05) if 20 * step <= criterion.max - criterion.min), 0.01)
    return min(max(round(round(score / step) * step, 2), criterion.min), criterion.max)
