"""Shared wording, as a teacher sees it and as a student does not."""

from sqlalchemy import select

from storage.records.overlaps import Indexed
from tests.graphs.citations.test_overlap import PASSAGE
from tests.support.essay_replies import ESSAY, GOOD_ESSAY


def test_a_teacher_sees_both_passages_and_who_was_first_until_one_is_deleted(unaided):
    school, teacher, first, second = unaided, unaided.teacher, unaided.student, unaided.classmate
    school.announce("Orchards")
    school.hand_in(first, f"{ESSAY}\n\n{PASSAGE} Okapi.")
    school.announce()
    school.hand_in(second, f"{GOOD_ESSAY}\n\n{PASSAGE.replace('coldest', '*hardest* <!here>')}")

    home = teacher.open_home()
    assert "1 hand-in shares much wording" in home.text and "I am comparing" not in home.text
    teacher.click(home, "See shared wording")
    teacher.click(teacher.form, "Compare")

    [(ours, theirs)] = [[side["text"] for side in b["fields"]] for b in teacher.form.blocks if "fields" in b]
    assert "through the* ∗hardest∗ &lt;!here&gt; *weeks" in ours and "through the* coldest *weeks" in theirs
    assert theirs.startswith(f"<@{first.id}> · *Orchards* · draft 1")
    assert f"{first.name} handed these words in first" in teacher.form.text
    assert "of its words are in passages shared with" in school.open(second).text
    for student, other in ((first, second), (second, first)):
        assert "shared" not in student.open_home().text + (seen := student.everything_seen()) and other.id not in seen

    first.command("/essay", "forget")
    first.submit()
    teacher.click(teacher.wait_for("asks to have their work deleted", "CTEACHERS"), "Delete it")

    assert school.db.all(select(Indexed.owner)) == [second.id]
    assert "wording" not in teacher.open_home().text


def test_a_draft_that_was_taken_back_points_at_nobody(unaided):
    unaided.announce()
    unaided.hand_in(unaided.student, ESSAY)
    thread = unaided.hand_in(unaided.classmate, ESSAY)
    assert "See shared wording" in unaided.teacher.open_home().buttons

    unaided.classmate.click(next(m for m in thread.bot_messages if "Withdraw" in m.buttons), "Withdraw")

    assert "wording" not in unaided.teacher.open_home().text
