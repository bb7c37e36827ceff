"""What could be something other than a whole draft is asked about, or refused by name. The texts are model-written."""

import pytest

from bot.features.intake import stated_intent
from bot.features.reviews.ids import ReviewJob
from tests.graphs.citations.test_look_ups import BATS, crossref, listing, settings_for  # noqa: F401
from tests.journeys.term.test_asking_a_paper import HOW, send
from tests.journeys.term.test_intake import words
from tests.support.classroom import RUBRIC
from tests.support.essay_replies import ESSAY, GOOD_ESSAY
from tests.support.school import draft, school_in
from tests.support.studies import TRIAL

LETTER = (
    "Hello Mr Okafor,\n"
    + "Our team reached the regional final, and the coach has had us training every evening until nine. " * 9
    + "I haven't been able to finish the essay. Could I have an extension until Friday?\nThanks,\nMaya"
)
LONG = "\n\n".join([ESSAY, GOOD_ESSAY, draft(2), draft(3)])
NOTES = ("notes.txt", b"Look up the bus times, ask about the survey, and find the page with the sleep figures. " * 6)


def submit_thread(school):
    school.student.click(school.announcement, "Submit")
    return school.student.wait_for("here: reply in this thread").thread


def edit(school, message, text):
    school.sandbox.edit(message.raw, text, [], None)
    school.settle()


def used(school):
    return school.work(school.student).used


@pytest.mark.parametrize("paste", [ESSAY, LONG], ids=["short", "split by Slack"])
def test_a_paste_with_a_rubric_attached_is_the_essay(unaided, paste):
    unaided.announce()
    thread = unaided.student.dm(paste, files=[("from class.csv", RUBRIC[1])])
    unaided.student.click(thread.wait_for("a draft or a question?"), "It is draft 1")
    assert f"{words(paste)}. Draft 1" in thread.wait_for("reads as a rubric, so I left it out").text
    assert used(unaided) == 1 and "used no draft" not in thread.text


@pytest.mark.parametrize(
    ("pressed", "taken"), [("The pasted text", ESSAY), ("The file", NOTES[1].decode())], ids=["paste", "file"]
)
def test_a_paste_with_another_file_is_asked_about_once(unaided, pressed, taken):
    student = unaided.student
    unaided.announce("Other")
    unaided.announce()
    thread = student.dm(ESSAY, files=[NOTES])
    student.click(thread.wait_for("Which is the essay?"), pressed)
    student.click(thread.wait_for("Which assignment"), "Later start")
    assert f"{words(taken)}. Draft 1" in thread.text


@pytest.mark.parametrize(
    "note", ["Here it is, after a lot of practice.", LETTER, ESSAY], ids=["note", "letter", "copy"]
)
def test_a_file_with_a_note_or_a_copy_of_itself_is_taken_at_once(unaided, note):
    unaided.announce()
    assert "Draft 1" in unaided.student.dm(note, files=[("essay.txt", ESSAY.encode())]).text


def test_nothing_is_handed_in_from_a_papers_thread_unasked(unaided):
    student = unaided.student
    unaided.announce()
    thread = send(student)
    student.reply(thread, f"{ESSAY} {HOW}")
    assert "too long for a question" in thread.bot_messages[-1].text
    student.reply(thread, "Please delete my data")
    assert thread.bot_messages[-1].buttons == ["Delete my work"]

    student.reply(thread, files=[("second.txt", TRIAL.replace("wrist", "ankle").encode())])
    student.click(thread.wait_for("or another paper?"), "Extract a knowledge graph")
    student.reply(thread, HOW)
    assert "ankle actigraph" in thread.bot_messages[-1].text

    student.reply(thread, files=[("essay.txt", ESSAY.encode())])
    student.click(thread.wait_for("or another paper?"), "Review it as an essay")
    assert thread.bot_messages[-1].buttons == ["Later start", "Just practice"] and used(unaided) == 0


def test_a_letter_a_part_practice_and_two_copies_use_no_draft(unaided):
    student, essay = unaided.student, ("essay.txt", ESSAY.encode())
    unaided.announce()
    assert "a draft or a question?" in student.dm(LETTER).text
    assert "assignment, or practice?" in student.dm("Only for practice!", files=[essay]).text
    assert "“essay.txt”, “new.txt”" in student.dm(files=[essay, ("new.txt", draft(2).encode())]).text
    thread = student.dm(f"(1/2) {ESSAY}")
    assert "one part" in thread.text
    student.reply(thread, "Don’t count this one", files=[essay])
    assert used(unaided) == 0

    student.click(thread.wait_for("Shall I hand it in?"), "It is draft 1")
    student.reply(thread, GOOD_ESSAY)  # a thorough rewrite, which with no model could be anything
    student.click(thread.wait_for("a draft or a question?"), "It is draft 2")
    student.reply(thread, files=[essay, ("more.txt", GOOD_ESSAY.encode())])
    assert used(unaided) == 3


@pytest.mark.parametrize(
    ("text", "is_one"),
    [
        (LETTER, True),
        ("hi miss, sorry to bother you. i was ill all week so my essay will be a bit late", True),
        ("I'm so sorry, I couldn't finish it. I can hand it in on Monday if that helps.", True),
        ("Dear Principal,\nStudents need more time to eat. I would be grateful for a reply.\nSincerely,\nAn", False),
        ("Dear Editor, the town should get an extension of the tram. Let me know your view. Thank you.", False),
        ('She wrote, "Sorry to bother you, I could not finish it, could I have an extension?" and hid.', False),
    ],
)
def test_a_letter_that_is_the_set_task_is_an_essay(text, is_one):
    assert stated_intent.is_a_letter(text) == is_one


@pytest.mark.parametrize(
    ("line", "part", "practice"),
    [
        ("Part one of two", True, False),
        ("Here's the rest:", True, False),
        ("2/2", True, False),
        ("this is a practice run", False, True),
        ("Not for the assignment", False, True),
        ("Part 1: The Problem", False, False),
        ("The first half of the century", False, False),
        ("The key to success is practice.", False, False),
        ("3/4/2026", False, False),
    ],
)
def test_a_line_around_a_paste_is_a_note_only_if_it_says_so(line, part, practice):
    for text in (f"{line}\n{ESSAY}", f"{ESSAY}\n{line}"):
        assert (stated_intent.says_a_part(text, pasted=True), stated_intent.says_practice(text, pasted=True)) == (
            part,
            practice,
        )


def test_picking_an_assignment_settles_nothing_else_and_can_be_undone(unaided):
    student = unaided.student
    unaided.announce("Other")
    unaided.announce()
    thread = student.dm(ESSAY)
    student.click(thread.wait_for("Which assignment"), "Other")
    student.click(thread.wait_for("Draft 1"), "Withdraw")
    student.reply(thread, ESSAY)
    student.click(thread.wait_for("Which assignment"), "Later start")
    assert used(unaided) == 1

    thread = student.dm(ESSAY[:1000])
    student.click(thread.wait_for("Which assignment"), "Later start")
    assert "Is it the whole draft?" in thread.text and used(unaided) == 1


@pytest.mark.parametrize("paste", [ESSAY, LONG], ids=["short", "split by Slack"])
def test_an_edit_to_a_hand_in_is_said_once_not_to_count(unaided, paste):
    unaided.announce()
    thread = unaided.student.dm(paste)
    unaided.student.click(thread.wait_for("a draft or a question?"), "It is draft 1")
    message = thread.messages[0]
    edit(unaided, message, message.raw.text)  # as when a link unfurls
    assert "edit does not count" not in thread.text
    for ending in (" The end.", " Truly the end."):
        edit(unaided, message, message.raw.text + ending)
    assert thread.text.count("edit does not count") == 1 and used(unaided) == 1


@pytest.mark.parametrize("then", ["withdrawn", "overtaken", "left"])
def test_a_look_up_speaks_only_of_the_latest_draft(crossref, sandbox, tmp_path, monkeypatch, then):  # noqa: F811
    essay = listing(f"{BATS} doi:10.5555/bats(4)1", body=f"{ESSAY} Bats know this (Pryce, 2009).")
    with school_in(sandbox, tmp_path / "data", monkeypatch, **settings_for(crossref)) as school:
        school.announce()
        held, enqueue = [], school.enqueue
        school.enqueue = lambda job: held.append(job) if job.name == ReviewJob.LOOK_UP else enqueue(job)
        thread = school.hand_in(school.student, essay)
        if then == "withdrawn":
            school.student.click(thread.wait_for("Draft 1 of 3"), "Withdraw")
        elif then == "overtaken":
            school.hand_in(school.student)
        enqueue(held[0])
        school.settle()
        assert ("Retracted work" in thread.text) == (then == "left")
