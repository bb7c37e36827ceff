"""Fit the shipped scorer on ELLIPSE, and write its weights: `python -m benchmarks.fit_scorer`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from benchmarks.data_sets import read
from benchmarks.marks_agreement import folds_by
from graphs.marking.measures import essay_features
from graphs.marking.regression import SPREAD
from graphs.marking.scorer import NOT_FITTED, REACH, WEIGHTS, Scorer, TraitWeights
from storage.documents import from_text

RIDGE = 60


def fit(features: Sequence[dict[str, float]], essays: Sequence[dict[str, Any]]) -> Scorer:
    names = [name for name in features[0] if name not in NOT_FITTED]
    table = np.array([[row[name] for name in names] for row in features])
    means, spreads = table.mean(axis=0), table.std(axis=0)
    standard = ((table - means) / spreads).clip(-REACH, REACH)
    folds = folds_by([essay["prompt"] for essay in essays])
    traits = {}
    for trait in essays[0]["scores"]:
        marks = np.array([essay["scores"][trait] for essay in essays])
        misses = np.zeros(len(marks))
        for fold in set(folds):
            middle, weights = _line(standard[folds != fold], marks[folds != fold])
            misses[folds == fold] = middle + standard[folds == fold] @ weights - marks[folds == fold]
        middle, weights = _line(standard, marks)
        margin = np.quantile(abs(misses), 0.8)
        traits[trait] = TraitWeights(middle=round(middle, 4), weights=weights.round(4), margin=round(margin, 3))
    return Scorer(features=names, means=means.round(5), spreads=spreads.round(5), traits=traits)


def _line(table: np.ndarray, marks: np.ndarray) -> tuple[float, np.ndarray]:
    centered = table - table.mean(axis=0)
    weights = np.linalg.solve(centered.T @ centered + RIDGE * np.eye(table.shape[1]), centered.T @ marks)
    weights *= SPREAD * marks.std() / (centered @ weights).std()
    return marks.mean() - table.mean(axis=0) @ weights, weights


def main() -> None:
    essays = read("ellipse")
    scorer = fit([essay_features(from_text(essay["text"])) for essay in essays], essays)
    WEIGHTS.write_text(scorer.model_dump_json() + "\n")
    print(
        f"Fitted {len(scorer.features)} features on {len(essays)} essays. Raise VERSION in measures.py if they changed."
    )


if __name__ == "__main__":
    main()
