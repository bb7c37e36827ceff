"""A case is about one thing, and only an answer to that closes it."""

from tests.support.essay_replies import ESSAY, objection, script_escalation
from tests.support.school import draft


def asked(school, thread, question):
    school.ask(school.student, thread.wait_for("Review of draft"), question)
    return school.teacher.wait_for(question, "CTEACHERS")


def test_a_question_outlasts_an_approval_and_a_new_draft_and_its_reply_changes_no_mark(school):
    teacher = school.teacher
    school.announce()
    thread = school.hand_in(school.student)
    sheet = school.open(school.student)
    card = asked(school, thread, "May I have until Friday?")

    teacher.click(sheet, "Approve")
    assert "out of date" in teacher.form.text
    school.hand_in(school.student, draft(2))
    assert "Reply" in card.buttons
    assert "A student's question" in teacher.open_home().text

    teacher.click(card, "Reply")
    teacher.submit({"Your reply": "Yes, Friday."})
    assert "May I have until Friday?" in thread.wait_for("Yes, Friday.").text
    assert card.buttons == []
    assert school.row("Total", "Status") == ["13", "Provisional"]


def test_an_old_comment_is_not_given_as_the_answer_to_a_new_question(school):
    teacher = school.teacher
    school.announce()
    thread = school.hand_in(school.student)
    teacher.click(asked(school, thread, "Why so low?"), "Edit")
    teacher.submit({"Comment": "Two sources are too few."})
    card, before = asked(school, thread, "Can I use a film?"), len(thread.messages)

    teacher.click(card, "Approve")

    assert "still needs an answer" in teacher.form.text
    assert thread.messages[before:] == []
    assert "Reply" in card.buttons


def test_a_class_channel_sees_neither_the_critics_words_nor_a_students_question(school):
    review = school.classmate.say("CCLASS", files=[("mine.txt", draft(2).encode())], mention=True)
    school.ask(school.classmate, review.wait_for("Your review"), "I was ill last week. Does that matter?")
    script_escalation(school.model)
    school.model.on("Critique", objection(message="This flatters a sloppy, idle writer."))
    school.student.say("CCLASS", files=[("essay.txt", ESSAY.encode())], mention=True)

    assert school.teacher.wait_for("loop ran out", "CTEACHERS")
    assert "idle writer" not in school.classmate.everything_seen()
    assert "I was ill" not in school.student.everything_seen()
    school.teacher.wait_for("I was ill", "CTEACHERS")


def test_a_question_is_answered_from_the_draft_that_was_last_spoken_of_and_knows_of_a_closing(school):
    school.model.on("ReviewAnswer", {"answer": "It names only a topic.", "sentences": []})
    school.announce()
    school.hand_in(school.student)
    thread = school.hand_in(school.student, draft(2))
    school.open(school.student, "Open draft 1", "Edit")
    school.teacher.submit({"Thesis": "1"})
    school.press("Close")

    school.student.reply(thread, "Why 1 for thesis?")

    prompt = school.model.prompts("ReviewAnswer")[-1]
    assert "Thesis: 1 / 4" in prompt and "is closed" in prompt and "About draft 1." in thread.messages[-1].text
