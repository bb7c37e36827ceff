"""What the user docs promise to programs: the API, the commands with their options, and the keys of `--json`.

A release may add to these. Taking one away breaks somebody's script, and needs an upgrade step in CHANGELOG.md.
"""

import inspect
import re
from pathlib import Path

import pytest
import typer.main

import rubricate as api
from bot.cli.commands import app
from tests.support import files
from tests.support.essay_replies import ESSAY, EXAMPLES, QUESTION
from tests.support.paper_replies import PAPER_TEXT
from tests.support.terminal import objects

DOCS = Path(__file__).parents[1] / "docs"
READING, RUBRIC = EXAMPLES / "reading.md", EXAMPLES / "rubric.csv"

FUNCTIONS = {  # each with its parameters, and the fields of its result
    "review": (
        "file text rubric rubric_title question assignment course services",
        "status total max marks strengths next_steps all_comments claims notes rounds open_issues concern suspicion",
    ),
    "paper": ("source services", "status title digest entities relationships quality notes rounds"),
    "ask": ("source questions services", "question answered passages answer sentences left_open notes"),
    "matrix": ("sources ask services", "file title authors year doi cells notes error"),
    "brief": ("question course services", "status text answered left_open sentences sources notes rounds"),
}
COMMANDS = {
    "demo": "--port",
    "serve": "--http --host",
    "recover": "",
    "manifest": "--url",
    "doctor": "--json",
    "backup": "",
    "transfer": "",
    "read": "",
    "review": "--rubric --rubric-title --question --assignment --out --json --course",
    "rubric": "--json",
    "evaluate": "--rubric --rubric-title --question --total --out --json",
    "overlap": "--question --json --course",
    "paper": "--json --debug --out",
    "ask": "--json",
    "matrix": "--ask --out --json",
    "brief": "--json --course",
    "grades": "--out --course --fill --provisional --column",
    "stats": "--json",
    "courses": "--json",
    "assignment add": "--rubric --rubric-title --question --total --spelling --json --course",
    "assignment list": "--json --course",
    "marks import": "--json --course",
    "submissions import": "--sheet --json --course",
    "submissions feedback": "--provisional --course",
    "library add": "--json --course",
    "library list": "--json --course",
    "library search": "--limit --json --course",
    "library remove": "--course",
}
JSON_KEYS = {  # a command, and the keys of its first line ("") and of the entries of each list in it
    ("review", "essay.txt", "--assignment", "Sleep"): {
        "": "file status total max subtotal subtotal_max words concern notes suspicion open_issues",
        "criteria": "name score max source low high reason sentences flag",
        "comments": "kind topic start end quote message repeats",
        "references": "text author year title doi number start end",
        "claims": "claim verdict reason evidence",
        "strengths": "text sentences",
        "next_steps": "text sentences",
        "rounds": "score bar issues fixed changed",
    },
    ("review", "missing.txt"): {"": "file error"},
    ("rubric", RUBRIC): {"": "title criteria others"},
    ("overlap", "essay.txt", "copy.txt"): {
        "": "file share flagged",
        "matches": "source kind start end text source_text words page",
    },
    ("submissions", "import", "Sleep", "all.zip"): {"": "student status late total max on_scale concern not_read"},
}
JSON_KEYS_WITH_NO_MODEL = {
    ("paper", "paper.txt"): {
        "": "file status title digest quality notes rounds",
        "entities": "id name type aliases description mentions",
        "relationships": "source target type evidence start end page origin",
    },
    ("ask", "paper.txt", "Which dataset is Kestrel evaluated on?"): {
        "": "question answered answer sentences left_open notes",
        "passages": "start end page text sentence",
    },
    ("matrix", "paper.txt"): {"": "file title authors year doi notes", "cells": "column question answer passages"},
    ("brief", "How much sleep do teenagers need?"): {
        "": "status text answered left_open sentences sources notes rounds"
    },
}


@pytest.fixture
def class_files(rubricate, tmp_path):
    essay = f"{ESSAY}\n\nReferences\n\nOkafor, N. (2019). The sleeping school. Harbour Press."
    for name, text in {"essay.txt": essay, "copy.txt": essay, "paper.txt": PAPER_TEXT}.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "all.zip").write_bytes(files.zipped({"leesam_101_901_essay.txt": ESSAY}))
    assert rubricate("library", "add", READING)[0] == 0
    assert rubricate("assignment", "add", "Sleep", "--rubric", RUBRIC, "--question", QUESTION)[0] == 0


def options_by_command(command, path=()):
    if not hasattr(command, "commands"):
        return {" ".join(path): {name for each in command.params for name in (*each.opts, *each.secondary_opts)}}
    inner = (options_by_command(each, (*path, name)) for name, each in command.commands.items())
    return {name: options for group in inner for name, options in group.items()}


def missing_keys(rubricate, promised):
    missing = []
    for command, keys in promised.items():
        line = objects(rubricate(*command, "--json")[1])[0]
        for part, names in keys.items():
            entry = next(iter(line[part]), {}) if part else line  # an empty list shows none of its keys
            missing += [f"{command[0]}: {part}.{name}" for name in names.split() if name not in entry]
    return missing


def test_the_api_has_its_functions_parameters_and_fields(class_files):
    with api.connect() as services:
        results = {
            "review": api.review("essay.txt", services=services),
            "paper": api.paper("paper.txt", services=services),
            "ask": api.ask("paper.txt", "What is Kestrel?", services=services)[0],
            "matrix": api.matrix("paper.txt", ask=["What is Kestrel?"], services=services)[0],
            "brief": api.brief("How much sleep do teenagers need?", services=services),
        }

    assert issubclass(api.Refused, api.RubricateError)
    for name, (parameters, fields) in FUNCTIONS.items():
        assert set(parameters.split()) <= set(inspect.signature(getattr(api, name)).parameters)
        assert [field for field in fields.split() if not hasattr(results[name], field)] == []


def test_every_command_has_its_options():
    today = options_by_command(typer.main.get_command(app))

    for command, options in COMMANDS.items():
        assert set(options.split()) <= today[command], command


def test_the_docs_name_no_option_that_is_missing():
    today = set().union(*options_by_command(typer.main.get_command(app)).values())

    assert set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", (DOCS / "commands.md").read_text())) - today == {"--help"}


def test_json_has_its_keys(rubricate, class_files, model, monkeypatch):
    without = missing_keys(rubricate, JSON_KEYS_WITH_NO_MODEL)
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)

    assert without + missing_keys(rubricate, JSON_KEYS) == []
