from tests.support.classroom import hand_in, propose
from tests.support.essay_replies import ESSAY

RUBRIC = ("r.csv", b"Criterion,Good (4),Poor (1)\nThesis,Arguable,Absent\nMechanics,Clean,Messy\nSparkle,Much,None\n")


def test_the_preview_shows_each_tie_and_the_teacher_changes_one(unaided):
    teacher, preview = unaided.teacher, propose(unaided, **{"Rubric file": [RUBRIC]})
    assert "(4, measured as spelling and punctuation)" in preview.text
    assert "“Thesis”, “Sparkle” will get no mark" in preview.text

    teacher.click(preview, "Change what is measured")
    assert teacher.submit({"Mechanics": "Not measured: it needs a reader", "Sparkle": "Vocabulary"}) == {}
    preview = teacher.wait_for("“Thesis”, “Mechanics” will get no mark")
    assert preview.text.count("measured as") == 1 and "(4, measured as vocabulary)" in preview.text

    teacher.click(preview, "Confirm and announce")
    review = hand_in(unaided.student, teacher.wait_for("Marked on", "CCLASS"), ESSAY).text
    assert (
        "on 1 of 3 criteria" in review
        and "Mechanics no mark" in " ".join(review.split())
        and "measured as" not in review
    )
