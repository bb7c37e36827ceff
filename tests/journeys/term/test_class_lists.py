"""Finding whose course a message is for costs what the sender's own courses cost."""

import pytest

from bot.slack.people import FRESH
from storage.records.courses import Course, Role
from tests.support.essay_replies import ESSAY


@pytest.fixture
def other_channels(school, sandbox):
    school.announce()
    channels = [sandbox.add_channel(f"class-{number}", ["UTEACHER2"]) for number in range(3)]
    for number, channel in enumerate(channels):
        course = Course(id=f"course-{number}", owner="", name=f"Course {number}", channels=[channel])
        school.bot.people.courses.save(course, {"UTEACHER2": Role.TEACHER})
    return channels


def courses_of(school, person):
    return [course.title for course in school.bot.people.courses_of(person.id, "")]


def test_a_students_essay_and_home_list_no_other_courses_channel(school, sandbox, other_channels, clock):
    school.announce("Another essay", school.other_teacher, other_channels[0])
    clock.skip(2 * FRESH)
    sandbox.calls.clear()
    school.student.open_home()
    school.student.dm(files=[("essay.txt", ESSAY.encode())]).wait_for("Draft 1 of 3")

    assert {call.args["channel"] for call in sandbox.calls if call.method == "conversations.members"} <= {"CCLASS"}


def test_joining_and_leaving_a_channel_take_effect_at_once(school, sandbox, other_channels):
    assert courses_of(school, school.student) == ["First course"]
    sandbox.set_member(other_channels[1], school.student.id, is_in=True)
    school.settle()
    assert courses_of(school, school.student) == ["First course", "Course 1"]

    sandbox.set_member("CCLASS", school.student.id, is_in=False)
    school.settle()
    assert courses_of(school, school.student) == ["Course 1"]


def test_a_join_that_slack_did_not_tell_of_is_found_in_the_background(school, sandbox, other_channels):
    sandbox.channels[other_channels[2]].members.add(school.student.id)
    for course in school.bot.people.courses.running():
        school.bot.people.list_again(course)

    assert courses_of(school, school.student) == ["First course", "Course 2"]
