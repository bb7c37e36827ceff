"""A teacher's marks as a line through what was measured, shrunk to a prior while the marks are few."""

from dataclasses import dataclass

import numpy as np

from graphs.marking.scorer import Array

SPREAD = 0.95  # of the markers' own; least squares alone would huddle every mark near the mean
MOST_STRETCH = 2.0
PRIOR_COUNT = 4  # examples that a prior belief about a spread is worth


@dataclass(frozen=True)
class Line:
    """A mark as an offset plus weighted inputs."""

    offset: float
    weights: Array
    held_out: Array  # each example's mark, from the line fitted without it
    beats_mean: bool

    def predict(self, inputs: Array) -> float:
        return self.offset + float(inputs @ self.weights)


def fit_line(
    inputs: Array, marks: Array, prior: Array, leeway: Array, noise: float, anchor: tuple[float, float]
) -> Line:
    """Fits a Bayesian ridge regression, with leave-one-out predictions in closed form.

    Each weight is believed to lie within `leeway` of `prior`; `anchor` says the same of the offset.
    """
    count = len(marks)
    design = np.column_stack([np.ones(count), inputs])
    believed, give = np.r_[anchor[0], prior], np.r_[anchor[1], leeway]
    solved = np.linalg.solve(design.T @ design + np.diag((noise / give) ** 2), design.T)
    weights = believed + solved @ (marks - design @ believed)
    fitted = design @ weights
    held_out = marks - (marks - fitted) / (1 - np.einsum("ij,ji->i", design, solved))
    others_mean = (marks.sum() - marks) / max(count - 1, 1)
    beats_mean = bool(((held_out - marks) ** 2).sum() < ((others_mean - marks) ** 2).sum())

    wanted = np.clip(SPREAD * marks.std() / (held_out.std() + 1e-9), 1, MOST_STRETCH) if beats_mean else 1
    stretch = 1 + (wanted - 1) * count / (count + PRIOR_COUNT)
    middle = float(fitted.mean())
    offset = middle + stretch * (weights[0] - middle)
    return Line(float(offset), stretch * weights[1:], others_mean + stretch * (held_out - others_mean), beats_mean)


def shrunk_spread(deviations: Array, prior: float) -> float:
    """Returns the root mean square of the deviations, drawn towards `prior` while they are few."""
    return float(np.sqrt(((deviations**2).sum() + PRIOR_COUNT * prior**2) / (len(deviations) + PRIOR_COUNT)))


def student_t(normal: float, freedom: int) -> float:
    """Widens a normal quantile for a spread that is itself estimated. It is within 4% from two degrees of freedom."""
    terms = (
        (normal**3 + normal) / 4,
        (5 * normal**5 + 16 * normal**3 + 3 * normal) / 96,
        (3 * normal**7 + 19 * normal**5 + 17 * normal**3 - 15 * normal) / 384,
    )
    return normal + sum(term / freedom ** (power + 1) for power, term in enumerate(terms))
