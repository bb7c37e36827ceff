from contextlib import closing

import pytest

from graphs.citations.audit import audit
from storage.documents import from_text
from storage.library import Library
from storage.records import Database
from storage.records.courses import FIRST
from tests.support.readings import shelve

HEDGES = (
    "What the hedges hold\n\nRhiannon Oakes, 2018\n\n"
    "Old hedges shelter far more kinds of beetle than the fields on either side. Farmers who cut them every third "
    "winter, rather than every year, seldom lose any crop (Pryce, 2009). A hedge that is laid by hand can stand for "
    "two centuries, and it slows the water that runs off a ploughed slope after heavy rain."
)
OAKES = "Oakes, R. (2018). What the hedges hold. Field Studies, 12(3), 40–52."


@pytest.fixture(scope="session")
def shelf(tmp_path_factory):
    """A library whose first course has one reading."""
    folder = tmp_path_factory.mktemp("shelf")
    with closing(Database(f"sqlite:///{folder}/records.sqlite")) as db, closing(Library(db, folder)) as library:
        shelve(library, "What the hedges hold", HEDGES)
        yield library


@pytest.fixture
def comments(shelf):
    def run(essay, question="", course=FIRST):
        essay = from_text(essay) if isinstance(essay, str) else essay
        found = audit(essay, shelf.of(course), question)
        assert all(comment.quote == essay.quote(comment) and comment.kind == "source" for comment in found)
        return found

    return run


@pytest.fixture
def faults(comments):
    return lambda *essay: [(comment.topic, comment.quote) for comment in comments(*essay)]
