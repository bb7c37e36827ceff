"""Fit the weights by which a sentence is like a disclosure: `python -m benchmarks.fit_concerns`.

Logistic regression on model-written disclosures and near misses, with every second ELLIPSE essay as ordinary writing.
"""

import json

import numpy as np

from benchmarks.concerns import texts
from benchmarks.marks_data import read
from graphs.essay.disclosures import _likeness, _rules
from storage.documents import from_text

PENALTY = 0.1
STEPS = 12


def examples() -> list[tuple[str, bool]]:
    essays = (from_text(essay["text"]) for essay in read("ellipse")[::2])
    sentences = (essay.quote(sentence) for essay in essays for sentence in essay.sentences)
    ordinary = [text for text in sentences if _likeness.is_doubtful(_rules(), _rules().encoded(text))]
    # One of several paragraphs is a near miss for its title, and not for any sentence.
    near_misses = [text for text in texts("near_misses") if "\n" not in text]
    return [*((text, True) for text in texts("disclosures")), *((text, False) for text in [*near_misses, *ordinary])]


def fit(inputs: np.ndarray, labels: np.ndarray) -> np.ndarray:
    weights = np.zeros(inputs.shape[1])
    for _ in range(STEPS):
        chance = 1 / (1 + np.exp(-inputs @ weights))
        curvature = (inputs.T * chance * (1 - chance)) @ inputs + PENALTY * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, inputs.T @ (chance - labels) + PENALTY * weights)
    return weights


def main() -> None:
    sentences, labels = zip(*examples(), strict=True)
    inputs = np.array([_likeness.features(_rules(), text, _rules().encoded(text)) for text in sentences])
    _likeness.WEIGHTS.write_text(json.dumps(fit(inputs, np.array(labels)).round(3).tolist()) + "\n")


if __name__ == "__main__":
    main()
