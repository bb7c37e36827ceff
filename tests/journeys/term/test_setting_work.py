"""An assignment from its preview to its close, and its place on the desk."""

import pytest

from storage.records.classwork import Assignment, assignment_named, plain_title, titled
from tests.support.classroom import TITLE
from tests.support.essay_replies import ESSAY, EXAMPLES, GOOD_ESSAY
from tests.support.school import HOLD, draft


def test_every_assignments_desk_can_be_reached(school, monkeypatch):
    monkeypatch.setattr("bot.features.home.views._PAGE", 4)
    teacher = school.teacher
    school.announce("First", **HOLD)
    school.hand_in(school.student)
    for number in range(6):
        school.announce(f"Essay {number}")
    school.press("Open desk")
    assert "Release held marks" not in teacher.open_home().buttons

    school.press("Older")
    teacher.click(teacher.open_home(), "Open desk", nth=-1)

    assert {"Release held marks", "Check the next mark", "Open a student's work"} <= set(teacher.open_home().buttons)


def test_an_unconfirmed_assignment_is_never_posted_and_a_past_date_is_pointed_out(school):
    preview = school.propose(**{"Due date": "2021-05-04"})
    school.teacher.command("/assignment", f"close {TITLE}", "CCLASS")

    assert "The due date has passed" in preview.text
    school.teacher.wait_for("has not been announced")
    assert school.student.messages("CCLASS") == []


def test_a_draft_that_a_teacher_allows_is_taken_after_closing(school):
    school.announce(Drafts="1")
    school.hand_in(school.student)
    school.press("Close")
    school.open(school.student, "Allow another draft")

    thread = school.hand_in(school.student, draft(2))
    thread.wait_for("Review of draft 2")
    school.hand_in(school.student, draft(3))
    thread.wait_for("I have not taken this one")


@pytest.mark.parametrize("typed", ['Is "Hamlet"', "is “Hamlet”", '"Is "Hamlet""', "“Is “Hamlet””"])
def test_a_title_may_end_in_a_quotation(typed):
    among = [Assignment(id=name, owner="", name=name, settings={}, rubric={}) for name in ('Is "Hamlet"', "Hamlet")]

    assert titled(among, typed) == among[:1]
    assert plain_title(typed) != plain_title("Hamlet")


def test_only_a_known_failure_of_a_last_draft_is_a_case(unaided):
    unaided.announce(**{"Rubric file": [], "Built-in rubric": "Writing skills", "Drafts": "1"}, **HOLD)
    unaided.hand_in(unaided.student)
    desk = unaided.teacher.open_home()

    assert "Last draft without a pass" not in desk.text
    assert "Release held marks" in desk.buttons


def test_only_the_classs_own_students_hand_in(school, sandbox):
    teacher, outsider = school.teacher, school.add_student("Evening Student")
    sandbox.channels["CCLASS"].members.remove(outsider.id)
    evening = sandbox.add_channel("evening", [outsider.id, teacher.id])
    announcement = school.announce(**{"Class channels": ["CCLASS", evening]})
    elsewhere = outsider.wait_for(TITLE, evening)
    button = list(elsewhere.blocks)

    teacher.click(announcement, "Submit")
    assert "cannot hand work in" in teacher.last_private_notice()
    school.edit(**{"Class channels": ["CCLASS"]})
    assert elsewhere.buttons == []

    elsewhere.raw.blocks = button  # as on a screen that has not caught up
    outsider.click(elsewhere, "Submit")
    assert "You are not in a class channel" in outsider.last_private_notice()
    assert "0 of 2 handed in" in teacher.open_home().text


def test_two_assignments_each_keep_a_reading_of_the_same_name(school):
    school.announce(Readings=[("reading.md", (EXAMPLES / "reading.md").read_bytes())])
    school.propose("Trees", Readings=[("reading.md", GOOD_ESSAY.encode())])

    assert "between 8 and 10 hours" in school.hand_in(school.student, ESSAY).wait_for("Written by AI").text
    assert len(school.bot.services.library.sources()) == 2


def test_the_desk_leads_with_the_next_step_and_a_choice_from_its_menu_can_be_made_again(school):
    school.announce(**HOLD)
    school.hand_in(school.student)

    def row():
        return next(block for block in desk.blocks if block["type"] == "actions")

    desk = school.teacher.open_home()
    before = row()
    school.teacher.click(desk, "Open a student's work")

    shown = [(element.get("text") or element["placeholder"])["text"] for element in before["elements"]]
    assert shown == ["Check the next mark", "Release held marks", "More…"]
    assert school.teacher.form.title == "Open a student's work"
    assert row()["block_id"] != before["block_id"]


def test_a_corrected_reading_replaces_the_one_that_a_copy_brought(unaided):
    unaided.announce(Readings=[("moths.md", b"The valley has 40 kinds of moth.")])
    unaided.teacher.command("/assignment", f"copy {unaided.title}")
    assert unaided.teacher.submit({"Title": "Again"}) == {}
    unaided.title = "Again"

    unaided.edit(Readings=[("moths.md", b"The valley has 70 kinds of moth.")])

    copy = assignment_named(unaided.db, "Again")
    shelf = unaided.bot.services.library.of(copy.course_id, assignment_id=copy.id)
    assert [passage.text for passage in shelf.search("moths")] == ["The valley has 70 kinds of moth."]


def test_submit_shows_todays_question_and_the_students_own_date(school):
    student = school.student
    student.click(school.announce(**{"Due date": "2031-05-20"}), "Submit")
    school.edit(Question="Should school end later?")
    school.open(student, "Give an extension")
    school.teacher.submit({"Due date": "2031-05-27"})

    student.click(school.announcement, "Submit")

    [invitation] = [message.text for message in student.messages() if "here: reply in this thread" in message.text]
    assert "end later?" in invitation and "Due Tue 27 May" in invitation


def test_students_find_an_assignments_readings_only_once_it_is_announced(unaided):
    preview = unaided.propose(Readings=[("unseen.md", b"The valley has 40 kinds of moth.")])
    assert "unseen" in unaided.teacher.command("/library", "list")
    assert "unseen" not in unaided.student.command("/library", "list")

    unaided.teacher.click(preview, "Confirm and announce")

    assert "unseen" in unaided.student.command("/library", "list")
