"""Replies in a paper's thread."""

from tests.support.fact_replies import script_brief
from tests.support.model_server import Failure
from tests.support.paper_replies import script_paper
from tests.support.school import school_in
from tests.support.studies import TRIAL
from tests.support.web_servers import ArxivServer

HOW = "How was sleep recorded?"


def send(person, channel=None, text=TRIAL):
    person.command("/paper", channel=channel)
    person.submit({"Papers": [("trial.txt", text.encode())]})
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
    school.model.on("WholeQuestion", {"question": "Why was an actigraph used?"})
    school.student.reply(thread, "And why?")
    school.settle()
    assert f"{HOW}\nAnswer: With a wrist actigraph." in school.model.prompts("WholeQuestion")[0]
    assert "Why was an actigraph used?" in school.model.prompts("BriefDraft")[-1]
    assert "I read that as: “Why was an actigraph used?”" in thread.messages[-1].text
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


def test_with_no_model_a_follow_up_keeps_its_subject_and_a_table_shows_its_rows(unaided):
    table = "Table 1. Harms\n\nHarm | Walkers | Controls\nBlisters | 12 | 1\nSprains | 7 | 2\n\nDiscussion"
    thread = send(unaided.teacher, text=TRIAL.replace("Discussion", table))
    for question in ("How many had blisters?", "And why?"):
        unaided.teacher.reply(thread, question)
        unaided.settle()
        shown = thread.messages[-1].text.replace("*", "").replace("> ", "")
        assert "[1] Page 1\nTable 1. Harms\nHarm | Walkers | Controls\nBlisters | 12 | 1\n" in shown

    for said in ("Added", "That is already in the library"):
        unaided.teacher.click(thread.wait_for("key terms from"), "Add to the library")
        unaided.settle()
        assert thread.messages[-1].text.startswith(said)


def test_a_slow_download_is_not_silent(sandbox, tmp_path, monkeypatch):
    monkeypatch.setattr("bot.features.papers.jobs.SLOW_DOWNLOAD", 0.05)
    with (
        ArxivServer(gap=0) as arxiv,
        school_in(sandbox, tmp_path, monkeypatch, RUBRICATE_ARXIV_URL=arxiv.url) as school,
    ):
        arxiv.fault = lambda request: Failure(404, wait=0.5)
        school.student.command("/paper", "2401.00001")
        school.student.wait_for("The download is slow")
