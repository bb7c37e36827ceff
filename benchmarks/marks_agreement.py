"""The measure of agreement with raters, its folds and its baseline, which the benchmarks of marks share."""

from collections.abc import Sequence

import numpy as np

FOLDS = 5


def folds_by(groups: Sequence[str]) -> np.ndarray:
    """A fold for each essay, with every prompt wholly inside one."""
    names = sorted(set(groups))
    return np.array([names.index(group) % FOLDS for group in groups])


def qwk(truth: Sequence[float], marks: Sequence[float], step: float) -> float:
    """Quadratic weighted kappa, once the marks are rounded to the raters' own step."""
    a, b = np.asarray(truth), np.round(np.asarray(marks) / step) * step
    return float(1 - np.mean((a - b) ** 2) / (a.var() + b.var() + (a.mean() - b.mean()) ** 2))


def by_word_count(known_words: np.ndarray, known_marks: np.ndarray, words: np.ndarray) -> np.ndarray:
    """The baseline: a line through log length, spread as widely as the marks so that kappa is fair to it."""
    known = np.log(known_words)
    slope = np.sign(np.corrcoef(known, known_marks)[0, 1]) * known_marks.std() / known.std()
    return np.clip(known_marks.mean() + slope * (np.log(words) - known.mean()), known_marks.min(), known_marks.max())
