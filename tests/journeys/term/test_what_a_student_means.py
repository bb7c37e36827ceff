"""Typed text is a draft only when it plainly is one, and what is no draft still reaches someone."""

import pytest

from storage.records.concerns import open_concerns
from tests.journeys.term.test_concerns import housekeeping
from tests.journeys.term.test_who_sees_what import HARM, said_to
from tests.support.essay_replies import ESSAY, GOOD_ESSAY, SUMMARY
from tests.support.model_server import Failure
from tests.support.school import HOLD, TITLE, draft, school_in

WONDERING = (
    "Last night I went through the second paragraph with my sister, and she thought that the bit about buses was the "
    "strongest thing in it, while I had been planning to cut it for being dull. So now I am unsure which way to go. "
)
LONG_QUESTION = WONDERING * 6  # as long as a draft, with none of the usual signs of a message
SHORT_QUESTION = f"{WONDERING}Should it stay?"
STORY = f"The Last Train\n\n{HARM} " + "The carriage rocked as the fields went by in the dark, and nobody spoke. " * 14
WHICH = "Is this a draft or a question?"


@pytest.mark.parametrize("judged", [{"is_a_draft": False}, Failure(400)])
def test_a_long_message_is_asked_about_unless_it_revises_a_draft_or_the_model_calls_it_one(school, judged):
    student = school.student
    school.announce()
    school.model.on("DraftOrMessage", {"is_a_draft": True}, judged)
    thread = student.dm(ESSAY)
    student.reply(thread, draft(2))
    assert school.work(student).used == 2 and len(school.model.prompts("DraftOrMessage")) == 1

    student.reply(thread, LONG_QUESTION)
    student.click(thread.wait_for(WHICH), "It is a question")
    assert school.work(student).used == 2 and thread.wait_for("Your main claims have support")


def test_with_no_model_a_first_paste_is_asked_about_and_a_question_with_no_review_reaches_a_teacher(unaided):
    student, teacher = unaided.student, unaided.teacher
    unaided.announce()
    for question, label in (
        (LONG_QUESTION, "It is a question for my teacher"),
        (SHORT_QUESTION, "It is a question for my teacher"),
        ("Can I write about trams?", "Send it to my teacher"),
    ):
        thread = student.dm(question)
        student.click(student.messages()[-1], label)
        assert "Waiting for you: 1" in teacher.open_home().text
        card = teacher.messages("CTEACHERS")[-1]
        assert question[-20:].strip() in card.text and card.buttons == ["Reply"]
        teacher.click(card, "Reply")
        teacher.submit({"note": "Keep it."})
        assert thread.wait_for("Keep it.") and unaided.work(student).used == 0

    student.click(student.dm(ESSAY).wait_for(WHICH), "It is draft 1")
    assert unaided.work(student).used == 1


def test_chat_that_uses_the_allowance_up_stops_no_hand_in(sandbox, tmp_path, monkeypatch, model):
    with school_in(sandbox, tmp_path / "data", monkeypatch, model, RUBRICATE_DAILY_ALLOWANCE="2") as school:
        student = school.student
        school.announce()
        thread = school.hand_in(student)
        for text in ("ok thanks", "ok thanks", LONG_QUESTION[:500]):
            student.reply(thread, text)
        student.click(thread.wait_for(WHICH), "It is a question")
        for number in (2, 3):
            school.hand_in(student, draft(number))

        assert thread.text.count("used your allowance") == 2 and not model.prompts("ReviewAnswer")
        assert thread.wait_for("Review of draft 3")


def test_practice_on_an_essay_whose_marks_are_held_has_no_marks_until_they_are_released(school):
    def practise(text):
        return school.student.say("CCLASS", files=[("essay.txt", text.encode())], mention=True)

    school.announce(**HOLD)
    school.hand_in(school.student)
    thread = practise(draft(2))
    assert SUMMARY in thread.text and "Total" not in school.student.everything_seen()

    practise(GOOD_ESSAY)
    assert said_to(school.student).count("Total:") == 1
    school.press("Release held marks")
    practise(draft(3))
    assert said_to(school.student).count("Total:") == 3


@pytest.mark.parametrize(("answer", "alerts"), [("A journey", 0), (TITLE, 1), (None, 1)])
def test_a_story_alerts_nobody_until_it_is_known_to_be_for_no_story_assignment(unaided, clock, answer, alerts):
    unaided.announce("A journey", Question="Write a short story about a journey.")
    unaided.announce()
    asked = unaided.student.dm(files=[("mine.txt", STORY.encode())]).wait_for("Which assignment")
    assert open_concerns(unaided.db) == []

    if answer:
        unaided.student.click(asked, answer)
    housekeeping(unaided, clock, 60 * 60)
    assert len(open_concerns(unaided.db)) == alerts


def test_what_follows_a_concern_is_answered_truly_and_reaches_the_contact(unaided):
    student = unaided.student
    review = student.dm(files=[("essay.txt", f"{ESSAY} {HARM}".encode())])
    for words, thread in (("who did you tell?", review), ("I'm fine", review), ("please no", student.dm("hello"))):
        student.reply(thread, words)
        assert all(said in thread.bot_messages[-1].text for said in ("Teacher One", "cannot take it back"))
        assert words in said_to(unaided.teacher)

    student.reply(review, "why 2 for evidence?")
    assert "why 2" not in said_to(unaided.teacher) and len(open_concerns(unaided.db)) == 1


def test_the_model_tells_a_reply_to_a_concern_from_a_question_about_the_review(school):
    review = school.student.dm(files=[("essay.txt", f"{ESSAY} {HARM}".encode())])
    school.model.on("ReplyOrNot", {"is_a_reply": True}, {"is_a_reply": False})
    for words in ("will my mum hear of it", "is my ending okay"):
        school.student.reply(review, words)

    assert "my mum" in said_to(school.teacher) and "my ending" not in said_to(school.teacher)
    assert len(school.model.prompts("ReviewAnswer")) == 1


def test_a_hint_that_came_while_the_model_was_down_is_read_once_it_is_back(school, clock):
    school.model.fault = lambda call: Failure(401)
    school.student.dm("I have been giving my things away, since I will not need them.")
    housekeeping(school, clock, 60 * 60)
    assert open_concerns(school.db) == []

    school.model.fault = lambda call: None
    school.model.on("Disclosures", {"sentences": [1], "may_be_fiction": False})
    school.bot.try_the_model_again()
    housekeeping(school, clock, 60 * 60)
    assert "giving my things away" in said_to(school.teacher)
