"""Imported work whose students are in Slack too: linking their records, and getting their reviews to them."""

import pytest

from bot.services import connect
from storage.records.classwork import drafts_of
from tests.journeys.term.test_groups import canvas_group_in_slack
from tests.journeys.term.test_lms import FULL, email_of, file_in, mark, open_work, send, text_of
from tests.journeys.term.test_lms_changes import COLUMN, DUE, PENALTY, filled, late_moodle_group
from tests.journeys.term.test_lms_questions import CLASS, answer
from tests.journeys.term.test_student_data import last_export
from tests.support.essay_replies import ESSAY, GOOD_ESSAY, SUMMARY
from tests.support.files import zipped
from tests.support.lms import Canvas, Moodle
from tests.support.school import HOLD, draft, word_text

READ_FIRST = {"Feedback": "Hold feedback until a teacher has read it"}
ANNS = {"roeann_101_901_a.txt": GOOD_ESSAY}


def with_ann(school):
    return Canvas({"101": ("Roe, Ann", email_of(school, school.student))}, COLUMN)


def letters_to(student):
    return [message for message in student.messages() if SUMMARY in message.text]


def test_linking_keeps_the_students_own_grade_and_the_later_extension(school):
    school.announce(**HOLD, **DUE)
    school.hand_in(school.student)
    school.open(school.student, "Give an extension")
    school.teacher.submit({"Due date": "2021-05-06"})
    school.mark(school.student, **FULL)
    send(school, {"roeann_LATE_101_901_a.txt": GOOD_ESSAY})
    open_work(school, "roeann (101)", "Give an extension")
    school.teacher.submit({"Due date": "2021-05-09"})
    school.press("Release held marks")

    changes, said, _ = filled(school, with_ann(school))

    assert changes == {} and "their new draft is waiting for you" in said and school.row("Total") == ["16"]
    assert len(letters_to(school.student)) == 2
    assert "Extension until Sun 9 May" in school.student.open_home().text


def test_a_student_who_is_linked_after_their_review_gets_it_once_and_cannot_withdraw_it(school):
    school.announce("First")
    send(school, ANNS)
    school.announce()
    school.press("Open desk")

    for _ in range(2):
        filled(school, with_ann(school))

    [letter] = letters_to(school.student)
    assert letter.thread.wait_for_file("review.docx")
    school.student.reply(letter.thread, "withdraw")
    school.student.click(letter.thread.messages[-1], "Withdraw")
    assert "from Canvas or Moodle" in school.student.last_private_notice()


def test_a_groups_members_get_its_letter_when_it_is_released_and_again_when_it_is_edited(school):
    school.announce(**HOLD, **READ_FIRST)
    canvas_group_in_slack(school)
    school.open(school.student, "Excuse")
    assert not letters_to(school.classmate)

    school.press("Release held feedback")
    school.open(school.student, "Stop excusing")
    school.press("Release held marks")
    assert len(letters_to(school.student)) == len(letters_to(school.classmate)) == 1

    for animal in ("yaks", "emus", "yaks"):
        mark(school, "owls (101)", Summary=f"You wander like {animal}.", Comment="Come and see me.")
    assert sum("like yaks" in message.text for message in school.classmate.messages()) == 2
    assert "Come and see me." in school.classmate.messages()[-1].text
    school.classmate.command("/essay", "export")
    assert "like yaks" in last_export(school.classmate)


def test_a_late_groups_file_gives_no_total_that_a_members_extension_would_change(school):
    school.announce(**PENALTY, **DUE)
    late_moodle_group(school)

    words = word_text(file_in(school.student.messages(), ".docx"))

    assert "each member's own total" in words and "which leaves" not in words


def test_days_that_are_given_with_a_groups_members_are_counted_from_its_senders_extension(school):
    canvas = Canvas(CLASS, COLUMN)
    school.announce(**PENALTY, **DUE)
    send(school, {"owls_LATE_102_901_a.txt": ESSAY}, canvas.gradebook())
    mark(school, "Poe, Al (102)")
    open_work(school, "Poe, Al (102)", "Give an extension")
    school.teacher.submit({"Due date": "2021-05-07"})
    filled(school, canvas)

    answer(school, {"days 102": "2", "group 102": ["103"]})

    assert school.export()["Poe, Al"]["After penalty"] == "12.8"


def test_an_import_says_which_files_have_no_marks_and_which_work_stays_rejected(school):
    school.announce(**HOLD)
    send(school, ANNS)
    assert "The file has no marks" in text_of(send(school, None, None, "feedback", "provisional"))

    assert "will not bring it back" in open_work(school, "roeann (101)", "Reject").text
    school.teacher.submit({"Reason": "The wrong essay."})

    assert "has rejected this text (1)" in text_of(send(school, ANNS))


@pytest.mark.parametrize("marks", [{}, HOLD])
def test_a_student_with_an_unread_review_waits_on_home_once(school, marks):
    school.announce(**READ_FIRST, **marks)
    send(school, ANNS)
    send(school, {"roeann_LATE_101_902_a.txt": draft(2)})

    open_work(school, "roeann (101)", "Open draft 2", "Approve")

    assert "Waiting for you: 1" in school.teacher.open_home().text


@pytest.mark.parametrize("first_try", ["Participant_71", "Ida Fox_61"])
def test_a_moodle_name_is_asked_about_after_a_blind_zip_or_a_deleted_one(school, first_try):
    school.announce("First")
    send(school, {"Ida Fox_61_assignsubmission_file/a.txt": GOOD_ESSAY})
    school.announce()
    school.press("Open desk")
    if "Are these the same" in text_of(send(school, {f"{first_try}_assignsubmission_file/a.txt": ESSAY})):
        answer(school, {})
        school.press("Delete imported essays")
        school.teacher.submit({"kinds": ["submissions"]})

    assert "Are these the same" in text_of(send(school, {"Ida Fox_71_assignsubmission_file/a.txt": ESSAY}))
    answer(school, {})

    school.export("course")
    sheet = file_in(school.teacher.messages()[-1:], ".csv")
    assert sheet.count(b"Ida Fox") == 1 and b"Participant" not in sheet


def test_an_anonymous_file_that_could_not_be_read_leaves_no_extra_student(school):
    school.announce()
    send(school, {"anon_Ab3dE_901_a.txt": ESSAY, "anon_Cd4eF_902_a.pages": b"no essay"})

    send(school, {"leesam_101_901_a.txt": ESSAY, "poeal_102_902_a.pages": b"no essay"})

    assert {"leesam", "poeal"} == set(school.export()) - {school.student.name, school.classmate.name}


def test_a_group_is_given_nothing_of_its_senders_own_draft_or_question(school):
    emails = [email_of(school, each) for each in (school.student, school.classmate)]
    canvas = Canvas({"101": ("Roe, Ann", emails[0]), "102": ("Poe, Al", emails[1])}, COLUMN)
    school.announce()
    thread = school.hand_in(school.student)
    send(school, {"owls_101_901_a.txt": draft(2)}, canvas.gradebook())
    review = thread.wait_for("than in the last draft")
    school.ask(school.student, review, "Al wrote none of it.")
    school.teacher.click(school.teacher.wait_for("Al wrote none", "CTEACHERS"), "Edit")
    school.teacher.submit({"Summary": "You wander like yaks."})
    school.teacher.click(school.teacher.wait_for("Al wrote none", "CTEACHERS"), "Reply")
    school.teacher.submit({"Your reply": "I will speak to Al."})
    filled(school, canvas)

    answer(school, {"group 101": ["102"]})

    given = school.classmate.everything_seen() + word_text(file_in(school.classmate.messages(), ".docx"))
    assert "like yaks" in given and "speak to Al" not in given and "than in the last draft" not in given
    school.student.command("/essay", "export")
    assert "speak to Al" in last_export(school.student)

    school.open(school.student, "Reject")
    school.teacher.submit({"Reason": "Your group's will do."})
    assert school.student.wait_for("feedback on your group's work")


def test_another_assignments_worksheet_moves_nobody_to_another_group(school):
    school.announce()
    moodle = late_moodle_group(school)
    other = dict(zip(("71", "72"), moodle.participants.values(), strict=True))

    filled(school, Moodle(other, 16, groups=dict.fromkeys(other, "Larks")), "provisional")

    assert school.work(school.student).joins_a_group and school.row("Total") == ["13"]


def test_work_that_was_imported_in_a_terminal_gets_its_letter_with_its_marks(school, schools_terminal, tmp_path):
    school.announce(**HOLD)
    (tmp_path / "all.zip").write_bytes(zipped(ANNS))
    (tmp_path / "sheet.csv").write_bytes(with_ann(school).gradebook())
    schools_terminal("submissions", "import", school.title, "all.zip", "--sheet", "sheet.csv")

    school.press("Release held marks")

    assert len(letters_to(school.student)) == 1


def test_a_deletion_is_made_again_in_a_backup_from_before_its_student_was_linked(school, schools_terminal, tmp_path):
    school.announce()
    send(school, ANNS)
    schools_terminal("backup", "friday")
    filled(school, with_ann(school))
    schools_terminal("student", "delete", "101", "--yes")

    restored = school.bot.settings.model_copy(update={"data_dir": tmp_path / "friday"})
    with connect(restored) as services:
        assert drafts_of(services.db) == []
