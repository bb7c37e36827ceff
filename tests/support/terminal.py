"""Runs the `rubricate` command in this process."""

import json
import sys

import pytest

from bot.cli import main


@pytest.fixture
def rubricate(tmp_path, monkeypatch, capsys):
    """A function that runs a command in an empty folder, and returns its exit code, its output and its errors."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["rubricate", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    return run


def objects(output):
    return [json.loads(line) for line in output.splitlines()]
