import pytest
import yaml

from bot.sandbox import Sandbox
from tests.support.app import App
from tests.support.essay_replies import EXAMPLES, script_essay
from tests.support.people import Workspace

MANIFEST = yaml.safe_load((EXAMPLES.parent / "manifest.yml").read_text())


@pytest.fixture
def sandbox():
    with Sandbox() as sandbox:
        sandbox.scopes = set(MANIFEST["oauth_config"]["scopes"]["bot"])
        yield sandbox
        assert sandbox.violations == []


@pytest.fixture
def app(sandbox, tmp_path, monkeypatch):
    app = App(sandbox, tmp_path / "data", monkeypatch)
    yield app
    app.stop()


@pytest.fixture
def model(model_server):
    script_essay(model_server)
    return model_server


@pytest.fixture
def people(sandbox):
    return Workspace(sandbox)


@pytest.fixture
def workspace(app, people, model):
    """The app, running with a scripted model."""
    app.start(model)
    return people


@pytest.fixture
def unaided(app, people):
    """The app, running with no model."""
    app.start()
    return people
