import pytest
from hypothesis import settings

from graphs.model import Asker
from storage.records import Database
from tests.support.model_server import ModelServer

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture
def db(tmp_path):
    database = Database(f"sqlite:///{tmp_path}/records.sqlite")
    yield database
    database.close()


@pytest.fixture
def model_server():
    with ModelServer() as server:
        yield server


@pytest.fixture
def asker(model_server, db):
    return Asker(model_server.model(), db, owner="U1")


@pytest.fixture
def no_model(db):
    return Asker(None, db, owner="U1")
