"""When the LMS and Rubricate differ: other numbers and names, later uploads, and marks that are there already."""

import pytest

from storage.records.classwork import drafts_of
from storage.records.files import load_document
from tests.graphs.citations.test_overlap import PASSAGE
from tests.journeys.term.test_lms import FULL, email_of, file_in, mark, nothing_went_astray, open_work, send, text_of
from tests.support import files
from tests.support.essay_replies import ESSAY, GOOD_ESSAY
from tests.support.lms import Canvas, Moodle, names_in, table
from tests.support.school import TITLE, draft

PENALTY = {"Late penalty (%)": "10"}
DUE = {"Due date": "2021-05-04"}
COLUMN = {"7": (TITLE, 32.0)}


def filled(school, lms, *options):
    """What would change in the LMS, the summary, and the messages."""
    messages = send(school, None, lms.gradebook() if isinstance(lms, Canvas) else lms.worksheet(), *options)
    said = text_of(messages)
    return ({} if "Filled in 0" in said else lms.changes(file_in(messages, ".csv"))), said, messages


def late_moodle_group(school):
    """Imports the work of a group of the two students in Slack, which is two days late."""
    people = {"41": ("Ann Roe", email_of(school, school.student)), "42": ("Al Poe", email_of(school, school.classmate))}
    status = dict.fromkeys(people, "Submitted for grading - 1 day 2 hours late")
    moodle = Moodle(people, 16, status, groups=dict.fromkeys(people, "Owls"))
    send(school, {"Owls_9_assignsubmission_file/a.txt": ESSAY}, moodle.worksheet())
    return moodle


def from_the_lms(school):
    return [name for name in school.export() if name not in (school.student.name, school.classmate.name)]


def test_a_class_with_nothing_odd_gets_a_short_summary_and_no_test_student(school):
    canvas = Canvas({"101": ("Lee, Sam", "sl"), "199": ("Student, Test", "ab" * 20)}, COLUMN, {("101", "7"): 32.0})
    school.announce(**PENALTY)
    said = text_of(send(school, {"leesam_101_901_a.txt": ESSAY, "studenttest_199_902_a.txt": draft(2)}))
    assert "1 new, 0 unchanged" in said and "Test Student" in said and from_the_lms(school) == ["leesam"]
    in_german = Canvas({"199": ("Teilnehmer, Test", "ab" * 20), "101": canvas.students["101"]}, COLUMN)
    again = {"leesam_101_901_a.txt": ESSAY, "teilnehmertest_199_902_a.txt": draft(2)}
    assert "0 new, 1 unchanged" in text_of(send(school, again, in_german.gradebook()))
    mark(school, "Lee, Sam (101)")

    assert filled(school, canvas)[1].splitlines() == [
        f"Filled in 1 of the 1 rows of Canvas's gradebook: “{TITLE} (7)”, out of 32.",
        *("Filled in (1)", "Lee, Sam (101)", "Ready to upload."),
    ]


@pytest.mark.parametrize("zip_first", [False, True])
def test_another_assignments_worksheet_does_not_spoil_the_right_one(school, zip_first):
    def numbered(*numbers):
        people = [("Ann Roe", email_of(school, school.student)), ("Al Poe", email_of(school, school.classmate))]
        return Moodle(dict(zip(numbers, people, strict=True)), 16)

    download, right = {"Al Poe_42_assignsubmission_file/a.txt": draft(2)}, numbered("41", "42")
    school.announce()
    school.hand_in(school.student)
    school.mark(school.student, **FULL)
    filled(school, numbered("42", "9"))
    send(school, download, None if zip_first else right.worksheet())

    changes = filled(school, right, "provisional")[0]

    assert changes == {("41", "grade"): 16, ("42", "grade"): school.work(school.classmate).counting.final}
    assert from_the_lms(school) == []
    assert ("9", "grade") not in filled(school, numbered("8", "9"), "provisional")[0]  # imported work rests on 42
    assert len(filled(school, right, "provisional")[0]) == 2


def test_a_number_and_an_email_outlast_a_name(school):
    moodle = Moodle({"41": ("Şule Çağ", "s@example.edu"), "42": ("Jo Doe", "j@example.edu")}, 16)
    download = {"Şule Çağ_41_assignsubmission_file/a.txt": ESSAY, "Jo Doe_42_assignsubmission_file/a.txt": draft(2)}

    def from_excel():
        return text_of(send(school, None, moodle.worksheet().decode()[1:].encode("cp1252", "replace"), "provisional"))

    school.announce()
    send(school, download)
    assert "Filled in 2" in from_excel()
    moodle.participants["42"] = ("Jo Moe", "j@example.edu")
    assert "Filled in 2" in from_excel()

    download["Jo Moe_42_assignsubmission_file/a.txt"] = download.pop("Jo Doe_42_assignsubmission_file/a.txt")
    assert "0 new, 2 unchanged" in text_of(send(school, download, moodle.worksheet()))
    assert from_the_lms(school) == ["Jo Moe", "Şule Çağ"]


def test_a_resubmission_waits_for_the_teacher_and_then_is_pointed_out(school):
    canvas = Canvas({"101": ("Lee, Sam", "sl"), "102": ("Poe, Al", "ap")}, COLUMN)
    school.announce()
    first = {"leesam_101_901_a.docx": files.docx(ESSAY), "poeal_102_902_a.docx": files.docx(draft(2))}
    send(school, first, canvas.gradebook())
    mark(school, "Lee, Sam (101)")
    mark(school, "Poe, Al (102)")
    send(school, {"leesam_101_911_b.docx": files.docx(GOOD_ESSAY), "poeal_102_912_b.pages": b"nothing to read"})

    changes, said, _ = filled(school, canvas)
    assert changes == {("102", "7"): 32} and "their new draft is waiting for you (1)\nLee, Sam" in said
    assert "Poe, Al (102): draft 1, and I could not read the LMS's" in said

    school.teacher.click(school.teacher.wait_for("A new draft after your grade", "CTEACHERS"), "Keep the grade")
    changes, said, messages = filled(school, canvas, "feedback")
    assert len(changes) == 2 and said.count("Lee, Sam (101): draft 1, and the LMS has draft 2") == 2
    assert names_in(file_in(messages, ".zip")) == ["leesam_101_911_review.docx", "by hand/poeal102-2.docx"]
    nothing_went_astray(school)


def test_a_mark_for_work_from_slack_says_so_when_the_lms_has_other_work(school):
    logins = {"101": email_of(school, school.student), "102": email_of(school, school.classmate)}
    canvas = Canvas({"101": ("Roe, Ann", logins["101"]), "102": ("Poe, Al", logins["102"])}, COLUMN)
    school.announce(**PENALTY)
    school.hand_in(school.student, ESSAY)
    school.hand_in(school.classmate, draft(2))
    late = {"roeann_LATE_101_901_a.docx": files.docx(GOOD_ESSAY), "poeal_LATE_102_902_a.docx": files.docx(draft(2))}
    send(school, late, canvas.gradebook())

    _, said, messages = filled(school, canvas, "provisional", "feedback")

    assert "than the LMS has (1)\nRoe, Ann (101): draft 1, from Slack, and the LMS has draft 2" in said
    originals = {"901": ("101", "a.docx"), "902": ("102", "a.docx")}
    assert canvas.returned(file_in(messages, ".zip"), originals) == {"101", "102"}
    assert "Provisional marks that are not on a teacher's scale: 2." in said


def test_an_approved_essay_that_the_lms_also_has_is_no_new_draft_to_decide_on(school):
    canvas = Canvas({"101": ("Roe, Ann", email_of(school, school.student))}, COLUMN)
    school.announce()
    school.hand_in(school.student, ESSAY)
    school.mark(school.student, **FULL)

    send(school, {"roeann_101_901_a.docx": files.docx(ESSAY)}, canvas.gradebook())

    assert "Nothing is waiting" in school.teacher.open_home().text
    assert "Filled in 1 of the 1" in filled(school, canvas)[1]


def test_an_excuse_in_the_lms_stays_and_each_replaced_mark_is_listed(school):
    students = {"101": ("Lee, Sam", "sl"), "102": ("Poe, Al", "ap"), "103": ("Coe, Vi", "vc")}
    canvas = Canvas(students, COLUMN, {("101", "7"): "ex", ("102", "7"): 19.5, ("103", "7"): 26.0})
    school.announce()
    send(school, {f"a_{id}_9{id}_a.txt": draft(n) for n, id in enumerate(students, 1)})

    messages = send(school, None, canvas.gradebook(";"), "provisional")

    assert canvas.changes(file_in(messages, ".csv")) == {("102", "7"): 26}
    assert "the LMS has (1)\nPoe, Al (102): 19.5 → 26" in text_of(messages) and "excused (EX)" in text_of(messages)
    rubric = [["Student Id", "Student Name", *(f"{name} - Points" for name in FULL)], ["102", "Al Poe", 4, 3, 2, 1]]
    assert "4 + 3 + 2 + 1 → 3.25 + 3.25" in text_of(send(school, None, table(rubric), "provisional"))


def test_the_same_text_uploaded_again_is_never_later_in_canvas(school):
    canvas = Canvas({"101": ("Lee, Sam", "sl"), "102": ("Poe, Al", "ap")}, COLUMN)
    school.announce(**PENALTY)
    send(school, {"leesam_101_901_a.docx": files.docx(ESSAY), "poeal_LATE_102_902_a.txt": draft(2)})

    said = text_of(send(school, {"leesam_LATE_101_911_a.txt": ESSAY, "poeal_102_902_a.txt": draft(2)}))

    assert "go by that (1)\nleesam (101)" in said and "poeal (102): late → on time" in said
    assert filled(school, canvas, "provisional")[0] == {("101", "7"): 26, ("102", "7"): 26}


def test_moodles_lateness_is_asked_about_and_then_taken_once(school):
    people = {"41": ("Ann Roe", email_of(school, school.student)), "42": ("Al Poe", ""), "43": ("Vi Coe", "")}
    moodle = Moodle(people, 16, dict.fromkeys(("41", "43"), "Submitted for grading - 1 day 3 hours late"))
    download = {f"{name}_{n}_assignsubmission_file/a.txt": draft(int(n) - 40) for n, (name, _) in people.items()}
    school.announce(**PENALTY)
    assert "does not say who was late" in text_of(send(school, download))
    for n, (name, _) in people.items():
        mark(school, f"{name} ({n})")
    changes, said, _ = filled(school, moodle)
    assert changes == {("42", "grade"): 16} and "Ann Roe (41), 2 days late in Moodle" in said

    download["Vi Coe_43_assignsubmission_file/a.txt"] += "\n"  # so the worksheet's date is that of another upload
    said = text_of(send(school, download, moodle.worksheet()))
    assert "(41): not known → 2 days late, so 16 → 12.8" in said and "if that was late (1)\nVi Coe" in said

    moodle.status["42"] = "Submitted for grading - 5 mins late"
    send(school, download)
    said = text_of(send(school, download, moodle.worksheet()))
    assert "has changed" not in said and "go by that (1)\nAl Poe" in said
    changes, said, messages = filled(school, moodle)
    assert changes == {("41", "grade"): 12.8, ("42", "grade"): 16} and "Vi Coe (43), 2 days late in Moodle" in said

    school.teacher.click(next(message for message in messages if "Answer" in message.buttons), "Answer")
    assert school.teacher.submit({"days 43": "0"}) == {}
    changes, said, _ = filled(school, moodle)
    assert changes == {("41", "grade"): 12.8, ("42", "grade"): 16, ("43", "grade"): 16} and "never imported" not in said


@pytest.mark.parametrize(
    ("given", "title", "repeated"),
    [
        ({"a.pdf": files.pdf(f"Sam Lee\n\n{ESSAY}"), "b.docx": files.docx(ESSAY), "c.txt": draft(2)}, "b.docx", 2),
        ({"a.docx": files.docx(ESSAY), "b.txt": f"{ESSAY}\n\n{PASSAGE}"}, "b.txt", 1),
        ({"a.docx": files.docx(ESSAY), "b.txt": PASSAGE}, "a.docx and 1 more", 0),
    ],
    ids=["three copies", "one has more", "two parts"],
)
def test_an_essay_in_two_formats_is_read_once(school, given, title, repeated):
    school.announce()
    said = text_of(send(school, {f"leesam_101_90{n}_{name}": given[name] for n, name in enumerate(given)}))

    [only] = drafts_of(school.db)
    assert only.title == title and said.count(f"repeats “{title}”") == repeated
    assert load_document(school.db, only.document_id).text.count("Every morning") == 1


def test_a_disclosure_in_the_copy_that_is_dropped_is_not_lost(school):
    school.announce()
    copy = f"{ESSAY}\n\n{PASSAGE} I want to kill myself."
    said = text_of(send(school, {"a_101_901_a.docx": files.docx(f"{ESSAY}\n\n{PASSAGE}"), "a_101_902_a.txt": copy}))
    assert "repeats “a.docx”" in said and "wrote this in an essay" in said


def test_a_new_due_date_applies_to_imported_work_once(school):
    moodle = Moodle({"41": ("Ann Roe", "a@example.edu")}, 100, {"41": "Submitted for grading - 4 days 2 hours late"})
    essays = {"Ann Roe_41_assignsubmission_file/a.txt": ESSAY}
    school.announce(**PENALTY, **DUE)
    send(school, essays, moodle.worksheet())
    mark(school, "Ann Roe (41)")

    school.edit(**{"Due date": "2021-05-05"})
    for late in ("4 days 2 hours", "3 days 2 hours"):  # before and after it moves in Moodle too
        moodle.status["41"] = f"Submitted for grading - {late} late"
        send(school, essays, moodle.worksheet())
        assert filled(school, moodle)[0] == {("41", "grade"): 60}

    open_work(school, "Ann Roe (41)", "Give an extension")
    assert school.teacher.submit({"Due date": "2021-05-09"}) == {}
    school.edit(**{"Due date": "2021-05-10"})
    assert filled(school, moodle)[0] == {("41", "grade"): 100}


@pytest.mark.parametrize(
    ("statuses", "here"),
    [
        (["4 days 2 hours late", "2 days 2 hours late"], "due date"),
        (["4 days 2 hours late", "2 days 2 hours late"], "extension"),
        (["2 days 2 hours late - Extension granted until: Thursday, 6 May 2021, 11:59 PM"], "extension"),
    ],
)
def test_time_that_is_given_in_moodle_and_then_here_comes_off_once(school, statuses, here):
    moodle = Moodle({"41": ("Ann Roe", "a@example.edu")}, 100)
    school.announce(**PENALTY, **DUE)
    for status in statuses:
        moodle.status["41"] = f"Submitted for grading - {status}"
        send(school, {"Ann Roe_41_assignsubmission_file/a.txt": ESSAY}, moodle.worksheet())
    mark(school, "Ann Roe (41)")

    for day, grade in (("05", 70), ("06", 70), ("07", 80)):
        if here == "due date":
            school.edit(**{"Due date": f"2021-05-{day}"})
        else:
            open_work(school, "Ann Roe (41)", "Give an extension")
            assert school.teacher.submit({"Due date": f"2021-05-{day}"}) == {}
        assert filled(school, moodle)[0] == {("41", "grade"): grade}


@pytest.mark.parametrize(
    ("first", "again", "due", "expected"),
    [
        (" - 3 days 2 hours late", " - 1 day 2 hours late", "06", {"41": 80, "42": 70}),  # it moved in Moodle too
        (" - 1 day 2 hours late", " - 1 day 2 hours late", "07", {"41": 100, "42": 100}),
        ("", "", "07", {"41": 100}),  # nothing shows whether it did
    ],
)
def test_work_in_a_second_import_is_counted_from_moodles_deadline(school, first, again, due, expected):
    moodle = Moodle({"41": ("Ida Fox", "i@x.edu"), "42": ("Ned Orr", "n@x.edu")}, 100, {"41": f"Submitted{first}"})
    school.announce(**PENALTY, **DUE)
    send(school, work := {"Ida Fox_41_assignsubmission_file/a.txt": ESSAY}, moodle.worksheet())
    school.edit(**{"Due date": f"2021-05-{due}"})
    moodle.status = {"41": f"Submitted{again}", "42": "Submitted - 2 days 5 hours late"}
    send(school, work | {"Ned Orr_42_assignsubmission_file/a.txt": draft(2)}, moodle.worksheet())
    mark(school, "Ida Fox (41)")
    mark(school, "Ned Orr (42)")

    changes, said, _ = filled(school, moodle)

    assert changes == {(number, "grade"): grade for number, grade in expected.items()}
    assert ("How many days late" in said) == ("42" not in expected)


def test_more_time_in_moodle_stops_the_old_mark_and_is_told_once_it_is_imported(school):
    moodle = Moodle(
        {"41": ("Ann Roe", email_of(school, school.student))}, 100, {"41": "Submitted - 2 days 1 hour late"}
    )
    essays = {"Ann Roe_41_assignsubmission_file/a.txt": ESSAY}
    school.announce(**PENALTY, **DUE)
    send(school, essays, moodle.worksheet())
    school.mark(school.student, **FULL)
    moodle.status["41"] = "Submitted - 1 hour late - Extension granted until: Thursday, 6 May 2021, 11:59 PM"

    changes, said, _ = filled(school, moodle)
    assert changes == {} and "Moodle now gives them longer" in said

    send(school, essays, moodle.worksheet())
    assert (
        filled(school, moodle)[0] == {("41", "grade"): 90} and "which leaves 14.4" in school.student.everything_seen()
    )
    assert "(1 day late, by the LMS's files)" in school.open(school.student, "History").text
