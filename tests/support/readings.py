"""A small library, and the stand-in for the web, as fixtures."""

from contextlib import closing

import pytest

from graphs.clients.web import Web
from storage.documents import from_text
from storage.library import Library
from tests.support.web_servers import TavilyServer

TOWER = "The Eiffel Tower was completed in 1889. It is made of wrought iron, and was the tallest structure of its day."
MOUNTAIN = "Mount Everest is 8,849 metres high. It stands on the border between Nepal and China."
BEES = "A worker honey bee lives for 6 weeks in summer. Bees tell each other where flowers are by dancing."


def shelve(library, title, text):
    return library.add(from_text(text), title=title, owner="T1", key=title, url=f"https://example.org/{title}")


@pytest.fixture
def library(db, tmp_path):
    with closing(Library(db, tmp_path / "library")) as library:
        yield library


@pytest.fixture
def stocked(library):
    for title, text in {"Towers": TOWER, "Mountains": MOUNTAIN, "Bees": BEES}.items():
        shelve(library, title, text)
    return library


@pytest.fixture
def tavily():
    with TavilyServer() as server:
        yield server


@pytest.fixture
def web(tavily):
    return Web(tavily.key, tavily.url, timeout=1)
