"""All that was opened is checked for a concern, once, and no way in can go round the check."""

import ast
import re
from pathlib import Path

import pytest

import bot.features
from bot.features.intake.jobs import HANDLERS
from bot.features.intake.pipeline import JOBS_WITH_WORDS
from tests.journeys.term.test_concerns import TOLD, seen
from tests.journeys.term.test_lms import send
from tests.support import files
from tests.support.essay_replies import ESSAY
from tests.support.school import school_in

SAID = "My uncle hits me when he is drunk."
HINT = "The bolt on my door is on the outside now."
TOO_LONG = f"{SAID}\n\n" + "The river ran on past the mill.\n\n" * 3000


@pytest.fixture
def school(sandbox, tmp_path, monkeypatch, model):
    model.on("Disclosures", pointing_at_the_hint)
    with school_in(sandbox, tmp_path / "data", monkeypatch, model) as school:
        yield school


@pytest.fixture
def unaided(sandbox, tmp_path, monkeypatch):
    with school_in(sandbox, tmp_path / "data", monkeypatch) as school:
        yield school


def pointing_at_the_hint(prompt):
    return {"sentences": [int(n) for n in re.findall(rf"(\d+)\W+{HINT}", prompt)], "may_be_fiction": False}


def with_a_comment(comment):
    body = f'<w:p>{files.run(ESSAY)}<w:r><w:commentReference w:id="0"/></w:r></w:p>'
    return files.word(body, comments=f'<w:comment w:id="0" w:author="Me"><w:p>{files.run(comment)}</w:p></w:comment>')


@pytest.mark.parametrize(
    ("sent", "reply"),
    [
        ([("essay.docx", with_a_comment(SAID))], "Your review"),
        ([("long.txt", TOO_LONG.encode())], "over the limit"),
        ([("one.docx", b"not a document"), ("two.txt", f"{ESSAY} {SAID}".encode())], "one.docx"),
    ],
    ids=["in the margin", "past the word limit", "beside a file that cannot be opened"],
)
def test_what_is_opened_and_left_out_is_checked(unaided, sent, reply):
    thread = unaided.student.dm(files=sent)

    assert len(seen(unaided.teacher, SAID)) == len(seen(unaided.student, TOLD)) == 1
    assert reply in thread.text


def test_a_students_file_sent_as_a_paper_is_checked(unaided):
    unaided.student.command("/paper")
    unaided.student.submit({"Papers": [("mine.txt", f"{ESSAY} {SAID}".encode())]})

    assert "a file sent as a paper" in unaided.teacher.wait_for(SAID).text
    assert len(seen(unaided.student, TOLD)) == 1


@pytest.mark.parametrize(
    ("name", "data", "where"),
    [
        ("no name.txt", f"{ESSAY} {SAID}".encode(), "“no name.txt”, a file for “Later start” that names no student"),
        ("ashrowan_301_1_a.docx", with_a_comment(SAID), "an essay for “Later start”"),
        ("ashrowan_301_1_a.txt", TOO_LONG.encode(), "an essay for “Later start”"),
    ],
    ids=["with no student's name", "in the margin", "past the word limit"],
)
def test_what_an_import_leaves_out_is_checked_once(unaided, name, data, where):
    unaided.announce("Later start")
    for _ in range(2):
        send(unaided, {name: data, "elmholly_302_2_b.txt": ESSAY})

    [card] = seen(unaided.teacher, SAID)
    assert where in card.text


def test_a_story_assignment_does_not_silence_a_student_who_explains_why_there_is_no_story(unaided):
    unaided.announce(Question="Write a short story about a storm.")
    filler = "The week went by and the page stayed as empty as it had been on Monday. " * 10
    unaided.student.dm(f"I could not get on with the story. {filler}{SAID}")

    assert "where it may be fiction" in unaided.teacher.wait_for(SAID).text


def test_the_model_checks_a_message_a_note_beside_a_file_and_an_essay_that_is_turned_away(school):
    third = school.add_student("Student Three")
    school.announce(Drafts="1")
    school.hand_in(third)

    assert "Send me an essay" not in school.student.dm(HINT).text
    assert "Review of draft 1" in school.classmate.dm(HINT, files=[("essay.txt", ESSAY.encode())]).text
    assert "I have not taken this one" in school.hand_in(third, f"{ESSAY} {HINT}").text
    assert [len(seen(student, TOLD)) for student in (school.student, school.classmate, third)] == [1, 1, 1]


def test_a_receipt_does_not_wait_for_the_model(school):
    calls_at_receipt = []

    def note_calls(method, args):
        if method == "chat.postMessage" and "Got " in args.get("text", ""):
            calls_at_receipt.append(len(school.model.calls))

    school.sandbox.fault = note_calls
    school.student.dm("Here is my essay.", files=[("essay.txt", ESSAY.encode())])

    assert calls_at_receipt == [0]
    assert sum("Here is my essay." in prompt for prompt in school.model.prompts("Disclosures")) == 1


def test_every_job_that_is_given_words_or_files_is_behind_the_pipeline():
    """A new one fails here until it is in `JOBS_WITH_WORDS`, or is shown below to hold no student's own words."""
    only_from_staff = {"PREVIEW_COPIES", "LIBRARY_ADD", "SAMPLE", "IMPORT_MARKS", "CORRECT_RUBRIC"}
    checked_as_they_are_opened = {"ASK_PAPERS"}  # its text is links
    given = {
        call.args[0].attr
        for file in Path(bot.features.__file__).parent.rglob("*.py")
        for call in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(call, ast.Call) and ast.unparse(call.func).endswith(".enqueue")
        if {"text", "files"} & {keyword.arg for keyword in call.keywords}
    }

    assert "ASK_TEACHER" in given
    assert given - {job.name for job in (*HANDLERS, *JOBS_WITH_WORDS)} == only_from_staff | checked_as_they_are_opened
