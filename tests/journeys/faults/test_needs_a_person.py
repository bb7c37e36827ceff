"""What teachers and students see of a failure that needs a person, from its start until it is mended."""

import pytest
from sqlalchemy import Engine, event, select

from bot.classroom.courses import Courses
from bot.doctor import classes
from bot.sandbox.slack_objects import BOT_USER
from bot.slack.connection import health
from storage.records.courses import Course, Role
from storage.records.outages import DeferredJob, Outage
from tests.support import files
from tests.support.classroom import announce, grades, hand_in
from tests.support.essay_replies import ESSAY, GOOD_ESSAY, script_escalation
from tests.support.model_server import NO_CREDIT, Raw, rate_limit
from tests.support.storm import FAILED

FILE, AGAIN = [("essay.txt", ESSAY.encode())], "Run the reviews again"


@pytest.fixture(autouse=True)
def impatient(clock):
    clock.hurry(30, dates=True)


def times_told(person, words, channel=None):
    return sum(words in message.text for message in person.messages(channel))


def wait_for_health(app, people, words):
    people.wait_until(lambda: words in health(app.bolt), seen=lambda: health(app.bolt))


def test_spent_credit_is_told_once_costs_no_draft_and_is_made_good_by_one_button(workspace, app, model):
    teacher, student, elsewhere = workspace.teacher, workspace.student, workspace.add_student("Other Teacher")
    announcement = announce(workspace, drafts=1)
    model.fault = lambda call: NO_CREDIT
    thread = hand_in(student, announcement, ESSAY)
    assert "does not use up a draft" in thread.wait_for("run out of credit").text
    student.reply(thread, files=[("second.txt", GOOD_ESSAY.encode())])
    thread.wait_for("Review of draft 2")
    alert = teacher.wait_for("under billing", "CTEACHERS")
    Courses(app.db).save(Course(id="other", owner="", name="History"), {elsewhere.id: Role.TEACHER})

    assert health(app.bolt) == "needs a person: the model's account has run out of credit\n"
    assert [found.detail for found in classes.examine(app.settings)] == [
        "2 reviews were made while a service was failing."
    ]
    assert all(words in teacher.open_home().text for words in ("run out of credit", "under billing", "2 reviews were"))
    assert "run out of credit" in (theirs := elsewhere.open_home().text) and "2 reviews" not in theirs
    teacher.click(alert, AGAIN)
    assert "2 reviews must wait, because the model's account has run out of credit" in teacher.last_private_notice()

    model.fault = lambda call: None
    mended = teacher.wait_for("The model works again. 2 reviews", "CTEACHERS")
    for outsider in (student, elsewhere):
        workspace.sandbox.channels["CTEACHERS"].members.add(outsider.id)
        outsider.click(mended, AGAIN)
    assert "Only a teacher" in student.last_private_notice()
    assert "No review needs" in elsewhere.last_private_notice()
    for presser in (teacher, workspace.other_teacher):
        presser.click(mended, AGAIN)
    app.settle()

    assert thread.text.count("reviewed it again") == thread.text.count("Total: ") == 2
    assert times_told(teacher, "under billing", "CTEACHERS") == 1
    assert health(app.bolt) == "ok\n" and AGAIN not in (home := teacher.open_home()).buttons
    assert f"{sum(model.spent):,} tokens used" in home.text
    student.reply(thread, files=[("third.txt", f"{ESSAY} That is all.".encode())])
    thread.wait_for("Draft 3 of 3")
    student.reply(thread, files=[("fourth.txt", f"{ESSAY} That is not all.".encode())])
    thread.wait_for("you have used them")


def test_a_second_run_that_is_spoiled_too_is_kept_from_the_student(workspace, app, model):
    model.fault = lambda call: NO_CREDIT if call.schema != "_Alive" else None  # too little for an essay
    thread = workspace.student.dm(files=FILE)
    thread.wait_for("Your review")
    workspace.wait_until(lambda: not app.db.all(select(Outage)) and health(app.bolt) == "ok\n")
    workspace.teacher.click(workspace.teacher.open_home(), AGAIN)

    workspace.teacher.wait_for("I could not mark")
    assert thread.text.count("Your review") == 1
    assert AGAIN in workspace.teacher.open_home().buttons


def test_a_second_run_that_is_spoiled_only_once_a_teacher_sends_it_back_reaches_the_student(workspace, app, model):
    teacher = workspace.teacher
    model.fault = lambda call: NO_CREDIT if call.schema == "Critique" else None
    thread = workspace.student.dm(files=FILE)
    thread.wait_for("Your review")
    model.fault = lambda call: None
    script_escalation(model)
    workspace.wait_until(lambda: not app.db.all(select(Outage)))
    teacher.click(teacher.open_home(), AGAIN)
    thread.wait_for("A teacher is looking")

    model.fault = lambda call: NO_CREDIT if call.schema == "Critique" else None
    teacher.click(teacher.wait_for("The quality loop ran out", "CTEACHERS"), "Send back")
    teacher.submit({"Guidance": "Name the objection."})
    app.settle()

    assert thread.text.count("Your review") == 2
    assert not times_told(teacher, "I could not mark")


def test_a_revoked_token_holds_jobs_until_a_start_with_a_good_one(unaided, sandbox, app, caplog):
    def revoke_before_the_review(method, args):
        if "Your review" in str(args):
            sandbox.token_error, sandbox.fault = "token_revoked", None

    sandbox.fault = revoke_before_the_review
    thread = unaided.student.dm(files=FILE)
    wait_for_health(app, unaided, "token_revoked")
    unaided.wait_until(lambda: sum(call.error == "token_revoked" for call in sandbox.calls) > 8)
    app.stop()
    sandbox.token_error = None
    app.start()

    thread.wait_for_file(".docx")
    wait_for_health(app, unaided, "ok")
    assert thread.text.count("Your review") == 1 and FAILED not in thread.text
    assert caplog.text.count("This needs a person") == 1 and "SLACK_BOT_TOKEN" in caplog.text


def test_a_full_disk_is_told_without_storing_anything_and_holds_jobs(unaided, sandbox, app, caplog):
    full = []

    @event.listens_for(Engine, "checkout")
    def cap(connection, *_):
        if connection.execute("PRAGMA database_list").fetchone()[2].endswith("records.sqlite"):
            connection.execute(f"PRAGMA max_page_count={1 if full else 2**30}")  # 1 is raised to the pages in use

    try:
        sandbox.fault = lambda method, args: full.append(1) if method == "download" else None
        thread = unaided.student.dm(files=[("essay.txt", ESSAY.encode() + b"\n" * 200_000)])
        assert "Make room" in unaided.teacher.wait_for("The disk is full").text
        unaided.wait_until(lambda: "The disk is full" in unaided.teacher.everything_seen().partition("== home")[2])
        assert health(app.bolt) == "needs a person: the disk is full\n"
        sandbox.fault = None
        full.clear()

        thread.wait_for_file(".docx")
        wait_for_health(app, unaided, "ok")
    finally:
        event.remove(Engine, "checkout", cap)
    assert FAILED not in thread.text and times_told(unaided.teacher, "The disk is full") == 1
    assert "The disk is full" in caplog.text


def test_a_lost_class_channel_keeps_its_students_and_an_archived_one_for_cases_its_cases(app, people, sandbox, model):
    visitor = people.add_student("Visiting Student", external=True)
    sandbox.channels["CCLASS"].kind = "group"
    app.start(model)
    announce(people)
    app.settle()
    sandbox.channels["CCLASS"].members.remove(BOT_USER)
    sandbox.channels["CTEACHERS"].archived = True
    app.start(model)  # so that only what is stored is known
    script_escalation(model)
    thread = visitor.dm(files=FILE)

    thread.wait_for("Draft 1 of 3")
    assert "Approve" in people.teacher.wait_for("The quality loop ran out").buttons
    assert "/invite" in people.teacher.wait_for("The bot is not in the channel #class").text
    assert "Unarchive" in people.teacher.wait_for("#teachers is archived").text
    people.add_student("Newcomer").dm(files=FILE).wait_for("if it is for an assignment, tell your teacher")
    assert {"Visiting Student", people.classmate.name} <= grades(people).keys()
    assert "users.list" not in [call.method for call in sandbox.calls]
    assert ["CCLASS" in found.detail for found in classes.examine(app.settings)] == [True]

    sandbox.channels["CCLASS"].members.add(BOT_USER)
    sandbox.channels["CTEACHERS"].archived = False
    wait_for_health(app, people, "ok")
    assert times_told(people.teacher, "The bot is not in") == 1


def test_files_that_cannot_be_read_wait_unless_their_writer_has_handed_in_another(workspace, sandbox, app, model):
    student, classmate = workspace.student, workspace.classmate
    announce(workspace)
    model.on("Transcript", {"paragraphs": ESSAY.split("\n\n")})
    model.fault = lambda call: NO_CREDIT
    photo = student.dm(files=[("page.jpg", files.photo())])
    photo.wait_for("This has to wait, because the model's account has run out of credit")
    sandbox.scopes.remove("files:read")
    file = classmate.dm(files=FILE)
    file.wait_for("This has to wait, because the app lacks the scope files:read")
    assert "reinstall" in workspace.teacher.wait_for("files:read", "CTEACHERS").text
    paste = classmate.dm(GOOD_ESSAY)
    classmate.click(paste.wait_for("Is this a draft or a question?"), "It is draft 1")  # no model is there to say
    paste.wait_for("Review of draft 1")
    sandbox.scopes.add("files:read")
    model.fault = lambda call: None

    assert "Total" in photo.wait_for("Review of draft 1").text
    classmate.click(file.wait_for("You have handed in another essay since"), "Take this one too")
    file.wait_for("Review of draft 2")
    assert app.db.all(select(DeferredJob)) == []


def test_a_draft_that_slack_delivers_after_a_later_one_does_not_take_its_place(workspace, sandbox, app, monkeypatch):
    student, delayed = workspace.student, []
    thread = hand_in(student, announce(workspace), ESSAY)
    app.settle()
    with monkeypatch.context() as patch:
        patch.setattr(sandbox.delivery, "send_event", delayed.append)
        student.reply(thread, files=[("second.txt", f"{ESSAY} I will add more.".encode())])
    student.reply(thread, files=[("third.txt", f"{ESSAY} That is all.".encode())])
    thread.wait_for("Draft 2 of 3")
    sandbox.delivery.send_event(*delayed)

    student.click(thread.wait_for("You have handed in another essay since"), "Leave it")
    thread.wait_for("it used no draft")
    assert "Got second.txt" not in thread.text and grades(workspace)[student.name]["Drafts"] == "2"


def test_an_essay_that_the_model_declines_goes_to_a_teacher(workspace, model):
    model.on("Synthesis", Raw("", "content_filter"))
    thread = workspace.student.dm(files=FILE)

    assert "content filter" in thread.wait_for("Your review").text
    assert "Edit" in workspace.teacher.wait_for("The model declined an essay", "CTEACHERS").buttons
    assert len(model.prompts("Synthesis")) == 1 and AGAIN not in workspace.teacher.open_home().buttons


def test_a_student_is_told_once_that_they_wait_for_a_rate_limit(workspace, model):
    refusals = iter([rate_limit(10)] * 4)
    model.limit = lambda call: next(refusals, None)
    thread = workspace.student.dm(files=FILE)

    assert "Total" in thread.wait_for("Your review").text
    assert thread.text.count("at its rate limit, so this is waiting its turn") == 1


def test_a_member_with_no_slash_commands_has_them_by_dm(unaided):
    visitor = unaided.add_student("Visiting Student", external=True)
    visitor.dm("library search sleep | school")
    visitor.click(help := visitor.wait_for("Send me an essay"), "Run /library search sleep | school")
    assert "library" in visitor.last_private_notice()

    visitor.click(help, "Delete my work")
    visitor.submit()
    visitor.wait_for("I have deleted all of your work")
