import json

import typer
from typer.testing import CliRunner

from bot.cli.read import read
from bot.cli.rubric import rubric
from tests.support.files import docx


def run(command, *arguments):
    app = typer.Typer()
    app.command()(command)
    return CliRunner().invoke(app, list(map(str, arguments)))


def test_read_prints_the_text_that_offsets_index(tmp_path):
    (file := tmp_path / "a.docx").write_bytes(docx("树 🙂\nTrees help."))
    assert run(read, file).stdout_bytes == "树 🙂\n\nTrees help.\n".encode()


def test_a_printed_rubric_is_itself_a_rubric(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RUBRICATE_DATA_DIR", str(tmp_path / "data"))
    (tmp_path / "r.csv").write_text("Criterion,Good (4),Poor (0)\nThesis,Clear,None\n")
    (tmp_path / "r.md").write_text(run(rubric, "r.csv").stdout)
    (thesis,) = json.loads(run(rubric, "r.md", "--json").stdout)["criteria"]
    assert (thesis["name"], thesis["weight"], thesis["levels"][1]["description"]) == ("Thesis", 4, "None")
    refused = run(rubric, "missing.csv", "--json")
    assert (refused.exit_code, list(json.loads(refused.stdout))) == (2, ["file", "error"])
