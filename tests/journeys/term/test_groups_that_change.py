"""Groups whose sender, name or worksheet is not the one that came first."""

from tests.journeys.term.test_groups import in_moodle
from tests.journeys.term.test_lms import mark, send, text_of
from tests.journeys.term.test_lms_changes import COLUMN, DUE, PENALTY, filled, from_the_lms
from tests.journeys.term.test_lms_questions import CLASS, answer
from tests.support.essay_replies import ESSAY, GOOD_ESSAY
from tests.support.lms import Canvas, Moodle
from tests.support.school import HOLD


def upload_of(name, text=ESSAY):
    return {f"{name}_5_assignsubmission_file/report.txt": text}


def worksheet_of(school, group, numbers=("41", "42")):
    people = dict(zip(numbers, in_moodle(school).values(), strict=True))
    return Moodle(people, 16, groups=dict.fromkeys(numbers, group)).worksheet()


def test_two_who_sent_under_one_name_can_be_put_in_one_group(school):
    school.announce(**HOLD)
    canvas = Canvas(dict(list(CLASS.items())[:3]), COLUMN)
    send(school, {"wrens_101_901_a.txt": ESSAY}, canvas.gradebook())
    send(school, {"wrens_102_902_a.txt": GOOD_ESSAY}, canvas.gradebook())
    mark(school, "Poe, Al (102)")
    filled(school, canvas)

    answer(school, {"group 101": ["102", "103"]})

    changes, _, _ = filled(school, canvas)
    assert len(changes) == 3 and set(changes.values()) == {32}


def test_a_second_senders_draft_after_a_grade_is_put_to_the_teacher(school):
    school.announce(**HOLD)
    canvas = Canvas(dict(list(CLASS.items())[:3]), COLUMN)
    send(school, {"wrens_101_901_a.txt": ESSAY}, canvas.gradebook())
    mark(school, "Lee, Sam (101)")
    send(school, {"wrens_102_902_a.txt": GOOD_ESSAY}, canvas.gradebook())
    filled(school, canvas)

    answer(school, {"group 101": ["102", "103"]})

    assert "Waiting for you: 1" in school.teacher.open_home().text


def test_another_assignments_worksheet_with_the_same_groups_is_refused(school):
    school.announce()
    send(school, upload_of("Wrens"), worksheet_of(school, "Wrens"))

    said = text_of(send(school, None, worksheet_of(school, "Wrens", ("71", "72"))))

    assert "one of the two is another assignment's" in said and from_the_lms(school) == []


def test_a_moodle_group_that_is_renamed_and_uploads_again_keeps_its_grade(school):
    school.announce(**HOLD)
    send(school, upload_of("Wrens"), worksheet_of(school, "Wrens"))
    mark(school, "Wrens (5)")

    send(school, upload_of("Robins", GOOD_ESSAY), worksheet_of(school, "Robins"))

    assert school.row("Total", "Status") == ["16", "Approved by Teacher One"]


def test_a_zip_that_comes_again_does_not_put_settled_lateness_in_doubt(school):
    school.announce(**PENALTY, **DUE)
    assert "no total is final yet" in text_of(send(school, upload_of("Wrens")))
    send(school, None, worksheet_of(school, "Wrens"))

    assert "no total is final yet" not in text_of(send(school, upload_of("Wrens")))


def test_groups_whose_names_differ_only_in_a_sign_are_two(school):
    school.announce()
    moodle = Moodle(in_moodle(school), 16, {"42": "No submission"}, groups={"41": "Lab 2.1", "42": "Lab 21"})

    send(school, upload_of("Lab 2.1"), moodle.worksheet())

    assert "your group's work" in school.student.everything_seen()
    assert "your group's work" not in school.classmate.everything_seen()
