"""What each release stored still opens. If one of these fails, mend the code: the folders are never made again."""

import csv
import json
import shutil
from importlib.metadata import version
from pathlib import Path

import pytest
from sqlalchemy import select

from bot.sandbox.slack_objects import Message
from bot.services import open_library
from graphs.rubrics import Rubric
from storage.records.classwork import assignment_named
from storage.records.runs import Run
from tests.stored.make import DISCLOSURE, GRADED, add_graded_student
from tests.stored.names import stored_names

HERE = Path(__file__).parent

each_release = pytest.mark.parametrize("release", sorted(folder.name for folder in HERE.glob("[0-9]*")))
# These buttons now also carry what they were drawn for. `test_which_draft_counts.py` presses them without that.
ON_A_CASE = ("accept_draft", "allow_draft", "approve", "edit", "keep_grade", "reject", "reply", "send_back")
LENGTHENED = {"value adjust *|?|?", "value release ?", *(f"value {action} ?" for action in ON_A_CASE)}
WITH_GRADES = sorted(file.parent.name for file in HERE.glob("*/grades.csv"))


def restore(release, app, people):
    """Put the data and the messages back as they were, with no events."""
    shutil.copytree(HERE / release / "data", app.data_dir)
    student = add_graded_student(people)
    restore_messages(people.sandbox, HERE / release / "messages.jsonl")
    return student


def restore_messages(sandbox, file):
    for message in (Message(**json.loads(line)) for line in file.read_text().splitlines()):
        channel = sandbox.channels[message.channel]
        channel.by_ts[message.ts] = message
        channel.threads.setdefault(message.root_ts, []).append(message)


def test_this_release_has_its_folder():
    assert (HERE / version("rubricate")).is_dir(), "run `python -m tests.stored.make`"


@each_release
def test_no_stored_name_has_gone(release):
    assert set((HERE / release / "names.txt").read_text().splitlines()) - stored_names() <= LENGTHENED


@each_release
def test_the_paused_review_and_the_unfinished_jobs_are_finished(release, app, sandbox, people, model):
    restore(release, app, people)
    paused, queued = (person.messages()[0].thread for person in (people.student, people.classmate))
    assert "Total" not in paused.text + queued.text

    app.start(model)
    queued.wait_for_file("city-trees-2 - review.docx")
    app.settle()
    assert queued.text.count("Total: 32 / 40") == 2
    assert len(model.prompts("Synthesis")) == 1  # the half-done review had its draft already

    # Sending it back resumes the graph from its checkpoint, which approving alone would not show.
    people.teacher.click(people.teacher.wait_for("The quality loop ran out", "CTEACHERS"), "Send back")
    people.teacher.submit({"Guidance": "Name the objection about bus timetables."})
    assert "Round 5" in paused.wait_for("Total: 32 / 40").text
    app.settle()
    assert "bus timetables" in model.prompts("Synthesis")[-1]
    assert app.db.all(select(Run.state)) == ["done"] * (3 + (release in WITH_GRADES))

    assert Rubric.model_validate(assignment_named(app.db, "School day").rubric).criteria
    with open_library(app.settings, app.db) as library:
        assert "sleep" in library.search("how long teenagers rest")[0].text


@pytest.mark.parametrize("release", WITH_GRADES)
def test_a_teachers_grade_an_open_question_and_a_concern_are_kept(release, app, people, model):
    student, teacher = restore(release, app, people), people.teacher
    app.start(model)

    teacher.command("/grades", GRADED)
    app.settle()
    [sheet] = (file for message in teacher.messages() for file in message.files if file.name.endswith(".csv"))
    now = {row["Name"]: row for row in csv.DictReader(sheet.data.decode("utf-8-sig").splitlines())}
    then = list(csv.DictReader((HERE / release / "grades.csv").read_text("utf-8-sig").splitlines()))
    (questioned,) = (row for row in then if row["Thesis"] == "2")
    questioned["Status"] = "Approved by Teacher One"  # 0.2.0 called it provisional while a question was open
    assert all(row.items() <= now[row["Name"]].items() for row in then)

    teacher.click(teacher.wait_for("Where should my thesis go?", "CTEACHERS"), "Reply")
    teacher.submit({"Your reply": "In the first paragraph."})
    student.wait_for("In the first paragraph.")

    assert "1 concern to follow up" in teacher.open_home().text
    teacher.click(teacher.wait_for(DISCLOSURE), "I have followed this up")
    app.settle()
    assert "concern to follow up" not in teacher.open_home().text
