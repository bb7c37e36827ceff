"""Calibration from a handful of marks."""

import random

import numpy as np
import pytest

from graphs.marking import Example, Measures, calibrate
from graphs.rubrics import Criterion, Level, Rubric
from graphs.rubrics.builtin import DEFAULT, GRAMMAR
from tests.graphs.marking.test_marks import essay

RUBRIC = Rubric(criteria=[Criterion(name=name, weight=10, levels=[Level(points=10)]) for name in "ABCD"])
A, B, *_ = RUBRIC.criteria


def marked(count, teacher=lambda name, score: score - 2, noise=0.0, seed=0, **more):
    dice, examples = random.Random(seed), []
    for _ in range(count):
        quality, luck = dice.gauss(0, 1), dice.gauss(0, noise)
        model = {c.name: 7 + quality for c in RUBRIC.criteria}
        marks = {name: teacher(name, score) + luck + dice.gauss(0, noise) for name, score in model.items()}
        examples.append(Example(marks=marks, model_marks=model, **more))
    return examples


def score(examples, criterion=A, model=7):
    return calibrate(RUBRIC, examples).mark(criterion, None, model).score


def test_five_marks_or_five_totals_take_off_the_models_bias():
    examples = marked(5)
    totals = [e.model_copy(update={"marks": {}, "total": sum(e.marks.values()) / 40}) for e in examples]
    assert score(examples) == score(totals) == 5


def test_a_criterion_gets_its_own_correction_only_as_the_marks_support_it():
    few, many = (marked(count, lambda name, model: model - (4 if name == "A" else 1)) for count in (2, 60))
    assert score(few, B) - score(few, A) <= 1
    assert score(many, B) - score(many, A) >= 2.5


def test_many_marks_spread_a_timid_models_scores():
    examples = marked(80, lambda _, model: 5 + 2 * (model - 7))
    assert score(examples, model=8) - score(examples, model=6) == pytest.approx(4, abs=0.5)


def test_the_measures_take_over_from_a_model_whose_scores_are_noise():
    dice, examples = random.Random(1), []
    for seed in range(60):
        quality = dice.gauss(0, 1)
        marks, model = {"A": 5 + 1.5 * quality}, {"A": dice.gauss(5, 1.5)}
        examples.append(Example(measures=essay(quality, seed), marks=marks, model_marks=model))
    calibration = calibrate(RUBRIC, examples)
    assert calibration.mark(A, essay(1), 3).score > calibration.mark(A, essay(-1), 7).score


def test_after_five_marks_the_ranges_and_the_stated_reach_hold_about_four_times_in_five():
    held, near = [], []
    for seed in range(30):
        examples = marked(25, noise=1.1, seed=seed)
        calibration = calibrate(RUBRIC, examples[:5])
        for other in examples[5:]:
            marks = [calibration.mark(c, None, other.model_marks[c.name]) for c in RUBRIC.criteria]
            held += [mark.low <= other.marks[mark.name] <= mark.high for mark in marks]
            near.append(abs(sum(m.score for m in marks) - sum(other.marks.values())) <= 40 * calibration.reach())
    assert 0.72 < np.mean(held) < 0.9 and 0.68 < np.mean(near) < 0.9


def test_with_no_marks_a_high_score_has_room_below_it():
    mark = calibrate(RUBRIC, []).mark(A, None, 9)
    assert (mark.score, mark.flag) == (9, "") and mark.low <= 5 and mark.high >= 9


def test_the_count_of_marks_still_wanted_and_what_to_expect():
    three, five = (calibrate(RUBRIC, marked(count, noise=0.3, seed=1)) for count in (3, 5))
    assert (three.calibrated, three.wanted, five.calibrated, five.wanted) == (False, 2, True, 0)
    assert "2 more essays" in three.expectation()
    assert f"within {round(100 * five.reach())} of yours, out of 100" in five.expectation(100)


def test_a_fit_that_loses_to_guessing_the_average_is_not_called_the_teachers_scale():
    backwards = calibrate(RUBRIC, marked(5, lambda _, model: 12 - model))
    assert not (backwards.calibrated or backwards.wanted or backwards.mark(A, None, 7).on_scale)
    assert "Guessing your average would be nearer" in backwards.expectation()


def test_with_no_model_and_no_tie_fifteen_are_wanted():
    examples = [Example(measures=essay(n / 3, n), total=0.5 + n / 30) for n in range(6)]
    assert (calibrate(RUBRIC, examples).wanted, calibrate(RUBRIC, examples).calibrated) == (9, False)


def test_approvals_alone_prove_and_teach_nothing():
    calibration = calibrate(RUBRIC, marked(8, lambda _, model: model, origin="approved"))
    assert (calibration.wanted, calibration.mark(A, None, 7).source) == (5, "model")
    assert "agreement is" not in calibration.agreement() and "8 that you approved unchanged" in calibration.agreement()


def test_approvals_temper_a_change_but_never_outweigh_five_unseen_marks():
    approved = marked(12, lambda _, model: model, origin="approved")
    assert score([*approved, *marked(1, origin="seen")]) == 7
    assert score([*approved, *marked(5)]) == 5


def test_agreement_counts_only_unseen_and_imported_marks():
    examples = [*marked(3), *marked(3, seed=1, origin="imported"), *marked(4, seed=2, origin="seen")]
    said = calibrate(RUBRIC, examples).agreement()
    assert "I marked 6 of your essays" in said and "4 that you marked after seeing" in said


def test_old_measures_are_not_blamed_on_the_language():
    old = Measures(version=0, traits={}, features={})
    assert "English" not in calibrate(DEFAULT, []).mark(GRAMMAR, old, None).reason
