"""Feedback that waits for a teacher reaches its student by no route, and goes out once when it is released."""

from bot.actions.return_feedback import feedback_zip
from storage.records.messages import DAY
from tests.support.essay_replies import (
    ACTION,
    APPROVAL,
    CLOSING,
    ESSAY,
    PROGRESS,
    SUMMARY,
    script_escalation,
)
from tests.support.marking_in_word import all_words
from tests.support.school import HOLD, draft

READ_FIRST = {"Feedback": "Hold feedback until a teacher has read it"}
HELD = "Your teacher reads the feedback on this assignment before it goes out."


def assert_nothing_has_reached(student):
    student.open_home()
    seen = student.everything_seen()
    assert not [
        words for words in (SUMMARY, ACTION, CLOSING, "13 / 16", "Round 1", "Say how you know") if words in seen
    ]
    assert not [file for message in student.messages() for file in message.files]


def test_a_held_review_reaches_its_student_by_no_route(school):
    student = school.student
    school.announce(**READ_FIRST)
    thread = school.hand_in(student)
    student.reply(thread, "What should I change first?")
    school.hand_in(student)
    school.reword()
    school.press("Mark again")
    school.edit(**{"Pass mark (%)": "90"})
    school.hand_in(student, draft(2))

    assert_nothing_has_reached(student)
    assert thread.text.count(HELD) == 4 and school.model.prompts("ReviewAnswer") == []
    assert not any("last_letter" in prompt for prompt in school.model.prompts("Synthesis"))
    assert "Draft 2: with a teacher" in student.open_home().text
    zipped = feedback_zip(school.db, school.work(student).assignment, lambda run: b"", provisional=True)
    assert zipped.count == 0 and "their feedback is held" in str(zipped.report)

    school.press("Release held feedback")
    assert thread.text.count(SUMMARY) == 1 and "Review of draft 2" in thread.text and PROGRESS not in thread.text


def test_practice_is_no_way_round_the_hold(school):
    def practise():
        return school.student.say("CCLASS", files=[("essay.txt", ESSAY.encode())], mention=True)

    school.announce(**READ_FIRST)
    school.hand_in(school.student)
    practise()
    assert "cannot review it as practice" in school.student.everything_seen()
    assert_nothing_has_reached(school.student)

    school.press("Release held feedback")
    assert SUMMARY in practise().text


def test_a_review_that_fails_its_check_is_held_with_its_rounds(school):
    script_escalation(school.model)
    school.announce(**READ_FIRST)
    thread = school.hand_in(school.student)

    assert HELD in thread.text and "Release held feedback" not in school.teacher.open_home().buttons
    assert_nothing_has_reached(school.student)
    school.open(school.student, "Approve")
    assert thread.text.count(SUMMARY) == 1


def test_a_concern_in_a_held_essay_is_passed_on_at_once(school):
    school.announce(**READ_FIRST)
    school.hand_in(school.student, f"{ESSAY}\n\nMy uncle hits me every night, and I am scared to go home.")

    assert "hits me" in school.teacher.everything_seen()
    assert_nothing_has_reached(school.student)


def test_one_is_released_by_approving_it_and_the_rest_by_a_button_that_approves_no_marks(school):
    school.announce(**READ_FIRST, **HOLD)
    first, second = school.hand_in(school.student), school.hand_in(school.classmate, draft(2))
    assert "2 held reviews" in (home := school.teacher.open_home()).text and "Release held marks" not in home.buttons

    school.open(school.student, "Approve")
    assert SUMMARY in first.text and "13 / 16" in first.text
    assert_nothing_has_reached(school.classmate)

    school.teacher.click(home := school.teacher.open_home(), "Release held feedback")
    assert (first.text.count(SUMMARY), second.text.count(SUMMARY)) == (1, 1)
    assert "13 / 16" not in second.text + all_words(second.wait_for_file("review.docx").data)
    assert "released the feedback on draft 1" in school.open(school.classmate, "History").text
    assert "Release held marks" in school.teacher.open_home().buttons


def test_turning_the_setting_off_releases_and_turning_it_on_takes_nothing_back(school):
    school.announce(**READ_FIRST)
    thread = school.hand_in(school.student)
    school.edit(Feedback="Send feedback at once")
    assert thread.text.count(SUMMARY) == 1 and "Provisional" in thread.text

    school.edit(**READ_FIRST)
    school.student.reply(thread, "What should I change first?")
    assert "Your main claims have support" in thread.text and "13 / 16" in school.student.open_home().text


def test_a_student_can_still_ask_a_teacher_and_a_reply_releases_nothing(school):
    school.announce(**READ_FIRST)
    thread = school.hand_in(school.student)
    school.ask(school.student, thread.wait_for(HELD), "Did my file arrive whole?")
    school.open(school.student, "Reply")
    school.teacher.submit({"Your reply": "Yes, it did."})

    assert "Yes, it did." in thread.text
    assert_nothing_has_reached(school.student)


def test_sending_again_gives_the_reviews_that_were_given_and_no_other(school, clock):
    student = school.student
    school.announce(**READ_FIRST)
    school.hand_in(student)
    clock.skip(100 * DAY)
    assert "Send my review again" not in student.open_home().buttons

    school.open(student, "Approve")
    school.hand_in(student, draft(2))
    school.press("Release held feedback")
    school.hand_in(student, draft(3))
    clock.skip(100 * DAY)
    before = len(student.messages())
    student.click(student.open_home(), "Send my review again")

    titles = [message.text.splitlines()[0] for message in student.messages()[before:] if not message.files]
    assert titles == ["Review of draft 1", "Review of draft 2"]  # the one that counts, and the latest that went out


def test_a_held_draft_that_was_overtaken_is_not_said_to_be_with_a_teacher(school):
    school.announce(**READ_FIRST)
    school.hand_in(school.student)
    school.hand_in(school.student, draft(2))
    assert "Draft 1: with a teacher" in school.student.open_home().text
    school.press("Release held feedback")
    assert "Draft 1: feedback not sent" in school.student.open_home().text


def test_approving_an_old_card_does_not_send_a_letter_that_it_did_not_show(school):
    school.announce(**READ_FIRST, **HOLD)
    thread = school.hand_in(school.student)
    school.ask(school.student, thread.wait_for(HELD), "When will I hear?")
    school.edit(Guidance="Be brief.")
    school.press("Rewrite 1 held letter")
    school.teacher.click(school.teacher.wait_for("When will I hear?", "CTEACHERS"), "Approve")

    assert "not the review that you were shown" in school.teacher.form.text and SUMMARY not in thread.text


def test_a_later_review_keeps_the_note_with_which_a_case_was_sent_back(school):
    school.announce(**READ_FIRST)
    script_escalation(school.model)
    school.hand_in(school.student)
    school.model.on("Critique", APPROVAL)
    school.teacher.click(school.teacher.wait_for("The quality loop ran out", "CTEACHERS"), "Send back")
    school.teacher.submit({"Guidance": "Do not mention the cousin."})

    school.edit(Guidance="Be brief.")
    school.press("Rewrite 1 held letter")
    assert all(words in school.model.prompts("Synthesis")[-1] for words in ("Be brief.", "the cousin"))
    school.edit(Question="Should school end later?")
    school.press("Mark again")
    assert all(words in school.model.prompts("Synthesis")[-1] for words in ("end later", "the cousin"))


def test_a_teacher_is_told_that_marking_again_is_not_held_for_those_who_have_their_feedback(school):
    school.announce(**READ_FIRST)
    school.hand_in(school.student)
    school.open(school.student, "Approve")
    school.reword()
    assert "get the new letter unread" in school.teacher.messages()[-1].text
    assert "get the new letter unread" in str(school.teacher.open_home().blocks)
    assert "get the new letter unread" in str(school.open(school.student, "Send back").blocks)


def test_an_approved_review_stays_when_a_new_one_fails_its_loop(school):
    school.announce(**HOLD)
    school.hand_in(school.student)
    school.open(school.student, "Approve")
    script_escalation(school.model)
    school.reword()
    school.press("Mark again")

    assert school.teacher.wait_for("failed my checks") and "Nothing is waiting" in school.teacher.open_home().text
    assert "Draft 1: 13 / 16, approved" in school.student.open_home().text


def test_a_draft_that_failed_its_loop_and_was_overtaken_is_not_said_to_be_with_a_teacher(school):
    school.announce()
    script_escalation(school.model)
    school.hand_in(school.student)
    school.model.on("Critique", APPROVAL)
    school.hand_in(school.student, draft(2), share=0.75)
    assert "Draft 1: feedback not sent" in school.student.open_home().text
