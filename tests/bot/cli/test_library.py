import json

import pytest
import typer
from typer.testing import CliRunner

from bot.cli import brief, library
from tests.support.readings import BEES, MOUNTAIN, TOWER
from tests.support.web_servers import WikipediaServer


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "TAVILY_API_KEY", "RUBRICATE_DATABASE_URL"):
        monkeypatch.delenv(name, raising=False)
    app = typer.Typer()
    app.add_typer(library.app, name="library")
    app.command()(brief.brief)
    with WikipediaServer() as wikipedia:
        wikipedia.articles["Bee"] = BEES
        env = {"RUBRICATE_DATA_DIR": "data", "RUBRICATE_WIKIPEDIA_URL": wikipedia.url, "RUBRICATE_CHROMA_URL": None}
        yield lambda *arguments: CliRunner().invoke(app, arguments, env=env)


def objects(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_a_folder_and_a_link_are_added_searched_and_removed(run, tmp_path):
    for name, text in {"a/notes.txt": TOWER, "b/notes.txt": MOUNTAIN, "b/empty.txt": "", ".git/x.txt": "x"}.items():
        (path := tmp_path / "course" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    added = run("library", "add", "course", "https://en.wikipedia.org/wiki/Bee", "--json")
    assert added.exit_code == 2
    assert [row.get("title") for row in objects(added)] == ["notes", None, "notes", "Bee (Wikipedia)"]
    assert "empty" in objects(added)[1]["error"]

    found = objects(run("library", "search", "Everest", "dancing insects", "--json"))
    assert [(row["query"], row["passages"][0]["text"]) for row in found] == [
        ("Everest", MOUNTAIN),
        ("dancing insects", BEES),
    ]
    [answer] = objects(run("brief", "How high is Everest?", "--json"))
    assert (answer["text"], answer["status"], answer["rounds"]) == (f"“{MOUNTAIN}” [1]", "degraded", [])

    assert "Several readings" in run("library", "remove", "notes").stderr
    assert run("library", "remove", "bee (wikipedia)", objects(added)[0]["id"]).exit_code == 0
    assert [row["id"] for row in objects(run("library", "list", "--json"))] == [objects(added)[2]["id"]]


def test_an_empty_library_says_how_to_fill_it(run):
    result = run("library", "search", "anything", "--json")
    assert objects(result) == [{"query": "anything", "passages": []}]
    assert "library add" in result.stderr
    assert run("brief", "Why", "is", "the", "sky", "blue?").stdout.startswith("Could not verify")


def test_a_copy_is_kept_once_a_replacement_is_named_and_nonsense_finds_nothing(run, tmp_path):
    for name in ("bees.md", "again.txt"):
        (tmp_path / name).write_text(BEES)
    first, copy = run("library", "add", "bees.md", "again.txt").stdout.splitlines()
    assert copy == f"again.txt is already in the library, as {first.removeprefix('Added ')}"

    (tmp_path / "bees.md").write_text(f"# Towers\n\n{TOWER}")
    assert run("library", "add", "bees.md").stdout.startswith("Replaced “bees” with")
    assert [row["title"] for row in objects(run("library", "list", "--json"))] == ["Towers"]

    said = run("library", "search", "knitting patterns for socks", "qqwk", "wrought").stdout
    assert (said.count("The library has nothing on"), said.count("Eiffel")) == (2, 1)


def test_a_reading_is_listed_with_its_authors_and_removed_by_its_shortened_title(rubricate, tmp_path):
    text = "Tides and the timing of seal births\n\nAna Cruz and Tom Roy\n\n© 2021 The Authors\n\nSeals pup in autumn."
    (tmp_path / "seals.txt").write_text(text, "utf-8")
    rubricate("library", "add", tmp_path / "seals.txt")
    assert "(Cruz and Roy 2021; 1 passage)" in rubricate("library", "list")[1]
    assert rubricate("library", "remove", "Tides and the")[0] != 0
    assert rubricate("library", "remove", "Tides and the…")[0] == 0
