"""An assignment with no marks, and a course whose totals have letters."""

import re

import pytest

from bot.classroom.letter_bands import read_bands
from storage.errors import Refused
from tests.support.app import environment
from tests.support.essay_replies import ESSAY, EXAMPLES
from tests.support.school import SHOW, draft, word_text
from tests.support.terminal import objects

NO_MARKS = {"Marks": "No marks: feedback only"}
A_MARK = re.compile(r"(?i)\d / \d|out of \d|total|pass mark|\bmarks\b|provisional")


def test_feedback_only_shows_no_mark_to_anyone_and_marks_can_be_had_later(school):
    student, teacher = school.student, school.teacher
    school.announce(**NO_MARKS, **{"Late penalty (%)": "10", "Due date": "2021-05-04"})
    school.hand_in(student)
    thread = school.hand_in(student, draft(2))
    school.mark(student, Comment="Well begun.")

    word = word_text(thread.wait_for_file(".docx").data)
    desk = teacher.open_home()
    seen = [
        student.open_home().text,
        student.everything_seen(),
        word,
        desk.text,
        *desk.buttons,
        *school.export()[student.name],
    ]
    seen += [school.open(student).text, school.open(student, "Edit").text, school.open(student, "History").text]
    assert [found[0] for text in seen if (found := A_MARK.search(text))] == []
    assert "Well begun." in thread.text and "Change next" in word and school.row("Status") == ["Feedback given"]
    assert "leave `marks` empty" in school.model.prompts("Synthesis")[0]

    school.edit(**SHOW)
    school.press("Mark again")
    school.mark(student)
    assert school.row("Total") == ["13"]


def test_marks_that_were_given_are_hidden_and_not_lost_while_it_is_for_feedback_only(school):
    school.announce()
    school.hand_in(school.student)
    school.mark(school.student, Thesis=1)
    total = school.row("Total")

    school.edit(**NO_MARKS)
    school.mark(school.student, Comment="Read the letter.")
    assert not A_MARK.search(school.student.open_home().text + school.open(school.student).text)

    school.edit(**SHOW)
    assert school.row("Total") == total


def test_a_terminal_gives_no_marks_for_feedback_only(rubricate, tmp_path):
    (tmp_path / "essay.txt").write_text(ESSAY)
    rubricate("assignment", "add", "Draft", "--no-marks", "--rubric", "writing")

    [review] = objects(rubricate("review", "essay.txt", "--assignment", "Draft", "--json")[1])

    assert (review["total"], review["criteria"]) == (None, []) and review["comments"]


def test_a_courses_letter_goes_with_the_total_after_any_penalty(school, rubricate, monkeypatch):
    teacher, student = school.teacher, school.student
    teacher.command("/course", channel="CCLASS")
    assert "under 80%" in teacher.submit({"Name": "English", "Letters for totals": "A 90, B 80"})["letter_bands"]
    assert teacher.submit({"Name": "English", "Letters for totals": "A 90, B 80, C 1, F 0"}) == {}
    school.announce()
    thread = school.hand_in(student, share=0.75)
    assert "Total: 13 / 16 (B)" in thread.text and "13 / 16 (B)" in student.open_home().text
    for name, value in environment(school.sandbox, school.bot.settings.data_dir, school.model).items():
        monkeypatch.setenv(name, value)
    assert "13 / 16 (B)" in rubricate("review", EXAMPLES / "later-start.txt", "--assignment", school.title)[1]

    school.edit(**{"Late penalty (%)": "10", "Due date": "2021-05-04"})

    assert "which leaves 0 (F)" in thread.text and "(B)" not in student.open_home().text
    assert school.row("Letter") == [school.export("course")[student.name][f"{school.title} (letter)"]] == ["F"]


@pytest.mark.parametrize(
    "text",
    [
        "A- 89.5, 2:1 60, F 0",
        "F below 60; 2:1: 60-89%; A- = 89,5+",
        "A- (100–89.5)\n2:1 from 60\nF 0-59",
        "A- - 89.5-100\n2:1 – 60\nF - 0",
        "A- >= 89.5, 2:1 at least 60, F < 60",
    ],
)
def test_bands_are_read_as_teachers_write_them_and_nothing_rounds_up(text):
    bands = read_bands(text)

    assert [bands.letter(total, 200) for total in (200, 179, 178.99, 120, 0, None)] == [
        "A-",
        "A-",
        "2:1",
        "2:1",
        "F",
        "",
    ]
    assert read_bands(str(bands)) == bands


@pytest.mark.parametrize(
    "text",
    [
        "A, B, C",
        "A 90, B 90, F 0",
        "A 190, F 0",
        "90 A, 0 F",
        "A 90 B 80 F 0",
        "A over 75, F 0",
        "A more than 75, F 0",
        "A > 75, F 0",
        "A up to 100, F 0",
        "A (above 90%), F 0",
    ],
)
def test_unclear_bands_are_refused(text):
    with pytest.raises(Refused):
        read_bands(text)


def test_approving_feedback_alone_leaves_no_grade_for_the_next_draft_to_wait_behind(unaided):
    unaided.announce(**NO_MARKS)
    unaided.hand_in(unaided.student)
    unaided.open(unaided.student, "Approve")
    thread = unaided.hand_in(unaided.student, draft(2))

    assert "grade" not in thread.text and unaided.work(unaided.student).counting.draft.number == 2
    assert "Nothing is waiting for you" in unaided.teacher.open_home().text


def test_feedback_that_was_approved_alone_is_not_called_approved_once_there_are_marks(school):
    school.announce(**NO_MARKS)
    thread = school.hand_in(school.student)
    school.open(school.student, "Approve")
    before = len(thread.text)
    school.edit(**SHOW)
    school.press("Mark again")

    assert "Your marks are still to come" in thread.text[before:]
    assert "still to give the marks" in thread.text[before:] and "Approved by" not in thread.text[before:]
    assert school.export("course")[school.student.name]["Not yet approved"] == school.title
    assert "save to approve it" in school.open(school.student, "Approve").text and school.teacher.submit({}) == {}
    assert "13 / 16" in thread.text and school.export("course")[school.student.name]["Not yet approved"] == ""
