"""A teacher marks in Word, and sends the files back."""

import shutil
import subprocess

import pytest

from tests.journeys.term.test_courses import set_up
from tests.journeys.term.test_editing import READ_FIRST, READING, script_a_full_letter
from tests.support.essay_replies import SUMMARY
from tests.support.marking_in_word import InWord, all_words, last_file, send_back, take_a_copy, unzipped, zipped
from tests.support.school import draft


@pytest.fixture
def thread(school):
    school.announce()
    return school.hand_in(school.student)


def test_a_class_goes_out_as_a_zip_and_only_the_changed_files_are_saved(school):
    teacher = school.teacher
    school.announce(**READ_FIRST)
    first, second = school.hand_in(school.student), school.hand_in(school.classmate, draft(2))
    school.press("Mark the class in Word")
    files = unzipped(last_file(teacher).data)
    name = f"{school.student.name} - draft 1 - to mark.docx"
    files[name] = InWord(files[name]).type("Mark 1", "2,5 / 4").type("Your comment", "See me.").saved()
    teacher.click(teacher.wait_for("Edit the letter"), "Send marked files")
    teacher.submit({"Marked files": [("class.zip", zipped({**files, "__MACOSX/._x": b"x", "notes.txt": b"To do"}))]})
    preview = teacher.wait_for("1 file changes a review")

    assert all(words in preview.text for words in ("→ 2.5", "dropped", "See me.", "notes.txt is refused", "No changes"))
    assert SUMMARY not in first.text
    teacher.click(preview, "Save 1 review")
    teacher.click(preview, "Save 1 review")
    assert first.text.count(SUMMARY) == 1 and SUMMARY not in second.text and school.row("Comment") == ["See me."]


def test_the_same_file_can_be_corrected_and_sent_again_and_an_untouched_copy_undoes_nothing(school, thread):
    teacher, untouched = school.teacher, take_a_copy(school, school.student)
    file = InWord(untouched).type("Keep 1", "").type("Summary", "Frist try.").comment("laziness", "Who says?")
    teacher.click(send_back(teacher, file.saved()), "Save 1 review")
    assert send_back(teacher, file.saved()).buttons == send_back(teacher, untouched).buttons == []

    preview = send_back(teacher, file.type("Summary", "First try.").saved())
    assert "Summary: First try." in preview.text and "Who says?" not in preview.text
    teacher.click(preview, "Save 1 review")
    assert all_words(thread.wait_for_file("review.docx").data).count("Who says?") == 1
    assert "✎ First try." in thread.wait_for("has marked").text


def with_the_essay_changed(file):
    run = file.run_with("laziness")
    run.text = run.text.replace("laziness", "idleness")


SPOILED = {
    "The essay's own words were changed, at “We are told": with_the_essay_changed,
    "“Well done!” is outside the boxes": lambda file: file.file.add_paragraph("Well done!"),
    "has “5”. Give it one from 0 to 4.": lambda file: file.type("Mark 1", "5"),
    "has “3 / 10”": lambda file: file.type("Mark 1", "3 / 10"),
    "has no mark": lambda file: file.type("Mark 1", ""),
    "I do not know the row": lambda file: setattr(file.file.tables[0].add_row().cells[1], "text", "More."),
    "is not on the essay": lambda file: file.file.add_comment(file.boxes["Summary"].paragraphs[0].runs, "Hm."),
}


def test_a_file_that_cannot_be_saved_whole_is_refused_by_name(school, thread):
    copy = take_a_copy(school, school.student)
    for why, spoil in SPOILED.items():
        spoil(file := InWord(copy))
        preview = send_back(school.teacher, file.saved(), "Ada.docx")
        assert "Ada.docx is refused" in preview.text and why in preview.text and preview.buttons == []

    assert "Save it as .docx" in send_back(school.teacher, copy, "Ada - draft 1 - to mark.odt").text


def test_a_copy_is_refused_once_a_colleague_or_a_newer_draft_has_overtaken_it(school, thread):
    teacher, marked = school.teacher, InWord(take_a_copy(school, school.student)).type("Summary", "Mine.").saved()
    preview = send_back(teacher, marked)
    school.open(school.student, "Approve", teacher=school.other_teacher)
    teacher.click(preview, "Save 1 review")
    assert "marked.docx" in teacher.wait_for("Not saved").text
    assert "Another teacher has marked it" in send_back(teacher, marked).text

    school.hand_in(school.student, draft(2))
    assert "It is for draft 1, and they have since sent draft 2." in send_back(teacher, marked).text
    assert "Mine." not in thread.text


def test_a_copy_changes_nothing_in_the_hands_of_another_courses_teacher_or_of_its_student(school):
    biology = set_up(school, school.teacher, "Biology", [school.student])
    set_up(school, school.other_teacher, "History", [school.classmate])
    school.announce(channel=biology.channel)
    thread = school.hand_in(school.student)
    marked = InWord(take_a_copy(school, school.student)).type("Mark 1", "4").saved()
    preview = send_back(school.other_teacher, marked)
    school.student.reply(thread, files=[("marked.docx", marked)])

    assert "not for work in your courses" in preview.text and school.student.name not in preview.text
    assert not any(each.approved_by for each in school.work(school.student).drafts)


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_a_file_that_libreoffice_has_saved_again_is_read_alike(school, tmp_path):
    script_a_full_letter(school.model)
    school.announce(Readings=READING)
    school.hand_in(school.student)
    file = InWord(untouched := take_a_copy(school, school.student))
    gecko, heron = (next(c for c in file.comments if name in c.text) for name in ("Gecko", "Heron"))
    file.delete(gecko).reword(heron, "Name the study.").comment("laziness", "Who says so?\nName them.")
    file.type("Change 2", "Go further\nSay what follows.", tracked=True).type("Keep 1", "").type("Mark 2", "2")
    (tmp_path / "marked.docx").write_bytes(file.saved())
    (tmp_path / "untouched.docx").write_bytes(untouched)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    converting = ["--headless", "--convert-to", "docx:MS Word 2007 XML", "--outdir", "again"]
    subprocess.run(["soffice", profile, *converting, "marked.docx", "untouched.docx"], cwd=tmp_path, check=True)
    direct, again, unchanged = (
        send_back(school.teacher, (tmp_path / path).read_bytes())
        for path in ("marked.docx", "again/marked.docx", "again/untouched.docx")
    )

    assert again.text == direct.text and "No changes" in unchanged.text
    for change in ("New comment on “laziness”: Who says so? Name them.", ": Name the study.", "Dropped the comment"):
        assert change in again.text
