"""The embedding model's files: which are fetched, and what happens without them."""

import hashlib
import json
import re
from pathlib import Path

import pytest
from huggingface_hub import constants
from typer.testing import CliRunner

from bot.cli.commands import app
from bot.doctor import local
from bot.settings import Settings
from storage.library import embeddings
from tests.support.essay_replies import EXAMPLES
from tests.support.model_server import Failure
from tests.support.web_servers import Answer, WebServer

TESTED = "751bff37182d3f1213fa05d7196b954e230abad9"
WEIGHTS = "onnx/model_quantized.onnx"


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """An empty cache, and a hub whose main branch has moved on since the tested commit."""
    files = {name: Path(embeddings.hub_file(name)).read_bytes() for name in (WEIGHTS, "tokenizer.json")}
    with WebServer() as server:
        for revision, commit in ((TESTED, TESTED), ("main", "f" * 40)):
            for name, data in files.items():
                data = data if revision == TESTED else b"newer"
                headers = {"X-Repo-Commit": commit, "ETag": hashlib.sha256(data).hexdigest()}
                server.pages[f"/{embeddings.MODEL}/resolve/{revision}/{name}"] = Answer(data, headers=headers)
        address = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, server.url)
        changes = {"ENDPOINT": server.url, "HUGGINGFACE_CO_URL_TEMPLATE": address, "HF_HUB_OFFLINE": False}
        for name, value in (changes | {"HF_HUB_CACHE": str(tmp_path / "hub")}).items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setattr(embeddings, "_failures", embeddings.TTLCache(1, 300))
        embeddings._model.cache_clear()
        yield server


def doctor(tmp_path):
    return list(local.examine(Settings(_env_file=None, data_dir=tmp_path / "data")))[-1]


def review(tmp_path, question):
    command = ["review", str(EXAMPLES / "later-start.txt"), "--question", question, "--json"]
    done = CliRunner().invoke(app, command, env={"RUBRICATE_DATA_DIR": str(tmp_path / "data")}, catch_exceptions=False)
    assert done.exit_code == 0
    return json.loads(done.stdout)


def test_the_tested_commit_is_fetched_and_not_the_latest(hub):
    assert embeddings.embed(["A sentence."]).shape == (1, embeddings.DIMENSIONS)
    assert not [request.path for request in hub.requests if "/main/" in request.path]


def test_a_damaged_file_is_named_with_a_cure_that_works_and_costs_no_review(hub, tmp_path):
    weights = Path(embeddings.hub_file(WEIGHTS)).resolve()
    weights.chmod(0o600)
    weights.write_bytes(weights.read_bytes()[:1000])

    reviewed = review(tmp_path, "Is the first bell too early?")
    assert reviewed["comments"]
    finding = doctor(tmp_path)
    assert finding.status == "failed" and WEIGHTS in finding.detail

    Path(re.match(r"Delete (.+), and", finding.fix)[1]).unlink()
    assert doctor(tmp_path).status == "ok"


def test_with_no_way_to_the_hub_there_is_still_a_review(hub, tmp_path, caplog):
    hub.fault = lambda request: Failure(403)
    reviewed = review(tmp_path, "Do pupils sleep enough?")

    assert reviewed["comments"]
    assert caplog.text.count("reach huggingface.co once") == 1
    assert "reach huggingface.co once" in doctor(tmp_path).fix
