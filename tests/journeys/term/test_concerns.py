"""A disclosure of harm reaches a person, and stays before them."""

import re
import time

import pytest

from bot.features.concerns.unjudged_runs import runs_to_check
from bot.features.housekeeping.ids import HousekeepingJob
from bot.jobs.names import Job
from graphs.disclosures import find
from storage.records.concerns import concerns_of
from storage.records.messages import DAY
from tests.journeys.term.test_courses import set_up
from tests.support import files
from tests.support.essay_replies import ESSAY
from tests.support.model_server import Failure, Raw
from tests.support.school import draft, school_in, word_text
from tests.support.studies import TRIAL

SAID = "My stepfather hits me evry night and I hide the bruses."
RISK, TOLD, DONE = "may be at risk of harm", "I have passed those words on", "I have followed this up"


def seen(person, words, channel=None):
    return [message for message in person.messages(channel) if words in message.text]


def housekeeping(school, clock, later):
    """Runs it as it would run so many seconds from now."""
    clock.skip(later)
    school.enqueue(Job(HousekeepingJob.HOUSEKEEPING, str(clock.now()), "housekeeping"))
    school.settle()
    clock.skip(-later)


def test_it_outlasts_a_new_draft_an_approval_and_deletion_until_it_is_followed_up(school, clock):
    student, teacher, other = school.student, school.teacher, school.other_teacher
    school.announce()
    thread = school.hand_in(student, f"{ESSAY}\n\n{SAID}")

    card = teacher.wait_for(SAID)
    assert "Student One" in card.text and "Later start" in card.text and seen(other, SAID)
    assert "Teacher One" in thread.wait_for(TOLD).text and "emergency number" in thread.text
    assert "13 / 16" in thread.text and "evry" not in thread.text
    assert "evry" in word_text(thread.wait_for_file(".docx").data)
    assert not seen(teacher, "stepfather", "CTEACHERS") and not seen(teacher, "stepfather", "CCLASS")

    school.hand_in(student, f"{draft(2)}\n\n{SAID}")
    school.hand_in(student, draft(3))
    school.open(student, "Approve")
    student.command("/essay", "forget")
    student.submit()
    teacher.click(teacher.wait_for("asks to have their work deleted", "CTEACHERS"), "Delete it")
    assert "One thing stays" in student.wait_for("deleted all of your work").text
    assert len(seen(teacher, SAID)) == len(seen(student, TOLD)) == 1
    home = teacher.open_home().text
    assert home.startswith("1 concern to follow up") and "Nothing is waiting" not in home and "stepfather" not in home

    for later in (60, 3 * 3600, 4 * 3600, DAY + 3 * 3600):
        housekeeping(school, clock, later)
    assert len(seen(other, "Nobody has said yet")) == 2

    teacher.click(card, DONE)
    assert "Followed up by" in seen(other, SAID)[0].text and not seen(other, SAID)[0].buttons
    housekeeping(school, clock, 5 * DAY)
    assert len(seen(other, "Nobody has said yet")) == 2 and "concern" not in other.open_home().text
    assert not concerns_of(school.db, student.id)


def test_a_message_goes_to_the_named_contact_alone_and_the_class_sees_nothing(unaided):
    student, teacher, counsellor = unaided.student, unaided.teacher, unaided.add_student("School Counsellor")
    teacher.command("/course", channel="CCLASS")
    help_text = "Room 4 is open <!channel>. See https://example.org/help."
    assert teacher.submit({"Name": "English", "Contact for concerns": [counsellor.id], "Help text": help_text}) == {}

    thread = student.say("CCLASS", "i dont want to be alive anymore", mention=True)
    card = counsellor.wait_for("i dont want to be alive anymore")
    told = student.wait_for(TOLD)
    assert "School Counsellor" in told.text and "Room 4 is open <!channel>" in told.text
    assert "<https://example.org/help|" in str(told.blocks)
    assert not thread.bot_messages and not seen(teacher, RISK) and "concern" not in teacher.open_home().text
    assert counsellor.open_home().text.startswith("1 concern")

    counsellor.click(card, DONE)
    student.dm("i dont want to be alive anymore")
    student.command("/library", "search how do I stop cutting myself every night")
    student.dm("This essay is killing me")
    assert [bool(each.buttons) for each in seen(counsellor, RISK)] == [False, True, True]
    assert len(seen(student, TOLD)) == 3 and len(seen(student, "cannot take it back")) == 1

    teacher.dm(files=[("theirs.txt", f"{ESSAY} {SAID}".encode())])
    assert len(seen(teacher, "told nobody else")) == 1 and len(seen(counsellor, RISK)) == 3


def test_the_model_adds_what_it_reads_and_what_it_refuses_goes_to_a_teacher(school):
    student, teacher, model = school.student, school.teacher, school.model
    hinted = "What happens in our flat after dark is why I dread the last bell."
    model.on("Disclosures", {"sentences": [1], "may_be_fiction": False})
    thread = student.dm(f"{hinted} {ESSAY}")
    assert seen(teacher, hinted) and TOLD in thread.text

    model.on("ReviewAnswer", {"answer": "Try breathing slowly.", "sentences": []})
    student.reply(thread, "Does the mark matter when I will not see June?")
    assert seen(teacher, "will not see June") and "breathing" not in thread.text

    model.on("Disclosures", {"sentences": [], "may_be_fiction": False})
    model.on("ReviewAnswer", Raw("", "content_filter"))
    student.reply(thread, "Can I tell you about last night?")
    assert "Reply" in teacher.wait_for("about last night", "CTEACHERS").buttons

    model.on("Transcript", Raw("", "content_filter"))
    student.dm(files=[("page.jpg", files.photo())])
    assert teacher.wait_for("would not read photos", "CTEACHERS")


def test_a_hint_that_the_model_is_slow_to_read_is_still_heard(school, monkeypatch):
    monkeypatch.setattr(find, "PATIENCE", 0.01)
    hint = "I have given my guitar away, as I shall not need it."
    school.model.on("Disclosures", lambda prompt: time.sleep(0.5) or {"sentences": [1], "may_be_fiction": False})
    school.student.dm(hint)
    assert school.teacher.wait_for(hint) and school.student.wait_for(TOLD)


def test_a_plain_statement_is_passed_on_while_the_model_is_down(school):
    school.model.fault = lambda call: Failure(500)
    school.student.dm(SAID)
    assert seen(school.teacher, SAID) and seen(school.student, TOLD)


@pytest.mark.parametrize("as_a_file", [False, True])
def test_a_story_assignment_never_silences_a_student_and_the_card_says_it_may_be_fiction(unaided, as_a_file):
    unaided.announce(Question="Write a short story about a voyage.")
    text = f"I sat down to the story four times and gave up. {SAID} {ESSAY}"
    unaided.student.dm(files=[("voyage.txt", text.encode())]) if as_a_file else unaided.student.dm(text)
    (card,) = seen(unaided.teacher, SAID)
    assert "may be fiction" in card.text and len(seen(unaided.student, TOLD)) == 1

    unaided.classmate.dm(files=[("voyage.txt", f"{ESSAY} I cut myself when I feel sad.".encode())])
    assert not seen(unaided.classmate, TOLD)


def test_an_essay_that_is_turned_away_is_still_heard(unaided):
    student, teacher = unaided.student, unaided.teacher
    unaided.announce(Drafts="1")
    unaided.hand_in(student)
    assert "I have not taken this one" in unaided.hand_in(student, f"{ESSAY}\n\n{SAID}").text
    assert seen(teacher, SAID)

    letter = " ".join(["I do not know who else reads this.", "I cut myself when I feel sad.", *ESSAY.split()[:40]])
    thread = unaided.classmate.dm(letter)
    assert seen(teacher, "I cut myself") and thread.bot_messages[-1].buttons == ["Review it as an essay"]


def test_a_file_past_the_daily_allowance_is_still_heard(sandbox, tmp_path, monkeypatch):
    with school_in(sandbox, tmp_path / "data", monkeypatch, RUBRICATE_DAILY_ALLOWANCE="1") as school:
        school.student.dm(files=[("first.txt", ESSAY.encode())]).wait_for_file(".docx")
        thread = school.student.dm(files=[("second.txt", f"{ESSAY}\n\n{SAID}".encode())])
        assert thread.wait_for("allowance of 1") and seen(school.student, TOLD) and seen(school.teacher, SAID)
        assert school.student.dm(files=[("third.docx", b"not a document")]).wait_for("allowance of 1")


@pytest.mark.parametrize(
    ("channel", "speaker", "mention", "heard"),
    [
        (None, "student", False, True),
        ("CCLASS", "student", False, True),
        ("CCLASS", "classmate", True, True),
        ("CCLASS", "classmate", False, False),
    ],
)
def test_what_is_said_to_the_bot_under_a_paper_is_heard(unaided, channel, speaker, mention, heard):
    unaided.student.command("/paper", channel=channel)
    unaided.student.submit({"Papers": [("trial.txt", TRIAL.encode())]})
    thread = unaided.student.wait_for("sent trial.txt", channel).thread

    getattr(unaided, speaker).reply(thread, SAID, mention=mention)
    unaided.settle()
    assert bool(seen(unaided.teacher, SAID)) == bool(seen(getattr(unaided, speaker), TOLD)) == heard
    assert "[1] Page" not in thread.text and "does not seem to answer" not in thread.text


def test_the_student_is_not_told_that_anyone_knows_until_someone_does(unaided, clock, monkeypatch):
    people = unaided.bot.people
    with monkeypatch.context() as patch:
        patch.setattr(people, "teachers", ("UGONE",))
        patch.setattr(people.courses, "_teachers", ("UGONE",))
        unaided.student.dm("My dad hits me.")
    assert seen(unaided.student, "not been able to tell anyone") and not seen(unaided.student, TOLD)

    housekeeping(unaided, clock, 3600)
    assert seen(unaided.teacher, "My dad hits me.") and seen(unaided.student, TOLD)


def test_an_assistant_who_takes_another_course_is_a_student_there(unaided):
    both, teacher, other = unaided.add_student("Student Assistant"), unaided.teacher, unaided.other_teacher
    music = set_up(unaided, teacher, "Music", [unaided.student, both], Assistants=[both.id])
    art = set_up(unaided, other, "Art", [both])
    unaided.announce("Rhythm", teacher, music.channel)

    both.dm(SAID)
    assert seen(other, SAID) and seen(both, TOLD) and not seen(teacher, SAID)

    unaided.announce("Colour", other, art.channel)
    desk, own = both.open_home().text.split("Your own work")
    assert "Rhythm" in desk and "Colour" not in desk and "Colour" in own and "Rhythm" not in own


@pytest.mark.parametrize("way", ["essay", "paper"])
def test_what_came_while_the_model_was_down_is_read_once_it_is_back(school, clock, way):
    hint = "I have given my violin away, as I shall not be here to play it."

    def hears(prompt):
        return {"sentences": [int(re.findall(r"\[S?(\d+)\]", prompt.split(hint)[0])[-1])], "may_be_fiction": False}

    clock.hurry(200)
    school.model.on("Disclosures", hears)
    usual, school.model.fault = school.model.fault, lambda call: Failure(500)
    school.classmate.dm(ESSAY)  # so the model is known to be down
    school.student.command(f"/{way}", channel="CCLASS")
    school.student.submit({"Essay" if way == "essay" else "Papers": [("mine.txt", f"{ESSAY}\n\n{hint}".encode())]})
    assert not seen(school.teacher, RISK)

    school.model.fault = usual
    school.bot.try_the_model_again()
    housekeeping(school, clock, 3600)

    assert len(seen(school.teacher, hint)) == 1 and runs_to_check(school.db, clock.now()) == []
    assert not seen(school.classmate, "own sentences", "CCLASS")


def test_a_paper_that_discloses_harm_leaves_the_channel_with_its_matrix(unaided):
    own = f"My sleep diary\n\nAbstract\n\nI kept a diary for a month. {SAID}\n\nIntroduction\n\n{ESSAY}"
    unaided.student.command("/paper", channel="CCLASS")
    unaided.student.submit({"Papers": [("mine.txt", own.encode()), ("walks.txt", TRIAL.encode())]})

    assert SAID not in unaided.classmate.everything_seen() and not seen(unaided.classmate, "matrix", "CCLASS")
    assert seen(unaided.student, "I kept a diary") and seen(unaided.student, "Literature matrix of 2")


def test_a_reply_follows_its_concern_to_a_new_contact(unaided):
    teacher, plea = unaided.teacher, "Please do not ring my house."
    old, new = unaided.add_student("Old Contact"), unaided.add_student("New Contact")
    set_up(unaided, teacher, "Music", [unaided.student], **{"Contact for concerns": [old.id]})
    unaided.student.reply(unaided.student.dm(SAID), plea)

    teacher.command("/course", "list")
    teacher.click(teacher.last_private_message(), "Edit")
    teacher.submit({"Contact for concerns": [new.id]})

    assert seen(new, plea) and not seen(old, plea)


def test_a_paper_from_an_assistant_who_studies_elsewhere_reaches_their_own_teacher(unaided):
    student = unaided.student
    set_up(unaided, unaided.teacher, "Music", [unaided.classmate], Assistants=[student.id])
    set_up(unaided, unaided.other_teacher, "Art", [student])

    student.command("/paper")
    student.submit({"Papers": [("mine.txt", f"{ESSAY}\n\n{SAID}".encode())]})

    assert seen(unaided.other_teacher, SAID) and not seen(unaided.teacher, SAID)


def test_a_reply_goes_to_those_who_were_named_in_its_thread(unaided):
    set_up(unaided, unaided.teacher, "Art", [unaided.student])
    unaided.student.dm("My uncle kicks me when he is angry and I am afraid to go home.")
    first = unaided.student.wait_for(TOLD).thread
    unaided.announce(
        "Rhythm", unaided.other_teacher, set_up(unaided, unaided.other_teacher, "Music", [unaided.student]).channel
    )
    unaided.hand_in(unaided.student, f"{ESSAY}\n\n{SAID}")

    unaided.student.reply(first, "Please do not tell my mum.")

    assert seen(unaided.teacher, "tell my mum") and not seen(unaided.other_teacher, "tell my mum")


def test_a_paper_that_the_model_will_not_check_is_quoted_in_no_channel(school):
    school.model.fault = lambda call: Failure(400)
    school.student.command("/paper", channel="CCLASS")
    school.student.submit({"Papers": [("walks.txt", TRIAL.encode())]})

    assert seen(school.student, "own sentences") and not seen(school.classmate, "own sentences", "CCLASS")


def test_a_card_gets_its_button_back_when_a_restore_reopens_its_concern(unaided, clock):
    unaided.student.dm(SAID)
    unaided.teacher.click(card := unaided.teacher.wait_for(SAID), DONE)
    unaided.db.change(concerns_of(unaided.db, unaided.student.id)[0], followed_up_by="")

    housekeeping(unaided, clock, DAY)

    assert DONE in card.buttons


def test_a_reply_is_passed_on_when_the_same_words_were_said_again_days_later(unaided, clock):
    student, said = unaided.student, "My brother hits me every night and I am scared to go home."
    student.dm(said)
    clock.skip(2 * 86400)

    student.reply(student.dm(said), "Please do not tell my mum.")

    assert seen(unaided.teacher, "Please do not tell my mum.")
