"""What students and teachers are told as the count moves from draft to draft."""

from dataclasses import replace
from datetime import date, timedelta

from tests.support.essay_replies import script_escalation
from tests.support.model_server import Failure
from tests.support.school import HOLD, TITLE, draft


def in_days(days):
    return str(date.today() + timedelta(days=days))


def answer_the_card(school, label):
    school.teacher.click(school.teacher.wait_for("A new draft after your grade", "CTEACHERS"), label)


def as_an_older_release_drew_it(shown):
    """Take from its buttons what they were drawn for."""
    for button in (each for block in shown.blocks if block["type"] == "actions" for each in block["elements"]):
        if parts := {"adjust": 4, "release": 1, "approve": 1}.get(button["action_id"].partition(".")[0]):
            button["value"] = "|".join(button["value"].split("|")[:parts])
    return shown


def reject(school, *labels):
    school.open(school.student, *labels, "Reject")
    assert school.teacher.submit({"Reason": "The wrong file."}) == {}


def test_a_rejected_draft_gives_the_count_back_to_the_approved_one_and_keeps_its_number(school):
    school.announce(Drafts="5")
    thread = school.hand_in(school.student)
    school.mark(school.student, Thesis=1)
    school.hand_in(school.student, draft(2))
    answer_the_card(school, "Keep the grade")
    school.hand_in(school.student, draft(3))
    answer_the_card(school, "Accept the new draft")
    school.hand_in(school.student, draft(4))
    assert "Your teacher chose draft 3" in thread.text and "grade on draft 3" not in thread.text

    reject(school)
    assert "Draft 1 is the one that counts." in thread.wait_for("withdrew the review of draft 3").text
    assert school.row("Thesis", "Status") == ["1", "Approved by Teacher One"]
    history = school.open(school.student, "History").text
    assert "kept the grade, so draft 2" in history and "withdrew draft 3 (draft 1 now counts)" in history

    school.hand_in(school.student, draft(5))
    assert "Draft 5 for Later start, which leaves you 1 more draft." in thread.text
    school.student.click(thread.wait_for("Draft 5 for"), "Withdraw")
    assert "A new draft after your grade" in school.teacher.open_home().text  # draft 4, which nobody has decided


def test_a_button_that_was_drawn_for_other_work_is_refused_and_an_approval_waits_for_the_news(school):
    teacher, slow = school.teacher, school.other_teacher
    school.announce()
    thread = school.hand_in(school.student)
    school.ask(school.student, thread.wait_for("Review of draft 1"), "Why so low?")
    card = teacher.wait_for("Why so low?", "CTEACHERS")
    school.hand_in(school.student, draft(2))

    teacher.click(card, "Approve")
    assert "They have since sent draft 2." in teacher.form.text and school.row("Status") == ["Provisional"]
    teacher.click(card, "Reject")
    assert teacher.last_private_message().buttons == ["Open it as it is now"]
    teacher.click(as_an_older_release_drew_it(card), "Approve")
    assert "They have since sent draft 2." in teacher.form.text

    sheet = school.open(school.student, "Open draft 1", teacher=slow)
    reject(school, "Open draft 1")
    slow.click(sheet, "Make this draft count")
    assert "out of date" in slow.form.text and "has made draft" not in thread.text


def test_a_repeated_draft_can_count_again_until_a_teacher_has_settled(school):
    school.announce()
    thread = school.hand_in(school.student, share=1)
    school.hand_in(school.student, draft(2), share=0.25)
    school.hand_in(school.student)
    school.student.click(thread.wait_for("Draft 2 is the one that counts. Make draft 1 count?"), "Make draft 1 count")
    assert school.row("Total", "Drafts") == ["16", "2"]

    school.open(school.student, "Approve")
    school.hand_in(school.student, draft(2))
    school.ask(school.student, thread.wait_for("Only a teacher can make draft 2 count"), "Can it count?")
    school.ask(school.student, thread.wait_for("has approved this"), "Is this final?")
    assert school.row("Total", "Status") == ["16", "Approved by Teacher One"]


def test_an_extension_makes_nobody_later_and_the_pass_mark_goes_by_the_approved_final_grade(school):
    school.announce(**{"Due date": in_days(-4), "Late penalty (%)": "20"})
    thread = school.hand_in(school.student)
    assert "Late penalty" in thread.text and "the pass mark" not in thread.text
    school.open(school.student, "Approve")
    assert "This is under the pass mark" in thread.wait_for("has approved this").text

    for student, errors in ((school.classmate, ["date"]), (school.student, [])):
        school.open(student, "Give an extension")
        assert list(school.teacher.submit({"Due date": in_days(-2)})) == errors
    school.edit(**{"Due date": None, "Total": "32"})
    assert school.row("Late", "After penalty") == ["no", "26"]
    assert (
        "@Teacher One changed the assignment (total none → 32, due date" in school.open(school.student, "History").text
    )


def test_a_new_question_is_marked_again_once_however_often_that_is_pressed(school, monkeypatch):
    school.announce()
    thread = school.hand_in(school.student)
    school.edit(Question="Should homework be banned?")
    saved = school.teacher.wait_for("1 essay was reviewed before")
    with monkeypatch.context() as patch:
        patch.setattr(school, "settle", lambda: [each.result() for each in list(school.sandbox.delivery.under_way)])
        school.teacher.click(saved, "Mark them again")
        school.teacher.click(saved, "Mark them again")
    school.teacher.click(saved, "Mark them again")

    assert thread.text.count("Review of draft 1") == 2 and "Mark again" not in school.teacher.open_home().buttons


def test_a_replaced_criterion_has_one_warning_and_with_no_model_nobody_is_told_to_try_later(school):
    school.announce()
    school.hand_in(school.student)
    preview = school.change_rubric((school.rubric.splitlines()[1], "Rhythm,Sings,Hums,Mutters,Silent"))
    assert "leave the totals once each essay is marked again" in preview.text and school.row("Total") == ["13"]

    school.bot.services = replace(school.bot.services, model=None)
    school.press("Mark again")
    assert (
        "none is set up" in (told := school.teacher.wait_for("I could not mark").text) and "later" not in told.split()
    )


def test_a_case_that_is_sent_back_stays_open_until_a_new_review_settles_it(school):
    school.announce(Drafts="1")
    school.hand_in(school.student, share=0)
    school.model.fault = lambda call: Failure(503)
    school.open(school.student, "Send back")
    school.teacher.submit({"Guidance": "Look at the evidence again."})

    assert "Last draft without a pass" in school.teacher.open_home().text
    assert "sent the review of draft 1 back" in school.open(school.student, "History").text
    school.open(school.student, "Excuse")
    assert "Nothing is waiting" in school.teacher.open_home().text


def test_marks_wait_on_a_new_assignment_and_a_release_takes_only_those_that_it_was_drawn_for(school):
    teacher = school.teacher
    teacher.command("/assignment", channel="CCLASS")
    teacher.submit({"Title": TITLE, "Question": "Should school start later?"})
    teacher.click(teacher.wait_for("This is the rubric as I read it"), "Confirm and announce")
    school.announcement = teacher.wait_for(TITLE, "CCLASS")
    first, home = school.hand_in(school.student), teacher.open_home()
    second = school.hand_in(school.classmate, draft(2))
    assert "Your marks are held" in first.text and "Total" not in first.text

    teacher.click(home, "Release held marks")
    assert "Total" in first.text and "Total" not in second.text

    teacher.click(as_an_older_release_drew_it(teacher.open_home()), "Release held marks")
    assert "Total" in second.text
    school.hand_in(school.student, draft(3))
    teacher.click(as_an_older_release_drew_it(school.open(school.student, "Open draft 2")), "Make this draft count")
    assert "has made draft 2 the one that counts" in first.text


def test_a_draft_after_a_grade_is_asked_about_though_its_review_was_paused(school):
    school.announce()
    school.hand_in(school.student)
    school.open(school.student, "Approve")
    script_escalation(school.model)
    school.hand_in(school.student, draft(2))

    school.teacher.click(school.teacher.wait_for("The quality loop ran out", "CTEACHERS"), "Approve")

    assert "Accept the new draft" in school.teacher.wait_for("A new draft after your grade", "CTEACHERS").buttons


def test_nothing_waits_once_a_teachers_marks_make_a_draft_the_best(school):
    school.announce(**HOLD, **{"Draft that counts": "The best draft on time"})
    school.hand_in(school.student, share=0)
    school.hand_in(school.student, draft(2), share=0.5)

    school.open(school.student, "Open draft 1", "Edit")
    school.teacher.submit(dict.fromkeys(("Thesis", "Evidence", "Other views", "Language"), "4"))

    assert "Nothing is waiting" in school.teacher.open_home().text


def test_a_late_draft_does_not_undo_what_an_extension_kept(school, clock):
    school.announce(**{"Due date": in_days(1)})
    school.hand_in(school.student, share=1)
    clock.skip(3 * 86400)
    school.hand_in(school.student, draft(2), share=0.25)
    school.open(school.student, "Give an extension")
    school.teacher.submit({"Due date": in_days(4)})
    clock.skip(3 * 86400)

    school.hand_in(school.student, draft(3), share=0.5)

    assert school.row("Total", "Drafts") == ["16", "3"]
