"""The ceilings on practice and on a day's tokens."""

from itertools import count

import pytest

from bot.doctor import classes
from storage.records import spending
from tests.support import files
from tests.support.classroom import announce, hand_in
from tests.support.essay_replies import ESSAY, GOOD_ESSAY, QUESTION


def practise(student, essay):
    return student.dm(f"Question: {QUESTION}\n{essay}")


def test_practice_has_a_limit_that_forgetting_does_not_lift_and_hand_ins_do_not_meet(app, people, model):
    app.start(model, RUBRICATE_DAILY_PRACTICE="1", RUBRICATE_DAILY_ALLOWANCE="1")
    student = people.student
    practise(student, ESSAY).wait_for_file(".docx")
    student.command("/essay", "forget")
    student.submit()
    student.wait_for("I have deleted")
    calls = len(model.calls)

    assert "again in 24 hours" in practise(student, GOOD_ESSAY).wait_for("1 practice review").text
    student.dm(files=[("page.jpg", files.photo())]).wait_for("1 practice review")
    assert len(model.calls) == calls
    hand_in(student, announce(people), GOOD_ESSAY)


def test_past_the_budget_practice_goes_without_the_model_and_hand_ins_wait(app, people, model, clock, monkeypatch):
    clock.hurry(30, dates=True)
    app.start(model, RUBRICATE_DAILY_TOKENS="100")
    model.on("Transcript", {"paragraphs": ESSAY.split("\n\n")})
    student, teacher, photographer = people.student, people.teacher, people.add_student("Photographer")
    first = hand_in(people.classmate, announce(people), ESSAY)
    assert "Total" in first.text  # it had begun, so it is not cut short
    calls, thread = len(model.calls), student.dm(files=[("essay.txt", GOOD_ESSAY.encode())])

    thread.wait_for("This has to wait, because today's budget of tokens is spent")
    photo = photographer.dm(files=[("page.jpg", files.photo())])
    photo.wait_for("This has to wait, because today's budget of tokens is spent")
    visitor = people.add_student("Visitor")
    people.sandbox.channels["CCLASS"].members.discard(visitor.id)
    practice = practise(visitor, ESSAY).wait_for("Your review")
    assert "source checks only, because today's budget of tokens is spent" in practice.text
    assert "RUBRICATE_DAILY_TOKENS" in teacher.wait_for("budget of tokens", "CTEACHERS").text
    assert next(classes.examine(app.settings)).detail == f"{sum(model.spent):,} of today's 100 tokens are spent."
    assert len(model.calls) == calls and "Review of draft" not in thread.text

    monkeypatch.setattr(spending, "_today", count(spending._today() + 1).__next__)  # one call spends such a day
    assert "Total" in thread.wait_for("Review of draft 1").text
    assert "Total" in photo.wait_for("Review of draft 1").text


@pytest.mark.parametrize(("hours_ago", "counted"), [(23, 1), (25, 0)])
def test_practice_counts_for_a_day_and_is_then_dropped(db, hours_ago, counted):
    row = spending.Practice(id="run", owner="", lane="lane")
    row.created -= hours_ago * 3600
    db.add(row)

    assert len(spending.practice_today(db, "lane")) == counted
    spending.drop_old_practice(db)
    assert (db.find(spending.Practice, "run") is not None) == counted
