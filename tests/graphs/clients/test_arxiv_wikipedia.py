from concurrent.futures import ThreadPoolExecutor

import pytest

from graphs.clients.arxiv_wikipedia import Sources, arxiv_id, is_reference
from storage.downloads import Unreachable
from storage.errors import Refused
from tests.support.readings import MOUNTAIN
from tests.support.web_servers import Answer, ArxivServer, WikipediaServer


@pytest.fixture
def arxiv():
    with ArxivServer(3) as server:
        server.papers = dict.fromkeys(["2401.01234", "2401.01234v2", "hep-th/9901001"], b"%PDF-1.4")
        yield server


@pytest.fixture
def wikipedia():
    with WikipediaServer() as server:
        server.articles["Mount Everest"] = f"{MOUNTAIN}\n\n\n== Name ==\nIt has several.\n\n\n== See also ==\nK2"
        server.redirects["Sagarmāthā"] = "Mount Everest"
        yield server


@pytest.fixture
def sources(arxiv, wikipedia, clock):
    clock.hurry(30)
    return Sources(arxiv.url, wikipedia.url)


@pytest.mark.parametrize(
    ("text", "paper"),
    [
        (" 2401.01234 ", "2401.01234"),
        ("0704.0001v12", "0704.0001v12"),
        ("ARXIV: 2401.01234V2 [cs.CL]", "2401.01234v2"),
        ("arxiv.org/abs/hep-th/9901001", "hep-th/9901001"),
        ("math.GT/0309136", "math/0309136"),
        ("https://www.arxiv.org/pdf/2401.01234v2.pdf#page=3", "2401.01234v2"),
        ("http://export.arxiv.org/pdf/2401.01234", "2401.01234"),
        ("https://arxiv.org/src/2401.01234/", "2401.01234"),
        ("<https://arxiv.org/html/2401.01234?x=1|a paper>", "2401.01234"),
        ("https://doi.org/10.48550/arXiv.2401.01234", "2401.01234"),
        ("10.48550/arXiv.2401.01234", "2401.01234"),
        ("2413.01234", None),
        ("It cost 2401.0123 pounds", None),
        ("https://arxiv.org.example/abs/2401.01234", None),
    ],
)
def test_every_form_of_an_arxiv_id_is_read(text, paper):
    assert arxiv_id(text) == paper
    assert is_reference(text) == bool(paper)


def test_arxiv_is_asked_at_its_own_pace_and_versions_share_a_key(sources):
    with ThreadPoolExecutor(3) as pool:
        first, second, old = pool.map(sources.fetch, ["2401.01234", "arXiv:2401.01234v2", "hep-th/9901001"])
    assert first.key == second.key != old.key
    assert (old.name, old.data) == ("hep-th-9901001.pdf", b"%PDF-1.4")
    assert old.url.endswith("/abs/hep-th/9901001")


@pytest.mark.parametrize(
    "link",
    [
        "https://en.wikipedia.org/wiki/Mount_Everest#Name",
        "en.m.wikipedia.org/wiki/Sagarm%C4%81th%C4%81",
        "<https://www.wikipedia.org/w/index.php?oldid=1&amp;title=Mount+Everest>",
    ],
)
def test_a_wikipedia_article_joins_the_library_without_its_back_matter(sources, library, link):
    fetched = sources.fetch(link)
    assert fetched.key == "wikipedia:en:Mount Everest"
    fetched.add_to(library, "T1")
    [passage] = library.search("Everest")
    assert passage.text == f"{MOUNTAIN}\n\nName\n\nIt has several."
    assert passage.source == "Mount Everest (Wikipedia)"
    assert passage.url.endswith("/wiki/Mount_Everest")


@pytest.mark.parametrize(
    ("reference", "cause"),
    [
        ("2401.99999", "arXiv has no PDF of 2401.99999"),
        ("https://de.wikipedia.org/wiki/Nirgendwo", "no article called “Nirgendwo”"),
        ("my notes", "Only arXiv papers"),
    ],
)
def test_what_cannot_be_fetched_is_named(sources, reference, cause):
    with pytest.raises(Refused, match=cause):
        sources.fetch(reference)


@pytest.mark.parametrize("reference", ["2401.01234", "en.wikipedia.org/wiki/Mount_Everest"])
def test_a_holding_page_is_not_taken_for_the_source(sources, arxiv, wikipedia, reference):
    arxiv.fault = wikipedia.fault = lambda request: Answer(b"<html>Please wait</html>")
    with pytest.raises(Unreachable, match="something other than"):
        sources.fetch(reference)
