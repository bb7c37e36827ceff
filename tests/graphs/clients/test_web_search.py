"""Tavily's rate limit, and its failures that need a person."""

import pytest

from graphs.clients.web import Web, WebError
from graphs.facts.web_cache import search_web
from tests.support.model_server import Failure
from tests.support.tls import secured
from tests.support.web_servers import TavilyServer

QUERY = "how long giraffes sleep"


def test_searches_wait_for_as_long_as_tavily_says(web, tavily, no_model):
    tavily.publish("Giraffes", "https://example.org/giraffes", "Giraffes sleep very little.")
    tavily.a_minute, tavily.minute = 2, 0.3
    told = []
    no_model.on_wait = lambda seconds, limited: told.append(seconds)

    assert all(search_web(f"{QUERY} {number}", web, no_model, "") for number in range(8))
    assert len(tavily.requests) > 8 and web.breaker.failures == 0
    assert told and no_model.timer.waited >= 0.3


@pytest.mark.parametrize(("status", "cure"), [(401, "TAVILY_API_KEY"), (432, "plan"), (433, "plan")])
def test_a_key_or_a_plan_needs_a_person_until_it_is_mended(web, tavily, no_model, status, cure):
    tavily.fault, heard = lambda request: Failure(status), []
    no_model.on_failure = heard.append
    for _ in range(4):
        with pytest.raises(WebError):
            search_web(QUERY, web, no_model, "")

    assert [(fault.service, cure in fault.cure) for fault in heard] == [("web search", True)] * 4
    assert web.probe().kind == "needs a person"
    tavily.fault = lambda request: None
    assert web.probe() is None
    assert web.search(QUERY) == []


def test_queries_that_are_refused_do_not_stop_the_others(web, tavily):
    for _ in range(4):
        with pytest.raises(WebError, match="refused the query"):
            web.search("")

    assert web.search(QUERY) == []


def test_a_certificate_that_is_not_trusted_is_named(certificate):
    with secured(TavilyServer(), certificate) as server, pytest.raises(WebError, match="certificate") as raised:
        Web(server.key, server.url).search(QUERY)

    assert "REQUESTS_CA_BUNDLE" in raised.value.cure
