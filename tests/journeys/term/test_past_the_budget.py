"""Work that waits for the next day's budget."""

import pytest

from bot.features.outages import alerts
from bot.jobs import deferred_jobs
from storage.records import spending
from tests.journeys.slack.test_privacy import forget
from tests.journeys.term.test_archived import archive
from tests.journeys.term.test_courses import set_up
from tests.journeys.term.test_lms import send
from tests.support import files
from tests.support.essay_replies import ESSAY, GOOD_ESSAY
from tests.support.school import school_in


@pytest.fixture
def spent(sandbox, tmp_path, monkeypatch, model):
    model.on("Transcript", {"paragraphs": ESSAY.split("\n\n")})
    with school_in(sandbox, tmp_path / "data", monkeypatch, model, RUBRICATE_DAILY_TOKENS="100000") as school:
        school.announce()
        spending.spend(school.db, "", 100_000)
        yield school


def next_day(school, monkeypatch):
    tomorrow = spending._today() + 1
    monkeypatch.setattr(spending, "_today", lambda: tomorrow)
    school.bot.outages.store()
    for outage in school.bot.outages.read():
        alerts.lasts(school.bot, outage)
    deferred_jobs.resume(school.bot, school)
    school.settle()


@pytest.mark.parametrize("by_the_button", [False, True])
def test_what_was_sent_before_closing_is_taken_after_it(spent, monkeypatch, by_the_button):
    student, page = spent.student, [("page.jpg", files.photo())]
    if by_the_button:
        student.click(student.open_home(), "Submit")
        student.reply(thread := student.wait_for("reply in this thread").thread, files=page)
    else:
        thread = student.dm(files=page)
    assert "it counts from when you sent it" in thread.text
    spent.press("Close")
    too_late = spent.classmate.dm(files=page)
    next_day(spent, monkeypatch)

    assert "Review of draft 1" in thread.text and spent.row("Drafts") == ["1"]
    assert "Your review" in too_late.text and spent.row("Status", student=spent.classmate) == ["Not handed in"]


def test_an_import_says_that_it_waits_and_then_that_it_has_ended(spent, monkeypatch):
    said = send(spent, {"ash_301_1_essay.txt": ESSAY, "elm_302_2_essay.txt": GOOD_ESSAY})
    assert sum("have to wait" in message.text for message in said) == 1
    next_day(spent, monkeypatch)

    assert spent.teacher.wait_for("I have reviewed 2 of 2")


def test_what_was_sent_before_an_assignment_was_set_is_not_for_it(spent, monkeypatch):
    spent.press("Close")
    thread = spent.student.dm(files=[("page.jpg", files.photo())])
    spent.announce("Next week")
    next_day(spent, monkeypatch)

    assert "Your review" in thread.text and "Next week" not in thread.text


def test_a_student_who_deletes_their_work_hears_that_a_waiting_photo_went_with_it(spent, monkeypatch):
    thread = spent.student.dm(files=[("page.jpg", files.photo())])
    forget(spent.student)
    next_day(spent, monkeypatch)

    assert "before I had read this" in thread.text and "review" not in thread.text.lower()


def test_what_a_newcomer_sent_before_a_course_was_archived_is_handed_in(spent, monkeypatch):
    newcomer = spent.add_student("New Comer")
    spent.sandbox.set_member("CCLASS", newcomer.id, is_in=True)
    spent.settle()
    thread = newcomer.dm(files=[("page.jpg", files.photo())])
    archive(spent.teacher)
    next_day(spent, monkeypatch)

    assert "Review of draft 1" in thread.text


def test_a_teacher_who_deletes_work_in_one_of_two_courses_deletes_what_waits_there(spent, monkeypatch):
    student = spent.student
    set_up(spent, spent.other_teacher, "Drama", [student])
    for course in spent.bot.people.courses.running():
        spent.bot.people.list_again(course)
    student.click(spent.announcement, "Submit")
    student.reply(thread := student.wait_for("here: reply in this thread").thread, files=[("p.jpg", files.photo())])
    spent.open(student, "Export or delete their data", "Delete it")
    next_day(spent, monkeypatch)

    assert "Draft 1" not in thread.text
