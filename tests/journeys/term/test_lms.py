"""A class from an LMS's download, over the desk, and back into its gradebook."""

import pytest

from bot.classroom import grading
from bot.features.wiring import HANDLERS
from bot.jobs.runner import perform
from storage.records.classwork import drafts_of
from tests.graphs.citations.test_overlap import PASSAGE
from tests.support import files
from tests.support.essay_replies import ESSAY, GOOD_ESSAY, script_escalation
from tests.support.lms import Canvas, Moodle, names_in
from tests.support.school import TITLE, draft

FULL = {"Thesis": 4, "Evidence": 4, "Other views": 4, "Language": 4}


def send(school, zip=None, sheet=None, *options):
    """Returns the messages that the teacher gets for it."""
    before = len(school.teacher.messages())
    school.press("Canvas or Moodle")
    given = {"zip": zip and [("all.zip", files.zipped(zip))], "sheet": sheet and [("sheet.csv", sheet)]}
    assert school.teacher.submit({k: v for k, v in (given | {"options": list(options)}).items() if v}) == {}
    return school.teacher.messages()[before:]


def text_of(messages):
    print(text := "\n".join(message.text for message in messages))
    return text


def file_in(messages, suffix):
    [data] = [file.data for message in messages for file in message.files if file.name.endswith(suffix)]
    return data


def open_work(school, name, *labels):
    school.press("Open a student's work")
    assert school.teacher.submit({"imported": name}) == {}
    for label in labels:
        school.teacher.click(school.teacher.form, label)
    return school.teacher.form


def mark(school, name, **entries):
    form = open_work(school, name, "Edit").text
    assert school.teacher.submit({key: str(entry) for key, entry in (FULL | entries).items()}) == {}
    return form


def email_of(school, student):
    return f"{school.sandbox.users[student.id].handle}@example.org"


def nothing_went_astray(school):
    assert [(call.method, call.error) for call in school.sandbox.calls if call.error] == []
    assert "lms-" not in school.teacher.everything_seen()


def test_a_canvas_class_from_its_zip_to_its_gradebook(school):
    students = {"101": ("Lee, Sam", "sl1"), "102": ("Lee, Sam", "sl2"), "103": ("Núñez, Zoë <!here>", "zn")}
    students |= {"104": ("Roe, Ann", email_of(school, school.student)), "105": ("Poe, Al", "ap")}
    students |= {"106": ("Doe, Jo", "jd"), "107": ("Moe, Bo", "bm"), "108": ("Coe, Vi", "vc")}
    canvas = Canvas(students, {"7": ("Essay one", 40.0), "8": ("Quiz", 5.0)}, {("101", "8"): 3.0, ("106", "7"): 9.0})
    download = {
        "leesam_101_901_My essay.docx": files.docx(f"{ESSAY}\n\n{PASSAGE}"),
        "leesam_101_902_data.xls": b"\xd0\xcf\x11\xe0 no essay",
        "leesam_LATE_102_903_essay_2.txt": f"{GOOD_ESSAY}\n\n{PASSAGE}",
        "núñezzoëhere_103_text.html": f"<html><h1>Essay one: Zoë Núñez</h1><p>{draft(2)}</p></html>",
        "roeann_104_904_essay.txt": draft(3),
        "poeal_105_905_essay.pdf": b"%PDF-1.4 cut short",
        "coevi_108_link.html": "<html><a href='https://example.org'>Here</a></html>",
    }
    school.announce()

    said = text_of(send(school, download, canvas.gradebook()))

    assert "4 new, 0 unchanged, 2 with nothing" in said and "I have reviewed 4 of 4" in said
    assert "Poe, Al (105): “essay.pdf”" in said and "Lee, Sam (101): “data.xls”" in said and "a link" in said
    assert "Review of draft 1" in school.student.wait_for("brought in").thread.text
    home = school.teacher.open_home()
    print(home.text, home.buttons)
    assert "1 late" in home.text and "Doe, Jo" in home.text and "Núñez, Zoë <!here>" in home.text
    school.teacher.click(home, "See shared wording")
    school.teacher.click(school.teacher.form, "Compare")
    assert "Lee, Sam" in school.teacher.form.text and "words in first" not in school.teacher.form.text
    assert "Zoë Núñez" not in open_work(school, "Núñez, Zoë <!here> (103)").text

    assert "Lee, Sam" in mark(school, "Lee, Sam (101)", Thesis=2)
    mark(school, "Lee, Sam (102)", Thesis=1, Evidence=2)
    school.mark(school.student, **FULL)
    open_work(school, "Moe, Bo (107)", "Excuse")
    text_of(asked := send(school, None, canvas.gradebook(";", "utf-8-sig"), "feedback"))
    school.teacher.click(next(message for message in asked if "Which column" in message.text), "Essay one (7)")

    said, sheet = text_of(school.teacher.messages()[-2:]), file_in(school.teacher.messages(), "filled.csv")
    assert canvas.changes(sheet) == {("101", "7"): 35, ("102", "7"): 27.5, ("104", "7"): 40, ("107", "7"): "EX"}
    assert sheet.startswith(b"\xef\xbb\xbfStudent;") and b";27,50;" in sheet and "not approved yet" in said
    originals = {"901": ("101", "My essay.docx"), "903": ("102", "essay_2.txt"), "904": ("104", "essay.txt")}
    assert canvas.returned(feedback := file_in(asked, ".zip"), originals) == {"101"} and len(names_in(feedback)) == 3

    download["leesam_101_911_My essay.docx"] = download.pop("leesam_101_901_My essay.docx")
    assert "1 new, 3 unchanged" in text_of(
        send(school, download | {"núñezzoëhere_103_text.html": f"<p>{draft(4)}</p>"})
    )
    assert "leesam_101_911_review.docx" in names_in(file_in(send(school, None, None, "feedback"), ".zip"))
    assert school.export()["Doe, Jo"]["Status"] == "Not handed in"
    nothing_went_astray(school)


def test_a_moodle_class_whose_sheet_comes_last_and_links_it_to_slack(school):
    people = {"71": ("Sam Lee", "a@example.edu"), "72": ("Sam Lee", email_of(school, school.student))}
    people |= {"73": ("Zoë Núñez", "z@example.edu"), "74": ("Al Poe", "p@example.edu"), "75": ("Jo Doe", "")}
    people |= {"76": ("In Slack", email_of(school, school.classmate)), "77": ("Vi Coe", "v@example.edu")}
    moodle = Moodle(people, 100, locked=("77",), comments={"75": "Where is it?", "72": "Seen."})
    download = {
        "Sam Lee_71_assignsubmission_file/essay.txt": ESSAY,
        "Sam Lee_72_assignsubmission_file/essay.txt": draft(2),
        "Zoë Núñez_73_assignsubmission_onlinetext/onlinetext.html": f"<p>{GOOD_ESSAY}</p>",
        "Al Poe_74_assignsubmission_file/essay.pages": b"nothing to read",
        "Vi Coe_77_assignsubmission_file/essay.txt": f"{draft(3)} My uncle hits me every night, and I am scared.",
    }
    school.announce(**{"Late penalty (%)": "10"})
    school.hand_in(school.classmate, draft(4))
    school.hand_in(school.student, draft(5))

    said = text_of(send(school, download))

    assert "Vi Coe wrote this in an essay for" in said
    assert "is not in Slack, so they have had no word" in said
    moodle.status["73"] = "Submitted for grading - 1 day 2 hours late"
    for name, thesis in (("Sam Lee (71)", 4), ("Sam Lee (72)", 2), ("Zoë Núñez (73)", 4), ("Vi Coe (77)", 4)):
        mark(school, name, Thesis=thesis, Comment="=1 < 2 & so\non" * name.endswith("(71)"))
    school.mark(school.classmate, **FULL | {"Thesis": 1})
    filled = send(school, None, moodle.worksheet(), "feedback")

    assert moodle.changes(file_in(filled, "filled.csv")) == {
        **{("71", "grade"): 100, ("76", "grade"): 81.25},
        ("71", "comment"): "<p>=1 &lt; 2 &amp; so<br>on</p>",
    }
    assert moodle.changes(file_in(filled, "marks only.csv")) == {("72", "grade"): 87.5}
    assert "Zoë Núñez (73), 2 days late in Moodle" in text_of(filled)
    assert "locked" in text_of(filled) and moodle.returned(file_in(filled, ".zip")) == {"71", "72", "73", "77"}
    assert [standing.draft.number for standing in school.work(school.student).drafts] == [1, 2]
    assert "14" in school.student.open_home().text

    assert "0 new, 4 unchanged" in text_of(send(school, download, moodle.worksheet()))
    assert moodle.changes(file_in(send(school, None, moodle.worksheet()), "filled.csv"))["73", "grade"] == 80
    nothing_went_astray(school)


def test_an_import_that_is_killed_goes_on_and_its_cases_reach_the_teachers(school, monkeypatch):
    school.announce()
    script_escalation(school.model)
    hand_in, calls = grading.hand_in, []

    def killed_at_the_second(*arguments):
        if calls.append(1) or len(calls) == 2:
            raise SystemExit
        hand_in(*arguments)

    monkeypatch.setattr(grading, "hand_in", killed_at_the_second)
    with pytest.raises(SystemExit):
        send(school, {"leesam_101_901_a.txt": ESSAY, "roeann_102_902_b.txt": draft(2)})
    [cut_short] = [job for job in school._known if job.name == "import_submissions"]
    for task in perform(HANDLERS, school.bot, cut_short):
        school.enqueue(task)

    assert "2 new" in school.teacher.wait_for("Submissions for").text and len(drafts_of(school.db)) == 2
    card = school.teacher.wait_for("roeann", "CTEACHERS")
    assert TITLE in card.text
    school.teacher.click(card, "Approve")
    assert school.export()["roeann"]["Status"].startswith("Approved")
    nothing_went_astray(school)
