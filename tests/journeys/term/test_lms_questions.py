"""What an LMS's files leave open is asked, and a filled sheet changes only what the teacher decided."""

import pytest
from sqlalchemy import select

from bot.actions.import_submissions import import_submissions
from bot.actions.return_feedback import feedback_zip
from bot.lms.columns import gradebook_columns
from bot.lms.sheet import read_sheet
from bot.slack.blocks import notice
from bot.slack.progress import A_MINUTE
from storage.errors import Refused
from storage.records.classwork import OF_A_CLASS, assignment_named
from storage.records.messages import Request
from tests.graphs.citations.test_overlap import PASSAGE
from tests.journeys.term.test_lms import FULL, file_in, mark, nothing_went_astray, open_work, send, text_of
from tests.journeys.term.test_lms_changes import COLUMN, PENALTY, filled, from_the_lms, late_moodle_group
from tests.support import files
from tests.support.essay_replies import ESSAY, GOOD_ESSAY
from tests.support.lms import Canvas, Moodle, table
from tests.support.school import HOLD, TITLE, draft

CLASS = {"101": ("Lee, Sam", "sl"), "102": ("Poe, Al", "ap"), "103": ("Coe, Vi", "vc"), "104": ("Doe, Jo", "jd")}
PEOPLE = {"41": ("Ann Roe", "a@example.edu"), "42": ("Al Poe", "p@example.edu")}
FROM_MOODLE = {f"{name}_{n}_assignsubmission_file/a.txt": draft(int(n) - 40) for n, (name, _) in PEOPLE.items()}


def answer(school, entries, label="Answer"):
    """Returns the messages that follow."""
    before = len(school.teacher.messages())
    school.teacher.click([message for message in school.teacher.messages() if label in message.buttons][-1], label)
    assert school.teacher.submit(entries) == {}
    return school.teacher.messages()[before:]


def canvas_group(school, sender="102", members=("101",), late=""):
    """Imports and marks a group's work. Returns Canvas, and what is said once its members are named."""
    canvas = Canvas(CLASS, COLUMN)
    send(school, {f"owls_{late}{sender}_901_a.txt": ESSAY}, canvas.gradebook())
    mark(school, f"{CLASS[sender][0]} ({sender})")
    filled(school, canvas)
    return canvas, text_of(answer(school, {f"group {sender}": list(members)}))


def test_canvas_is_asked_for_the_days_late_and_who_is_in_a_group(school):
    canvas = Canvas(CLASS, COLUMN)
    school.announce(**PENALTY)
    send(school, {"leesam_LATE_101_901_a.txt": ESSAY, "owls_102_902_a.txt": draft(2)}, canvas.gradebook())
    mark(school, "Lee, Sam (101)")
    mark(school, "Poe, Al (102)")
    assert school.export()["Lee, Sam"]["After penalty"] == ""

    changes, said, _ = filled(school, canvas)
    assert changes == {("102", "7"): 32} and "How many days late" in said and "“owls”, from Poe, Al" in said
    again = answer(school, {"days 101": "3", "group 102": ["103", "104"]})
    assert canvas.changes(file_in(again, ".csv")) == {("101", "7"): 22.4} | {
        (n, "7"): 32 for n in ("102", "103", "104")
    }

    answer(school, {"group 102": ["103"]}, "Change the groups")
    assert [school.export()[name]["Total"] for name in ("Coe, Vi", "Doe, Jo")] == ["16", ""]
    open_work(school, "Lee, Sam (101)", "Days late")
    assert school.teacher.submit({"days": "1"}) == {}
    assert filled(school, canvas)[0] == {("101", "7"): 28.8, ("102", "7"): 32, ("103", "7"): 32}
    assert "3 days late" in open_work(school, "Lee, Sam (101)", "History").text
    nothing_went_astray(school)
    naming = [request for request in school.db.all(select(Request)) if "Lee, Sam" in str(request.fields)]
    assert naming and all(request.about.startswith(OF_A_CLASS) for request in naming)  # so a deletion takes them


def test_a_rubrics_sheet_leaves_out_the_excused_and_asks_before_it_drops_a_penalty(school):
    canvas = Canvas(dict(list(CLASS.items())[:2]), {"7": ("Another title", 32.0)}, {("102", "7"): "EX"})
    school.announce(**PENALTY)
    send(school, {"leesam_LATE_101_901_a.txt": ESSAY, "poeal_102_902_a.txt": draft(2)}, canvas.gradebook())
    rows = [["Student Id", "Student Name", *(f"{n} - Points" for n in FULL)], ["101", "Sam Lee"], ["102", "Al Poe"]]

    said = text_of(send(school, None, table(rows), "provisional"))
    assert "Filled in 0" in said and "excused (EX)" in said and "Are these to go without it? Sam Lee (101)." in said

    sheet = file_in(answer(school, {"without_penalty": ["yes"]}), ".csv").decode()
    assert [line[:3] for line in sheet.splitlines()[1:]] == ["101"]


def test_moodles_days_lose_the_extension_and_its_comments_stay(school):
    moodle = Moodle(PEOPLE, 100, {"41": "Submitted for grading - 6 days 3 hours late"}, comments={"41": "<b>Mine</b>"})
    school.announce(**PENALTY, **{"Due date": "2021-05-04"})
    in_german = moodle.worksheet().replace(b"Identifier", b"ID").replace(b"days 3 hours late", b"Tage zu spaet")
    assert "Set Moodle to English" in text_of(send(school, FROM_MOODLE, in_german))
    send(school, FROM_MOODLE, moodle.worksheet())
    mark(school, "Ann Roe (41)")
    assert filled(school, moodle)[0] == {("41", "grade"): 30}

    open_work(school, "Ann Roe (41)", "Give an extension")
    assert school.teacher.submit({"Due date": "2021-05-05"}) == {}
    mark(school, "Al Poe (42)", **dict.fromkeys(FULL, 0), Comment="See me.")
    messages = send(school, None, moodle.worksheet().replace(b"Group", b"Marker 1"))

    assert moodle.changes(file_in(messages, "marks only.csv")) == {("41", "grade"): 40}
    assert moodle.changes(file_in(messages, "filled.csv")) == {("42", "grade"): 0, ("42", "comment"): "<p>See me.</p>"}
    said = text_of(messages)
    assert "(41): 6 days late" in said and "after the upload (1)\nAl Poe" in said and "for each marker" in said


def test_a_name_that_comes_again_in_moodle_is_asked_about_and_shares_no_wording_with_itself(school):
    def essays(ann, al):
        return {
            f"Ann Roe_{ann}_assignsubmission_file/a.txt": f"{ESSAY}\n\n{PASSAGE}",
            f"Al Poe_{al}_assignsubmission_file/a.txt": GOOD_ESSAY,
        }

    school.announce("First")
    send(school, essays(41, 42))
    school.announce()
    school.teacher.dm(files=[("all.zip", files.zipped(essays(51, 52)))])
    offer = school.teacher.wait_for("That zip has 2 submissions")
    assert "tokens" in offer.text
    school.teacher.click(offer, TITLE)
    assert "Are these the same people" in school.teacher.messages()[-1].text and from_the_lms(school) == []

    assert "2 new" in text_of(answer(school, {"new 0": ["52"]}))

    assert school.export("course")["Ann Roe"][f"{TITLE} (out of 16)"] == "13"
    course = file_in(school.teacher.messages()[-1:], ".csv")
    assert (course.count(b"Ann Roe"), course.count(b"Al Poe")) == (1, 2)
    school.press("Open desk")
    assert "See shared wording" not in school.teacher.open_home().buttons


def test_a_terminal_refuses_and_says_what_to_give(rubricate, tmp_path):
    canvas = Canvas(dict(list(CLASS.items())[:2]), COLUMN, {})
    (tmp_path / "grades.csv").write_bytes(canvas.gradebook())
    (tmp_path / "all.zip").write_bytes(files.zipped({"owls_101_901_a.txt": ESSAY}))
    rubricate("assignment", "add", TITLE, "--rubric", "writing")
    rubricate("submissions", "import", TITLE, "all.zip")
    fill = ("grades", TITLE, "--fill", "grades.csv", "--provisional")

    code, out, errors = rubricate(*fill)
    assert code and not out and "--group 101=NUMBER" in errors and "Poe, Al (102)" in errors
    assert "999 cannot join a group" in rubricate(*fill, "--group", "101=999")[2]
    assert "is not valid" in rubricate(*fill, "--days-late", "Sam")[2]

    marks = canvas.changes(rubricate(*fill, "--group", "101=102")[1].encode())
    assert marks["101", "7"] == marks["102", "7"]


def test_one_import_at_a_time_and_a_terminal_leaves_what_slack_has_queued(school):
    school.announce()
    download = "all.zip", files.zipped(FROM_MOODLE)

    def importing(cause, by=""):
        assignment = assignment_named(school.db, TITLE)
        return import_submissions(school.bot.services, assignment, download, None, cause=cause, by=by, track=list)

    with importing("first") as in_a_terminal:
        assert "is being imported already" in text_of(send(school, FROM_MOODLE))
        with pytest.raises(Refused, match="being imported already"), importing("second"):
            pass
        assert len(in_a_terminal.take_reviews()) == 2  # and is killed before it reviews them
    with importing("third", school.teacher.id) as from_slack:
        assert len(from_slack.take_reviews()) == 2
    with importing("fourth") as in_a_terminal:
        assert in_a_terminal.take_reviews() == [] and "Left for the Slack app" in str(in_a_terminal.report)


def test_the_cost_is_told_first_and_the_last_count_is_shown_while_slack_is_busy(school):
    school.announce()
    school.press("Canvas or Moodle")
    assert "2 essays of 1,000 words is likely to use about" in str(school.teacher.form.blocks)
    posted = school.bot.poster.find(f"{assignment_named(school.db, TITLE).id}:announcement:CCLASS")
    for _ in range(A_MINUTE - 1):
        school.bot.progress.finish(posted, notice("Busy"))

    reading, *_ = send(school, FROM_MOODLE)

    school.sandbox.wait_until(lambda: "2 of 2" in reading.text, 20)
    school.reword()
    assert "Reviewing 2 essays is likely to use" in school.teacher.wait_for("is saved").text
    assert "Reviewing 2 essays is likely to use" in str(school.teacher.open_home().blocks)


def test_a_groups_member_has_its_mark_everywhere_and_loses_it_only_by_a_teachers_choice(school):
    member, teacher = school.classmate, school.teacher
    school.announce()
    late_moodle_group(school)
    member.command("/essay", "forget")
    member.submit()

    assert "asks to have their work deleted" in teacher.everything_seen()
    assert "Handed in with your group. Draft 1: 13 / 16" in member.open_home().text
    assert "They share the mark of Owls" in school.open(member).text
    assert "2 of 2 handed in" in teacher.open_home().text
    own = school.hand_in(member, draft(2))
    member.click(own.wait_for("in place of your group's work"), "Withdraw")
    assert "Your group's work counts" in own.text and school.row("Total", student=member) == ["13"]
    school.edit(**HOLD)
    assert "13" not in member.open_home().text

    assert "@Student Two" in open_work(school, "Owls (9)", "Export or delete their data").text
    teacher.click(teacher.form, "Delete it")
    assert school.work(member).work.group_of == "" and "your group" not in member.open_home().text


def test_a_groups_work_is_still_marked_and_returned_when_its_sender_is_excused(school):
    canvas = Canvas(CLASS, COLUMN)
    school.announce(**HOLD)
    send(school, {"owls_102_902_a.txt": ESSAY}, canvas.gradebook())
    filled(school, canvas)
    answer(school, {"group 102": ["103"]})
    open_work(school, "Poe, Al (102)", "Excuse")

    home = school.teacher.open_home()
    assert "1 essay to mark" in home.text and {"Check the next mark", "Mark the class in Word"} <= set(home.buttons)
    school.press("Release held marks")
    assert filled(school, canvas)[0] == {("102", "7"): "EX", ("103", "7"): 26}

    mark(school, "owls (102)", Summary="You wander like yaks.")
    sheet = school.export()
    assert "like yaks" in sheet["Coe, Vi"]["Edited feedback"] and sheet["Poe, Al"]["Edited feedback"] == ""
    assert feedback_zip(school.db, assignment_named(school.db, TITLE), lambda run: b"", provisional=False).count == 1


def test_a_gradebooks_heading_may_have_full_width_brackets():
    gradebook = Canvas(CLASS, {"7": ("Essay", 32.0), "8": ("Quiz", 5.0)}).gradebook()
    plain, wide = (read_sheet("a.csv", data) for data in (gradebook, gradebook.replace(b"(7)", "（7）".encode())))

    assert wide.header != plain.header and gradebook_columns(wide, "Essay") == gradebook_columns(plain, "Essay")


def test_no_total_is_final_until_moodles_worksheet_says_who_was_late(school):
    moodle = Moodle(PEOPLE, 100, {"41": "Submitted for grading - 1 day 3 hours late"})
    school.announce(**PENALTY)
    send(school, FROM_MOODLE)
    mark(school, "Al Poe (42)")
    row = school.export()["Al Poe"]
    assert (row["Late"], row["After penalty"], row["Status"]) == ("", "", "Incomplete: the days late are not known")

    assert filled(school, moodle)[0] == {("42", "grade"): 100}
    rows = school.export()
    assert [(rows[name]["Late"], rows[name]["After penalty"]) for name in ("Al Poe", "Ann Roe")] == [
        ("no", "16"),
        ("", ""),
    ]


@pytest.mark.parametrize("sender_is_excused", [False, True])
def test_a_canvas_groups_days_late_are_taken_from_the_row_that_was_asked_about(school, sender_is_excused):
    school.announce(**PENALTY)
    canvas, asked = canvas_group(school, late="LATE_")
    if sender_is_excused:
        open_work(school, "Poe, Al (102)", "Excuse")
        asked = filled(school, canvas)[1]
    assert "The group of Lee, Sam (101)" in asked

    answer(school, {"days 101": "2"})
    assert "0 new" in text_of(send(school, {"rooks_LATE_102_901_a.txt": ESSAY}))  # the group under a new name

    assert school.export()["Lee, Sam"]["After penalty"] == "12.8"
    assert "No row" not in text_of(answer(school, {"group 102": ["103"]}, "Change the groups"))


def test_days_that_were_given_after_moodles_extension_do_not_lose_it_again(school):
    status = "Submitted for grading - 2 days 2 hours late - Extension granted until: Thursday, 6 May 2021, 11:59 PM"
    moodle = Moodle(PEOPLE, 100, {"41": status})
    school.announce(**PENALTY, **{"Due date": "2021-05-04"})
    send(school, {"Ann Roe_41_assignsubmission_file/a.txt": ESSAY})
    mark(school, "Ann Roe (41)")
    filled(school, moodle)
    answer(school, {"days 41": "3"})

    open_work(school, "Ann Roe (41)", "Give an extension")
    assert school.teacher.submit({"Due date": "2021-05-06"}) == {}

    assert filled(school, moodle)[0] == {("41", "grade"): 70}
