"""The library, fact checks on the web, and briefs."""

import os
import subprocess
import sys

from tests.support.app import environment
from tests.support.essay_replies import ESSAY, EXAMPLES
from tests.support.fact_replies import brief_audit, script_brief
from tests.support.readings import MOUNTAIN, tavily  # noqa: F401
from tests.support.web_servers import WikipediaServer

READING = ("reading.md", (EXAMPLES / "reading.md").read_bytes())
TITLE = "Sleep and the school day"
QUESTION = "How many hours of sleep do teenagers get each night?"


def stock(workspace):
    workspace.teacher.command("/library")
    assert workspace.teacher.submit({"Files": [READING]}) == {}
    workspace.teacher.wait_for(f"Added {TITLE}")


def search(person, words):
    person.command("/library", f"search {words}", "CCLASS")
    return person.last_private_notice()


def test_teachers_add_and_remove_readings_and_students_only_search(unaided):
    student, teacher = unaided.student, unaided.teacher
    stock(unaided)

    assert "8 and 10 hours" in search(student, "how long teenagers sleep")
    assert "has nothing on" in search(student, "baroque violin repair")
    teacher.command("/library")
    teacher.submit({"Files": [("twin.md", READING[1]), ("bees.md", b"Bees dance."), ("bees.md", b"Bees sting.")]})
    assert "Replaced “bees”" in teacher.wait_for(f"already in the library, as {TITLE}").text
    assert student.command("/library", "list 2").count(TITLE) == 1
    teacher.command("/library", "remove bees")
    for text in ("add 2401.00001", f"remove {TITLE}"):
        student.command("/library", text)
        assert "Only a teacher" in student.last_private_notice()
    assert "Removed" in teacher.command("/library", f"remove {TITLE.lower()}")
    assert "has nothing" in search(student, "how long teenagers sleep")


def test_a_wikipedia_link_is_added_and_a_missing_article_does_not_stop_it(app, people):
    with WikipediaServer() as wikipedia:
        wikipedia.articles["Mount Everest"] = MOUNTAIN
        app.start(RUBRICATE_WIKIPEDIA_URL=wikipedia.url)
        links = "https://en.wikipedia.org/wiki/Nowhere https://en.wikipedia.org/wiki/Mount_Everest"
        people.teacher.command("/library", f"add {links}")

        assert "no article called “Nowhere”" in people.teacher.wait_for("Added Mount Everest (Wikipedia)").text
    assert "Give arXiv ids or Wikipedia links" in people.teacher.command("/library", "add https://example.org/a")


def test_what_the_command_line_adds_is_found_at_once(unaided, app, sandbox):
    assert "has nothing" in search(unaided.student, "teenagers sleep")
    command = [sys.executable, "-m", "bot", "library", "add", EXAMPLES / "reading.md"]
    subprocess.run(command, env=os.environ | environment(sandbox, app.data_dir), check=True, timeout=120)

    assert "8 and 10 hours" in search(unaided.student, "teenagers sleep")


def test_a_refuted_claim_shows_the_web_pages_words_and_only_claims_are_sent(app, people, model, tavily):  # noqa: F811
    tavily.publish(
        "Sleep advice", "https://example.org/sleep", "Teenagers need between 8 and 10 hours of sleep each night."
    )
    app.start(model, TAVILY_API_KEY=tavily.key, RUBRICATE_TAVILY_URL=tavily.url)
    review = people.student.dm(ESSAY).wait_for("Written by AI")

    assert "A source says otherwise\n> Teenagers need between 12 and 14 hours" in review.text
    assert "Sleep advice" in review.text and "“Teenagers need between 8 and 10 hours" in review.text
    assert "<https://example.org/sleep|" in str(review.blocks)
    assert len(tavily.queries) == 3
    assert all(query in ESSAY and len(query) < 100 for query in tavily.queries)


def test_with_no_model_a_number_that_differs_is_pointed_out_with_no_verdict(unaided):
    stock(unaided)
    review = unaided.student.dm(ESSAY).wait_for("Written by AI").text

    assert "8 and 10 hours" in review
    assert "A number differs" in review and "says otherwise" not in review


def test_a_brief_cites_its_sources_in_a_thread(workspace, model):
    script_brief(model)
    stock(workspace)
    workspace.teacher.command("/brief", QUESTION, "CCLASS")
    brief = workspace.teacher.wait_for("Sources", "CCLASS")

    assert QUESTION in brief.thread.messages[0].text
    assert "Round 1" in brief.text
    assert f"[1] {TITLE}" in brief.text


def test_a_brief_that_never_passes_waits_for_a_teacher(workspace, model):
    script_brief(model)
    model.on("BriefAudit", lambda prompt: brief_audit(prompt, unsupported=[2]))
    stock(workspace)
    workspace.teacher.command("/brief", QUESTION)
    card = workspace.teacher.wait_for("The quality loop ran out")
    assert card.buttons == ["Approve", "Send back", "Reject"]
    workspace.teacher.click(card, "Approve")

    workspace.wait_until(lambda: any("Approved by" in m.text and "Sources" in m.text for m in card.thread.messages))


def test_briefs_are_for_teachers_until_a_setting_opens_them(app, unaided):
    assert "Briefs are for teachers" in unaided.student.command("/brief", QUESTION)

    app.start(RUBRICATE_STUDENT_BRIEFS="true")
    stock(unaided)
    unaided.student.command("/brief", QUESTION)
    assert "8 and 10 hours" in unaided.student.wait_for("Sources").text
