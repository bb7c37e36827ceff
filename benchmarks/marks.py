"""Agreement with human raters with no model, beside word count: `python -m benchmarks.marks [--essays N]`."""

import argparse
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.data_sets import read
from benchmarks.fit_scorer import fit
from benchmarks.marks_agreement import FOLDS, by_word_count, folds_by, qwk
from graphs.marking import Calibration, Example, Measures, calibrate, measure
from graphs.review import Mark, Review
from graphs.rubrics import Criterion, Level, Rubric
from graphs.rubrics.builtin import OVERALL, WRITING
from storage.documents import from_text

IMPORTED, DRAWS = 30, 100
TRAITS = Rubric(criteria=[OVERALL, *WRITING])


def marks_of(calibration: Calibration, measures: Measures) -> list[Mark]:
    return [calibration.mark(c, measures, None) for c in calibration.rubric.criteria]


def ellipse(essays: list[dict[str, Any]]) -> None:
    """The scorer is refitted for each fold, since the shipped one has seen every essay."""
    measures = [measure(from_text(essay["text"])) for essay in essays]
    folds, words = folds_by([essay["prompt"] for essay in essays]), np.array([m.words for m in measures])
    truth = np.array([[essay["scores"][c.trait] for c in TRAITS.criteria] for essay in essays])
    marks, baseline = {}, np.zeros(truth.shape)
    for fold in range(FOLDS):
        known, unseen = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        scorer = fit([measures[at].features for at in known], [essays[at] for at in known])
        baseline[unseen] = np.transpose([by_word_count(words[known], trait[known], words[unseen]) for trait in truth.T])
        with patch("graphs.marking.estimators.shipped", return_value=scorer):
            for at in unseen:
                fresh = measures[at].model_copy(update={"traits": scorer.estimate(measures[at].features)})
                marks[at] = marks_of(calibrate(TRAITS, []), fresh)
    scores = np.array([[mark.score for mark in marks[at]] for at in range(len(essays))])
    for name, given in (("Rubricate", scores), ("Word count", baseline)):
        kappas = [qwk(a, b, 0.5) for a, b in zip(truth.T, given.T, strict=True)]
        print(
            f"ELLIPSE, {name}: overall QWK {kappas[0]:.3f}; six traits {np.mean(kappas[1:]):.3f} "
            f"{np.round(kappas[1:], 2)}"
        )


def argrewrite(essays: list[dict[str, Any]]) -> None:
    """The totals of thirty essays by thirty writers are imported, and every draft by the other writers is marked."""
    levels = [Level(points=points) for points in range(1, 5)]
    rubric = Rubric(criteria=[Criterion(name=name, weight=4, levels=levels) for name in essays[0]["raters"][0]])
    measures = [measure(from_text(essay["text"])) for essay in essays]
    truth = [
        {c.name: float(np.mean([r[c.name] for r in essay["raters"]])) for c in rubric.criteria} for essay in essays
    ]
    totals, words = np.array([sum(marks.values()) for marks in truth]), np.array([m.words for m in measures])
    writers = np.array([essay["writer"] for essay in essays])
    examples = [Example(measures=m, total=total / rubric.max) for m, total in zip(measures, totals, strict=True)]
    random, kappas, baseline = np.random.default_rng(0), [], []
    for _ in range(DRAWS):
        chosen = random.choice(np.unique(writers), IMPORTED, replace=False)
        known = [random.choice(np.flatnonzero(writers == writer)) for writer in chosen]
        unseen = np.flatnonzero(~np.isin(writers, chosen))
        calibration = calibrate(rubric, [examples[at] for at in known])
        reviews = [Review(status="passed", marks=marks_of(calibration, measures[at]), max=rubric.max) for at in unseen]
        baseline.append(qwk(totals[unseen], by_word_count(words[known], totals[known], words[unseen]), 0.5))
        if all(review.total is not None for review in reviews):
            kappas.append(qwk(totals[unseen], [review.total for review in reviews], 0.5))
    print(
        f"ArgRewrite, {IMPORTED} imported totals: a total in {len(kappas)} of {DRAWS} draws, with QWK "
        f"{np.mean(kappas):.3f} (sd {np.std(kappas):.2f}); word count {np.mean(baseline):.3f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--essays", type=int, help="use only this many of ELLIPSE's essays")
    options = parser.parse_args()
    argrewrite(read("argrewrite"))
    ellipse(read("ellipse")[: options.essays])


if __name__ == "__main__":
    main()
