"""The project as a user gets it: installed with only its declared dependencies, and run from another folder."""

import json
import re
import shutil
import signal
import subprocess
import sys
import threading
import zipfile
from pathlib import Path

import httpx
import pytest
import yaml
from uv import find_uv_bin

from bot.manifest import manifest
from tests.support.essay_replies import EXAMPLES

ROOT = Path(__file__).parents[3]
PACKAGES = ("bot", "graphs", "rubricate", "storage")

pytestmark = pytest.mark.installs


@pytest.fixture(autouse=True)
def keep_bytecode(monkeypatch):
    """Or each start would compile every library again."""
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)


def output(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, timeout=600, **options).stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built by way of the source archive, so that both are checked."""
    folder = tmp_path_factory.mktemp("dist")
    output(find_uv_bin(), "build", "--quiet", "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def installed(source, venv):
    pins = ROOT / "requirements.txt"
    output(find_uv_bin(), "venv", "--quiet", "--python", sys.executable, venv)
    output(find_uv_bin(), "pip", "install", "--quiet", "--python", venv, "--constraint", pins, source)
    return venv / "bin/rubricate"


@pytest.fixture(scope="module")
def rubricate(wheel, tmp_path_factory):
    yield installed(wheel, venv := tmp_path_factory.mktemp("venv"))
    shutil.rmtree(venv)


def test_an_install_from_git_reviews_an_essay(tmp_path):
    rubricate = installed(f"git+{ROOT.as_uri()}", venv := tmp_path / "venv")

    assert json.loads(output(rubricate, "review", EXAMPLES / "later-start.txt", "--json"))["comments"]
    shutil.rmtree(venv)


def test_the_wheel_holds_every_file_of_the_source_and_nothing_else(wheel):
    tracked = set(output("git", "ls-files", "--cached", "--others", "--exclude-standard", *PACKAGES, cwd=ROOT).split())
    examples = {f"bot/{file}" for file in output("git", "ls-files", "examples", cwd=ROOT).split()}
    expected = tracked - {"bot/examples"} | examples
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected


def test_every_module_imports(rubricate):
    code = """
import importlib, pkgutil
for top in map(importlib.import_module, ("bot", "graphs", "rubricate", "storage")):
    print(top.__file__)
    for module in pkgutil.walk_packages(top.__path__, top.__name__ + "."):
        if not module.name.endswith(("__main__", ".migrations.env")):
            importlib.import_module(module.name)
"""
    homes = output(rubricate.with_name("python"), "-c", code).splitlines()
    assert [Path(home).is_relative_to(rubricate.parents[1].resolve()) for home in homes] == [True] * len(PACKAGES)


def test_an_essay_is_reviewed_with_and_without_a_model(rubricate, model):
    shutil.copy(EXAMPLES / "later-start.txt", "essay.txt")
    measured = json.loads(output(rubricate, "review", "essay.txt", "--json"))
    assert measured["comments"] and any(criterion["score"] for criterion in measured["criteria"])

    Path(".env").write_text(f"OPENAI_BASE_URL={model.url}")
    judged = json.loads(output(rubricate, "review", "essay.txt", "--json"))
    assert (judged["status"], judged["total"]) == ("passed", 32)


def test_a_paper_is_mapped_and_the_manifest_printed(rubricate):
    assert json.loads(output(rubricate, "paper", EXAMPLES / "reading.md", "--json"))["rounds"]
    assert yaml.safe_load(output(rubricate, "manifest")) == manifest()


def test_the_demo_reviews_its_example_and_serves_its_page(rubricate):
    with subprocess.Popen([rubricate, "demo", "--port", "0"], stdout=subprocess.PIPE, text=True) as demo:
        (watchdog := threading.Timer(300, demo.kill)).start()
        try:
            printed = ""
            while not (page := re.search(r"workspace is at (http://127\.0\.0\.1:\d+/)", printed)):
                line = demo.stdout.readline()
                assert line, printed
                printed += line
            assert "When you proofread" in printed
            script = re.search(r'<script[^>]* src="/?(.+?)"', httpx.get(page[1], timeout=60).text)[1]
            assert httpx.get(page[1] + script, timeout=60).is_success
            demo.send_signal(signal.SIGTERM)
            assert demo.wait(60) == 0
        finally:
            watchdog.cancel()
            demo.kill()
