import itertools
import time

import pytest

from storage.downloads import Unreachable, download, same_site
from storage.errors import Refused
from tests.support.model_server import Failure
from tests.support.web_servers import Answer, WebServer


@pytest.fixture
def site():
    with WebServer() as server:
        server.pages["/file"] = Answer(b"content")
        yield server


@pytest.fixture
def elsewhere():
    with WebServer() as server:
        server.pages["/file"] = Answer(b"other content")
        yield server


def get(site, path, **options):
    return download(site.url + path, **{"allowed": same_site(site.url), "max_bytes": 1000, "seconds": 5, **options})


def test_a_redirect_within_the_site_is_followed_with_its_headers(site):
    site.pages["/old"] = Answer(status=302, headers={"Location": "/file"})
    assert get(site, "/old", headers={"Authorization": "Bearer x"}) == b"content"
    assert [request.headers["Authorization"] for request in site.requests] == ["Bearer x"] * 2


def test_nothing_is_sent_to_a_site_that_is_not_allowed(site, elsewhere):
    site.pages["/old"] = Answer(status=302, headers={"Location": f"{elsewhere.url}/file"})
    for attempt in (lambda: get(site, "/old"), lambda: get(elsewhere, "/file", allowed={"127.0.0.1"})):
        with pytest.raises(Refused, match="not an allowed site"):
            attempt()
    assert elsewhere.requests == []


def test_a_token_does_not_follow_a_redirect_to_another_allowed_site(site, elsewhere):
    site.pages["/old"] = Answer(status=302, headers={"Location": f"{elsewhere.url}/file"})
    allowed = lambda url: url.startswith((f"{site.url}/", f"{elsewhere.url}/"))  # noqa: E731
    assert get(site, "/old", allowed=allowed, headers={"Authorization": "Bearer x"}) == b"other content"
    assert "Authorization" not in elsewhere.requests[0].headers


def test_a_site_is_not_matched_by_a_look_alike():
    allowed = same_site("https://papers.example")
    assert allowed("https://export.papers.example/a")
    alike = ["https://papers.example.test/", "https://mypapers.example/", "https://papers.example@other.example/"]
    assert not any(map(allowed, [*alike, "http://papers.example/"]))


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Failure(404), "no such file"),
        (Failure(403), "HTTP 403"),
        (Answer(b"x" * 1001), "larger than the limit"),
        (Answer(itertools.repeat(b"x" * 100)), "larger than the limit"),
        (Answer(status=302, headers={"Location": "/file"}), "too many times"),
    ],
)
def test_a_final_refusal_names_its_cause(site, answer, cause):
    site.fault = lambda request: answer
    with pytest.raises(Refused, match=cause) as refusal:
        get(site, "/file")
    assert not isinstance(refusal.value, Unreachable)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Failure(429), "HTTP 429"),
        (Failure(503), "HTTP 503"),
        (Failure(0), "hung up"),
        (Answer(b"half", headers={"Content-Length": 8}), "hung up"),
        (Failure(0, wait=2), "took more than"),
        (Answer(time.sleep(0.05) or b"x" for _ in range(200)), "took more than"),
    ],
)
def test_a_passing_failure_can_be_told_apart(site, answer, cause):
    site.fault = lambda request: answer
    with pytest.raises(Unreachable, match=cause):
        get(site, "/file", seconds=0.5)
