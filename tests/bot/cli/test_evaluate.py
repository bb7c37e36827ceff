import csv
import json
import re
import tempfile

import pytest

from graphs.marking import Example
from graphs.marking.evaluation import Trial, baselines, stages
from graphs.marking.regression import student_t
from tests.bot.cli.test_commands import with_model  # noqa: F401
from tests.graphs.marking.test_few_marks import RUBRIC, marked
from tests.support.essay_replies import synthesis

TEXT = "The quokka council should mend the bridge. Every day {} families cross it, and the detour takes an hour."


@pytest.fixture
def sheet(tmp_path):
    (tmp_path / "r.csv").write_text("Criterion,Top (20),Low (0)\nIdeas,Deep,Thin\n")
    (tmp_path / "last.txt").write_text(TEXT.format(17))
    rows = [(TEXT.format(n), "", n - 4 - n % 2, ("Day", "evening")[n % 2]) for n in range(10, 17)]
    with (tmp_path / "m.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("Text", "File", "Total", "Group"), *rows, ("", "last.txt", 12, "Evening.")])


def test_a_models_bias_is_reported_before_and_after_five_marks(rubricate, with_model, sheet, tmp_path, monkeypatch):  # noqa: F811
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    with_model.on("Synthesis", lambda prompt: synthesis(int(re.search(r"(\d+) families", prompt)[1]) / 20)(prompt))
    code, output, errors = rubricate("evaluate", "m.csv", "--rubric", "r.csv", "--json", "--out", "charts")
    assert code == 0, errors
    result = json.loads(output)
    none, five = result["stages"]

    assert (none["bias"], five["marks"]) == (4.5, 5) and abs(five["bias"]) < 0.5 < five["qwk"]
    assert [(g["group"], g["essays"], g["bias"]) for g in none["groups"]] == [("Day", 4, 4), ("evening", 4, 5)]
    assert result["tokens_per_essay"] > 0 and "Marked 8 of 8" in errors
    assert (tmp_path / "charts" / "evaluation.png").read_bytes().startswith(b"\x89PNG")
    holding = {path.name for path in tmp_path.rglob("*") if path.is_file() and b"quokka" in path.read_bytes()}
    assert holding == {"m.csv", "last.txt"}


def test_a_model_that_gives_no_marks_is_not_passed_off_as_measures(rubricate, with_model, sheet):  # noqa: F811
    with_model.on("Synthesis", {"nonsense": True})
    code, output, errors = rubricate("evaluate", "m.csv")
    assert (code, output) == (2, "") and "no marks for 8 of 8" in errors and "could not be read" in errors


def test_with_no_model_the_report_says_what_got_no_mark(rubricate, sheet):
    output = rubricate("evaluate", "m.csv", "--total", "20")[1]
    assert "8 essays out of 20, with no model" in output and "“Argument”, “Evidence” got no mark" in output
    assert all(row in output for row in ("After 5 of your marks", "Word count", "Class average", "Day (4)"))


def test_an_essays_own_mark_never_reaches_its_fit():
    trials = [Trial(example, 300) for example in marked(31, noise=1)]
    changed = [Trial(trials[0].example.model_copy(update={"marks": dict.fromkeys("ABCD", 0)}), 300), *trials[1:]]
    for before, after in zip(stages(RUBRIC, trials, 40), stages(RUBRIC, changed, 40), strict=True):
        assert (after.points[0], after.essays) == ((0, before.points[0][1]), 31)


def test_word_count_wins_where_marks_follow_length():
    found = baselines(RUBRIC, [Trial(Example(total=n / 20), 2**n) for n in range(1, 20)], 40)
    assert found["word_count"].qwk > 0.99 and found["class_average"].qwk < 0


@pytest.mark.parametrize(("freedom", "table"), [(2, 4.303), (5, 2.571), (30, 2.042)])
def test_small_groups_get_students_wider_interval(freedom, table):
    assert student_t(1.96, freedom) == pytest.approx(table, rel=0.04)
