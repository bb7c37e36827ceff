"""A rubric of criteria and points, with no levels, in a class that has no model to mark it."""

from tests.support.school import HOLD

CLAIM = (
    "Makes a claim about the town, holds to it from the first page to the last, and says why a neighbour should care"
)
POINTS = {"Rubric file": [("rubric.csv", f'Criterion,Points\n"{CLAIM}",30\nInterviews,20\n'.encode())], **HOLD}


def test_the_preview_names_each_criterion_whole_and_its_points_once(unaided):
    preview = unaided.propose(**POINTS).text
    assert f"{CLAIM} (30)" in preview and "• 30" not in preview
    assert "every criterion is left to you" in preview


def test_the_announcement_keeps_names_with_commas_apart(unaided):
    assert "… · Interviews" in unaided.announce(**POINTS).text


def test_a_sheet_whose_rubric_went_unread_says_what_to_do(unaided):
    unaided.teacher.command("/assignment", channel="CCLASS")
    unaided.teacher.submit({"Assignment sheet": [("town.txt", b"Write about your town, for someone new to it.")]})
    assert unaided.teacher.wait_for("give that part by itself as the rubric")


def test_home_offers_no_release_of_marks_that_nobody_gave(unaided):
    unaided.announce(**POINTS)
    unaided.hand_in(unaided.student)
    home = unaided.teacher.open_home()
    assert "1 essay to mark or approve" in home.text and "Release held marks" not in home.buttons
    assert "Interviews: no mark. This" in unaided.open(unaided.student).text


def test_marks_are_blind_where_there_were_none_to_see(unaided):
    unaided.announce(**POINTS)
    unaided.hand_in(unaided.student)
    unaided.mark(unaided.student, **{CLAIM: 24, "Interviews": 15})

    home = unaided.teacher.open_home().text
    assert "I have 1 of your marks" in home and "after seeing my marks" not in home
    assert "–" not in unaided.student.wait_for("Total: 39 / 50").text


def test_an_unanswered_question_points_to_no_comments(unaided):
    unaided.announce(**POINTS)
    thread = unaided.hand_in(unaided.student)
    unaided.student.reply(thread, "Do pictures count as words?")
    assert "Word file" not in thread.wait_for("I cannot answer questions").text
