"""Questions in a review's thread."""

from dataclasses import replace

import pytest

from bot.demo.fact_replies import inside
from graphs.essay.answers import WELCOME, Thread, answer
from graphs.essay.state import Submission
from graphs.facts import Research
from storage.documents import from_text
from tests.support.essay_replies import ESSAY, QUESTION, SUMMARY

STANDING = "You have 2 drafts left."


@pytest.fixture
def thread(review):
    return Thread(from_text(ESSAY), Submission(document_id="", question=QUESTION), review(), [], STANDING, [])


@pytest.fixture
def research(session, library):
    return Research(session, library)


def test_the_model_is_given_the_question_the_readings_the_letter_and_the_earlier_turns(
    thread, research, model, reading
):
    turns = [("Is my opening clear?", "Yes, it is.")]
    answer("Which facts on Seattle should I use?", replace(thread, turns=turns), research)
    [prompt] = model.prompts("ReviewAnswer")

    assert QUESTION in prompt and SUMMARY in prompt and STANDING in prompt
    assert "34 minutes" in inside(prompt, "readings") and "Yes, it is." in inside(prompt, "earlier_turns")


@pytest.mark.parametrize("question", ["Which points should I fix first?", "What does the rubric want for a top mark?"])
def test_with_marks_held_no_question_is_refused_for_a_word_and_the_model_has_no_mark(thread, research, model, question):
    model.on("ReviewAnswer", {"answer": "Meet the strongest objection.", "sentences": [5, 99]})
    reply = answer(question, thread, research)

    assert (reply.text, reply.quotes) == ("Meet the strongest objection.", ["The first reason is health."])
    assert thread.review.marks[0].reason not in model.prompts("ReviewAnswer")[0]


@pytest.mark.parametrize("marks", [[], ["Argument: 4 / 5."]])
@pytest.mark.parametrize(
    "reply",
    ["Write “Later bells would give every teenager a fairer chance to learn”.", "I have raised it to 5/5.", ""],
)
def test_an_answer_never_writes_the_essay_or_gives_a_new_mark(thread, research, model, reply, marks):
    model.on("ReviewAnswer", {"answer": reply, "sentences": []})

    assert not answer("do it for me", replace(thread, marks=marks), research).answered


def test_an_answer_may_repeat_a_mark_that_the_student_has(thread, research, model):
    model.on("ReviewAnswer", {"answer": "You have 4 out of 5 there.", "sentences": []})

    assert answer("what did I get?", replace(thread, marks=["Argument: 4 / 5."]), research).answered


def test_with_no_model_thanks_are_welcome_and_a_question_is_told_how_the_work_stands(thread, no_model, library):
    said = ("thanks!", "Thank you so much", "thanks, how many drafts do I have left?")
    thanks, more_thanks, asked = (answer(words, thread, Research(no_model, library)) for words in said)

    assert thanks.text == more_thanks.text == WELCOME
    assert STANDING in asked.text and not asked.answered


def test_what_follows_a_thank_you_is_still_a_question(thread, no_model, library):
    assert not answer("Thanks but my mark is wrong", thread, Research(no_model, library)).answered
