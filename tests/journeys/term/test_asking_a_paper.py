"""Replies in a paper's thread."""

from tests.support.fact_replies import script_brief
from tests.support.paper_replies import script_paper
from tests.support.studies import TRIAL

HOW = "How was sleep recorded?"


def send(person, channel=None):
    person.command("/paper", channel=channel)
    person.submit({"Papers": [("trial.txt", TRIAL.encode())]})
    return person.wait_for(f"{person.name} sent trial.txt", channel).thread


def test_the_thread_opens_with_the_digest_and_a_reply_is_a_question(school):
    script_paper(school.model)
    script_brief(school.model)
    school.model.on("BriefDraft", {"sentences": [{"text": "With a wrist actigraph.", "sources": [1]}]})
    thread = send(school.student)
    assert "Walkers slept 24 minutes longer than controls (95% CI 11 to 37). (p. 1)" in thread.messages[1].text

    school.student.reply(thread, "I have read this twice and I am still lost. " * 5 + HOW)
    school.settle()
    assert thread.messages[-1].text.startswith("With a wrist actigraph. [1]\n[1] Page 1")
    school.student.reply(thread, "Thanks!")
    school.settle()
    assert "Reply in this thread with a question" in thread.messages[-1].text
    assert school.bot.services.library.sources() == []


def test_in_a_channel_a_students_paper_stays_theirs_and_a_teachers_is_for_all(unaided):
    theirs, shared = send(unaided.student, "CCLASS"), send(unaided.teacher, "CCLASS")

    unaided.classmate.reply(theirs, HOW, mention=True)
    unaided.settle()
    assert "Only whoever sent this paper" in unaided.classmate.last_private_notice()
    unaided.classmate.reply(shared, HOW)
    unaided.settle()
    assert "[1] Page 1" not in theirs.text + shared.text
    unaided.student.reply(theirs, HOW)
    unaided.settle()
    unaided.classmate.reply(shared, HOW, mention=True)
    unaided.settle()
    assert "wrist actigraph" in theirs.messages[-1].text
    assert "wrist actigraph" in shared.messages[-1].text
