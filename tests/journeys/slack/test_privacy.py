"""A student reaches only their own work, and can have it deleted."""

from sqlalchemy import select

from bot.features.housekeeping.ids import HousekeepingJob
from bot.features.housekeeping.jobs import housekeeping
from bot.jobs.names import Job
from bot.services import connect
from bot.slack.context import Bot
from storage.records.classwork import Assignment, Draft, MarkedEssay
from tests.support.classroom import TITLE, announce, hand_in
from tests.support.essay_replies import ESSAY, GOOD_ESSAY, PROGRESS, script_escalation

OF_ESSAY, OF_GOOD_ESSAY = b"Seattle", b"bookkeeping"


def on_disk(app, words):
    """The files of the data folder that hold these words."""
    return [file.name for file in app.data_dir.rglob("*") if file.is_file() and words in file.read_bytes()]


def forget(person):
    person.command("/essay", "forget")
    assert person.form.title == "Delete your work?"
    person.submit()


def test_forgetting_leaves_no_word_on_disk_and_spares_other_students(workspace, model, app):
    workspace.classmate.dm(GOOD_ESSAY).wait_for_file(".docx")
    script_escalation(model)
    workspace.student.dm(files=[("essay.txt", ESSAY.encode())])
    card = workspace.teacher.wait_for("The quality loop ran out", "CTEACHERS")
    app.settle()
    assert {name.split(".")[0] for name in on_disk(app, OF_ESSAY)} >= {"records"}
    assert any(name.startswith("checkpoints") for name in on_disk(app, b"definately"))

    forget(workspace.student)
    workspace.student.wait_for("I have deleted all of your work")
    app.settle()

    assert on_disk(app, OF_ESSAY) == on_disk(app, b"definately") == []
    assert on_disk(app, OF_GOOD_ESSAY)
    assert card.buttons == []
    assert "essay.txt" not in workspace.student.open_home().text


def test_assessed_work_is_deleted_only_with_a_teachers_consent(workspace, app):
    student, teacher = workspace.student, workspace.teacher
    student.dm(GOOD_ESSAY).wait_for_file(".docx")
    thread = hand_in(student, announce(workspace), ESSAY)
    teacher.click(teacher.open_home(), "Check the next mark")
    teacher.click(teacher.form, "Approve")
    thread.wait_for("has approved this review")
    app.settle()

    forget(student)
    teacher.click(teacher.wait_for(f"with their marks on {TITLE}", "CTEACHERS"), "Keep the marks")
    student.wait_for("has kept your assignments")
    assert on_disk(app, OF_GOOD_ESSAY) == []
    assert len(app.db.all(select(MarkedEssay))) == 1
    assert "13 / 16, approved" in student.open_home().text

    forget(student)
    teacher.click(teacher.wait_for(f"with their marks on {TITLE}", "CTEACHERS"), "Delete it")
    student.wait_for("agreed")
    app.settle()
    assert on_disk(app, OF_ESSAY) == []
    assert app.db.all(select(MarkedEssay)) == []


def test_retention_deletes_by_age_and_keeps_the_assignment(workspace, app, clock):
    hand_in(workspace.student, announce(workspace), ESSAY).wait_for_file(".docx")
    app.settle()
    app.stop()

    with connect(app.settings.model_copy(update={"retention_days": 30})) as services:
        for days, drafts in ((29, 1), (2, 0)):
            clock.skip(days * 86_400)
            housekeeping(Bot(services), Job(HousekeepingJob.HOUSEKEEPING, "", ""))
            assert len(services.db.all(select(Draft))) == drafts
        assert len(services.db.all(select(Assignment))) == 1
    assert on_disk(app, OF_ESSAY) == []


def test_a_classmate_in_the_thread_reaches_nothing_of_the_students(workspace, model, app):
    thread = workspace.student.say("CCLASS", files=[("essay.txt", ESSAY.encode())], mention=True)
    thread.wait_for("Your review")
    workspace.classmate.reply(thread, "why that mark for evidence?", mention=True)
    workspace.classmate.reply(thread, files=[("mine.txt", GOOD_ESSAY.encode())], mention=True)
    workspace.classmate.wait_for("Total:").thread.wait_for_file("mine - review.docx")

    assert model.prompts("ReviewAnswer") == []
    assert PROGRESS not in thread.text
    assert "essay.txt" not in workspace.classmate.open_home().text
