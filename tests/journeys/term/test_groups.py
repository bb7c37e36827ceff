"""A group's members are students like any other, and the group itself is none."""

import pytest
from sqlalchemy import select

from bot.actions.cases import open_question
from storage.records.files import File
from storage.records.messages import Request
from storage.records.runs import Run
from tests.journeys.term.test_lms import FULL, email_of, file_in, mark, open_work, send, text_of
from tests.journeys.term.test_lms_changes import (
    COLUMN,
    DUE,
    PENALTY,
    filled,
    from_the_lms,
    late_moodle_group,
)
from tests.journeys.term.test_lms_questions import CLASS, answer, canvas_group
from tests.support import files
from tests.support.essay_replies import ESSAY, GOOD_ESSAY
from tests.support.lms import Canvas, Moodle, names_in
from tests.support.school import HOLD, draft

OWLS = {"Owls_9_assignsubmission_file/a.txt": ESSAY}
TWO_ZIPPED = {"Owls_7_assignsubmission_file/a.txt": ESSAY, "A_8_assignsubmission_file/a.txt": GOOD_ESSAY}
TWO_GROUPS = Moodle({"7": ("Ann Roe", "a@example.edu"), "8": ("Al Poe", "")}, 16, groups={"7": "A", "8": "Owls"})


def in_moodle(school):
    return {"41": ("Ann Roe", email_of(school, school.student)), "42": ("Al Poe", email_of(school, school.classmate))}


def canvas_group_in_slack(school):
    emails = [email_of(school, each) for each in (school.student, school.classmate)]
    canvas = Canvas({"101": ("Roe, Ann", emails[0]), "102": ("Poe, Al", emails[1])}, COLUMN)
    send(school, {"owls_101_901_a.txt": ESSAY}, canvas.gradebook())
    filled(school, canvas)
    answer(school, {"group 101": ["102"]})
    return canvas


def delete_imports(school):
    school.press("Delete imported essays")
    assert school.teacher.submit({"kinds": ["submissions"]}) == {}


def test_a_deleted_group_does_not_share_a_later_own_mark(school):
    school.announce(**HOLD)
    canvas = canvas_group_in_slack(school)
    delete_imports(school)
    send(school, {"roeann_101_905_mine.txt": draft(2)}, canvas.gradebook())
    school.mark(school.student, **FULL)

    assert school.row("Total", "Status", student=school.classmate) == ["", "Not handed in"]


def test_a_moodle_number_is_a_members_and_never_a_groups(school, schools_terminal):
    school.announce()
    send(school, TWO_ZIPPED, TWO_GROUPS.worksheet())
    mark(school, "Owls (7)")
    mark(school, "A (8)", **dict.fromkeys(FULL, 1))
    assert {name: school.export()[name]["Total"] for name in from_the_lms(school)} == {"Al Poe": "16", "Ann Roe": "4"}

    assert '"name": "Ann Roe"' in schools_terminal("student", "export", "7")[1]
    assert "about Ann Roe" in schools_terminal("student", "delete", "7", "--yes")[1]
    assert filled(school, TWO_GROUPS)[0]["8", "grade"] == 16

    delete_imports(school)
    assert "lms" not in schools_terminal("student", "list")[1] and from_the_lms(school) == []


def test_a_member_with_no_email_whose_name_comes_again_is_asked_about(school):
    school.announce("First")
    send(school, TWO_ZIPPED, TWO_GROUPS.worksheet())
    school.announce()
    school.press("Open desk")
    moodle = Moodle({"61": ("Al Poe", "")}, 16, groups={"61": "Larks"})

    said = text_of(send(school, {"Larks_3_assignsubmission_file/a.txt": draft(2)}, moodle.worksheet()))

    assert "in earlier ones? Al Poe (61)" in said


def test_members_whom_the_worksheet_does_not_name_get_their_groups_mark(school):
    moodle = Moodle({"7": ("", ""), "8": ("", "")}, 16, groups=TWO_GROUPS.groups)
    school.announce()
    send(school, TWO_ZIPPED, moodle.worksheet())
    mark(school, "Owls (7)")

    assert filled(school, moodle)[0] == {("8", "grade"): 16}


@pytest.mark.parametrize("held", [HOLD, {"Feedback": "Hold feedback until a teacher has read it"}])
def test_a_members_practice_does_not_give_away_what_is_held(school, held):
    school.announce(**held)
    late_moodle_group(school)
    school.student.say("CCLASS", ESSAY, mention=True)

    seen = school.student.everything_seen()
    assert "Every morning" in seen and "Total: 32 / 40" not in seen


@pytest.mark.parametrize(("extended", "late"), [("41", "42"), ("42", "41")])
def test_one_members_extension_in_moodle_is_not_the_groups(school, extended, late):
    status = {
        late: "Submitted for grading - 1 day 2 hours late",
        extended: "Submitted for grading - Extension granted until: Thursday, 20 May 2021, 11:59 PM",
    }
    moodle = Moodle(in_moodle(school), 16, status, groups=dict.fromkeys(status, "Owls"))
    school.announce(**PENALTY, **DUE)
    send(school, OWLS, moodle.worksheet())
    mark(school, "Owls (9)")

    changes, said, _ = filled(school, moodle)
    assert changes == {(late, "grade"): 12.8} and "Give them that extension here too" in said

    for day, theirs in (("05", {}), ("20", {(extended, "grade"): 16})):
        school.open(school.student if extended == "41" else school.classmate, "Give an extension")
        assert school.teacher.submit({"Due date": f"2021-05-{day}"}) == {}
        assert filled(school, moodle)[0] == {(late, "grade"): 12.8} | theirs


def test_a_canvas_groups_upload_under_another_member_is_its_new_draft(school):
    school.announce()
    canvas, _ = canvas_group(school, "101", ("102", "103"))
    send(school, {"owls_102_911_b.docx": files.docx(GOOD_ESSAY)}, canvas.gradebook())
    assert "their new draft is waiting for you (3)" in filled(school, canvas)[1]

    school.teacher.click(school.teacher.wait_for("A new draft after your grade", "CTEACHERS"), "Accept the new draft")
    mark(school, "owls (101)", **dict.fromkeys(FULL, 1))
    changes, said, messages = filled(school, canvas, "feedback")

    assert changes == {(number, "7"): 8 for number in ("101", "102", "103")} and "Each group's members" in said
    assert names_in(file_in(messages, ".zip")) == ["owls_102_911_review.docx"]


def test_a_members_own_imported_draft_counts_alike_everywhere(school):
    people = in_moodle(school)
    school.announce()
    send(school, {"Ann Roe_41_assignsubmission_file/a.txt": draft(2)}, Moodle(people, 16).worksheet())
    school.mark(school.student, **dict.fromkeys(FULL, 1))
    moodle = late_moodle_group(school)
    mark(school, "Owls (9)")

    assert filled(school, moodle)[0] == {("41", "grade"): 4, ("42", "grade"): 16} and school.row("Total") == ["4"]


def test_deleting_imports_keeps_another_assignments_class(school, schools_terminal):
    canvas = Canvas(dict(list(CLASS.items())[:2]), COLUMN)
    school.announce("First")
    send(school, {"leesam_101_901_a.txt": ESSAY}, canvas.gradebook())
    school.announce()
    school.press("Open desk")
    send(school, {"poeal_102_902_a.txt": draft(2)}, canvas.gradebook())
    open_work(school, "Lee, Sam (101)", "Excuse")

    delete_imports(school)
    assert from_the_lms(school) == []
    assert school.export("First")["Poe, Al"]["Status"] == "Not handed in"
    schools_terminal("submissions", "delete", "First", "--yes")
    assert "Poe" not in schools_terminal("student", "list")[1]


def test_members_of_a_rejected_group_are_told_and_did_hand_in(school):
    school.announce()
    moodle = late_moodle_group(school)
    open_work(school, "Owls (9)", "Reject")
    assert school.teacher.submit({"Reason": "Wrong file."}) == {}

    told = school.student.messages()[-1].text
    assert "your group's draft 1" in told and "Wrong file." in told
    assert "with your group. Draft 1: review withdrawn" in school.student.open_home().text
    assert school.row("Status") == ["Review withdrawn"] and "review was withdrawn (2)" in filled(school, moodle)[1]


def test_excusing_a_moodle_group_excuses_its_members(school):
    school.announce()
    moodle = late_moodle_group(school)
    mark(school, "Owls (9)")
    school.open(school.classmate, "Excuse")
    open_work(school, "Owls (9)", "Excuse")

    assert [row["Status"] for row in school.export().values()] == ["Excused"] * 2
    said = filled(school, moodle)[1]
    assert "Left out: excused" in said and "no row has" not in said and "2 excused" in school.teacher.open_home().text
    assert "has excused you" in school.student.messages()[-1].text and "Excused" in school.student.open_home().text
    assert "Handed in with your group" in school.student.open_home().text
    assert "They handed in with Owls" in school.open(school.student).text
    school.open(school.classmate, "Stop excusing")
    assert "still excused" in school.classmate.messages()[-1].text
    school.open(school.classmate, "Excuse")

    open_work(school, "Owls (9)", "Stop excusing")
    assert filled(school, moodle)[0] == {("41", "grade"): 16}


def test_a_sections_release_counts_everyone_who_will_see(school, sandbox):
    teacher = school.teacher
    in_two_sections(school, sandbox)
    school.announce(**HOLD)
    late_moodle_group(school)

    teacher.choose(teacher.open_home(), "monday")

    assert "2 students will see" in str(teacher.open_home().blocks)


def test_the_desk_counts_students_and_a_members_history_has_the_groups(school):
    school.announce(**PENALTY, **DUE)
    late_moodle_group(school)
    mark(school, "Owls (9)")
    assert "2 of 2 handed in · 2 late" in school.teacher.open_home().text
    history = school.open(school.student, "History").text
    assert "What counts now is Draft 1" in history and "marked draft 1: 16 / 16" in history

    school.announce("Second")
    school.press("Open desk")
    assert "2 handed in" in school.teacher.open_home().text.split("Other assignments")[1]


def test_the_warning_names_only_those_who_lose_a_mark(school):
    school.announce()
    canvas_group_in_slack(school)
    school.hand_in(school.classmate, draft(2))

    assert "takes that mark from @Student One." in open_work(school, "owls (101)", "Export or delete their data").text


def test_a_canvas_group_shares_none_of_its_senders_own_work(school):
    school.announce(**HOLD)
    school.hand_in(school.student, GOOD_ESSAY)
    school.mark(school.student, **dict.fromkeys(FULL, 1))
    canvas = canvas_group_in_slack(school)
    assert "4 / 16" not in school.classmate.open_home().text
    assert "A new draft after your grade" not in school.teacher.open_home().text

    assert "owls" in school.open(school.classmate, "Open the group's work").text
    mark(school, "owls (101)")
    changes, said, _ = filled(school, canvas)
    assert changes == {("101", "7"): 8, ("102", "7"): 32} and "in place of their group's" in said

    again = {"roeann_101_905_mine.txt": draft(2), "owls_102_901_a.txt": ESSAY}
    assert "1 new, 1 unchanged" in text_of(send(school, again, canvas.gradebook()))
    assert filled(school, canvas)[0]["102", "7"] == 32
    delete_imports(school)
    assert school.db.all(select(File.name).where(File.name.startswith("owls"))) == [] and school.row("Total") == ["4"]


def test_a_canvas_name_that_is_no_groups_is_asked_about_once(school):
    school.announce()
    canvas, _ = canvas_group(school, "101", ["101"])

    assert "Who else" not in filled(school, canvas)[1] and "owls" not in school.teacher.open_home().text


def test_a_group_whose_upload_cannot_be_read_is_no_student_and_can_be_excused(school):
    moodle = Moodle(in_moodle(school), 16, groups={"41": "Owls", "42": "Owls"})
    school.announce()
    send(school, {"Owls_9_assignsubmission_file/a.pages": b"nothing to read"}, moodle.worksheet())
    assert from_the_lms(school) == [] and school.row("Status") == ["Not handed in"]

    open_work(school, "Owls (9)", "Excuse")
    assert [row["Status"] for row in school.export().values()] == ["Excused"] * 2


def test_deleting_imports_keeps_messages_about_a_students_own_draft(school):
    school.announce()
    thread = school.hand_in(school.student)
    school.student.reply(thread, "What do you mean by the strongest objection?")
    send(school, {"Ann Roe_41_assignsubmission_file/a.txt": GOOD_ESSAY}, Moodle(in_moodle(school), 16).worksheet())
    school.student.reply(thread, "What do you mean by my evidence?")

    delete_imports(school)

    said = str(school.db.all(select(Request.text)))
    assert "strongest objection?" in said and "my evidence?" not in said


def test_a_groups_mark_is_part_of_its_members_term(school):
    school.announce("First")
    school.hand_in(school.student, draft(2), share=0)
    school.announce()
    school.press("Open desk")
    late_moodle_group(school)
    mark(school, "Owls (9)")

    assert "Evidence: 1/4 → 4/4" in school.student.open_home().text


def test_a_canvas_group_is_named_only_once_its_senders_question_is_answered(school):
    canvas = Canvas({"101": ("Roe, Ann", email_of(school, school.student)), "102": ("Poe, Al", "ap")}, COLUMN)
    school.announce()
    send(school, {"owls_101_901_a.txt": ESSAY}, canvas.gradebook())
    [run] = school.db.all(select(Run))
    open_question(school.db, run, f"{run.id}/question0", "Why?")
    filled(school, canvas)

    assert "Name its group after that" in text_of(answer(school, {"group 101": ["102"]}))
    assert not school.work(school.student).joins_a_group


def test_a_canvas_groups_name_does_not_stick_to_its_member(school):
    school.announce()
    for name, known_as in (("owls", "owls"), ("leesam", "leesam"), ("team2", "leesam")):
        send(school, {f"{name}_101_901_a.txt": ESSAY})
        assert from_the_lms(school) == [known_as]
    send(school, {"larks_101_901_a.txt": ESSAY}, Canvas({"101": ("Lee, Sam", "sl")}, COLUMN).gradebook())
    assert from_the_lms(school) == ["Lee, Sam"]


def test_an_excused_member_does_not_get_the_groups_mark(school):
    people = in_moodle(school)
    moodle = Moodle(people, 16, groups={"41": "Owls", "42": "Owls"})
    school.announce()
    send(school, {"Owls_41_assignsubmission_file/a.txt": ESSAY}, moodle.worksheet())
    mark(school, "Owls (41)")
    school.open(school.student, "Excuse")

    changes, said, _ = filled(school, moodle)

    assert changes == {("42", "grade"): 16} and "Left out: excused" in said and "no row has" not in said


@pytest.mark.parametrize("with_the_zip", [True, False])
def test_the_members_of_a_moodle_group_have_handed_in(school, with_the_zip):
    people = in_moodle(school)
    moodle = Moodle(people, 16, groups={"41": "Owls", "42": "Owls"})
    school.announce()
    send(school, {"Owls_41_assignsubmission_file/a.txt": ESSAY}, moodle.worksheet() if with_the_zip else None)
    mark(school, "Owls (41)")
    if not with_the_zip:
        filled(school, moodle)
    assert school.row("Total") == school.row("Total", student=school.classmate) == ["16"]
    assert "16 / 16" in school.student.open_home().text

    assert (
        "import the zip with this worksheet (1)"
        in filled(school, Moodle(people, 16, groups={"41": "Owls", "42": "Larks"}))[1]
    )
    assert school.row("Total") == ["16"] and school.row("Status", student=school.classmate) == ["Not handed in"]


def in_two_sections(school, sandbox):
    teacher, classes = school.teacher, {"monday": school.student, "friday": school.classmate}
    sections = [sandbox.add_channel(name, [student.id]) for name, student in classes.items()]
    teacher.command("/course", channel="CCLASS")
    assert teacher.submit({"Name": "English", "Sections": sections}) == {}


def test_a_moodle_group_is_no_student_and_its_work_is_on_its_members_sections_desk(school, sandbox):
    teacher = school.teacher
    in_two_sections(school, sandbox)
    school.announce(**HOLD)
    moodle = Moodle({"41": ("Ann Roe", email_of(school, school.student))}, 16, groups={"41": "Owls"})
    send(school, {"Owls_41_assignsubmission_file/a.txt": ESSAY}, moodle.worksheet())
    assert "1 of 2 handed in · 1 held" in teacher.open_home().text

    teacher.choose(teacher.open_home(), "friday")
    assert "0 of 1 handed in" in teacher.open_home().text and "1 of 1" not in teacher.open_home().text
    teacher.choose(teacher.open_home(), "monday")
    assert "1 of 1 handed in · 1 held" in teacher.open_home().text
    school.press("Release held marks")
    assert school.row("Status") == ["Approved by Teacher One"]

    school.press("Delete imported essays")
    assert teacher.submit({"kinds": ["submissions"]}) == {}
    assert not school.work(school.student).joins_a_group


def test_a_moodle_members_own_draft_counts_in_the_worksheet_as_on_home(school):
    people = in_moodle(school)
    moodle = Moodle(people, 16, groups={"41": "Owls", "42": "Owls"})
    school.announce()
    send(school, {"Owls_41_assignsubmission_file/a.txt": ESSAY}, moodle.worksheet())
    mark(school, "Owls (41)")
    school.hand_in(school.student, draft(2)).wait_for("in place of your group's work")
    school.open(school.student, "Approve")

    changes, said, _ = filled(school, moodle)

    own = float(school.row("Total")[0])
    assert own < 16 and changes == {("41", "grade"): own, ("42", "grade"): 16}
    assert "their own, in place of their group's" in said


def test_an_extension_for_a_groups_member_lifts_their_penalty_alone(school):
    school.announce(**PENALTY)
    moodle = late_moodle_group(school)
    mark(school, "Owls (9)")
    school.open(school.student, "Give an extension")
    assert "no due date to count from" in str(school.teacher.submit({"Due date": "2021-05-20"}))
    school.edit(**DUE)

    school.open(school.student, "Give an extension")
    assert school.teacher.submit({"Due date": "2021-05-20"}) == {}

    assert "with your group. Draft 1: 16 / 16" in school.student.messages()[-1].text
    assert filled(school, moodle)[0] == {("41", "grade"): 16, ("42", "grade"): 12.8}
    assert school.row("Late", "After penalty") == ["no", "16"] and "late (" not in school.student.open_home().text


def test_a_groups_members_are_counted_and_told_whenever_their_result_changes(school):
    def both_are_told(words):
        return all(words in each.messages()[-1].text for each in (school.student, school.classmate))

    school.announce(**HOLD, **DUE)
    late_moodle_group(school)
    assert "2 students will see their marks" in str(school.teacher.open_home().blocks)

    school.press("Release held marks")
    assert school.teacher.wait_for("Released the marks of 2 students") and both_are_told("13 / 16")
    mark(school, "Owls (9)")
    assert both_are_told("16 / 16")
    school.edit(**PENALTY)
    assert both_are_told("so 12.8")


def test_a_groups_late_upload_is_no_later_one_of_a_member_who_has_their_own_draft(school):
    school.announce(**PENALTY)
    moodle = late_moodle_group(school)
    school.hand_in(school.student, draft(2))
    school.open(school.student, "Approve")

    said = filled(school, moodle)[1]

    assert "in place of their group's" in said and "never imported" not in said


def test_a_renamed_group_keeps_its_mark_and_its_members_hear_of_its_extension(school):
    school.announce(**DUE)
    late_moodle_group(school)
    mark(school, "Owls (9)")
    renamed = Moodle(in_moodle(school), 16, groups={"41": "Rooks", "42": "Rooks"})

    assert "If it was only renamed" in filled(school, renamed)[1]
    assert "0 new" in text_of(send(school, {"Rooks_9_assignsubmission_file/a.txt": ESSAY}))
    assert filled(school, renamed)[0] == {("41", "grade"): 16, ("42", "grade"): 16}

    open_work(school, "Rooks (9)", "Give an extension")
    school.teacher.submit({"Due date": "2031-05-20"})
    assert school.classmate.wait_for("has given you until Tue 20 May 2031")
