import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from storage.library import Library, vectors
from storage.library import library as library_module
from tests.support.chroma import chroma_server
from tests.support.model_server import Failure
from tests.support.readings import BEES, MOUNTAIN, TOWER, shelve
from tests.support.web_servers import WebServer

# It shares no word with the passage, so only a vector can find it.
PEAK = "tallest Himalayan peak"

SECOND_PROCESS = """
import pathlib, sys
from storage.documents import from_text
from storage.library import Library
from storage.records import Database
folder = pathlib.Path(sys.argv[1])
library = Library(Database(f"sqlite:///{folder}/records.sqlite"), folder / "library")
library.add(from_text(sys.argv[2]), title="Added", owner="T1", key="added")
print(library.search(sys.argv[3])[0].source, "chromadb" in sys.modules)
"""


@pytest.fixture
def chroma_only(monkeypatch):
    monkeypatch.setattr(vectors, "PATIENCE", 60)
    monkeypatch.setattr(library_module, "scan", lambda *_: pytest.fail("Chroma did not answer"))


@pytest.fixture
def chroma_url(tmp_path):
    with chroma_server(tmp_path / "server") as url:
        yield url


def test_what_a_second_process_adds_is_found_at_once_by_both(library, tmp_path, chroma_only):
    shelve(library, "Bees", BEES)
    assert library.search(PEAK)[0].source == "Bees"
    command = [sys.executable, "-c", SECOND_PROCESS, tmp_path, MOUNTAIN, PEAK]
    assert subprocess.check_output(command, text=True).split() == ["Added", "False"]
    assert library.search(PEAK)[0].source == "Added"


def test_the_lock_passes_on_and_a_deleted_index_is_rebuilt(db, stocked, tmp_path, chroma_only):
    with closing(Library(db, tmp_path / "library")) as waiting:
        assert stocked.catch_up()
        assert not waiting.catch_up()
        stocked.close()
        shutil.rmtree(tmp_path / "library" / "chroma")
        assert waiting.search(PEAK)[0].source == "Mountains"


def test_a_damaged_index_does_not_stop_a_search(stocked, tmp_path, caplog):
    (tmp_path / "library" / "chroma").mkdir(parents=True)
    (tmp_path / "library" / "chroma" / "chroma.sqlite3").write_bytes(b"not a database" * 100)
    assert not stocked.catch_up()
    assert stocked.search(PEAK)[0].source == "Mountains"
    assert "Chroma failed" in caplog.text


def test_two_bots_share_a_server(db, tmp_path, chroma_url, chroma_only):
    with closing(Library(db, tmp_path / "a", chroma_url)) as a, closing(Library(db, tmp_path / "b", chroma_url)) as b:
        shelve(a, "Bees", BEES)
        mountains = shelve(a, "Mountains", MOUNTAIN)
        assert b.search(PEAK)[0].source == a.search(PEAK)[0].source == "Mountains"
        b.remove(mountains.id)
        assert [passage.source for passage in a.search(PEAK)] == ["Bees"]
    assert not (tmp_path / "a").exists()


@pytest.mark.parametrize("failure", [Failure(500), Failure(0), Failure(0, wait=1.5)])
def test_a_server_that_fails_or_hangs_does_not_stop_a_search(db, stocked, tmp_path, failure):
    with WebServer() as server, closing(Library(db, tmp_path, server.url)) as library:
        server.fault = lambda request: failure
        assert library.search(PEAK)[0].source == "Mountains"


def test_threads_add_and_search_at_once(stocked):
    def add_and_find(number):
        shelve(stocked, f"Note{number}", f"Locker zq{number} holds the spare key. {TOWER}")
        return stocked.search(f"zq{number}")[0].source

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(add_and_find, range(12))) == [f"Note{number}" for number in range(12)]
