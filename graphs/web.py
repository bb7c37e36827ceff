"""The only file that knows Tavily."""

import textwrap

import requests
from pydantic import BaseModel, ValidationError

from graphs.model import Breaker, ModelDown
from storage.errors import RubricateError

LONGEST_QUERY = 400  # Tavily refuses more
RESULTS = 4


class WebError(RubricateError):
    """A search failed. The message is a clause that names the cause."""


class Page(BaseModel, frozen=True):
    title: str | None = None
    url: str = ""
    content: str | None = None


class _Found(BaseModel):
    results: list[Page]


class Web:
    """Web search. Nothing but the query is sent."""

    def __init__(self, api_key: str, base_url: str | None = None, timeout: float = 15) -> None:
        if not api_key:
            raise ValueError("A Tavily client with no key would still send its queries.")
        self._api_key, self._base_url, self._timeout = api_key, base_url and base_url.rstrip("/"), timeout
        self.breaker = Breaker()

    def search(self, query: str) -> list[Page]:
        from tavily import TavilyClient, errors  # loads a tokenizer library that most runs never need

        if len(query) > LONGEST_QUERY:
            query = textwrap.wrap(query, LONGEST_QUERY)[0]
        try:
            self.breaker.check()
            # A client each time, since its session must not be shared between threads.
            with TavilyClient(self._api_key, api_base_url=self._base_url) as client:
                found = _Found.model_validate(client.search(query, max_results=RESULTS, timeout=self._timeout))
        except ModelDown as resting:
            raise WebError(str(resting)) from None
        except errors.BadRequestError:
            raise WebError("the search service refused the query") from None
        except errors.InvalidAPIKeyError:
            cause = "the search service refused the API key"
        except errors.ForbiddenError:
            cause = "the search service's plan does not allow more searches"
        except errors.UsageLimitExceededError:
            cause = "the search service's rate limit was reached"
        except errors.TimeoutError:
            cause = "the search service timed out"
        except requests.ConnectionError:
            cause = "the search service could not be reached"
        except (requests.RequestException, ValidationError, TypeError, AttributeError):
            cause = "the search service failed"
        else:
            self.breaker.reset()
            return [page for page in found.results if page.content and page.url.startswith(("https://", "http://"))]
        self.breaker.fail(cause)
        raise WebError(cause)
