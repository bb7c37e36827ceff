"""What retention and a student's request delete, and what they leave."""

import time

from sqlalchemy import select

from storage.records.erasure import erase
from storage.records.messages import Person
from tests.support.classroom import TITLE


def test_retention_takes_names_with_the_work_and_leaves_the_announcement(school):
    announcement = school.announce()
    school.hand_in(school.student)
    school.export()
    assert school.student.name in school.db.all(select(Person.name))

    erase(school.db, school.bot.services.saver, before=time.time())
    school.press("Close")
    erase(school.db, school.bot.services.saver, before=time.time())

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
