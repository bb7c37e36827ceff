"""Searching the web. This is the only file that knows Tavily."""

import textwrap
import time
from functools import partial

import requests
from pydantic import BaseModel

from graphs.clients.breaker import Breaker
from graphs.clients.pacing import CallQueue
from graphs.clients.timing import RunTimer
from storage.downloads import RateLimited, retry_after
from storage.errors import Kind, NeedsPerson, RubricateError, Service, certificate_cure, is_bad_certificate

LONGEST_QUERY = 400  # Tavily refuses more
RESULTS = 4
_AT_ONCE = 32


class WebError(RubricateError):
    """A search failed. The message is a clause that names the cause."""


class WebDown(WebError):
    kind = Kind.PASSING


class WebNeedsPerson(NeedsPerson, WebError):
    def __init__(self, cause: str, cure: str = "") -> None:  # `copy` passes the cause alone
        super().__init__(Service.WEB, cause, cure, message=cause)


class Page(BaseModel, frozen=True):
    title: str | None = None
    url: str = ""
    content: str | None = None


class _Found(BaseModel):
    results: list[Page]


class Web:
    """Web search. Nothing but the query is sent."""

    def __init__(self, api_key: str, base_url: str | None, timeout: float = 15, patience: float = 600) -> None:
        if not api_key:
            raise ValueError("A Tavily client with no key would still send its queries.")
        self._api_key, self._base_url, self._timeout = api_key, base_url and base_url.rstrip("/"), timeout
        self.breaker = Breaker()
        self._queue = CallQueue("Web search", _AT_ONCE, patience, guesses=(1,))

    def search(self, query: str, timer: RunTimer | None = None) -> list[Page]:
        """Returns the pages found that have text and a web address, or raises `WebError`."""
        if len(query) > LONGEST_QUERY:
            query = textwrap.wrap(query, LONGEST_QUERY)[0]
        timer = timer or RunTimer()
        try:
            pages = self._queue.run(partial(self._attempt, query, timer), timer)
        except RateLimited:
            raise WebDown("the search service's rate limit was reached") from None
        return [page for page in pages if page.content and page.url.startswith(("https://", "http://"))]

    def probe(self) -> WebError | None:
        """Returns what is wrong with the service now, by one search that skips the queue.

        If nothing is, searches resume.
        """
        try:
            self._send("boiling point of water at sea level")
        except RateLimited:
            pass  # the key and the plan are good
        except WebError as error:
            return error
        self.breaker.reset()
        return None

    def _attempt(self, query: str, timer: RunTimer) -> list[Page]:
        self.breaker.check()
        sent = time.monotonic()
        try:
            pages = self._send(query)
        except WebError as error:
            if error.kind != Kind.WRONG_REQUEST:
                self.breaker.fail(error)
            raise
        finally:
            timer.served(sent)
        self.breaker.reset()
        return pages

    def _send(self, query: str) -> list[Page]:
        from tavily import TavilyClient, errors  # loads a tokenizer library that most runs never need

        try:
            # A client each time, since its session must not be shared between threads.
            with TavilyClient(self._api_key, api_base_url=self._base_url) as client:
                client.session.hooks["response"].append(_raise_for_status)  # its own errors drop the status and headers
                return _Found.model_validate(client.search(query, max_results=RESULTS, timeout=self._timeout)).results
        except errors.TimeoutError:
            raise WebDown("the search service timed out") from None
        except requests.ConnectionError as error:
            if is_bad_certificate(error):
                cure = certificate_cure("REQUESTS_CA_BUNDLE")
                raise WebNeedsPerson("the search service's certificate is not trusted", cure) from None
            raise WebDown("the search service could not be reached") from None
        except (requests.RequestException, ValueError, TypeError, AttributeError):
            raise WebDown("the search service failed") from None


def _raise_for_status(response: requests.Response, **_: object) -> None:
    match response.status_code:
        case 400 | 422:
            raise WebError("the search service refused the query")
        case 401:
            cure = "Put a working key in TAVILY_API_KEY, or unset it to do without the web, and restart."
            raise WebNeedsPerson("the search service refused the API key", cure)
        case 402 | 403 | 432 | 433:
            cure = "Raise the plan's limit in your Tavily account, or unset TAVILY_API_KEY to do without the web."
            raise WebNeedsPerson("the search service's plan does not allow more searches", cure)
        case 429:
            raise RateLimited(seconds=retry_after(response.headers))
        case status if status >= 400:
            raise WebDown("the search service failed")
