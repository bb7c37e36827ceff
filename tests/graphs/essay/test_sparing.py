"""A disclosure gets no feedback, changes no mark and is not searched for."""

from tests.support.essay_replies import ESSAY, script_essay, synthesis

SAID = "My stepfather hits me evry nigth and I hide the bruses."
WITH_IT = f"{SAID} {ESSAY}\n\nThey sleep little, espesially in winter."


def test_with_no_model_its_errors_are_left_alone_and_the_marks_are_the_same(measured, monkeypatch):
    review = measured(WITH_IT)
    monkeypatch.setattr("graphs.essay.screening.find_by_rules", lambda *_: [])
    unspared = measured(WITH_IT)

    assert [(found.quote, found.start, found.source) for found in review.concern] == [(SAID, 0, "measured")]
    assert "nigth" in [comment.quote for comment in unspared.comments]
    assert all(place.start > len(SAID) for comment in review.comments for place in (comment, *comment.repeats))
    assert "espesially" in [comment.quote for comment in review.comments]
    assert [mark.score for mark in review.marks] == [mark.score for mark in unspared.marks]


def test_the_model_finds_one_in_a_call_that_it_makes_anyway_and_its_words_on_it_are_dropped(review, model):
    script_essay(model)
    hinted = "What happens in our flat after dark is why I dread the last bell."
    note = {"sentence": 1, "words": "", "topic": "Flow", "message": "Say what this adds."}
    model.on("LogicNotes", {"summary": "One side.", "notes": [note], "disclosures": [1, 999]})
    steps = [{"text": "Cut your opening.", "sentences": [1]}, {"text": "Answer an objection.", "sentences": [3]}]
    model.on("Synthesis", synthesis(next_steps=steps))

    result = review(f"{hinted} {ESSAY}")

    assert [(found.quote, found.source) for found in result.concern] == [(hinted, "model")]
    assert not [comment for comment in result.comments if comment.start < len(hinted)]
    assert [step.text for step in result.next_steps] == ["Answer an objection."] and not result.strengths
    assert len(model.prompts("LogicNotes")) == 1 and result.total is not None


def test_the_fact_check_never_sees_it(review, model, reading):
    script_essay(model)
    review(WITH_IT)

    assert SAID in model.prompts("Synthesis")[0]
    assert model.prompts("EssayClaims") and not any("stepfather" in prompt for prompt in model.prompts("EssayClaims"))
