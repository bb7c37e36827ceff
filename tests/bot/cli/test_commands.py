"""The essay commands, as a terminal runs them."""

import csv
import itertools
import json

import docx
import pytest

from bot.classroom.courses import Courses
from storage.records.courses import Course
from tests.support import files
from tests.support.essay_replies import ESSAY, EXAMPLES, GOOD_ESSAY, QUESTION, script_escalation
from tests.support.shared import DATA, needs_shared
from tests.support.terminal import objects

LATER, RUBRIC = EXAMPLES / "later-start.txt", EXAMPLES / "rubric.csv"


@pytest.fixture
def with_model(model, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    return model


def test_review_prints_one_object_an_input_and_a_refusal_stops_no_other(rubricate, tmp_path):
    (tmp_path / "a.docx").write_bytes(files.docx(f"树 🙂 {ESSAY}"))
    (tmp_path / "empty.txt").write_text(" ")
    code, output, errors = rubricate("review", "empty.txt", "missing.txt", "a.docx", "--json")
    empty, missing, result = objects(output)
    text = rubricate("read", "a.docx")[1]

    assert code == 2
    assert (list(empty), missing["file"]) == (["file", "error"], "missing.txt")
    assert "no essay" in errors and "Traceback" not in errors
    assert (result["status"], result["total"], result["max"]) == ("degraded", None, 40)
    assert {criterion["source"] for criterion in result["criteria"]} == {"measured", None}
    assert result["comments"] and all(text[c["start"] : c["end"]] == c["quote"] for c in result["comments"])
    assert result["rounds"][0]["issues"] == [] and result["concern"] is None
    assert {claim["verdict"] for claim in result["claims"]} == {"unverified"}


def test_review_points_to_a_disclosure_of_harm(rubricate, tmp_path):
    (tmp_path / "a.txt").write_text(f"{ESSAY} My dad hits me.")
    [found] = objects(rubricate("review", "a.txt", "--json")[1])[0]["concern"]["sentences"]

    assert found["quote"] == rubricate("read", "a.txt")[1][found["start"] : found["end"]] == "My dad hits me."
    assert "at risk of harm. Nobody has been told\n  “My dad hits me.”" in rubricate("review", "a.txt")[1]


def test_review_prints_for_a_reader_and_writes_the_word_file(rubricate, with_model, tmp_path):
    code, output, _ = rubricate("review", LATER, "--rubric", RUBRIC, "--question", QUESTION, "--out", "marked")

    assert code == 0
    assert "274 words, passed" in output and "Total: 13 / 16" in output
    assert list(docx.Document(next((tmp_path / "marked").iterdir())).comments)


def test_stats_reports_the_loops_health(rubricate, with_model):
    rubricate("review", LATER)
    script_escalation(with_model)
    assert objects(rubricate("review", EXAMPLES / "city-trees.txt", "--json")[1])[0]["status"] == "escalated"
    [health] = objects(rubricate("stats", "--json")[1])

    assert (health["runs"], health["attempts_a_run"], health["escalations"]) == (2, 2.5, 1)
    assert health["pass_rate_by_round"] == {"1": 0.5, "2": 0, "3": 0, "4": 0}
    assert (health["retries"], health["retries_that_helped"]) == (3, 0)
    assert "round 1 50%" in rubricate("stats")[1]


def test_an_assignment_scales_its_rubric_and_exports_a_sheet(rubricate, with_model):
    rubricate("assignment", "add", "Sleep", "--rubric", RUBRIC, "--question", QUESTION, "--total", 10)
    [result] = objects(rubricate("review", LATER, "--assignment", "sleep", "--json")[1])

    assert (result["total"], result["max"]) == (8.12, 10)
    assert QUESTION in with_model.prompts("Synthesis")[0]
    assert rubricate("grades", "Sleep")[1].startswith("Name,Email,Thesis,Evidence,Other views,Language,Total")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("review", LATER, "--assignment", "Nothing"), "Nothing"),
        (("review", LATER, "--rubric", "none.csv"), "none.csv could not be opened"),
        (("assignment", "add", "A", "--spelling", "martian"), "--spelling is not valid"),
        (("grades", "Nothing"), "Nothing"),
    ],
)
def test_a_refusal_exits_2_with_its_cause(rubricate, arguments, cause):
    code, output, errors = rubricate(*arguments)

    assert (code, output) == (2, "")
    assert cause in errors


@needs_shared
def test_imported_marks_let_a_teachers_own_criterion_be_marked_with_no_model(rubricate, tmp_path):
    (tmp_path / "r.csv").write_text("Criterion,Top (5),Low (1)\nMy standard,Fluent,Broken\n")
    (tmp_path / "good.txt").write_text(GOOD_ESSAY)
    rubricate("assignment", "add", "Own", "--rubric", "r.csv")

    def mark():
        return objects(rubricate("review", "good.txt", "--assignment", "Own", "--json")[1])[0]["criteria"][0]

    assert mark()["score"] is None
    with (DATA / "ellipse.jsonl").open() as rows, (tmp_path / "m.csv").open("w", newline="") as sheet:
        marked = [(row["text"], row["scores"]["overall"]) for row in map(json.loads, itertools.islice(rows, 40))]
        csv.writer(sheet).writerows([("Text", "My standard"), *marked])

    assert "Imported 40" in rubricate("marks", "import", "Own", "m.csv")[1]
    assert (mark()["source"], mark()["score"] > 3) == ("calibrated", True)


@needs_shared
def test_every_sample_document_is_reviewed_or_refused_by_name(rubricate):
    documents = sorted(path for path in (DATA / "documents").rglob("*") if path.is_file())
    results = objects(rubricate("review", *documents, "--json")[1])

    assert [result["file"] for result in results] == list(map(str, documents))
    assert all("status" in result or len(result["error"]) > 20 for result in results)
    assert {"status" in result for result in results} == {True, False}


def test_five_imported_essays_take_off_the_models_bias(rubricate, with_model, tmp_path):
    (tmp_path / "r.csv").write_text("Criterion,Top (20),Low (0)\nIdeas,Deep,Thin\n")
    rubricate("assignment", "add", "Own", "--rubric", "r.csv")
    with (tmp_path / "m.csv").open("w", newline="") as sheet:
        csv.writer(sheet).writerows([("text", "total"), *((f"{ESSAY} I wrote {n} drafts.", 9) for n in range(5))])

    assert "I marked 5 of your essays" in rubricate("marks", "import", "Own", "m.csv")[1]
    (mark,) = objects(rubricate("review", LATER, "--assignment", "Own", "--json")[1])[0]["criteria"]
    assert (mark["model_score"], mark["score"], mark["source"]) == (15, 9, "calibrated")
    assert not any("teacher's marks" in prompt for prompt in with_model.prompts("Synthesis"))


def test_with_two_courses_a_command_is_told_which_and_keeps_to_it(rubricate, db, tmp_path, monkeypatch):
    monkeypatch.setenv("RUBRICATE_DATA_DIR", str(tmp_path))
    for course_id, name in (("first", "Biology"), ("second", "History")):
        Courses(db).save(Course(id=course_id, owner="", name=name), {})

    code, _, errors = rubricate("assignment", "add", "Sleep")
    assert (code, "Name the course" in errors) == (2, True)
    rubricate("assignment", "add", "Sleep", "--course", "biology", "--total", "20")
    rubricate("assignment", "add", "Sleep", "--course", "History", "--rubric", RUBRIC)
    rubricate("library", "add", EXAMPLES / "reading.md", "--course", "History")

    assert [course["name"] for course in objects(rubricate("courses", "--json")[1])] == ["Biology", "History"]
    assert rubricate("grades", "Sleep")[0] == 2
    assert "Thesis" in rubricate("grades", "Sleep", "--course", "History")[1]
    assert "Thesis" not in rubricate("grades", "Sleep", "--course", "Biology")[1]
    listed = [objects(rubricate("library", "list", "--json", "--course", name)[1]) for name in ("Biology", "History")]
    assert list(map(len, listed)) == [0, 1]
    essay = EXAMPLES / "later-start.txt"
    for command in (("review", essay), ("overlap", essay), ("brief", "Why?"), ("library", "search", "sleep")):
        code, output, errors = rubricate(*command)
        assert (code, output, "Name the course" in errors) == (2, "", True)
