"""A finished course keeps its people and its class list, whatever else runs."""

import pytest

from tests.journeys.term.test_courses import set_up
from tests.support.essay_replies import ESSAY, GOOD_ESSAY

SAID = "My uncle kicks me when he is angry and I am afraid to go home."


def archive(teacher):
    teacher.command("/course", "list")
    teacher.click(teacher.last_private_message(), "Archive")


@pytest.mark.parametrize("running", [["Art"], ["Art", "Latin"]])
def test_its_people_do_not_fall_into_another_course(unaided, running):
    student, teacher, other = unaided.student, unaided.teacher, unaided.other_teacher
    art, *_ = [set_up(unaided, other, name, [unaided.classmate]) for name in running]
    unaided.announce("Colour", other, art.channel, Readings=[("answers.md", GOOD_ESSAY.encode())])
    set_up(unaided, teacher, "Music", [student], **{"Help text": "Knock at the music room."})
    archive(teacher)

    assert "no course that is running" in teacher.command("/library", "list")
    assert "no course that is running" in student.dm(ESSAY).text
    student.dm(SAID)
    assert "(Music)" in teacher.wait_for(SAID).text and student.wait_for("Knock at the music room.")
    assert SAID not in other.everything_seen()


def test_its_export_stays_when_its_channel_takes_the_next_class(unaided):
    idle = unaided.add_student("Idle Student")
    music = set_up(unaided, unaided.teacher, "Music", [unaided.student, idle])
    unaided.announce("Rhythm", channel=music.channel)
    unaided.hand_in(unaided.student)
    archive(unaided.teacher)

    members = unaided.sandbox.channels[music.channel].members
    members -= {unaided.student.id, idle.id}
    members.add(unaided.classmate.id)
    unaided.bot.people._members.clear()

    assert set(unaided.export("Rhythm")) == {unaided.student.name, idle.name}


def test_its_cases_no_longer_wait_on_home(unaided):
    music = set_up(unaided, unaided.teacher, "Music", [unaided.student])
    unaided.announce(channel=music.channel)
    unaided.ask(unaided.student, unaided.hand_in(unaided.student).wait_for("Review of draft 1"), "Is it too long?")
    assert "Waiting for you: 1" in unaided.teacher.open_home().text

    archive(unaided.teacher)
    assert "Nothing is waiting" in unaided.teacher.open_home().text


def test_it_cannot_be_restored_into_another_teachers_class(unaided):
    teacher, other = unaided.teacher, unaided.other_teacher
    channel = set_up(unaided, teacher, "Music", [unaided.student, other]).channel
    archive(teacher)
    other.command("/course", channel=channel)
    assert other.submit({"Name": "Drama"}) == {}

    teacher.command("/course", "list")
    teacher.click(teacher.last_private_message(), "Restore")

    unaided.student.dm(SAID)
    assert "“Drama” now uses its channel" in teacher.everything_seen()
    assert other.wait_for(SAID) and SAID not in teacher.everything_seen()


def test_those_who_left_after_the_work_closed_stay_on_its_list(unaided):
    music = set_up(unaided, unaided.teacher, "Music", [unaided.student, unaided.classmate])
    unaided.announce("Rhythm", channel=music.channel)
    unaided.press("Close")

    unaided.sandbox.set_member(music.channel, unaided.classmate.id, is_in=False)
    unaided.settle()

    assert unaided.classmate.name in unaided.export("Rhythm")
