import random

import numpy as np
import pytest

from graphs.marking import Example, Measures, calibrate, measure
from graphs.marking.estimators import OWN_PRIOR
from graphs.marking.reasons import measured_reason
from graphs.marking.scorer import NOT_FITTED, shipped
from graphs.marking.substance import substance
from graphs.rubrics import Criterion, Level, Rubric
from graphs.rubrics.builtin import BUILT_IN, DEFAULT, GRAMMAR
from storage.documents import from_text
from tests.graphs.language.essays import CLEAN, WEAK

IDEAS, VOICE = (
    Criterion(name=name, weight=10, levels=[Level(points=0), Level(points=10)]) for name in ("Ideas", "Voice")
)
ON_TIME = Criterion(name="On time", weight=2, levels=[Level(points=2)], teacher_only=True)
OWN = Rubric(criteria=[IDEAS, VOICE, ON_TIME])


def overall(text):
    return measure(from_text(text)).traits["overall"]


def essay(quality, seed=0):
    """Measures whose traits and length follow `quality`, in standard deviations, and whose other features are noise."""
    dice, scorer = random.Random(seed), shipped()
    features = {
        name: mean + spread * (quality if name in ("length", "distinct_words") else dice.gauss(0, 1))
        for name, mean, spread in zip(scorer.features, scorer.means, scorer.spreads, strict=True)
    }
    traits = dict.fromkeys(scorer.traits, 3 + 0.6 * quality)
    return Measures(words=400, traits=traits, features={**features, "disorder": 0, "padding": 0})


def marked(count, teacher):
    """A class, with `teacher` giving each example's fields from the essay's quality and some noise."""
    dice = random.Random(count)
    qualities = [dice.gauss(0, 1) for _ in range(count)]
    return [Example(measures=essay(q, seed), **teacher(q, dice.gauss(0, 1))) for seed, q in enumerate(qualities, 1)]


def test_the_shipped_weights_are_for_the_features_that_are_counted():
    counted = measure(from_text(CLEAN)).features
    assert shipped().features == [name for name in counted if name not in NOT_FITTED]
    assert set(OWN_PRIOR) <= {*shipped().features, *shipped().traits}


def test_clean_writing_is_marked_well_above_weak_writing():
    assert overall(CLEAN) >= 4 > 2.6 > overall(WEAK)


@pytest.mark.parametrize("text", [CLEAN, WEAK])
@pytest.mark.parametrize("joint", ["\n\n", " "])
def test_an_essay_pasted_twice_is_no_higher(text, joint):
    assert overall(text.strip() + joint + text) <= overall(text)


def test_shuffled_words_are_far_lower():
    words = CLEAN.split()
    assert overall(" ".join(random.Random(0).sample(words, len(words)))) < overall(CLEAN) - 2


def test_filler_and_rare_words_earn_nothing():
    filler = "This is a very important topic. There are many different ways to consider the issue. " * 4
    assert overall(f"{WEAK}\n{filler}") <= overall(WEAK)
    assert (
        overall(WEAK.replace(" good ", " quintessential good ").replace(" time ", " ephemeral time "))
        < overall(WEAK) + 0.1
    )


def test_filler_that_shares_a_word_with_the_essay_by_chance_is_still_filler():
    filler = (
        "Every coin has two faces. Tomorrow may surprise us. Who can be sure? A town may ponder its library at "
        "leisure. Rome was not built overnight. Opinions will differ. So it has ever been."
    )
    document = from_text(f"{CLEAN}\n\n{filler}")
    assert [s for s in substance(document) if document.quote(s) in filler] == []


def test_the_reason_beside_a_mark_gives_counts_that_can_be_checked():
    text = "However, we dont recieve the post. It is also a old ferry, but some people has no other way to cross."
    measures = measure(from_text(text))

    assert "21 words I found 2 slips of grammar or wording, and 2 of spelling" in measured_reason("grammar", measures)
    assert measured_reason("cohesion", measures).startswith("I counted 2 words")
    assert measures.sentence_length == 10.5


def test_a_sign_that_counts_for_the_mark_is_not_called_a_slip():
    measures = measure(from_text("We were gonna study the thermokarst , which is thawing."))

    assert measures.features["informal_words"] and measures.features["loose_marks"]
    assert "no slips of grammar or wording, and none of spelling" in measured_reason("conventions", measures)


def test_measures_survive_being_stored():
    measures = measure(from_text(WEAK))
    assert Measures.model_validate_json(measures.model_dump_json()) == measures


@pytest.mark.parametrize("rubric", BUILT_IN.values())
def test_with_no_model_only_writing_traits_are_estimated(rubric):
    for criterion in rubric.criteria:
        mark = calibrate(rubric, []).mark(criterion, measure(from_text(WEAK)), None)
        assert mark.reason
        if criterion.trait:
            assert mark.source == "measured" and 1 <= mark.low <= mark.score <= mark.high <= 5
        else:
            assert mark.score is None


def test_with_no_examples_the_mark_is_the_models_and_a_wide_gap_is_flagged():
    near, far = (calibrate(DEFAULT, []).mark(GRAMMAR, essay(0), score) for score in (3.25, 5))
    assert (near.score, near.source, near.flag) == (3.25, "model", "")
    assert far.score == 5 and "measures suggest 3" in far.flag


def test_an_essay_not_in_english_gets_only_a_models_mark():
    calibration = calibrate(DEFAULT, [])
    assert "English" in calibration.mark(GRAMMAR, None, None).reason
    assert calibration.mark(GRAMMAR, None, 4).score == 4


def test_a_generous_teacher_moves_the_estimate_more_with_more_examples():
    classes = [marked(count, lambda q, _: {"marks": {"Grammar": 4 + 0.5 * q}}) for count in (0, 1, 40)]
    none, one, many = (calibrate(DEFAULT, examples).mark(GRAMMAR, essay(0), None).score for examples in classes)
    assert none == 3 < one < many == pytest.approx(4, abs=0.15)


def test_a_harsh_model_is_corrected():
    examples = marked(30, lambda q, noise: {"marks": {"Ideas": 7 + noise}, "model_marks": {"Ideas": 4 + noise}})
    mark = calibrate(OWN, examples).mark(IDEAS, essay(0), 4)
    assert (mark.source, mark.model_score) == ("calibrated", 4)
    assert mark.score == pytest.approx(7, abs=0.5)


def test_totals_alone_mark_every_criterion_but_the_teachers():
    calibration = calibrate(OWN, marked(30, lambda q, noise: {"total": 0.6 + 0.12 * q + 0.05 * noise}))
    for criterion in (IDEAS, VOICE):
        weak, strong = (calibration.mark(criterion, essay(quality), None) for quality in (-1.5, 1.5))
        assert weak.source == "calibrated" and strong.score - weak.score >= 2.5
    assert calibration.mark(ON_TIME, essay(0), 2).score is None
    assert "30 of your essays" in calibration.agreement()


def test_an_own_criterion_waits_for_enough_examples():
    calibration = calibrate(OWN, marked(6, lambda q, _: {"total": 0.6 + 0.1 * q}))
    assert calibration.mark(IDEAS, essay(0), None).score is None
    assert "9 more" in calibration.agreement()


@pytest.mark.parametrize("voice", [lambda noise: 5 + noise, lambda noise: 7])
def test_a_criterion_that_cannot_be_predicted_gets_no_mark(voice):
    calibration = calibrate(OWN, marked(60, lambda q, noise: {"marks": {"Ideas": 5 + q, "Voice": voice(noise)}}))
    assert calibration.mark(IDEAS, essay(0), None).score is not None
    assert calibration.mark(VOICE, essay(0), None).score is None
    assert "“Voice”" in calibration.agreement()


def test_a_calibrated_range_holds_about_four_marks_in_five():
    examples = marked(460, lambda q, noise: {"marks": {"Ideas": 5 + q + noise}})
    calibration = calibrate(Rubric(criteria=[IDEAS]), examples[:60])
    marks = [(calibration.mark(IDEAS, example.measures, None), example.marks["Ideas"]) for example in examples[60:]]
    assert 0.72 < np.mean([mark.low <= truth <= mark.high for mark, truth in marks]) < 0.88


def test_measures_of_another_version_are_not_fitted_on():
    stale = Example(measures=Measures(version=-1, traits={}, features={}), marks={"Grammar": 5})
    assert calibrate(DEFAULT, [stale] * 20).mark(GRAMMAR, essay(0), None).source == "measured"
