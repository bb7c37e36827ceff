import gc
import os

import pytest
from hypothesis import settings

from bot import manifest
from bot.sandbox import Sandbox
from bot.settings import Settings
from graphs.clients.model import ModelSession
from storage.clock import replaced_by
from storage.records import Database
from tests.support.app import App
from tests.support.clocks import QuickClock, StillClock
from tests.support.essay_replies import script_essay
from tests.support.model_server import ModelServer
from tests.support.people import Workspace, unhurried
from tests.support.postgres import needs_postgres, postgres_server
from tests.support.processes import OURS
from tests.support.readings import library, stocked, tavily, web
from tests.support.records import lay_records
from tests.support.terminal import rubricate
from tests.support.tls import make_certificate

__all__ = ["library", "rubricate", "stocked", "tavily", "web"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
gc.set_threshold(50_000)  # by default the collector goes through the libraries and dictionaries again and again


@pytest.fixture(autouse=True)
def no_real_service(monkeypatch):
    """Whoever runs the tests may have their own keys set."""
    for name in list(os.environ):
        if name.startswith(OURS) and name != "RUBRICATE_TEST_MODEL_URL":
            monkeypatch.delenv(name)


@pytest.fixture
def clock():
    with replaced_by(clock := QuickClock()):
        yield clock


@pytest.fixture
def still_clock():
    with replaced_by(clock := StillClock()):
        yield clock


@pytest.fixture
def db(tmp_path):
    lay_records(tmp_path)
    database = Database(f"sqlite:///{tmp_path}/records.sqlite")
    yield database
    database.close()


@pytest.fixture
def model_server():
    with ModelServer() as server:
        yield server


@pytest.fixture
def session(model_server, db):
    return ModelSession(model_server.model(), db, owner="U1")


@pytest.fixture
def no_model(db):
    return ModelSession(None, db, owner="U1")


@pytest.fixture
def sandbox():
    with Sandbox() as sandbox:
        sandbox.scopes = manifest.scopes()
        yield sandbox
        assert sandbox.violations == []


@pytest.fixture
def app(sandbox, tmp_path, monkeypatch):
    app = App(sandbox, tmp_path / "data", monkeypatch)
    yield app
    sandbox.fault = None
    try:
        if sandbox.delivery.sockets:  # so that no job outlives its workspace
            app.settle()
    finally:
        app.stop()


@pytest.fixture
def model(model_server):
    script_essay(model_server)
    return model_server


@pytest.fixture
def people(sandbox, monkeypatch):
    unhurried(monkeypatch)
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


@pytest.fixture(scope="module")
def postgres():
    with postgres_server() as new_database:
        yield new_database


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=needs_postgres)])
def new_url(request, tmp_path_factory):
    def new_url():
        shared = request.getfixturevalue("postgres")() if request.param == "postgres" else None
        return Settings(_env_file=None, data_dir=tmp_path_factory.mktemp("data"), database_url=shared).url_of("records")

    return new_url


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    slack = ("slack.com", "*.slack.com", "slack-gov.com", "*.slack-gov.com", "slack-files.com", "*.slack-edge.com")
    return make_certificate(tmp_path_factory.mktemp("tls"), *slack, "notslack.com")
