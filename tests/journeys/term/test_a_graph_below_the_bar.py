"""Retry, Accept and the other buttons in a paper's thread."""

from tests.support.paper_replies import PAPER_TEXT, THIN_TEXT, script_paper


def test_retry_lasts_to_the_papers_own_limit_and_accept_posts_the_graph(school):
    script_paper(school.model)
    school.model.on("Extraction", {"entities": [{"name": "old mill", "type": "Concept"}], "relationships": []})
    student = school.student
    student.command("/paper")
    student.submit({"Papers": [("walk.txt", THIN_TEXT.encode())]})
    thread = student.wait_for("sent walk.txt").thread
    for _ in range(13):
        student.click(thread.messages[-1], "Retry")

    result, _, card = thread.messages[-3:]
    assert "Attempt 15," in result.text and "Not shown: 11 other attempts. Attempt 1 is the best." in result.text
    assert card.buttons == ["Accept", "Reject"] and "used up its attempts" in card.text

    student.click(card, "Accept")
    accepted, files = thread.messages[-2:]
    assert "accepted as it is" in accepted.text and "*Below the bar" not in accepted.text
    assert b"accepted as it is" in files.files[-1].data


def test_a_second_press_gives_the_files_again(school):
    script_paper(school.model)
    student = school.student
    student.command("/paper")
    student.submit({"Papers": [("kestrel.txt", PAPER_TEXT.encode())]})
    result = student.wait_for("relationships from")
    for button in ("Explore", "GraphML and CSV") * 2:
        student.click(result, button)
    names = [file.name for message in result.thread.messages for file in message.files]
    assert (names.count("graph.html"), names.count("graph.graphml")) == (2, 2)
