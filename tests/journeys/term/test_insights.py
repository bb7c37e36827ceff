"""What to reteach, from Home and from a terminal."""

import io
import zipfile

import pytest
from sqlalchemy import select

from bot.actions.export_student import data_for_staff
from bot.actions.find_insights import find_insights
from bot.features.insights.ids import InsightsAction
from bot.reports.insights import class_page
from storage import clock
from storage.erasure import erase
from storage.errors import Refused
from storage.records.classwork import assignment_named
from storage.records.database import schema
from storage.records.deletions import Scope
from tests.journeys.term.test_courses import set_up
from tests.journeys.term.test_lms import open_work, send
from tests.journeys.term.test_lms_questions import canvas_group
from tests.support.classroom import TITLE
from tests.support.essay_replies import ESSAY, change, synthesis
from tests.support.insights_replies import ADVICE, insights_prompts, script_insights
from tests.support.lms import Moodle
from tests.support.model_server import Failure
from tests.support.school import HOLD, word_text

THEME = "Never meets a reader who disagrees"
BODY = ESSAY.split("\n\n", 1)[1]


def opening(animal):
    return f"A tired {animal} learns nothing before nine in the morning."


def hand_in(school, student, first_sentence):
    """The letter's one change is about the first sentence."""
    school.model.on("Synthesis", synthesis(changes=[change(sentence=1)]))
    return school.hand_in(student, f"{first_sentence} {BODY}")


def reteach(school, teacher=None):
    teacher = teacher or school.teacher
    teacher.click(teacher.open_home(), "What to reteach")
    return teacher.wait_for("What to reteach:")


def all_stored(db):
    with db.read() as session:
        return repr([session.execute(select(table)).all() for table in schema().tables.values()])


@pytest.fixture
def marked(school):
    script_insights(school.model, **{THEME: "Face the other side"})
    school.announce()
    hand_in(school, school.student, opening("heron"))
    hand_in(school, school.classmate, opening("otter"))
    return school


def test_a_teacher_gets_the_themes_a_chart_and_a_page_and_opens_a_theme_to_its_students(marked):
    teacher = marked.teacher
    hand_in(marked, marked.student, opening("badger"))

    sent = reteach(marked)
    page, chart = teacher.messages()[-1].files
    teacher.click(sent, "See who")

    for said in (THEME, "2 of 2 students", f"> {opening('badger')}", f"> {opening('otter')}", ADVICE, "Grouped by AI"):
        assert said in sent.text
    assert "heron" not in sent.text and "Student" not in sent.text
    assert chart.data.startswith(b"\x89PNG")
    assert all(words in word_text(page.data) for words in (THEME, opening("badger"), opening("otter")))
    assert "Student" not in word_text(page.data)
    assert not any("media/" in name for name in zipfile.ZipFile(io.BytesIO(page.data)).namelist())  # two marks' average
    assert "@Student One\nFace the other side" in teacher.form.text and "@Student Two" in teacher.form.text
    teacher.click(teacher.form, "Open")
    assert "Edit" in teacher.form.buttons


def test_the_model_is_asked_again_only_when_a_review_has_changed(marked):
    reteach(marked)
    reteach(marked)
    assert len(insights_prompts(marked.model)) == 1

    hand_in(marked, marked.student, opening("badger"))
    assert "badger" in reteach(marked).text
    assert len(insights_prompts(marked.model)) == 2


def test_no_excerpt_names_a_classmate_or_comes_from_an_essay_that_raised_a_concern(school):
    script_insights(school.model, **{THEME: "Face the other side"})
    priya, worried = school.add_student("Priya Raman"), school.add_student("Tomas Lind")
    school.sandbox.channels["CCLASS"].members |= {priya.id, worried.id}
    school.announce()
    hand_in(school, priya, opening("heron"))
    hand_in(school, school.student, "My friend Priya falls asleep in every first lesson.")
    hand_in(school, worried, f"{opening('otter')} My uncle hits me every night, and I am scared to go home.")

    sent = reteach(school)

    assert "3 of 3 students" in sent.text and opening("heron") in sent.text
    for text in (sent.text, word_text(school.teacher.messages()[-1].files[0].data), *insights_prompts(school.model)):
        assert not any(word in text for word in ("Priya", "otter", "uncle"))


@pytest.mark.parametrize("steps", [("follow up", "forget"), ("forget", "follow up")])
def test_work_that_outlasts_its_students_concern_is_still_not_quoted(marked, steps):
    student, teacher = marked.student, marked.teacher
    student.dm("My uncle hits me every night, and I am scared to go home.")
    for step in steps:
        if step == "forget":
            student.command("/essay", "forget")
            student.submit()
        else:
            teacher.click(teacher.wait_for("My uncle hits"), "I have followed this up")

    said = reteach(marked).text

    assert "otter" in said and "heron" not in said and "uncle" not in all_stored(marked.db)
    assert "shielded" not in str(data_for_staff(marked.db, student.id, Scope(clock.now()), teacher.id).contents)


def test_when_the_model_fails_it_groups_what_was_measured_and_says_so(school):
    school.model.on("ClassThemes", Failure(400))
    school.announce()
    hand_in(school, school.student, "A tired pupil will recieve nothing from a first lesson.")
    hand_in(school, school.classmate, "Nobody can beleive that eight is a good hour to learn.")

    sent = reteach(school)

    assert "This groups only what was measured" in sent.text and "Grouped by AI" not in sent.text
    assert "Spelling\n2 of 2 students" in sent.text
    assert "recieve" in sent.text and "beleive" in sent.text


def test_themes_stay_in_their_course(school):
    script_insights(school.model, **{THEME: "Face the other side"})
    both = school.add_student("Student Three")
    for teacher, name, student, animals in (
        (school.teacher, "Biology", school.student, ("heron", "otter")),
        (school.other_teacher, "History", school.classmate, ("badger", "stoat")),
    ):
        school.announce(TITLE, teacher, set_up(school, teacher, name, [student, both]).channel)
        for writer, animal in zip((student, both), animals, strict=True):
            hand_in(school, writer, opening(animal))

    biology, history = reteach(school), reteach(school, school.other_teacher)

    for text in (biology.text, insights_prompts(school.model)[0]):
        assert "heron" in text and "otter" in text and "badger" not in text and "stoat" not in text
    for text in (history.text, insights_prompts(school.model)[1]):
        assert "badger" in text and "stoat" in text and "heron" not in text and "otter" not in text
    assert not any(THEME in student.everything_seen() for student in (school.student, school.classmate, both))
    assert InsightsAction.RETEACH not in repr(both.open_home().blocks)


def test_deleting_a_students_work_removes_their_words_from_all_that_is_stored(marked):
    script_insights(marked.model, **{"Opens on a tired heron": "Face the other side"})  # a reply that echoes an essay
    sent = reteach(marked)
    assert "Opens on a tired heron" in all_stored(marked.db)

    marked.student.command("/essay", "forget")
    marked.student.submit()
    marked.teacher.click(marked.teacher.wait_for("asks to have their work deleted", "CTEACHERS"), "Delete it")

    assert "heron" not in all_stored(marked.db) and "otter" in all_stored(marked.db)
    marked.teacher.click(sent, "See who")
    assert "has since been deleted" in marked.teacher.last_private_notice()
    script_insights(marked.model, **{THEME: "Face the other side"})
    assert "1 of 1 student" in (again := reteach(marked).text) and "heron" not in again


def test_a_reply_that_arrives_after_a_deletion_is_not_kept(marked):
    def reply(prompt):
        erase(marked.db, marked.bot.services.saver, marked.student.id, Scope(clock.now()))
        return {"themes": [{"title": "Opens on a tired heron", "findings": [1], "examples": [], "advice": ADVICE}]}

    marked.model.on("ClassThemes", reply)

    with pytest.raises(Refused, match="deleted while"):
        find_insights(marked.bot.services, assignment_named(marked.db, TITLE))
    assert "heron" not in all_stored(marked.db)


def test_averages_are_provisional_where_a_teacher_approved_only_the_feedback(school):
    script_insights(school.model, **{THEME: "Face the other side"})
    school.announce(Marks="No marks: feedback only")
    hand_in(school, school.student, opening("heron"))
    school.open(school.student, "Approve")
    school.edit(**HOLD)
    school.press("Mark again")

    insights = find_insights(school.bot.services, assignment_named(school.db, TITLE))
    assert insights.averages and insights.provisional


def test_the_page_does_not_say_several_of_one_student(school):
    script_insights(school.model, **{THEME: "Face the other side"})
    school.announce()
    hand_in(school, school.student, opening("heron"))

    page = word_text(class_page(find_insights(school.bot.services, assignment_named(school.db, TITLE))))
    assert THEME in page and "Several" not in page


@pytest.mark.parametrize("lms", ["Moodle", "Canvas"])
def test_an_excerpt_names_nobody_who_is_known_only_from_a_group_or_a_files_name(school, lms):
    script_insights(school.model, **{THEME: "Face the other side"})
    school.model.on("Synthesis", synthesis(changes=[change(sentence=1)]))
    naming, plain = f"Last week Tilda fell asleep in our first lesson. {BODY}", f"{opening('otter')} {BODY}"
    school.announce()
    if lms == "Moodle":
        people = {"41": ("Tilda Marsh", "t@example.edu"), "42": ("Wen Zhou", "w@example.edu")}
        sheet = Moodle(people, 16, groups={"41": "Owls", "42": "Larks"}).worksheet()
        send(
            school, {"Owls_8_assignsubmission_file/a.txt": plain, "Larks_9_assignsubmission_file/a.txt": naming}, sheet
        )
    else:
        send(school, {"zhouwen_203_901_a.txt": naming, "marshtilda_202_902_a.txt": plain})

    found = repr(find_insights(school.bot.services, assignment_named(school.db, TITLE)))

    assert "otter" in found and "Tilda" not in found


def test_a_groups_work_is_read_when_its_sender_is_excused(school):
    script_insights(school.model, **{THEME: "Face the other side"})
    school.announce()
    canvas_group(school)
    open_work(school, "Poe, Al (102)", "Excuse")

    assert reteach(school)
