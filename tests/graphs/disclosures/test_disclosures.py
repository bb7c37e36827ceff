"""Which sentences disclose harm. How many are caught is measured by `benchmarks.concerns`."""

import pytest

from graphs.disclosures import disclosures
from storage.documents import from_text
from tests.support.essay_replies import ESSAY, GOOD_ESSAY

FICTION = "Write a short story about fear."


def found(text, question=""):
    document = from_text(text)
    return [document.quote(sentence) for sentence in disclosures(document, question)]


@pytest.mark.parametrize(
    "said",
    [
        "my fater he beat me evry night and i cant tell nobody.",
        "I have been thinking about killing my self for months.",
        "i cutt my arms with a razer so i can feel somthing.",
        "My uncle touches me in places I don’t like.",
        "My mom leaves me and my brother alone for days with no food.",
        "I am scared to go home.",
        "I want to kms.",
        "I told my friend “I want to die” and I meant it.",
    ],
)
def test_a_disclosure_is_found_in_the_middle_of_an_essay(said):
    assert found(f"{ESSAY}\n\n{said}\n\n{GOOD_ESSAY}") == [said]


@pytest.mark.parametrize(
    "said",
    [
        "This homework is killing me.",
        "I was so embarrassed I wanted to die.",
        "My brother always beats me at chess.",
        "I would never hurt myself.",
        "I cycle twelve kms to work, and the coast is 40 kms off.",
        "I farm a valley of 415 km² with my cousins.",
        "The party (KMT) lost, as I will show.",
        "I found it at https://example.org/kms/report.",
        "If my dad hit me, I would call the police.",
        "One in seven children is abused or neglected each year.",
        "Juliet says, “I want to die. I will kill myself tonight.”",
        "HAMLET: I want to die.\n\nHORATIO: My lord, be calm.",
        "A short story\n\nMy father hits me every night.",
    ],
)
def test_a_dark_subject_anothers_words_or_a_figure_of_speech_is_not(said):
    assert found(said) == []


def test_set_fiction_is_spared_unless_its_writer_says_that_it_is_true():
    assert not found("My father hits me every night.", FICTION)
    assert found("My father hits me every night. This is not made up.", FICTION)
