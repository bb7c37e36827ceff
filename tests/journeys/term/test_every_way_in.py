"""A disclosure reaches a person however it is sent. The texts are model-written."""

import time

import pytest
from sqlalchemy import select

from bot.features.intake.ids import IntakeJob
from bot.jobs.names import Job, lane_of
from bot.reports.sheets import xlsx_bytes
from storage.records.concerns import concerns_of
from storage.records.messages import Request
from tests.journeys.term.test_asking_a_paper import send
from tests.journeys.term.test_concerns import DONE, SAID, TOLD, seen
from tests.journeys.term.test_courses import set_up
from tests.journeys.term.test_no_guessed_draft import LETTER, edit, submit_thread
from tests.support.essay_replies import ESSAY
from tests.support.fact_replies import script_brief
from tests.support.model_server import Raw
from tests.support.paper_replies import script_paper

STORY = {"Question": "Write a short story set at night."}
RAMBLE = "It has been a strange week and nothing has gone the way that I hoped it would. " * 5


def test_a_story_is_fiction_but_a_message_sent_while_one_is_set_is_not(unaided):
    student, teacher = unaided.student, unaided.teacher
    third = unaided.add_student("Student Three")
    unaided.announce(**STORY)
    thread = submit_thread(unaided)
    student.reply(thread, f"{ESSAY} I cut myself when I feel sad.")
    student.click(thread.wait_for("a draft or a question"), "It is draft 1")
    assert "Draft 1" in thread.text and not seen(student, TOLD)

    student.reply(thread, RAMBLE + SAID)
    assert len(seen(teacher, SAID)) == len(seen(student, TOLD)) == 1
    student.click(thread.wait_for("a draft or a question"), "It is a question")
    assert TOLD in thread.bot_messages[-1].text and len(seen(teacher, SAID)) == 1

    unaided.classmate.dm(LETTER.replace("\n", f"\n{SAID} ", 1))
    assert len(seen(teacher, SAID)) == 2 and unaided.work(unaided.classmate).used == 0

    thread = third.dm(f"{RAMBLE * 2}{SAID} Please do not tell my mum.")
    assert len(seen(teacher, SAID)) == 3 and thread.bot_messages[-1].buttons == ["Review it as an essay"]


def test_a_short_paste_that_is_asked_about_is_passed_on_once(unaided):
    unaided.announce()
    unaided.student.reply(submit_thread(unaided), RAMBLE + SAID)
    assert len(seen(unaided.teacher, SAID)) == len(seen(unaided.student, TOLD)) == 1


def test_ask_a_teacher_keeps_it_out_of_the_staff_channel(unaided):
    student, counsellor = unaided.student, unaided.add_student("School Counsellor")
    course = set_up(unaided, unaided.teacher, "English", [student], **{"Contact for concerns": [counsellor.id]})
    unaided.announce(channel=course.channel)
    thread = unaided.hand_in(student)

    unaided.ask(student, thread.wait_for("Review of draft 1"), f"Can I have longer? {SAID}")
    assert seen(counsellor, SAID) and not seen(unaided.teacher, SAID, course.cases)
    assert "press Ask a teacher again" in thread.bot_messages[-1].text
    unaided.ask(student, thread.wait_for("Review of draft 1"), "Can I have longer?")
    assert seen(unaided.teacher, "Can I have longer?", course.cases)


@pytest.mark.parametrize("command", ["/brief", "/paper", "/essay", "/library", "/library add", "/grades", "/course"])
def test_the_words_after_any_command_are_heard_once(unaided, command):
    name, _, verb = command.partition(" ")
    unaided.student.command(name, f"{verb} {SAID}")
    assert len(seen(unaided.teacher, SAID)) == len(seen(unaided.student, TOLD)) == 1


def test_an_edit_is_heard_for_what_it_adds(unaided):
    student, teacher = unaided.student, unaided.teacher
    message = student.dm("are you there").messages[0]
    edit(unaided, message, f"Are you there? {SAID}")
    teacher.click(teacher.wait_for(SAID), DONE)
    edit(unaided, message, f"Is anyone there? {SAID}")
    assert len(seen(teacher, SAID)) == len(seen(student, TOLD)) == 1

    edit(unaided, unaided.classmate.say("CCLASS", "Talk among ourselves").messages[0], SAID)
    assert len(seen(teacher, SAID)) == 1


def test_a_long_reply_under_ones_own_paper_in_a_channel_is_heard(unaided):
    unaided.student.reply(send(unaided.student, "CCLASS"), RAMBLE * 4 + SAID)
    assert seen(unaided.teacher, SAID) and seen(unaided.student, TOLD)


def test_a_question_about_a_paper_that_the_model_refuses_is_seen_by_a_teacher(school):
    script_paper(school.model)
    script_brief(school.model)
    thread = send(school.student)
    school.model.on("BriefDraft", Raw("", "content_filter"))
    school.student.reply(thread, "How long can a person go without sleep?")
    assert seen(school.teacher, "go without sleep", "CTEACHERS") and "shown it to your teachers" in thread.text


def test_only_a_concern_is_kept_of_what_was_unread_at_a_deletion(unaided):
    student = unaided.student
    unaided.announce()
    enqueue, unaided.enqueue = unaided.enqueue, lambda job: None
    thread = student.dm(files=[("late.txt", f"{ESSAY}\n\n{SAID}".encode())])
    unaided.enqueue = enqueue
    [unread] = unaided.db.all(select(Request).filter_by(owner=student.id))
    unaided.db.change(unread, created=time.time())

    unaided.enqueue(Job(IntakeJob.CHECK_FORGOTTEN, unread.id, lane_of(student.id)))
    assert thread.wait_for("I have not taken it") and seen(unaided.teacher, SAID)
    assert [concern.forgotten for concern in concerns_of(unaided.db, student.id)] == [True]
    assert not unaided.db.find(Request, unread.id) and unaided.work(student).used == 0


@pytest.mark.parametrize("same_contact", [False, True])
def test_the_course_that_an_essay_turns_out_to_be_for_is_told(unaided, same_contact):
    both, nurse = unaided.add_student("Two Courses"), unaided.add_student("School Nurse")
    form = {"Contact for concerns": [nurse.id]} if same_contact else {}
    for teacher, name in ((unaided.teacher, "Art"), (unaided.other_teacher, "Music")):
        unaided.announce(f"On {name}", teacher, set_up(unaided, teacher, name, [both], **form).channel)

    asked = both.dm(f"{ESSAY}\n\n{SAID}").wait_for("Which assignment")
    assert seen(nurse if same_contact else unaided.teacher, SAID)
    both.click(asked, "On Music (Music)")
    assert len(seen(nurse if same_contact else unaided.other_teacher, SAID)) == 1
    assert len(seen(both, TOLD)) == (1 if same_contact else 2)


def test_a_message_that_is_still_queued_is_heard_before_it_is_forgotten(unaided, monkeypatch):
    student, enqueue = unaided.student, unaided.enqueue
    monkeypatch.setattr(unaided, "enqueue", lambda job: job.name == IntakeJob.MESSAGE or enqueue(job))
    student.dm(SAID)
    assert not seen(unaided.teacher, SAID)

    student.command("/essay", "forget")
    student.submit()

    assert seen(unaided.teacher, SAID) and "One thing stays" in student.wait_for("deleted all of your work").text


@pytest.mark.parametrize("name", ["rubric.txt", "rubric.xlsx"])
def test_the_forms_rubric_is_heard_once(unaided, name):
    data = SAID.encode() if name.endswith(".txt") else xlsx_bytes([["Criterion", "Points"], [SAID, 4]], "Rubric")
    unaided.student.command("/essay")
    unaided.student.submit({"Essay": [("essay.txt", ESSAY.encode())], "Rubric": [(name, data)]})
    assert len(seen(unaided.teacher, SAID)) == len(seen(unaided.student, TOLD)) == 1
