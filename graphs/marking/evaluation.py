"""How the marks would have agreed with a teacher's, with every essay left out of its own fit."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from pydantic import BaseModel

from graphs.marking.calibration import Calibration, calibrate
from graphs.marking.evidence import FEWEST, Example
from graphs.marking.regression import student_t
from graphs.marking.scorer import Array
from graphs.rubrics import Rubric

_COUNTS = (0, FEWEST, 30)
_FITS = 60  # for each count, at the least
_FOLDS = 10
_SMALLEST_GROUP = 3


@dataclass(frozen=True)
class Trial:
    """An essay with the teacher's marks and the model's scores."""

    example: Example
    words: int
    group: str = ""


class GroupBias(BaseModel, frozen=True):
    """How far above the teacher's the marks of one group of students are."""

    group: str
    essays: int
    bias: float
    low: float | None  # a 95% interval, from three essays up
    high: float | None


class Agreement(BaseModel, frozen=True):
    """How near two sets of totals are, in points. A positive bias is a mark above the teacher's."""

    qwk: float | None  # none if neither side's marks vary
    bias: float
    mean_error: float


class Stage(Agreement, frozen=True):
    """The agreement once the fit has a certain number of the teacher's marks."""

    marks: int  # of the teacher's, that the fit had
    essays: int
    criteria: list[str]  # that got a mark
    range_held: float
    range_width: float
    groups: list[GroupBias]
    points: list[tuple[float, float]]  # the teacher's total for each essay, and the bot's in one of the fits


@dataclass(frozen=True)
class _Guess:
    """The bot's total for one essay beside the teacher's, in shares of the maximum."""

    essay: int
    teacher: float
    ours: float
    held: float
    width: float
    criteria: list[str]


def stages(rubric: Rubric, trials: Sequence[Trial], out_of: float) -> list[Stage]:
    """Returns the agreement at each count of marks that the essays allow, and at which anything gets a mark."""
    found = []
    for count in (count for count in _COUNTS if count < len(trials)):
        guesses = []
        for known, others in _draws(len(trials), count):
            calibration = calibrate(rubric, [trials[at].example for at in known])
            reach = calibration.reach()
            guesses += [guess for at in others if (guess := _guess(calibration, reach, at, trials[at].example))]
        if guesses:
            found.append(_stage(count, guesses, trials, out_of))
    return found


def baselines(rubric: Rubric, trials: Sequence[Trial], out_of: float) -> dict[str, Agreement]:
    """Returns the agreement of word count and of the class average, each fitted on all the other essays.

    The line through word count is spread as widely as the marks, which is kind to its kappa.
    """
    marks = out_of * np.array([_teachers_share(rubric, trial.example) for trial in trials])
    length = np.log([max(trial.words, 1) for trial in trials])
    average, by_length = np.empty((2, len(trials)))
    for at in range(len(trials)):
        x, y = np.delete(length, at), np.delete(marks, at)
        slope = np.sign((x - x.mean()) @ (y - y.mean())) * y.std() / max(x.std(), 1e-9)
        average[at], by_length[at] = y.mean(), np.clip(y.mean() + slope * (length[at] - x.mean()), y.min(), y.max())
    return {"word_count": _agreement(marks, by_length), "class_average": _agreement(marks, average)}


def _draws(size: int, count: int) -> Iterator[tuple[list[int], list[int]]]:
    """Yields essays to fit on, with others to mark. Every essay is marked equally often."""
    if not count:
        yield [], list(range(size))
        return
    random, folds = np.random.default_rng(0), max(min(_FOLDS, size), math.ceil(size / (size - count)))
    for _ in range(math.ceil(_FITS / folds)):
        for others in np.array_split(random.permutation(size), folds):
            yield random.choice(np.setdiff1d(range(size), others), count, replace=False).tolist(), others.tolist()


def _guess(calibration: Calibration, reach: float | None, essay: int, example: Example) -> _Guess | None:
    """Marks one essay, and sets that beside the teacher's marks for the same criteria, or else their total."""
    rubric, given = calibration.rubric, example.marks
    marks = [calibration.mark(c, example.measures, example.model_marks.get(c.name)) for c in rubric.criteria]
    marks = [m for m in marks if m.score is not None and (example.total is not None or m.name in given)]
    if not marks:
        return None
    worth = np.array([m.weight / m.max for m in marks]) / sum(m.weight for m in marks)
    score, low, high = np.array([(m.score, m.low, m.high) for m in marks], dtype=float).T
    low, high, names = np.fmin(low, score), np.fmax(high, score), [m.name for m in marks]
    ours, width = float(worth @ score), float(worth @ (high - low))
    if given.keys() >= set(names):
        truth = np.array([given[name] for name in names])
        return _Guess(essay, float(worth @ truth), ours, float(np.mean((low <= truth) & (truth <= high))), width, names)
    total = _teachers_share(rubric, example)
    if reach is None:
        return _Guess(essay, total, ours, float(worth @ low <= total <= worth @ high), width, names)
    return _Guess(essay, total, ours, float(abs(ours - total) <= reach), 2 * reach, names)


def _teachers_share(rubric: Rubric, example: Example) -> float:
    if example.total is not None:
        return example.total
    marked = [c for c in rubric.criteria if c.name in example.marks]
    return sum(c.weight * example.marks[c.name] / c.max for c in marked) / sum(c.weight for c in marked)


def _stage(count: int, guesses: Sequence[_Guess], trials: Sequence[Trial], out_of: float) -> Stage:
    teacher, ours = out_of * np.array([(guess.teacher, guess.ours) for guess in guesses]).T
    misses: dict[str, dict[int, list[float]]] = {}
    for guess, miss in zip(guesses, ours - teacher, strict=True):
        misses.setdefault(trials[guess.essay].group, {}).setdefault(guess.essay, []).append(miss)
    last = {guess.essay: at for at, guess in enumerate(guesses)}
    return Stage(
        **_agreement(teacher, ours).model_dump(),
        marks=count,
        essays=len(last),
        criteria=list(dict.fromkeys(name for guess in guesses for name in guess.criteria)),
        range_held=round(float(np.mean([guess.held for guess in guesses])), 3),
        range_width=round(out_of * float(np.mean([guess.width for guess in guesses])), 2),
        groups=[_bias(name, np.array([*map(np.mean, own.values())])) for name, own in sorted(misses.items()) if name],
        points=[(round(teacher[at], 2), round(ours[at], 2)) for _, at in sorted(last.items())],
    )


def _agreement(teacher: Array, ours: Array) -> Agreement:
    missed = ours - teacher
    by_chance = teacher.var() + ours.var() + missed.mean() ** 2
    kappa = round(1 - float(np.mean(missed**2) / by_chance), 3) if by_chance > 1e-9 else None
    return Agreement(qwk=kappa, bias=round(missed.mean(), 2) + 0, mean_error=round(np.abs(missed).mean(), 2))


def _bias(group: str, misses: Array) -> GroupBias:
    size, bias = len(misses), float(misses.mean())
    low = high = None
    if size >= _SMALLEST_GROUP:
        margin = student_t(1.96, size - 1) * misses.std(ddof=1) / math.sqrt(size)
        low, high = round(bias - margin, 2), round(bias + margin, 2)
    return GroupBias(group=group, essays=size, bias=round(bias, 2), low=low, high=high)
