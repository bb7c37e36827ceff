"""The marking form, and what a teacher can do for one student."""

import time
from datetime import date, timedelta

from bot.classroom.assignment_settings import AssignmentSettings
from tests.support.school import draft, word_text


def day(from_today):
    return str(date.today() + timedelta(days=from_today))


def test_save_and_next_goes_through_the_class_with_levels_and_the_teachers_own_comments(school):
    teacher, third = school.teacher, school.add_student("Student Three")
    school.announce()
    threads = [school.hand_in(s, draft(n)) for n, s in enumerate((school.student, school.classmate, third), 1)]
    school.press("Check the next mark")
    teacher.click(teacher.form, "Edit")
    assert "Every morning I watch" in teacher.form.text
    fields = {block["label"]["text"]: block for block in teacher.form.blocks if "label" in block}
    assert "The opening takes a position" in fields["Thesis: reason"]["element"]["initial_value"]
    levels, comments = (
        [option["text"]["text"] for option in fields[label]["element"]["options"]]
        for label in ("Thesis: level", "Comments to drop")
    )

    assert teacher.submit({"Your own comments": '"not in the essay" Hm.'}).keys() == {"own"}
    teacher.submit(
        {
            "Thesis: level": next(level for level in levels if level.startswith("2 ")),
            "Comments to drop": [comment for comment in comments if "definately" in comment],
            "Your own comments": "“every  morning” A vivid start.",
        }
    )
    assert "Saved @Student One" in teacher.form.text
    teacher.submit({"Thesis": "3"})
    assert teacher.form.raw.body["submit"]["text"] == "Save and approve"
    teacher.submit({"Thesis": "4"})

    assert not teacher.has_form
    assert {name: row["Thesis"] for name, row in school.export().items()} == {
        "Student One": "2",
        "Student Two": "3",
        "Student Three": "4",
    }
    review = threads[0].wait_for("has marked this review").text
    assert "A vivid start." in review
    assert "definately" not in review
    assert "11.75" in word_text(threads[0].wait_for_file(".docx").data)


def test_a_form_left_open_is_refused_with_what_was_typed(school):
    teacher, colleague = school.teacher, school.other_teacher
    school.announce()
    school.hand_in(school.student)
    school.open(school.student, "Edit")
    school.open(school.student, "Edit", teacher=colleague)
    colleague.submit({"Thesis": "4"})

    teacher.submit({"Thesis": "1", "Comment": "A long and careful comment."})
    assert "Nothing was saved" in teacher.form.text
    assert school.export(teacher=colleague)["Student One"]["Thesis"] == "4"

    teacher.submit()
    assert school.row("Thesis", "Comment") == ["1", "A long and careful comment."]
    history = school.open(school.student, "History").text
    assert history.index("@Teacher One marked draft 1: 10.75 / 16 (Thesis 4 → 1") < history.index("@Teacher Two marked")


def test_a_late_penalty_stands_apart_and_an_extension_lifts_it(school):
    school.announce(**{"Due date": day(-40), "Late penalty (%)": "1"})
    thread = school.hand_in(school.student)
    total, late, penalty, final = school.row("Total", "Late", "Late penalty", "After penalty")
    assert (total, late) == ("13", "yes")
    assert 6 < float(penalty) == round(13 - float(final), 2) < 7
    assert f"Late penalty: −{penalty}" in thread.wait_for("Total: 13 / 16").text

    school.open(school.student, "Give an extension")
    assert school.teacher.submit({"Due date": day(-45)}).keys() == {"date"}
    school.teacher.submit({"Due date": day(3)})

    thread.wait_for("has given you until")
    assert "penalty" not in thread.wait_for("These are your marks now").text
    assert school.row("Late", "Late penalty", "After penalty") == ["no", "0", "13"]
    school.press("Close")
    school.hand_in(school.student, draft(2)).wait_for("Review of draft 2")
    assert "gave an extension to" in school.open(school.student, "History").text


def test_a_teacher_excuses_one_student_and_chooses_anothers_draft(school):
    school.announce()
    school.hand_in(school.student)
    thread = school.hand_in(school.student, draft(2), share=0.5)
    school.open(school.student, "Open draft 1", "Make this draft count")
    school.open(school.classmate, "Excuse")

    thread.wait_for("has made draft 1 the one that counts")
    school.classmate.wait_for("has excused you")
    assert "1 of 1 handed in · 1 excused" in school.teacher.open_home().text
    assert [row["Total"] or row["Status"] for row in school.export().values()] == ["13", "Excused"]
    assert [row["Later start (out of 16)"] for row in school.export("course").values()] == ["13", "Excused"]


def test_each_day_or_part_of_one_is_a_day_late():
    terms = AssignmentSettings(due=(due := time.time()))

    assert [terms.days_late(due + seconds) for seconds in (-5, 59, 61, 86_400, 86_461)] == [0, 0, 1, 1, 2]
