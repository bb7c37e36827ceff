"""Downloads from allow-listed addresses, with caps on size and time."""

import time
from collections.abc import Callable, Collection, Mapping
from functools import cache
from ssl import SSLContext

import httpx

from storage.documents.limits import MB
from storage.errors import Refused, RubricateError

MOST_REDIRECTS = 5

Allowed = Callable[[str], bool] | Collection[str]


class Unreachable(RubricateError):
    """A passing failure, worth another try, and no fault of the input: the network, a time-out, HTTP 429 or 5xx."""


class Denied(Refused):
    """The server's own final answer, such as HTTP 403 or 404."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


def download(
    url: str, *, allowed: Allowed, max_bytes: int, seconds: float, headers: Mapping[str, str] | None = None
) -> bytes:
    """The body at `url`. `allowed` is a test of an address, or host names that may be reached over HTTPS.

    It is asked before every request, redirects included. An Authorization header does not follow one to another site.
    """
    deadline = time.monotonic() + seconds
    host = "The server"
    try:
        with httpx.Client(verify=_certificates()) as client:
            # Uncompressed, so that the cap counts what is held in memory.
            request = client.build_request("GET", url, headers={**(headers or {}), "Accept-Encoding": "identity"})
            for _ in range(MOST_REDIRECTS + 1):
                host = request.url.host
                if not _permits(allowed, request.url):
                    raise Refused(f"Nothing was downloaded from {host or 'that address'}: it is not an allowed site.")
                request.extensions["timeout"] = httpx.Timeout(_time_left(deadline)).as_dict()
                response = client.send(request, stream=True)
                if response.next_request is None:
                    return _body(response, max_bytes, deadline)
                response.close()
                request = response.next_request
    except (httpx.InvalidURL, httpx.UnsupportedProtocol, UnicodeError):
        raise Refused("That is not a web address that can be downloaded.") from None
    except httpx.TimeoutException:
        raise Unreachable(f"The download from {host} took more than {seconds:g} seconds. Try again later.") from None
    except httpx.HTTPError:
        raise Unreachable(f"{host} could not be reached, or hung up. Try again later.") from None
    raise Refused(f"{host} redirected the download too many times.")


def same_site(base: str) -> Callable[[str], bool]:
    """Allow the scheme, host and port of `base`, and that host's subdomains."""
    home = httpx.URL(base)

    def allowed(url: str) -> bool:
        asked = httpx.URL(url)
        return (asked.scheme, asked.port) == (home.scheme, home.port) and f".{asked.host}".endswith(f".{home.host}")

    return allowed


def _permits(allowed: Allowed, url: httpx.URL) -> bool:
    return allowed(str(url)) if callable(allowed) else url.scheme == "https" and url.host in allowed


def _body(response: httpx.Response, max_bytes: int, deadline: float) -> bytes:
    host, status = response.url.host, response.status_code
    if status in (408, 429) or status >= 500:
        raise Unreachable(f"{host} is busy or down (HTTP {status}). Try again later.")
    if status != 200:
        answer = "has no such file" if status in (404, 410) else "refused the download"
        raise Denied(f"{host} {answer} (HTTP {status}).", status)
    too_large = Refused(f"The file at {host} is larger than the limit of {max_bytes / MB:.3g} MB.")
    if int(response.headers.get("Content-Length", 0)) > max_bytes:
        raise too_large
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > max_bytes:
            raise too_large
        _time_left(deadline)
    return bytes(body)


def _time_left(deadline: float) -> float:
    if (left := deadline - time.monotonic()) <= 0:
        raise httpx.TimeoutException("past the deadline")
    return left


@cache
def _certificates() -> SSLContext:
    """Loading them takes longer than a small download does."""
    return httpx.create_ssl_context()
