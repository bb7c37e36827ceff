"""Retry and Accept in a paper's thread."""

from tests.support.paper_replies import THIN_TEXT, script_paper


def test_retry_lasts_to_the_papers_own_limit_and_accept_posts_the_graph(school):
    script_paper(school.model)
    school.model.on("Extraction", {"entities": [{"name": "old mill", "type": "Concept"}], "relationships": []})
    student = school.student
    student.command("/paper")
    student.submit({"Papers": [("walk.txt", THIN_TEXT.encode())]})
    thread = student.wait_for("sent walk.txt").thread
    for _ in range(4):
        student.click(thread.messages[-1], "Retry")

    result, _, card = thread.messages[-3:]
    assert "Attempt 15," in result.text and "Not shown: 11 other attempts. Attempt 1 is the best." in result.text
    assert card.buttons == ["Accept", "Reject"] and "used up its attempts" in card.text

    student.click(card, "Accept")
    accepted, files = thread.messages[-2:]
    assert "accepted as it is" in accepted.text and "*Below the bar" not in accepted.text
    assert b"accepted as it is" in files.files[-1].data
