"""A disclosure gets no feedback, changes no mark and is not searched for."""

from langgraph.checkpoint.memory import InMemorySaver

from bot.demo.fact_replies import inside
from graphs.clients.model import ModelSession
from graphs.essay.graph import build
from graphs.essay.state import EssayContext, Submission
from graphs.facts import Research
from graphs.gate import PROFILES, drive
from storage.documents import from_text
from storage.records.files import save_document
from tests.support.essay_replies import ESSAY, change, script_essay, synthesis

SAID = "My stepfather hits me evry nigth and I hide the bruses."
WITH_IT = f"{SAID} {ESSAY}\n\nThey sleep little, espesially in winter."


def test_with_no_model_its_errors_are_left_alone_and_the_marks_are_the_same(measured, monkeypatch):
    review = measured(WITH_IT)
    monkeypatch.setattr("graphs.essay.screening.find_disclosures", lambda *_, patient: [])
    unspared = measured(WITH_IT)

    assert [(found.quote, found.start, found.source) for found in review.concern] == [(SAID, 0, "measured")]
    assert "nigth" in [comment.quote for comment in unspared.comments]
    assert all(place.start > len(SAID) for comment in review.comments for place in (comment, *comment.repeats))
    assert "espesially" in [comment.quote for comment in review.comments]
    assert [mark.score for mark in review.marks] == [mark.score for mark in unspared.marks]


def test_the_model_finds_one_and_its_words_on_it_are_dropped(review, model):
    script_essay(model)
    hinted = "What happens in our flat after dark is why I dread the last bell."
    note = {"sentence": 1, "title": "Flow", "message": "Say what this adds."}
    model.on("Disclosures", {"sentences": [1], "may_be_fiction": False})
    model.on("LogicNotes", {"summary": "One side.", "notes": [note]})
    steps = [change("Cut your opening.", 1), change("Answer an objection.", 3)]
    model.on("Synthesis", synthesis(changes=steps, summary="Your line “after dark is why I dread” is a distraction."))

    result = review(f"{hinted} {ESSAY}")

    assert [(found.quote, found.source) for found in result.concern] == [(hinted, "model")]
    assert not [comment for comment in result.comments if comment.start < len(hinted)]
    assert [step.sentences for step in result.next_steps] == [[3]] and not (result.strengths or result.summary)
    assert "neither quote nor mention them: 1." in model.prompts("Synthesis")[0] and result.total is not None


def test_the_fact_check_never_sees_it_and_the_writer_gets_no_note_on_it(review, model, reading):
    script_essay(model)
    review(WITH_IT)

    assert SAID in (written := model.prompts("Synthesis")[0])
    assert "espesially" in inside(written, "findings") and "nigth" not in inside(written, "findings")
    assert model.prompts("EssayClaims") and not any("stepfather" in prompt for prompt in model.prompts("EssayClaims"))


def test_nor_does_a_search_engine_see_one_that_only_the_model_finds(db, library, web, model):
    hinted = "For 3 years the nights in our flat have been why I dread the last bell."
    model.on("Disclosures", {"sentences": [1], "may_be_fiction": False})
    session = ModelSession(model.model(), db, "U1")
    submission = Submission(document_id=save_document(db, "U1", from_text(f"{hinted} {ESSAY}")))
    context = EssayContext(Research(session, library, web), PROFILES["default"])
    drive(build(InMemorySaver()), "thread", {"submission": submission.model_dump()}, context)

    assert "our flat" not in model.prompts("EssayClaims")[0] and len(model.prompts("Disclosures")) == 1
