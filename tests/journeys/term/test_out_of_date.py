"""Forms and cards that are used after the work has changed."""

from tests.support.essay_replies import synthesis
from tests.support.school import TITLE, draft

STRUCTURE = ("\nLanguage,", "\nStructure,Flows well,Ordered,Loose,Jumbled\nLanguage,")


def test_a_refused_form_keeps_what_was_typed_and_takes_the_rest_from_a_colleague(school):
    school.announce()
    school.hand_in(school.student)
    slow = school.other_teacher
    school.open(school.student, "Edit", teacher=slow)

    school.mark(school.student, Evidence=1, Comment="See me.")
    slow.submit({"Thesis": "2"})
    assert "Nothing was saved" in slow.form.text and "what @Teacher One gave" in slow.form.text
    school.mark(school.student, Language=0)
    slow.submit()
    assert "Nothing was saved" in slow.form.text
    slow.submit()

    assert school.row("Thesis", "Evidence", "Language", "Comment") == ["2", "1", "0", "See me."]


def test_points_that_were_typed_on_one_scale_are_not_put_on_another(school):
    school.announce()
    school.hand_in(school.student)
    slow = school.other_teacher
    school.open(school.student, "Edit", teacher=slow)
    school.change_rubric(("(4)", "(40)"), ("(3)", "(30)"), ("(2)", "(20)"), ("(1)", "(10)"))

    slow.submit({"Thesis": "4"})
    assert "you had: Thesis: 4." in slow.form.text
    slow.submit({"Thesis": "40"})

    assert school.row("Thesis", "Evidence") == ["40", "32.5"]


def test_a_refused_form_keeps_the_choice_of_the_draft_that_counts(school):
    school.announce()
    thread = school.hand_in(school.student)
    school.hand_in(school.student, draft(2))
    school.open(school.student, "Open draft 1", "Edit")
    school.ask(school.student, thread.wait_for("Review of draft 2"), "Is this one better?")

    school.teacher.submit({"Draft that counts": ["Make this the draft that counts"]})
    assert "Nothing was saved" in school.teacher.form.text
    school.teacher.submit()

    assert school.work(school.student).counting.draft.number == 1


def test_a_card_does_not_approve_marks_that_it_never_showed(school):
    school.announce()
    school.ask(school.student, school.hand_in(school.student).wait_for("Review of draft 1"), "Why so low?")
    card = school.teacher.wait_for("Why so low?", "CTEACHERS")
    school.reword()
    school.model.on("Synthesis", synthesis(0))
    school.press("Mark again")

    school.teacher.click(card, "Approve")

    assert "not the review that you were shown" in school.teacher.form.text
    assert not school.work(school.student).counting.approved_by


def test_a_later_criterion_is_shown_before_it_is_approved_and_a_new_name_still_holds(school):
    school.announce()
    school.hand_in(school.student)
    school.mark(school.student, Thesis=1)
    school.change_rubric(("\nThesis,", "\nPosition,"), STRUCTURE)
    school.press("Mark again")

    assert "not the review that you were shown" in school.open(school.student, "Approve").text
    row = school.export()[school.student.name]
    assert (row["Position"], row["Structure"], "Thesis" in row) == ("1", "", False)


def test_two_teachers_edits_of_an_assignment_both_stand(school):
    school.announce()
    school.other_teacher.command("/assignment", f"edit {TITLE}")
    school.edit(Total="100", **{"Due date": "2099-01-05"})

    school.other_teacher.submit({"Drafts": "4"})

    terms = school.work(school.student).settings
    assert (terms.total, terms.due_at.year, terms.drafts) == (100, 2099, 4)
