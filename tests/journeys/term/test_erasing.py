"""What retention and a student's request delete, and what they leave."""

import time

from sqlalchemy import select

from storage.erasure import erase_older
from storage.records.classwork import drafts_of
from storage.records.messages import Person
from tests.journeys.term.test_concerns import SAID
from tests.journeys.term.test_lms import send
from tests.support.classroom import TITLE
from tests.support.essay_replies import ESSAY, GOOD_ESSAY
from tests.support.lms import Canvas
from tests.support.school import draft


def test_retention_takes_names_with_the_work_and_leaves_the_announcement(school):
    announcement = school.announce()
    school.hand_in(school.student)
    school.export()
    assert school.student.name in school.db.all(select(Person.name))

    erase_older(school.db, school.bot.services.saver, before=time.time())
    school.press("Close")
    erase_older(school.db, school.bot.services.saver, before=time.time())

    assert school.db.all(select(Person).filter_by(human=True)) == []
    assert [message for message in school.student.messages("CCLASS") if not message.raw.only_for] == [announcement]
    assert announcement.buttons == []


def test_forgetting_takes_the_teachers_comments_too(school):
    def on_disk():
        return any(b"Okapi" in file.read_bytes() for file in school.bot.settings.data_dir.rglob("*.sqlite*"))

    school.announce()
    school.hand_in(school.student)
    school.mark(school.student, Comment="Okapi", **{"Your own comments": '"Every morning" Okapi again.'})
    assert on_disk()

    school.student.command("/essay", "forget")
    school.student.submit()
    school.teacher.click(school.teacher.wait_for(f"with their marks on {TITLE}", "CTEACHERS"), "Delete it")

    school.student.wait_for("I have deleted all of your work")
    assert not on_disk()


def test_what_follows_a_request_to_be_forgotten_goes_with_the_work_or_is_said_to_stay(school):
    school.model.on("ReviewAnswer", {"answer": "The okapi needs a source.", "sentences": []})
    school.announce()
    thread, _ = (school.hand_in(student) for student in (school.student, school.classmate))
    for student in (school.student, school.classmate):
        student.command("/essay", "forget")
        student.submit()
    school.student.reply(thread, "Does my okapi need a source?")
    school.hand_in(school.classmate, draft(2))

    for card in [message for message in school.teacher.messages("CTEACHERS") if "Delete it" in message.buttons]:
        school.teacher.click(card, "Delete it")

    assert school.student.wait_for("I have deleted all of your work")
    assert not any(b"okapi" in file.read_bytes() for file in school.bot.settings.data_dir.rglob("*.sqlite*"))
    assert "all of your work" not in school.classmate.wait_for("since you asked is still here").text
    assert len(drafts_of(school.db, owner=school.classmate.id)) == 1


def test_retention_keeps_only_the_name_that_an_open_concern_needs(unaided):
    unaided.announce()
    canvas = Canvas({"301": ("Ash, Rowan", "ra"), "302": ("Elm, Holly", "he")}, {"7": (TITLE, 40.0)})
    essays = {"ashrowan_301_1_a.txt": f"{ESSAY}\n\n{SAID}", "elmholly_302_2_b.txt": GOOD_ESSAY}
    send(unaided, essays, canvas.gradebook())
    unaided.press("Close")

    erase_older(unaided.db, unaided.bot.services.saver, before=time.time())

    card = unaided.teacher.wait_for(SAID)
    unaided.teacher.click(card, "I have followed this up")
    assert "Ash, Rowan" in card.text
    assert not [name for name in unaided.export() if name.startswith(("lms-", "Elm"))]
