"""A matrix's cells: what the model is shown, what is kept of its answers, and what is paid for."""

import re

import pytest

from bot.actions.read_paper import read_paper
from graphs.matrix.columns import STANDARD, Column, columns_for
from graphs.matrix.figures import unquoted_figures
from graphs.matrix.row import fill_row
from storage.documents import from_text
from storage.errors import Refused
from tests.support.model_server import Failure
from tests.support.paper_replies import cell_answers
from tests.support.studies import TRIAL

TABLE = """<h1>Gloves and Blisters</h1><p>We gave gloves to half of the rowers, and Table 1 has what followed.</p>
<table><caption>Table 1. Injuries in the season</caption>
<tr><th>Injury</th><th>Gloves (n = 41)</th><th>Bare (n = 39)</th></tr>
<tr><td>Sprains</td><td>2</td><td>3</td></tr><tr><td>Blisters</td><td>7</td><td>19</td></tr></table>"""
BLISTERS = Column("Blisters", "How many had blisters?")
FILLER = "\n\n".join(f"On day {n} the weather was mild, and the walkers went round the park. " * 8 for n in range(60))
LONG = TRIAL.replace("Discussion", f"{FILLER}\n\nThe money came from a wealthy aunt.\n\n{FILLER}\n\nDiscussion")


def pointing(words, answer):
    def reply(prompt):
        found = re.findall(rf"^\[(\d+)\] .*{words}", prompt, re.MULTILINE)
        return {"cells": [{"number": 1, "sentences": [int(n) for n in found], "answer": answer if found else ""}]}

    return reply


def blisters(session):
    return fill_row(session, read_paper("gloves.html", TABLE.encode()), "gloves.html", [BLISTERS])


@pytest.mark.parametrize(
    ("answer", "quotation", "missing"),
    [
        ("12.50 (SD 3.1) against 9", "Walk | 12.5 ± 3.1 | 9.0", []),
        ("1250 adults, p = 0.04", "Of 1,250 adults (P=.04)", []),
        ("1,250 adults, 0.5 mg", "1 250 adults had 0,5 mg", []),
        ("0.82", "a ratio of 0·82", []),
        ("126 rowers in 8 boats", "One hundred and twenty-six rowers in eight boats", []),
        ("HbA1c fell by 0.4 (−0.6 to -0.2)", "It changed by –0.4 (−0.6 to −0.2)", []),
        ("0 against 3-5", "None fell, against 3 to 5", []),
        ("About 13", "12.5", ["13"]),
        ("80 rowers", "41 and 39 rowers", ["80"]),
        ("25", "125 of 2.5", ["25"]),
        ("−5 points", "3-5 points", ["−5"]),
        ("Twelve fell, or 103", "Eleven of 10³ fell", ["103", "Twelve"]),
    ],
)
def test_a_figure_may_be_written_another_way_but_not_changed(answer, quotation, missing):
    assert unquoted_figures(answer, quotation) == missing


def test_a_tables_row_is_quoted_with_its_caption_and_header(session, model_server):
    model_server.on("CellAnswers", pointing("Blisters \\|", "7 of 41 with gloves, and 19 of 39 without"))
    [cell] = blisters(session).cells
    assert cell.answer == "7 of 41 with gloves, and 19 of 39 without"
    heading, row = cell.passages
    assert heading.text.startswith("Table 1.") and heading.text.endswith("Bare (n = 39)")
    assert (row.text, row.page) == ("Blisters | 7 | 19", 1)


def test_a_figure_that_is_not_quoted_is_sent_back_once(session, model_server):
    model_server.on("CellAnswers", pointing("Blisters \\|", "26 in all"), pointing("Blisters \\|", "7 and 19"))
    assert blisters(session).cells[0].answer == "7 and 19"
    assert "“26 in all” has figures that are not in" in model_server.prompts("CellAnswers")[1]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (pointing("Sprains", "7 and 19"), "not borne out"),
        ({"cells": [{"number": 1, "sentences": [900], "answer": "Many"}]}, "not borne out"),
        ({"cells": []}, "not borne out"),
        (Failure(401), "API key"),
    ],
)
def test_a_cell_with_no_sound_answer_holds_the_nearest_passage_and_claims_nothing(session, model_server, reply, cause):
    model_server.on("CellAnswers", reply)
    row = blisters(session)
    assert row.cells[0].answer is None and "Blisters | 7 | 19" in row.cells[0].passages[0].text
    assert cause in row.notes[0]


def test_not_reported_is_said_only_when_all_has_been_read(session, model_server):
    model_server.on("CellAnswers", pointing("sponsored", "The sponsor"))
    document = from_text(LONG)
    [cell] = fill_row(session, document, "long.txt", [Column("Paid", "Who was the sponsor?")]).cells
    read = "".join(model_server.prompts("CellAnswers"))
    assert (cell.answer, cell.passages) == ("not reported", [])
    assert all(f"[{sentence.number}] " in read for sentence in document.body_sentences)


def test_a_small_context_reads_the_paper_in_parts(session, model_server):
    model_server.fault = lambda call: Failure(400, "context size") if len(call.prompt) > 12_000 else None
    model_server.on("CellAnswers", pointing("wealthy aunt", "An aunt"))
    assert fill_row(session, from_text(LONG), "long.txt", [Column("Paid", "Sponsor?")]).cells[0].answer == "An aunt"


def test_a_new_column_pays_only_for_itself_and_for_the_passages_near_it(session, model_server):
    model_server.on("CellAnswers", cell_answers)
    first = fill_row(session, from_text(LONG), "long.txt", STANDARD)
    again = fill_row(session, from_text(LONG), "long.txt", columns_for(["Was there an actigraph?"]))
    _, added = model_server.prompts("CellAnswers")
    assert again.cells[:5] == first.cells and "wrist actigraph" in again.cells[5].answer
    assert re.findall(r"^Q\d.*", added, re.MULTILINE) == ["Q1. Was there an actigraph?"]
    assert len(added) < len(LONG) / 4


def test_with_no_model_every_cell_holds_the_nearest_passage(no_model):
    row = fill_row(no_model, from_text(TRIAL), "trial.txt", columns_for(["How was sleep recorded?"] * 2))
    nearest = [" ".join(passage.text for passage in cell.passages[:1]) for cell in row.cells]
    words = ["We aimed", "We randomised", "212", "24 minutes longer", "rule out", "actigraph"]
    assert [word in text for word, text in zip(words, nearest, strict=True)] == [True] * 6
    assert {cell.answer for cell in row.cells} == {None} and "No language model" in row.notes[0]


@pytest.mark.parametrize("questions", [[" "], [f"Why {n}?" for n in range(26)]])
def test_an_empty_question_or_too_many_are_refused(questions):
    with pytest.raises(Refused):
        columns_for(questions)
