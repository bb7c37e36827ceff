"""Counting and quoting a class's faults."""

import pytest

from graphs.insights.excerpts import Names, excerpt_at
from graphs.insights.findings import Finding
from graphs.insights.themes import group_findings
from storage.documents import Span, from_text
from tests.support.insights_replies import insights_prompts, script_insights


def essay(number):
    """Every essay leaves a figure unexplained twice, and every third has no conclusion."""
    notes = ["The figure is bare.", "This figure is bare too.", *["It just stops."] * (number % 3 == 0)]
    return [Finding(str(number), note, f"Sentence {at} of essay {number}.") for at, note in enumerate(notes)]


def test_ninety_essays_take_three_calls_and_each_student_counts_once(model_server, session):
    script_insights(model_server, **{"Stops with no conclusion": "stops", "Leaves a figure bare": "bare"})
    essays = [essay(number) for number in range(90)]

    group_findings(essays, "", session)
    themes = group_findings(essays, "", session).themes

    assert len(insights_prompts(model_server)) == 3
    assert [(theme.title, len(theme.students)) for theme in themes] == [
        ("Leaves a figure bare", 90),
        ("Stops with no conclusion", 30),
    ]
    assert themes[1].excerpts == [f"Sentence 2 of essay {number}." for number in (0, 3, 6)]


def test_a_number_that_was_not_in_the_prompt_and_a_fault_of_one_student_count_for_nothing(model_server, session):
    shared = {"title": "Shared", "findings": [1, 4, 99], "examples": [98], "advice": "Mend it."}
    model_server.on("ClassThemes", {"themes": [shared | {"title": "Alone", "findings": [1, 2]}, shared]})

    (theme,) = group_findings([essay(0), essay(1)], "", session).themes

    assert (theme.title, len(theme.students)) == ("Shared", 2)
    assert theme.excerpts == ["Sentence 0 of essay 0.", "Sentence 0 of essay 1."]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("late bus", "We wait for the late bus every day."),
        ("Wanjiru", ""),  # her heading
        ("asleep", ""),  # names the writer, who is known only from the heading
        ("walks", ""),  # names a classmate
    ],
)
def test_an_excerpt_is_whole_sentences_that_name_nobody_in_the_class(words, expected):
    text = "We wait for the late bus every day. The Kamau family is still asleep. My friend Oskar walks to school."
    document = from_text(f"Wanjiru Kamau\n\nYear 12 English\n\n{text}")
    place = Span(start=(start := document.text.index(words)), end=start + len(words))

    assert excerpt_at(document, place, Names(["Oskar Brandt"], [document])) == expected


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        ("王小明同学，请再想想。", "[name]同学，请再想想。"),
        ("Cut this, priya. There is hope.", "Cut this, [name]. There is hope."),
        ("Cut pr88@example.org from the top.", "Cut [email] from the top."),
    ],
)
def test_a_teachers_note_loses_a_name_however_it_is_written(note, expected):
    assert Names(["王小明", "Priya Raman", "Hope Ng"], []).removed_from(note) == expected
