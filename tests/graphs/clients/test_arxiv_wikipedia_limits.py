"""What Wikipedia and arXiv ask of a client."""

from email.utils import formatdate

import pytest
from pydantic import ValidationError

from bot.services import connect
from bot.settings import Settings
from graphs.clients.arxiv_wikipedia import Sources
from storage import clock
from storage.downloads import Unreachable
from storage.errors import Refused
from tests.support.model_server import Failure
from tests.support.web_servers import ArxivServer, WikipediaServer

PAPER, LINK = "2401.01234", "https://en.wikipedia.org/wiki/Mercury"


@pytest.fixture
def wikipedia():
    with WikipediaServer() as server:
        server.articles["Mercury"] = "Mercury may refer to a planet, a metal or a god."
        yield server


@pytest.fixture
def arxiv():
    with ArxivServer(gap=0) as server:
        server.papers[PAPER] = b"%PDF-1.4"
        yield server


def test_the_operators_contact_raises_wikipedias_limit(wikipedia, arxiv, tmp_path, monkeypatch):
    monkeypatch.setenv("RUBRICATE_CONTACT", "it@example.org")
    settings = Settings(_env_file=None, data_dir=tmp_path, wikipedia_url=wikipedia.url, arxiv_url=arxiv.url)
    with connect(settings) as services:
        assert all(services.sources.fetch(LINK).data for _ in range(12))
        services.sources.fetch(PAPER)

    assert "example.org" not in arxiv.requests[0].headers["User-Agent"]


def test_with_no_contact_the_setting_is_named_at_the_limit(wikipedia):
    sources = Sources(wikipedia_url=wikipedia.url)
    with pytest.raises(Unreachable, match="RUBRICATE_CONTACT"):
        for _ in range(13):
            sources.fetch(LINK)

    assert len(wikipedia.requests) == 11


@pytest.mark.parametrize("contact", ["the office", "it@example.org\r\nX-More: 1", "zoë@example.org"])
def test_a_contact_that_cannot_be_sent_is_refused(contact):
    with pytest.raises(ValidationError, match="email or web address"):
        Settings(_env_file=None, contact=contact)


def test_a_disambiguation_page_is_not_an_article(wikipedia):
    wikipedia.disambiguations.add("Mercury")
    with pytest.raises(Refused, match="Which do you mean"):
        Sources(wikipedia_url=wikipedia.url).fetch(LINK)


@pytest.mark.parametrize(
    ("status", "retry_after", "least"),
    [(406, None, 15), (429, lambda: 40, 40), (503, lambda: formatdate(clock.now() + 50, usegmt=True), 49)],
)
def test_arxivs_throttling_is_waited_out(arxiv, status, retry_after, least, still_clock):
    def throttle(request):
        return Failure(status, headers={"Retry-After": retry_after()} if retry_after else {})

    arxiv.fault = lambda request: throttle(request) if len(arxiv.requests) == 1 else None

    assert Sources(arxiv.url).fetch(PAPER).data == b"%PDF-1.4"
    assert arxiv.requests[1].at - arxiv.requests[0].at >= least


def test_when_arxiv_keeps_throttling_an_upload_is_suggested(arxiv, still_clock):
    arxiv.fault = lambda request: Failure(406)
    with pytest.raises(Unreachable, match="download the PDF and send the file"):
        Sources(arxiv.url).fetch(PAPER)

    assert len(arxiv.requests) == 4
