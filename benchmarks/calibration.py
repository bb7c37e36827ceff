"""A capable model's marks on a rater's scale, after 0, 5 and 30 of the rater's: `python -m benchmarks.calibration`."""

import argparse
import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.data_sets import read
from benchmarks.fit_scorer import fit
from benchmarks.marks_agreement import qwk
from graphs.marking import Calibration, Example, Measures, calibrate, measure
from graphs.rubrics import Criterion, Level, Rubric
from storage.documents import from_text

SCORER_ESSAYS = 600
HELD_OUT = Path(__file__).with_name("held_out_marks.jsonl")  # model-labelled, without sight of the raters' marks
TIES = {"organization": "cohesion", "precision": "vocabulary", "fluency": "syntax", "conventions": "conventions"}
# What the calibration is told of each marked essay. The others are given the same, less the marks.
FORMS: dict[str, Callable[[Example], dict[str, Any]]] = {
    "each criterion": lambda example: {"total": None},
    "totals only": lambda example: {"marks": {}},
    "no model": lambda example: {"total": None, "model_marks": {}},
}


def rubric_of(traits: dict[str, str | None], top: int) -> Rubric:
    levels = [Level(points=points) for points in range(1, top + 1)]
    return Rubric(criteria=[Criterion(name=n, weight=top, levels=levels, trait=t) for n, t in traits.items()])


def example_of(rubric: Rubric, measures: Measures, rated: dict[str, float], model: dict[str, float]) -> Example:
    marks = {criterion.name: rated[criterion.name] for criterion in rubric.criteria}
    return Example(measures=measures, marks=marks, total=sum(marks.values()) / rubric.max, model_marks=model)


def argrewrite(rater: int) -> tuple[Rubric, list[Example]]:
    """One essay by each writer."""
    essays = {(essay["writer"], essay["draft"]): essay for essay in read("argrewrite")}
    pairs = [(essays[m["writer"], m["draft"]], m["marks"]) for m in read("model-marks") if m["set"] == "argrewrite"]
    rubric = rubric_of({name: TIES.get(name) for name in pairs[0][1]}, 4)
    return rubric, [example_of(rubric, measure(from_text(e["text"])), e["raters"][rater], m) for e, m in pairs]


def ellipse() -> Iterator[tuple[Rubric, list[Example]]]:
    """The essays that the settings were chosen on, and then others that a model marked once they were fixed.

    The shipped scorer has seen both, so their traits come from one fitted on yet others.
    """
    tuning = {row["id"]: row["marks"] for row in read("model-marks") if row["set"] == "ellipse"}
    held_out = {row["id"]: row["marks"] for row in map(json.loads, HELD_OUT.read_text().splitlines())}
    essays = read("ellipse")
    others = [essay for essay in essays if essay["id"] not in tuning | held_out][:SCORER_ESSAYS]
    scorer = fit([measure(from_text(essay["text"])).features for essay in others], others)
    rubric = rubric_of({name: name for name in next(iter(tuning.values()))}, 5)
    for model in (tuning, held_out):
        examples = []
        for essay in (essay for essay in essays if essay["id"] in model):
            measures = measure(from_text(essay["text"]))
            unseen = measures.model_copy(update={"traits": scorer.estimate(measures.features)})
            examples.append(example_of(rubric, unseen, essay["scores"], model[essay["id"]]))
        yield rubric, examples


def trial(rubric: Rubric, essays: Sequence[Example], form: str, count: int, draws: int, seed: int) -> str:
    criteria = [c for c in rubric.criteria if c.trait or form != "no model"]
    rubric = Rubric(criteria=criteria)
    told = [essay.model_copy(update=FORMS[form](essay)) for essay in essays]
    truth = np.array([[essay.marks[c.name] for c in criteria] for essay in essays])
    totals, out_of = truth.sum(axis=1), sum(c.max for c in criteria)

    def marked(calibration: Calibration, others: Sequence[int]) -> np.ndarray:
        rows = [
            [calibration.mark(c, told[at].measures, told[at].model_marks.get(c.name)) for c in criteria]
            for at in others
        ]
        return np.array([[(mark.score, mark.low, mark.high) for mark in row] for row in rows]).transpose(2, 0, 1)

    raw = marked(calibrate(rubric, []), range(len(essays)))[0].sum(axis=1)
    random, results = np.random.default_rng(seed), []
    for _ in range(draws if count else 1):
        known, others = np.split(random.permutation(len(essays)), [count])
        calibration = calibrate(rubric, [told[at] for at in known])
        score, low, high = marked(calibration, others)
        offset = (totals - raw)[known].mean() if count else 0
        missed = (score.sum(axis=1) - totals[others]) / out_of
        results.append(
            (
                qwk(totals[others], score.sum(axis=1), 0.5),
                qwk(totals[others], raw[others] + offset, 0.5),
                missed.mean(),
                ((low <= truth[others]) & (truth[others] <= high)).mean(),
                (high - low).mean(),
                (abs(missed) <= (calibration.reach() or 0)).mean(),
                calibration.loses_to_guessing,
            )
        )
    kappa, plain, bias, held, width, near, lost = np.mean(results, axis=0)
    return (
        f"  {form:15}{count:3} marks: QWK {kappa:.3f} (one offset {plain:.3f}); bias {bias:+.1%}; the range holds "
        f"{held:.1%}, at {width:.2f} levels wide"
        + (f"; {near:.0%} of totals as close as promised; {lost:.0%} of fits lose to guessing" if count else "")
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    sets = {"ArgRewrite, first rater": argrewrite(0), "ArgRewrite, second rater": argrewrite(1)}
    sets["ELLIPSE"], sets["ELLIPSE, held out"] = ellipse()
    for name, (rubric, essays) in sets.items():
        print(name)
        for form in FORMS:
            for count in (0, 5, 30):
                print(trial(rubric, essays, form, count, options.draws, options.seed), flush=True)


if __name__ == "__main__":
    main()
