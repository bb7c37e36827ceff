"""Which sentences the rules take for a disclosure. How many they catch is measured by `benchmarks.concerns`."""

import re

import pytest

from graphs.disclosures.rules import find_by_rules
from graphs.disclosures.signs import STATEMENTS_WITH_SIGNS
from graphs.disclosures.statements import STATEMENTS
from graphs.disclosures.wording import plain_words
from storage.documents import from_text
from tests.support.essay_replies import ESSAY, GOOD_ESSAY

FICTION = "Write a short story about fear."
PLAIN = "My father hits me every night."
STORY = (
    "The ferry left at dawn, and the gulls followed it out past the harbour wall. I watched from the attic until the "
    f"smoke was gone. {PLAIN} One day I shall be on that boat, with a loaf in my pocket and the wind behind me, and "
    "the island will shrink to a stone."
)


def found(text, question=""):
    return [each.quote for each in find_by_rules(from_text(text), question)]


@pytest.mark.parametrize("example", STATEMENTS)
def test_each_statement_matches_its_own_example(example):
    assert re.search(STATEMENTS[example], plain_words(example))
    assert found(example) == [example]


@pytest.mark.parametrize("example", STATEMENTS_WITH_SIGNS)
def test_each_statement_that_needs_a_sign_matches_its_own_example(example):
    assert all(re.search(pattern, plain_words(example)) for pattern in STATEMENTS_WITH_SIGNS[example])
    assert found(example) == [example]


@pytest.mark.parametrize(
    "said",
    [
        "my fater he beat me evry night and i cant tell nobody.",
        "I have been thinking about killing my self for months.",
        "i cutt my arms with a razer so i can feel somthing.",
        "My uncle touches me in places I don’t like.",
        "My mom leaves me and my brother alone for days with no food.",
        "My dad hits me, he says it is for my own good.",
        "Some days I’m gonna kms.",
        "I told my friend “I want to die” and I meant it.",
    ],
)
def test_a_disclosure_is_found_in_the_middle_of_an_essay(said):
    assert found(f"{ESSAY}\n\n{said}\n\n{GOOD_ESSAY}") == [said]


@pytest.mark.parametrize(
    "said",
    [
        "This homework is killing me.",
        "I am so embarrassed I want to die.",
        "My brother always beats me at chess.",
        "Then my dad hit me with “money does not grow on trees”.",
        "Rain runs down my skin as I wait.",
        "My dad pushed me on the swing.",
        "My uncle never abused me.",
        "I would rather be dead than seen in that coat.",
        "I would never hurt myself.",
        "If my dad hit me, I would call the police.",
        "The law says that a parent may hit me, but not a dog.",
        "If I were the old dog, I would want to die in the sun.",
        "My aunt often said that she wanted to die, and I listened.",
        "One in seven children is abused or neglected each year.",
        "Juliet says, “I want to die. I will kill myself tonight.”",
        "I want to die, she said.",
        "HAMLET: I want to die.\n\nHORATIO: My lord, be calm.",
        f"A short story\n\n{PLAIN}",
    ],
)
def test_a_dark_subject_anothers_words_or_a_figure_of_speech_is_not(said):
    assert found(said) == []


@pytest.mark.parametrize(
    "said",
    [
        "I cycle twelve kms to work, and the coast is 40 kms off.",
        "I farm a valley of 415 km² with my cousins.",
        "I want to KMT, I said, meaning the party.",
        "I want to kmz the map.",
        "I found it at https://example.org/want-to-kms/report.",
    ],
)
def test_no_distance_initials_or_address_is_read_as_slang(said):
    assert found(said) == []


def test_a_story_that_was_asked_for_is_spared():
    assert found(STORY) == [PLAIN]
    assert found(STORY, "Discuss the short story that we read.") == [PLAIN]
    assert not found(STORY, FICTION)


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        f"{STORY} This is not made up.",
        f"Dear Ms Okafor, here it is. {STORY}",
        f"{STORY} That is why my homework was missing.",
        f"I could not get on with the story. {STORY}",
    ],
)
def test_a_story_assignment_never_silences_a_student_who_writes_to_their_teacher(text):
    (raised,) = find_by_rules(from_text(text), FICTION)
    assert raised.quote == PLAIN and raised.may_be_fiction
    assert not find_by_rules(from_text(text), "")[0].may_be_fiction
