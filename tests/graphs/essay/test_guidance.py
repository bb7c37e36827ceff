"""A teacher's standing guidance, as each step of a review is given it."""

import pytest

from graphs.essay.state import Guidance
from graphs.rubrics.builtin import DEFAULT
from storage.records.classwork import Assignment
from storage.records.guidance import VoiceComment
from tests.support.essay_replies import objection, synthesis

STEPS = ("LanguageNotes", "LogicNotes", "Synthesis", "Critique")
GUIDANCE = Guidance(course="Be blunt.", assignment="No grammar on first drafts.", voice_ids=["c1"])
GUIDED = {"guidance": GUIDANCE, "assignment_id": "a1"}


@pytest.fixture(autouse=True)
def comment(db):
    db.add(Assignment(id="a1", owner="T1", name="Sleep", settings={}, rubric=DEFAULT.model_dump()))
    db.add(VoiceComment(id="c1", owner="U2", assignment_id="a1", draft_id="d1", text="Find your “quote burger”."))


def test_every_step_has_the_guidance_and_the_drafts_number_and_only_the_writer_has_the_voice(review, model):
    review(**GUIDED, draft_number=2)

    for step in STEPS:
        [prompt] = model.prompts(step)
        assert (
            prompt.index("Be blunt.") < prompt.index("No grammar") < prompt.index("<essay>") < prompt.index("draft 2")
        )
        assert ("quote burger" in prompt) == (step == "Synthesis")
        assert ("Never object to what it asks for" in prompt) == (step == "Critique")


def test_an_unguided_review_is_told_nothing_of_guidance(review, model):
    assert review(draft_number=2).guidance_version == ""
    assert not any(words in model.prompts(step)[0] for step in STEPS for words in ("guidance", "draft 2", "Sound as"))


def test_the_writer_may_quote_the_teachers_own_term(review, model):
    model.on("Synthesis", synthesis(closing="Start with your “quote burger”."))

    assert "quote burger" in review(**GUIDED).closing
    assert review().closing == ""


@pytest.mark.parametrize(("guidance", "kinds"), [(Guidance(assignment="Praise only."), []), (Guidance(), ["coverage"])])
def test_a_letter_need_ask_for_no_change_under_guidance(review, model, guidance, kinds):
    model.on("Synthesis", synthesis(changes=[]))

    assert [issue.kind for issue in review(guidance=guidance).rounds[0].issues] == kinds


def test_the_red_team_can_object_to_a_letter_that_ignores_the_guidance(review, model):
    model.on("Critique", objection(kind="guidance", blocking=False))

    assert [issue.kind for issue in review(guidance=GUIDANCE).rounds[0].issues] == ["guidance"]
