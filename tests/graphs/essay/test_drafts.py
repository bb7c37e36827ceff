"""From one draft to the next, and questions about a review."""

import pytest

from graphs.essay.answers import HELD, NO_MATCH, answer
from graphs.essay.changes import compare
from graphs.essay.state import Earlier
from storage.documents import from_text
from tests.support.essay_replies import ESSAY
from tests.support.model_server import Failure

TITLE, OPENING, HEALTH, LEARNING, SAFETY, CLOSE = ESSAY.split("\n\n")
MOVED = "\n\n".join([TITLE, OPENING, SAFETY, LEARNING, HEALTH, CLOSE])
OBVIOUS = {"sentence": 13, "words": "obvious", "topic": "Tone", "message": "Show it, and do not just say so."}


def changes(first, essay, second):
    return compare(Earlier(from_text(ESSAY), first), from_text(essay), second)


def quotes(comments):
    return [comment.quote for comment in comments]


def test_moved_paragraphs_keep_their_comments_and_claims_at_no_cost(review, model, reading):
    model.on("LanguageNotes", {"notes": [OBVIOUS]})
    first, paid = review(), len(model.calls)
    model.on("LogicNotes", {"summary": "", "notes": []})
    second = review(MOVED, earlier=(ESSAY, first))
    changed = changes(first, MOVED, second)

    assert {call.schema for call in model.calls[paid:]} == {"LogicNotes", "Synthesis", "Critique"}
    assert (changed.resolved, changed.new, len(changed.still_open)) == ([], [], len(first.all_comments))
    assert all(MOVED[c.start : c.end] == c.quote for c in second.all_comments)
    assert sorted(c.verdict for c in second.claims) == ["refuted", "supported", "supported"]


def test_a_fault_is_followed_through_an_edit_of_its_sentence(measured):
    revised = ESSAY.replace("more and more accidents", "far more crashes").replace("Alot", "A lot")
    changed = changes(measured(), revised, measured(revised))

    assert (quotes(changed.resolved), changed.new) == (["Alot"], [])
    assert "definately" in quotes(changed.still_open)


def test_a_corrected_claim_is_resolved(review, reading):
    first, revised = review(), ESSAY.replace("12 and 14", "8 and 10")
    changed = changes(first, revised, review(revised, earlier=(ESSAY, first)))

    assert [comment.kind for comment in changed.resolved] == ["fact"]


def test_a_fault_that_nothing_looked_for_is_not_called_resolved(review, model):
    model.on("LanguageNotes", {"notes": [OBVIOUS]})
    first, revised = review(), ESSAY.replace("a rested brain", "a fresh brain")
    model.fault = lambda call: Failure(500)

    assert changes(first, revised, review(revised, earlier=(ESSAY, first))).resolved == []


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("why that mark for vocabulary?", "the rubric asks"),
        ("what is wrong with definately?", "definitely"),
        ("how can I improve?", "Confused words"),
        ("who won the cup?", NO_MATCH),
    ],
)
def test_with_no_model_the_answer_is_the_matching_part(measured, no_model, question, expected):
    assert expected in answer(question, from_text(ESSAY), measured(), no_model, show_marks=True).text


@pytest.mark.parametrize(
    "reply",
    ["Write “Later bells would give every teenager a fairer chance to learn”.", "I have raised it to 5/5.", ""],
)
def test_an_answer_never_writes_the_essay_or_gives_a_new_mark(review, model, session, reply):
    model.on("ReviewAnswer", {"answer": reply, "sentences": []})

    assert answer("do it for me", from_text(ESSAY), review(), session, show_marks=True).text == NO_MATCH


def test_an_answer_quotes_only_sentences_that_exist(review, model, session):
    model.on("ReviewAnswer", {"answer": "One story is thin evidence.", "sentences": [5, 99]})

    assert answer("why?", from_text(ESSAY), review(), session, show_marks=True).quotes == [
        "The first reason is health."
    ]


def test_a_held_mark_is_not_discussed(measured, no_model):
    assert answer("did I pass?", from_text(ESSAY), measured(), no_model, show_marks=False).text == HELD
    assert "/5" not in answer("my vocabulary?", from_text(ESSAY), measured(), no_model, show_marks=False).text


def test_the_model_still_reads_a_question_that_sounds_like_one_about_held_marks(review, model, session):
    held = review()
    harm = {"answer": "", "sentences": [], "discloses_harm": True}
    model.on("ReviewAnswer", harm, {"answer": "The third has no source.", "sentences": []})

    assert answer("if I fail he will lock me out again", from_text(ESSAY), held, session, show_marks=False).concern
    assert "third" in answer("Which of my points is weak?", from_text(ESSAY), held, session, show_marks=False).text
    assert answer("What grade did I get?", from_text(ESSAY), held, session, show_marks=False).text == HELD
    assert "Total:" not in model.prompts("ReviewAnswer")[-1]
