"""Exporting and deleting one student's data and an assignment's imports, in Slack and in a terminal."""

import io
import json
import zipfile

import pytest
from sqlalchemy import select

from bot.features.housekeeping.ids import HousekeepingJob
from bot.jobs.names import Job
from storage.records.classwork import Draft, MarkedEssay
from storage.records.courses import FIRST
from storage.records.messages import DAY, known_as
from storage.records.preferences import feedback_language_of
from tests.journeys.term.test_concerns import SAID, housekeeping
from tests.journeys.term.test_courses import set_up
from tests.journeys.term.test_lms import FULL, email_of, mark, open_work, send
from tests.journeys.term.test_lms_changes import COLUMN, filled
from tests.journeys.term.test_lms_questions import CLASS, answer, canvas_group
from tests.support.essay_replies import ACTION, ESSAY, GOOD_ESSAY
from tests.support.files import zipped
from tests.support.lms import Canvas
from tests.support.paper_replies import PAPER_TEXT, script_paper
from tests.support.school import HOLD, TITLE, school_in
from tests.support.terminal import objects

DATA = "Export or delete their data"
IN_AN_ESSAY = "My uncle hits me every night, and I am scared to go home."


def on_disk(school, word):
    return any(word.encode() in file.read_bytes() for file in school.bot.settings.data_dir.rglob("*.sqlite*"))


def last_export(person):
    return zipfile.ZipFile(io.BytesIO(person.messages()[-1].files[0].data)).read("data.json").decode()


@pytest.fixture
def terminal(rubricate, tmp_path, monkeypatch):
    monkeypatch.setenv("RUBRICATE_DATA_DIR", str(tmp_path / "data"))
    return rubricate


def test_a_students_own_export_has_nothing_that_is_held(school):
    def own_draft():
        school.student.click(school.student.open_home(), "Get my data")
        return json.loads(last_export(school.student))["work"][0]["drafts"][0]

    school.announce(**HOLD)
    school.hand_in(school.student)
    assert own_draft()["marks"] is None and ACTION in last_export(school.student)
    assert "score" not in last_export(school.student)

    school.press("Release held marks")
    marks = own_draft()["marks"]
    assert marks["total"] == 13 and marks["criteria"][0]["reason"].startswith("The opening takes a position")

    school.db.change(school.work(school.student).counting.draft, feedback_held=True)
    assert own_draft()["feedback"] is own_draft()["marks"] is None and ACTION not in last_export(school.student)


@pytest.mark.parametrize("is_held", [False, True])
def test_an_export_keeps_what_was_given_on_a_draft_that_its_writer_withdrew(school, is_held):
    school.announce(**{"Feedback": "Hold feedback until a teacher has read it"} if is_held else {})
    school.student.click(school.hand_in(school.student).wait_for("Got essay.txt"), "Withdraw")
    school.student.click(school.student.open_home(), "Get my data")

    [draft] = json.loads(last_export(school.student))["work"][0]["drafts"]
    assert draft["withdrawn"] and (ACTION in str(draft["feedback"]), bool(draft["marks"])) == (not is_held,) * 2


@pytest.mark.parametrize("way", ["Release held feedback", "Edit"])
def test_a_review_from_a_terminal_gets_a_thread_when_it_is_sent_and_is_then_exported(school, terminal, tmp_path, way):
    student = school.student
    school.announce(Feedback="Hold feedback until a teacher has read it")
    canvas = Canvas({"101": ("Roe, Ann", email_of(school, student))}, {"7": (TITLE, 16.0)})
    (tmp_path / "all.zip").write_bytes(zipped({"roeann_101_901_a.txt": ESSAY}))
    (tmp_path / "sheet.csv").write_bytes(canvas.gradebook())
    terminal("submissions", "import", TITLE, str(tmp_path / "all.zip"), "--sheet", str(tmp_path / "sheet.csv"))
    school.mark(student, **FULL) if way == "Edit" else school.press(way)

    thread = student.wait_for("This is its thread").thread
    thread.wait_for("Review of draft 1")
    student.click(student.open_home(), "Get my data")
    assert json.loads(last_export(student))["work"][0]["drafts"][0]["feedback"]

    student.reply(thread, files=[("essay.txt", GOOD_ESSAY.encode())])
    assert len(school.work(student).drafts) == 2


def test_an_export_has_the_answer_that_a_teacher_gave_by_editing(school):
    school.announce()
    school.ask(school.student, school.hand_in(school.student).wait_for("Review of draft 1"), "Why 3?")
    school.teacher.click(school.teacher.wait_for("Why 3?", "CTEACHERS"), "Edit")
    school.teacher.submit({"Comment": "Your thesis comes too late."})
    school.student.command("/essay", "export")
    assert '"reply": "Your thesis comes too late."' in last_export(school.student)


def test_an_export_holds_none_of_the_marking_that_its_student_did_as_an_assistant(school):
    asha = school.add_student("Asha Rao")
    school.announce(channel=set_up(school, school.teacher, "Biology", [school.student]).channel, Assistant=asha.id)
    school.hand_in(school.student)
    school.open(school.student, "Edit", teacher=asha)
    asha.submit({"Comment": "This essay is thin."})
    school.announce("Sources", school.other_teacher, set_up(school, school.other_teacher, "History", [asha]).channel)
    school.hand_in(asha, GOOD_ESSAY)

    school.open(asha, DATA, "Export it", teacher=school.other_teacher)
    assert "This essay is thin." not in last_export(school.other_teacher)


def test_a_paper_sent_by_direct_message_is_not_one_courses_to_export_or_delete(school):
    student, words = school.student, PAPER_TEXT.splitlines()[0]
    for teacher, course in ((school.other_teacher, "History"), (school.teacher, "Biology")):
        school.announce(course, teacher, set_up(school, teacher, course, [student]).channel)
        school.hand_in(student)
    script_paper(school.model)
    student.command("/paper")
    student.submit({"Papers": [("paper.txt", PAPER_TEXT.encode())]})

    for teacher in (school.teacher, school.other_teacher):
        school.open(student, DATA, "Export it", teacher=teacher)
        assert words not in last_export(teacher)
    school.open(student, DATA, "Delete it")
    student.command("/essay", "export")
    assert words in last_export(student)


def test_a_teacher_exports_and_deletes_only_their_own_courses_part(school):
    student, teacher = school.student, school.teacher
    for leader, name, animal in ((teacher, "Biology", "heron"), (school.other_teacher, "History", "badger")):
        school.announce(name, leader, set_up(school, leader, name, [student]).channel, **HOLD)
        thread = school.hand_in(student, f"{ESSAY} A {animal} agrees.")
        student.reply(thread, f"Does the {animal} cub need a source?")

    school.open(student, DATA, "Export it")
    exported = last_export(teacher)
    school.open(student, DATA, "Delete it")

    assert "A heron agrees" in exported and "heron cub" in exported and "badger" not in exported
    assert json.loads(exported)["work"][0]["drafts"][0]["marks"]["total"] == 13
    assert not on_disk(school, "heron") and on_disk(school, "A badger agrees") and on_disk(school, "badger cub")
    assert "has deleted your work in Biology" in student.messages()[-1].text
    assert "History" in student.open_home().text


def test_an_export_holds_a_disclosure_only_for_someone_who_was_told_of_it(school):
    contact = school.add_student("School Counsellor")
    channel = set_up(school, school.teacher, "Biology", [school.student], contacts=[contact.id]).channel
    school.announce(TITLE, school.teacher, channel)
    thread = school.hand_in(school.student)
    school.student.dm(SAID)
    school.student.reply(thread, SAID, files=[("essay.txt", f"{GOOD_ESSAY}\n\n{IN_AN_ESSAY}".encode())])

    school.open(school.student, DATA, "Export it")
    school.student.command("/essay", "export")

    assert SAID not in last_export(school.teacher) and SAID in last_export(school.student)
    assert IN_AN_ESSAY in last_export(school.teacher) and "may_be_fiction" not in last_export(school.teacher)


def test_a_request_to_be_forgotten_waits_on_home_with_reminders_until_it_is_answered(unaided, clock):
    student, teacher = unaided.student, unaided.teacher
    unaided.announce()
    unaided.hand_in(student)
    for _ in range(2):
        student.command("/essay", "forget")
        student.submit()
    cards = [message for message in teacher.messages("CTEACHERS") if "Delete it" in message.buttons]

    courses = unaided.bot.people.courses
    courses.archive(courses.get(FIRST), True)
    clock.skip(2 * DAY)
    unaided.enqueue(Job(HousekeepingJob.HOUSEKEEPING, "1", ""))
    assert teacher.wait_for("1 case is waiting for you")
    assert "Asks to have their work deleted · waiting 2 days" in teacher.open_home().text

    teacher.click(teacher.open_home(), "Open")
    teacher.click(teacher.form, "Keep the marks")

    assert student.wait_for("has kept your assignments") and [card.buttons for card in cards] == [[], []]
    assert "Nothing is waiting for you" in teacher.open_home().text


def test_a_student_who_is_only_in_an_lms_is_exported_and_deleted(unaided, terminal, tmp_path):
    unaided.announce()
    send(unaided, {"ashrowan_301_1_a.txt": f"{ESSAY} A heron agrees.", "elmholly_302_2_b.txt": GOOD_ESSAY})

    assert [each["lms_ids"] for each in objects(terminal("student", "list", "--json")[1])][:2] == [["301"], ["302"]]
    assert "A heron agrees" in terminal("student", "export", "301")[1]
    terminal("student", "export", "ashrowan", "--out", "rowan")
    assert (tmp_path / "rowan/1 ashrowan_301_1_a.txt").read_text().endswith("A heron agrees.")

    assert terminal("student", "delete", "301")[:2] == (0, "Deleted what was stored about ashrowan.\n")
    assert not on_disk(unaided, "heron") and not on_disk(unaided, "ashrowan") and on_disk(unaided, "elmholly")
    code, _, said = terminal("student", "delete", "301")
    assert code == 2 and "Nothing is stored about “301”" in said

    open_work(unaided, "elmholly (302)", DATA, "Delete it")
    assert "deleted the data of elmholly" in unaided.teacher.messages()[-1].text
    assert not on_disk(unaided, "elmholly") and not on_disk(unaided, "bookkeeping")


def test_an_assignments_imports_are_deleted_and_what_came_through_slack_stays(unaided, terminal, tmp_path):
    announcement = unaided.announce()
    unaided.hand_in(unaided.student)
    send(unaided, {"ashrowan_301_1_a.txt": f"{ESSAY} A heron agrees."})
    (tmp_path / "marks.csv").write_text(f'text,total\n"{GOOD_ESSAY} An otter agrees.",12\n')
    terminal("marks", "import", TITLE, "marks.csv")

    unaided.press("Delete imported essays")
    assert unaided.teacher.submit({"What to delete": ["submissions"]}) == {}
    assert not on_disk(unaided, "heron") and not on_disk(unaided, "ashrowan") and on_disk(unaided, "An otter")

    assert terminal("marks", "delete", TITLE)[1] == "Marked essays deleted: 1.\n"
    assert terminal("submissions", "delete", TITLE)[1] == "Imported drafts deleted: 0.\n"
    assert not on_disk(unaided, "An otter") and unaided.db.all(select(MarkedEssay)) == []
    assert unaided.db.all(select(Draft.owner)) == [unaided.student.id]
    unaided.press("Close")
    assert announcement.buttons == []


def test_a_deleted_member_of_a_group_is_not_left_in_the_questions_about_it(school, terminal):
    canvas = Canvas({"201": ("Abara, Chidi", "ca"), "202": ("Marsh, Tilda", "tm")}, COLUMN)
    school.announce()
    send(school, {"kestrels_202_901_a.txt": ESSAY}, canvas.gradebook())
    mark(school, "Marsh, Tilda (202)")
    filled(school, canvas)
    answer(school, {"group 202": ["201"]})
    assert on_disk(school, "Abara")

    terminal("student", "delete", "201")
    assert not on_disk(school, "Abara") and school.export()["Marsh, Tilda"]["Total"] == "16"


def test_deleting_one_assignments_imports_leaves_a_groups_mark_and_an_excusal_on_another(school, terminal):
    school.announce("Warm-up")
    send(school, {"leesam_101_801_a.txt": ESSAY, "coevi_103_803_a.txt": GOOD_ESSAY}, Canvas(CLASS, COLUMN).gradebook())
    school.announce()
    school.press("Open desk")
    canvas_group(school)
    open_work(school, "Coe, Vi (103)", "Excuse")

    assert terminal("submissions", "delete", "Warm-up", "--yes")[1].endswith("Imported drafts deleted: 2.\n")

    rows = school.export()
    assert (rows["Lee, Sam"]["Total"], rows["Coe, Vi"]["Status"]) == ("16", "Excused")


def test_a_terminal_warns_before_it_takes_a_groups_mark(school, terminal):
    school.announce()
    canvas_group(school, members=("101", "103"))

    assert "group" not in terminal("student", "delete", "103")[2]
    assert "group" not in terminal("student", "delete", "102")[2]
    assert "also takes that mark from Lee, Sam." in terminal("student", "delete", "owls")[2]


def test_a_teacher_reads_nothing_that_is_in_no_course_and_deletes_only_their_own_courses(unaided):
    student, other = unaided.student, unaided.other_teacher
    biology = set_up(unaided, unaided.teacher, "Biology", [student]).channel
    history = set_up(unaided, other, "History", [student]).channel  # which sets no work
    unaided.announce(channel=biology)
    unaided.hand_in(student)
    student.dm("my okapi is unwell")
    for teacher, channel, animal in ((unaided.teacher, biology, "tapir"), (other, history, "ibex")):
        teacher.command("/paper", channel=channel)
        teacher.submit({"Papers": [("a.txt", PAPER_TEXT.encode())]})
        student.reply(student.wait_for("sent a.txt", channel).thread, f"Was there a {animal}?", mention=True)

    def animals(export):
        return [animal for animal in ("okapi", "tapir", "ibex") if animal in export]

    unaided.open(student, DATA, "Export it")
    assert animals(last_export(unaided.teacher)) == ["tapir"]
    unaided.open(student, DATA, "Delete it")
    student.command("/essay", "export")
    assert animals(last_export(student)) == ["okapi", "ibex"]


@pytest.mark.parametrize("deleted_by", ["the first card", "a terminal"])
def test_a_student_is_never_told_that_deleted_marks_were_kept(unaided, terminal, deleted_by):
    student, teacher = unaided.student, unaided.teacher
    unaided.announce()
    unaided.hand_in(student)
    for _ in range(2):
        student.command("/essay", "forget")
        student.submit()
    first, second = (message for message in teacher.messages("CTEACHERS") if "Delete it" in message.buttons)

    if deleted_by == "a terminal":
        terminal("student", "delete", student.id, "--yes")
        teacher.click(second, "Keep the marks")
    else:
        teacher.click(first, "Delete it")

    assert "deleted" in second.text and not second.buttons and "Nothing is waiting" in teacher.open_home().text
    assert "I have deleted all of your work" in student.messages()[-1].text


def test_retention_keeps_what_was_decided_or_chosen_within_its_time(sandbox, tmp_path, monkeypatch, model, clock):
    with school_in(sandbox, tmp_path / "data", monkeypatch, model, RUBRICATE_RETENTION_DAYS="30") as school:
        student, newcomer = school.student, school.add_student("Newcomer")
        student.click(school.announce(), "Submit")
        clock.skip(29 * DAY)
        school.open(student, "Excuse")
        school.press("Close")
        school.bot.people.humans([newcomer.id])
        newcomer.choose(newcomer.open_home(), "Polski")

        housekeeping(school, clock, 2 * DAY)
        assert school.work(student).excused and known_as(school.db, school.classmate.id)
        assert feedback_language_of(school.db, newcomer.id) == "Polish"

        housekeeping(school, clock, 31 * DAY)
        assert not (school.work(student).excused or known_as(school.db, school.classmate.id))
        assert feedback_language_of(school.db, newcomer.id) == ""


def test_an_extension_that_was_given_after_a_request_stays(unaided):
    student, teacher = unaided.student, unaided.teacher
    unaided.announce(**{"Due date": "2031-05-01"})
    unaided.hand_in(student)
    student.command("/essay", "forget")
    student.submit()
    unaided.open(student, "Give an extension")
    teacher.submit({"Due date": "2031-05-20"})

    teacher.click(teacher.wait_for("asks to have", "CTEACHERS"), "Delete it")

    assert unaided.work(student).work.extension and not unaided.work(student).drafts
