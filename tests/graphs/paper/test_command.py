import json
import os
from pathlib import Path

import pytest
from typer import Typer
from typer.testing import CliRunner

from bot.cli.paper import paper
from bot.cli.read import read
from tests.support.files import pdf
from tests.support.paper_replies import PAPER_TEXT, THIN_TEXT
from tests.support.web_servers import ArxivServer


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("OPENAI_", "RUBRICATE_"))]:
        monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)
    for name, text in {"in/a/main.txt": PAPER_TEXT, "in/b/main.TXT": THIN_TEXT, "in/.hidden.txt": "No."}.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def rubricate(*arguments):
    app = Typer()
    app.command()(paper)
    app.command()(read)
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_a_folder_gives_a_line_for_each_paper_and_a_refusal_stops_nothing():
    Path("empty").mkdir()
    result = rubricate("paper", "missing.pdf", "in", "empty", "--json", "--out", "out", "--debug", "debug")
    missing, paper, thin, empty = map(json.loads, result.stdout.splitlines())
    assert (result.exit_code, paper["status"], thin["status"]) == (2, "passed", "escalated")
    assert "could not be opened" in missing["error"]
    assert "holds no papers" in empty["error"]
    text, first = rubricate("read", paper["file"]).stdout, paper["entities"][0]
    assert {text[mention["start"] : mention["end"]] for mention in first["mentions"]} == {"Kestrel"}
    assert {"main.png", "main-2.html", "main.graphml", "main.html", "matrix.xlsx"} <= {
        file.name for file in Path("out").iterdir()
    }
    assert len(list(Path("debug").glob("main-2.*-extraction.json"))) == 1
    assert json.loads(Path("debug/main.1-extraction.json").read_text())["graph"]["entities"]


def test_the_summary_names_the_main_entities_with_their_pages():
    result = rubricate("paper", "in/a/main.txt")
    assert result.exit_code == 0
    assert "Methods: Kestrel (p. 1)" in result.stdout


def test_an_arxiv_id_is_fetched(monkeypatch):
    with ArxivServer(gap=0) as arxiv:
        arxiv.papers["2401.00001"] = pdf(PAPER_TEXT)
        monkeypatch.setenv("RUBRICATE_ARXIV_URL", arxiv.url)
        found = json.loads(rubricate("paper", "2401.00001", "--json").stdout)
    assert (found["file"], found["entities"][0]["name"]) == ("2401.00001", "Kestrel")
