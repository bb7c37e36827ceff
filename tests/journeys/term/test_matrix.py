"""A literature matrix in its thread."""

import io

import openpyxl

from tests.support.model_server import Failure
from tests.support.paper_replies import PAPER_TEXT, cell_answers, script_paper
from tests.support.studies import HISTORY, TRIAL


def latest_sheet(thread):
    sheets = [file for message in thread.messages for file in message.files if file.name == "matrix.xlsx"]
    return list(openpyxl.load_workbook(io.BytesIO(sheets[-1].data)).active.values)


def test_a_reply_adds_a_column_and_a_file_adds_a_row_and_each_pays_only_for_that(school):
    script_paper(school.model)
    student = school.student
    student.command("/paper", channel="CCLASS")
    student.submit({"Papers": [("walks.txt", TRIAL.encode()), ("birds.txt", PAPER_TEXT.encode())]})
    thread = student.wait_for("Literature matrix of 2 papers", "CCLASS").thread
    assert [file.name.split(".")[-1] for file in thread.messages[-1].files] == ["xlsx", "bib", "ris"]

    school.classmate.reply(thread, "Is it about birds?")
    student.reply(thread, "Thanks!")
    student.reply(thread, "Please add this:\n- Was there an actigraph?")
    added = school.model.prompts("CellAnswers")[2:]
    assert len(added) == 2 and all("Q1. Was there an actigraph?\n</questions>" in prompt for prompt in added)
    assert "Sleep was recorded with a wrist actigraph" in thread.text and ": not reported" in thread.text
    assert latest_sheet(thread)[0][5:] == ("Limits", "Was there an actigraph?", "Notes")

    student.reply(thread, files=[("salt.txt", HISTORY.encode())])
    assert len(school.model.prompts("CellAnswers")) == 5
    assert latest_sheet(thread)[3][0::6] == ("Salt and Credit in a Northern Port", "not reported")


def test_a_row_that_the_model_failed_says_so_and_can_be_tried_again(school):
    script_paper(school.model)
    school.model.on("CellAnswers", lambda prompt: Failure(400) if "Salt" in prompt else cell_answers(prompt))
    school.student.command("/paper", channel="CCLASS")
    school.student.submit({"Papers": [("walks.txt", TRIAL.encode()), ("salt.txt", HISTORY.encode())]})
    result = school.student.wait_for("hold only the nearest passage", "CCLASS")
    assert latest_sheet(result.thread)[2][1].startswith("Nearest passage (p. 1)")

    school.model.on("CellAnswers", cell_answers)
    school.classmate.click(result, "Try again")
    assert len(school.model.prompts("CellAnswers")) == 2
    school.student.click(result, "Try again")
    assert len(school.model.prompts("CellAnswers")) == 3
    assert "Nearest" not in str(latest_sheet(result.thread))
