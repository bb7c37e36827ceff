"""Who sees what follows a person's role now, and a channel gets no mark and no word of a teacher's."""

import pytest

from bot.sandbox.slack_objects import View as RawView
from bot.slack.people import ONLY_A_TEACHER, OWN_CLASS, OWN_REQUEST, OWN_WORK
from storage.records.courses import FIRST, Role
from tests.journeys.term.test_concerns import housekeeping
from tests.journeys.term.test_groups import canvas_group_in_slack
from tests.support.essay_replies import ESSAY, SUMMARY, script_escalation
from tests.support.people import View
from tests.support.school import HOLD, TITLE, draft

HARM = "My stepdad hits me every night and I am scared to go home."
TEACHERS = {"Teachers": ["UTEACHER1", "UTEACHER2"]}
PRIVATE = "Your support plan allows you extra time."


def set_course(school, **form):
    school.teacher.command("/course", channel="CCLASS")
    assert school.teacher.submit({"Name": "English", **TEACHERS, **form}) == {}


def edit_course(school, **form):
    school.teacher.click(school.teacher.wait_for("English is saved"), "Edit")
    assert school.teacher.submit(form) == {}


def press_as(school, person, shown, label):
    """Press a button of someone else's screen, and return the answer."""
    person.click(View(school, RawView(person.id, {"type": "home", "blocks": shown.blocks})), label)
    answer = person.form.text
    person.cancel()
    return answer


def said_to(person, channel=None):
    return "\n".join(f"{each.text} {[file.name for file in each.files]}" for each in person.messages(channel))


@pytest.mark.parametrize("keep", [False, True])
def test_removing_a_teacher_who_is_the_contact_asks_whether_they_stay_it(school, keep):
    set_course(school, **{"Contact for concerns": ["UTEACHER2"]})
    edit_course(school, Teachers=["UTEACHER1"])
    assert "Teacher Two" in school.teacher.form.text
    answer = "Yes, go on telling them" if keep else "No, they should hear of no more concerns"
    assert school.teacher.submit({"Keep them as the contact?": answer}) == {}
    school.student.dm(HARM)

    assert school.bot.people.courses.teachers("first") == ["UTEACHER1"]
    assert [HARM in said_to(each) for each in (school.teacher, school.other_teacher)] == [not keep, keep]


def test_a_removed_teacher_loses_the_open_concerns_and_cases(school, clock):
    removed = school.other_teacher
    set_course(school)
    school.ask(school.student, school.student.dm(files=[("a.txt", ESSAY.encode())]).wait_for(SUMMARY), "Why quokkas?")
    school.student.dm(HARM)
    assert HARM in said_to(removed) and "quokkas" in said_to(removed)
    edit_course(school, Teachers=["UTEACHER1"])
    housekeeping(school, clock, 3 * 60 * 60)

    assert "gone to others" in said_to(removed) and "concern" not in removed.open_home().text
    assert not any(words in said_to(removed) for words in (HARM, "quokkas", "Nobody has said yet"))
    assert all(words in said_to(school.teacher) for words in (HARM, "quokkas", "Nobody has said yet"))

    edit_course(school, **TEACHERS)
    assert HARM in said_to(removed) and "quokkas" in said_to(removed)


def test_cases_go_by_dm_while_someone_who_is_not_staff_is_in_their_channel(school):
    def ask(student, question):
        school.ask(student, student.dm(files=[("a.txt", ESSAY.encode())]).wait_for(SUMMARY), question)

    set_course(school, **{"Channel for cases": "CTEACHERS"})
    ask(school.student, "Why quokkas?")
    assert "quokkas" in said_to(school.other_teacher, "CTEACHERS")
    edit_course(school, Teachers=["UTEACHER1"])
    ask(school.classmate, "Why not more quokkas?")

    assert said_to(school.teacher).count("quokkas") == 2 and "quokkas" not in school.other_teacher.everything_seen()


def test_a_channel_gets_the_letter_and_the_student_alone_gets_marks_and_a_teachers_words(school):
    student, teacher = school.student, school.teacher
    thread = student.say("CCLASS", files=[("essay.txt", ESSAY.encode())], mention=True)
    school.ask(student, thread.wait_for(SUMMARY), "Can I have longer?")
    teacher.click(teacher.wait_for("Can I have longer?", "CTEACHERS"), "Edit")
    assert teacher.submit({"Comment": PRIVATE, "Summary": "Quokka words."}) == {}
    student.reply(thread, "What did my teacher mean?", mention=True)

    private = ("Total:", PRIVATE, "Quokka", "review.docx", "Approved by", "Your main claims have support")
    assert [words for words in private if words in said_to(school.classmate, "CCLASS")] == []
    assert [words for words in private if words not in said_to(student)] == []


def test_a_channel_gets_nothing_of_an_essay_that_raised_a_concern_or_of_its_case(school):
    school.student.say("CCLASS", f"{HARM} {ESSAY}", mention=True)
    assert SUMMARY in said_to(school.student)
    script_escalation(school.model)
    school.classmate.say("CCLASS", files=[("essay.txt", draft(2).encode())], mention=True)
    school.teacher.click(school.teacher.wait_for("No round passed", "CTEACHERS"), "Reject")
    school.teacher.submit({"note": PRIVATE})

    assert not any(words in said_to(school.teacher, "CCLASS") for words in ("stepdad", SUMMARY, "Total:", PRIVATE))
    assert PRIVATE in said_to(school.classmate)


def test_a_student_who_joins_the_staff_neither_sees_nor_marks_their_own_work(school):
    promoted = school.student
    school.announce(**HOLD)
    school.ask(promoted, school.hand_in(promoted).wait_for(SUMMARY), "Why quokkas?")
    desk, sheet = school.teacher.open_home(), school.open(promoted)
    set_course(school, Assistants=[promoted.id])
    assert "no desk for an assignment" in school.teacher.wait_for("English is saved").text

    home = promoted.open_home().text
    assert "marks held" in home and "13 / 16" not in home and "Nothing is waiting" in home
    for shown, label, refusal in (
        (desk, "Check the next mark", ONLY_A_TEACHER),
        (desk, "Open a student's work", OWN_WORK),
        (sheet, "Approve", ONLY_A_TEACHER),
    ):
        assert refusal in press_as(school, promoted, shown, label)
    assert TITLE not in str(school.export("course", promoted))
    assert not school.work(promoted).counting.approved_by


def test_a_student_who_becomes_a_teacher_decides_their_own_request_only_if_alone(school):
    promoted, asks = school.student, "Asks to have their work deleted"
    school.announce()
    school.hand_in(promoted)
    promoted.command("/essay", "forget")
    promoted.submit({})
    card = school.teacher.wait_for("asks to have their work deleted", "CTEACHERS")
    set_course(school, Teachers=[school.teacher.id, promoted.id])

    assert asks in school.teacher.open_home().text and asks not in promoted.open_home().text
    assert OWN_REQUEST in press_as(school, promoted, card, "Delete it")
    assert school.work(promoted).drafts

    courses = school.bot.people.courses
    courses.save(courses.get(FIRST), {promoted.id: Role.TEACHER})
    assert asks in promoted.open_home().text


def test_a_student_who_becomes_a_teacher_cannot_export_or_delete_a_classmates_data(school):
    promoted, newcomer = school.student, school.add_student("Noor")
    school.announce(**HOLD)
    school.hand_in(promoted)
    school.hand_in(school.classmate, draft(2))
    set_course(school, Teachers=[school.teacher.id, promoted.id])
    school.announce("Second essay")
    school.hand_in(school.classmate, draft(3))
    school.hand_in(newcomer, draft(4))

    form = school.open(school.classmate, "Export or delete their data")
    for label in ("Export it", "Delete it"):
        assert OWN_CLASS in press_as(school, promoted, form, label)
    assert school.work(school.classmate).drafts

    school.open(newcomer, "Export or delete their data", "Export it", teacher=promoted)
    assert promoted.messages()[-1].files


def test_a_groups_member_who_joins_the_staff_neither_sees_nor_marks_its_work(school):
    promoted = school.classmate
    school.announce(**HOLD)
    canvas_group_in_slack(school)
    sheet = school.open(school.student, "Open the group's work")
    set_course(school, Assistants=[promoted.id])

    home = promoted.open_home()
    assert "marks held" in home.text and "Spread of totals" not in home.text
    assert "Release held marks" not in home.buttons and TITLE not in str(school.export("course", promoted))
    assert ONLY_A_TEACHER in press_as(school, promoted, sheet, "Approve")


def test_an_assistant_changes_no_assignment(school):
    assistant = school.add_student("Ada Helper")
    set_course(school, Assistants=[assistant.id])
    preview = school.propose()

    assert ONLY_A_TEACHER in press_as(school, assistant, preview, "Confirm and announce")
    assert ONLY_A_TEACHER in press_as(school, assistant, preview, "Correct the rubric")
    assert [assistant.command("/assignment", f"{verb} {TITLE}") for verb in ("edit", "close")] == [ONLY_A_TEACHER] * 2


def test_http_listens_on_loopback_unless_told_otherwise(rubricate):
    assert "127.0.0.1" in rubricate("serve", "--help")[1]
