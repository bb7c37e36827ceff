"""Agreement with human raters, beside word count: `python -m benchmarks.marks [--model] [--essays N]`."""

import argparse
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.fit_scorer import fit
from benchmarks.marks_data import FOLDS, by_word_count, folds_by, qwk, read
from bot.actions.review_essay import review_unattended
from bot.cli.console import open_services
from graphs.essay.state import Submission
from graphs.marking import Calibration, Example, Measures, calibrate, measure
from graphs.review import Mark, Review
from graphs.rubrics import Criterion, Level, Rubric
from graphs.rubrics.builtin import OVERALL, WRITING
from storage.documents import from_text
from storage.records.files import save_document

IMPORTED, DRAWS = 30, 100
TRAITS = Rubric(criteria=[OVERALL, *WRITING])
Judge = Callable[[str, Rubric], dict[str, float]]  # a model's own scores for an essay


@contextmanager
def judge_from_settings() -> Iterator[Judge]:
    with open_services() as services:
        if not services.model:
            raise SystemExit("--model needs a model: set RUBRICATE_MODEL, and OPENAI_BASE_URL or OPENAI_API_KEY.")

        def judge(text: str, rubric: Rubric) -> dict[str, float]:
            session = services.session()
            submission = Submission(
                document_id=save_document(services.db, session.owner, from_text(text)), rubric=rubric
            )
            marks = review_unattended(services, submission, session).marks
            return {mark.name: mark.model_score for mark in marks if mark.model_score is not None}

        yield judge


def marks_of(calibration: Calibration, measures: Measures, scores: dict[str, float]) -> list[Mark]:
    return [calibration.mark(c, measures, scores.get(c.name)) for c in calibration.rubric.criteria]


def holds(mark: Mark, truth: float) -> bool:
    return mark.low is not None and mark.high is not None and mark.low <= truth <= mark.high


def ellipse(essays: list[dict[str, Any]], judge: Judge) -> None:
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
                marks[at] = marks_of(calibrate(TRAITS, []), fresh, judge(essays[at]["text"], TRAITS))
    scores = np.array([[mark.score for mark in marks[at]] for at in range(len(essays))])
    for name, given in (("Rubricate", scores), ("Word count", baseline)):
        kappas = [qwk(a, b, 0.5) for a, b in zip(truth.T, given.T, strict=True)]
        print(
            f"ELLIPSE, {name}: overall QWK {kappas[0]:.3f}; six traits {np.mean(kappas[1:]):.3f} "
            f"{np.round(kappas[1:], 2)}"
        )
    held = np.array([list(map(holds, marks[at], truth[at])) for at in range(len(essays))])
    width = np.mean([row[0].high - row[0].low for row in marks.values()])
    print(f"  The 80% range holds {held[:, 0].mean():.1%} of overall marks and {held[:, 1:].mean():.1%} of traits")
    print(f"  It is {width:.2f} wide; word count needs {2 * np.quantile(abs(baseline - truth)[:, 0], 0.8):.2f}")


def argrewrite(essays: list[dict[str, Any]], judge: Judge) -> None:
    """Thirty essays by thirty writers are imported, and every draft by the other writers is marked."""
    levels = [Level(points=points) for points in range(1, 5)]
    rubric = Rubric(criteria=[Criterion(name=name, weight=4, levels=levels) for name in essays[0]["raters"][0]])
    measures = [measure(from_text(essay["text"])) for essay in essays]
    scores = [judge(essay["text"], rubric) for essay in essays]
    truth = [
        {c.name: float(np.mean([r[c.name] for r in essay["raters"]])) for c in rubric.criteria} for essay in essays
    ]
    totals, words = np.array([sum(marks.values()) for marks in truth]), np.array([m.words for m in measures])
    writers = np.array([essay["writer"] for essay in essays])
    forms = {
        "totals": [
            Example(measures=m, total=t / rubric.max, model_marks=s)
            for m, t, s in zip(measures, totals, scores, strict=True)
        ],
        "criteria": [
            Example(measures=m, marks=t, model_marks=s) for m, t, s in zip(measures, truth, scores, strict=True)
        ],
    }
    for form, examples in forms.items():
        random, kappas, baseline, held = np.random.default_rng(0), [], [], []
        for _ in range(DRAWS):
            chosen = random.choice(np.unique(writers), IMPORTED, replace=False)
            known = [random.choice(np.flatnonzero(writers == writer)) for writer in chosen]
            unseen = np.flatnonzero(~np.isin(writers, chosen))
            calibration = calibrate(rubric, [examples[at] for at in known])
            reviews = [
                Review(status="passed", marks=marks_of(calibration, measures[at], scores[at]), max=rubric.max)
                for at in unseen
            ]
            baseline.append(qwk(totals[unseen], by_word_count(words[known], totals[known], words[unseen]), 0.5))
            if all(review.total is not None for review in reviews):
                kappas.append(qwk(totals[unseen], [review.total for review in reviews], 0.5))
            for at, review in zip(unseen, reviews, strict=True):
                held += [
                    holds(m, truth[at][m.name] if form == "criteria" else totals[at] / len(review.marks))
                    for m in review.marked
                ]
        print(
            f"ArgRewrite, {IMPORTED} imported {form}: a total in {len(kappas)} of {DRAWS} draws, with QWK "
            f"{np.mean(kappas):.3f} "
            f"(sd {np.std(kappas):.2f}), or {sum(kappas) / DRAWS:.3f} counting the others as 0; word count "
            f"{np.mean(baseline):.3f}; "
            f"the range holds {np.mean(held):.1%}"
        )
    many = [example.model_copy(update={"model_marks": example.marks}) for example in (forms["criteria"] * 3)[:500]]
    start = time.process_time()
    calibrate(rubric, many).agreement()
    print(f"Refit and cross-validation, {len(many)} examples and 10 criteria: {time.process_time() - start:.3f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--model", action="store_true", help="also ask the model in the settings, through the essay graph"
    )
    parser.add_argument("--essays", type=int, help="use only this many of ELLIPSE's essays")
    options = parser.parse_args()
    with judge_from_settings() if options.model else nullcontext(lambda text, rubric: {}) as judge:
        argrewrite(read("argrewrite"), judge)
        ellipse(read("ellipse")[: options.essays], judge)


if __name__ == "__main__":
    main()
