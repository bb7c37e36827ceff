"""A paper becomes a knowledge graph in its own thread."""

import io
import json

import networkx
import openpyxl
import pytest

from tests.support import files
from tests.support.paper_replies import PAPER_TEXT, THIN_TEXT, script_paper
from tests.support.web_servers import ArxivServer

PAPER = ("kestrel.pdf", files.pdf(PAPER_TEXT))
OTHER = ("merlin.txt", PAPER_TEXT.replace("Kestrel", "Merlin").encode())
THIN = ("walk.txt", THIN_TEXT.encode())
GRAPH = "relationships from"


def send(person, *papers, channel=None):
    person.command("/paper", channel=channel)
    assert person.submit({"Papers": list(papers)}) == {}
    return [person.wait_for(f"sent {name}", channel).thread for name, _ in papers]


@pytest.fixture
def reader(workspace, model):
    script_paper(model)
    return workspace


def test_a_paper_gets_scores_a_picture_and_its_files(reader):
    [thread] = send(reader.student, PAPER, channel="CCLASS")
    result = thread.wait_for(GRAPH)
    graph = json.loads(thread.wait_for_file("graph.json").data)

    assert "Attempt 1, extraction" in result.text
    assert "BirdQA (p. 1" in result.text
    assert thread.wait_for_file("graph.png").data.startswith(b"\x89PNG")
    reader.student.click(result, "GraphML and CSV")
    exported = networkx.read_graphml(io.BytesIO(thread.wait_for_file("graph.graphml").data))
    assert (len(exported), exported.size()) == (len(graph["entities"]), len(graph["relationships"]))


def test_a_paper_seen_before_costs_no_call(reader, model):
    send(reader.student, PAPER)[0].wait_for(GRAPH)
    calls = len(model.calls)
    send(reader.student, ("again.pdf", PAPER[1]))[0].wait_for(GRAPH)

    assert len(model.calls) == calls > 0


def test_several_papers_end_with_a_matrix_and_a_bad_one_fails_alone(unaided):
    first, broken, last = send(unaided.student, PAPER, ("broken.pdf", b"%PDF-1.4 nothing"), OTHER)
    sheet = unaided.student.wait_for("matrix of 2 of 3 papers").thread.wait_for_file("matrix.xlsx")

    broken.wait_for("broken.pdf")
    assert GRAPH in first.text and GRAPH in last.text and GRAPH not in broken.text
    rows = list(openpyxl.load_workbook(io.BytesIO(sheet.data)).active.values)
    assert [row[0].split(":")[0] for row in rows[1:]] == ["Kestrel", "broken.pdf", "Merlin"]


def test_an_arxiv_id_is_fetched_and_a_wrong_one_is_named(app, people):
    with ArxivServer(gap=0) as arxiv:
        arxiv.papers["2401.00001"] = PAPER[1]
        app.start(RUBRICATE_ARXIV_URL=arxiv.url)
        people.student.command("/paper", "https://arxiv.org/abs/2401.00001 2401.00002")

        people.student.wait_for(GRAPH)
        people.student.wait_for("arXiv has no PDF of 2401.00002")


def test_a_link_opens_only_a_file_that_its_sender_can_see(unaided, sandbox):
    shared = unaided.teacher.say("CCLASS", files=[PAPER]).messages[0].files[0]
    private = sandbox.add_file(unaided.classmate.id, *OTHER)

    unaided.student.command("/paper", f"https://school.slack.com/files/USTUDENT2/{private.id}/merlin.txt")
    unaided.student.wait_for("That file is not yours")
    unaided.student.command("/paper", f"https://school.slack.com/files/UTEACHER1/{shared.id}/kestrel.pdf")
    assert "Kestrel" in unaided.student.wait_for(GRAPH).text


def test_in_a_channel_that_the_bot_is_not_in_it_answers_by_dm(unaided):
    unaided.student.command("/paper", channel="CLOUNGE")
    unaided.student.submit({"Papers": [PAPER]})

    unaided.student.wait_for("/invite @Rubricate")
    unaided.student.wait_for(GRAPH)


@pytest.mark.parametrize(
    ("choice", "result"), [("Extract a knowledge graph", GRAPH), ("Review it as an essay", "Your review")]
)
def test_a_pdf_that_looks_published_gets_a_question(unaided, choice, result):
    thread = unaided.student.dm(files=[PAPER])
    unaided.student.click(thread.wait_for("review or extract?"), choice)

    thread.wait_for(result)


def test_a_graph_below_the_bar_waits_for_a_teacher_in_a_channel(unaided):
    [thread] = send(unaided.student, THIN, channel="CCLASS")
    card = thread.wait_for("The quality loop ran out")
    assert "Below the bar" in thread.text
    assert card.buttons == ["Accept", "Reject"]
    assert "would find nothing more" in card.text

    unaided.student.click(card, "Accept")
    assert "Only a teacher" in unaided.student.last_private_notice()
    unaided.teacher.click(card, "Accept")
    thread.wait_for("by @Teacher One")
    thread.wait_for("was accepted as it is")


def test_in_a_dm_whoever_asked_can_retry_and_reject(reader):
    [thread] = send(reader.student, THIN)
    first = thread.wait_for("The quality loop ran out")
    reader.student.click(first, "Retry")
    second = reader.wait_until(lambda: [m for m in thread.bot_messages if "Reject" in m.buttons and m != first])[0]
    reader.student.click(second, "Reject")

    thread.wait_for("withdrew this graph")


def test_find_reaches_ones_own_papers_and_the_library_only(reader):
    result = send(reader.student, PAPER, channel="CCLASS")[0].wait_for(GRAPH)
    reader.student.command("/paper", "find birdqa", "CCLASS")
    assert "BirdQA" in reader.student.last_private_notice()
    reader.classmate.command("/paper", "find birdqa", "CCLASS")
    assert "None of your papers" in reader.classmate.last_private_notice()

    reader.student.click(result, "Add to the library")
    assert "Only a teacher" in reader.student.last_private_notice()
    reader.teacher.click(result, "Add to the library")
    result.thread.wait_for("to the library (")
    reader.classmate.command("/paper", "find birdqa", "CCLASS")
    assert "BirdQA" in reader.classmate.last_private_notice()
