"""Downloads from allow-listed addresses, with caps on size and time."""

import math
import time
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import cache
from ssl import SSLContext, create_default_context

import certifi
import httpx

from storage import clock
from storage.documents.limits import MB
from storage.errors import Kind, NeedsPerson, Refused, RubricateError, certificate_cure, is_bad_certificate

MOST_REDIRECTS = 5
_SHORTEST_WAIT = 0.05  # so that being told to wait for no time makes no tight loop

Allowed = Callable[[str], bool] | Collection[str]


class Unreachable(RubricateError):
    """A passing failure, worth another try, and no fault of the input: the network, a time-out, HTTP 429 or 5xx."""

    kind = Kind.PASSING


class RateLimited(Unreachable):
    """The service said to wait, for `seconds` if it said how long."""

    def __init__(self, message: str = "The service is at its rate limit.", seconds: float | None = None) -> None:
        super().__init__(message)
        self.seconds = seconds


class BadCertificate(NeedsPerson, Unreachable):
    def __init__(self, service: str) -> None:
        super().__init__(service, f"the certificate of {service} is not trusted", certificate_cure())


class Denied(Refused):
    """The server's own final answer, such as HTTP 403 or 404."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


def download(
    url: str,
    *,
    allowed: Allowed,
    max_bytes: int,
    seconds: float,
    headers: Mapping[str, str] | None = None,
    authorized: Allowed | None = None,
    throttles_with: Collection[int] = (429,),
    on_headers: Callable[[Mapping[str, str]], None] = lambda headers: None,
) -> bytes:
    """Returns the body at `url`. `allowed` is a test of an address, or host names that may be reached over HTTPS.

    It is asked before every request, redirects included. An Authorization header does not follow one to another site,
    unless `authorized` is given: then it goes to just those addresses.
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
                if authorized is not None:
                    request.headers.pop("Authorization", None)
                    if _permits(authorized, request.url):
                        request.headers.update(headers)
                request.extensions["timeout"] = httpx.Timeout(_time_left(deadline)).as_dict()
                response = client.send(request, stream=True)
                if response.next_request is None:
                    on_headers(response.headers)
                    _raise_for_status(response, throttles_with)
                    return _body(response, max_bytes, deadline)
                response.close()
                request = response.next_request
    except (httpx.InvalidURL, httpx.UnsupportedProtocol, UnicodeError):
        raise Refused("That is not a web address that can be downloaded.") from None
    except httpx.TimeoutException:
        raise Unreachable(f"The download from {host} took more than {seconds:g} seconds. Try again later.") from None
    except httpx.HTTPError as error:
        if is_bad_certificate(error):
            raise BadCertificate(host) from None
        raise Unreachable(f"{host} could not be reached, or hung up. Try again later.") from None
    raise Refused(f"{host} redirected the download too many times.")


def same_site(base: str) -> Callable[[str], bool]:
    """Returns a test that allows the scheme, host and port of `base`, and that host's subdomains."""
    home = httpx.URL(base)

    def allowed(url: str) -> bool:
        asked = httpx.URL(url)
        return (asked.scheme, asked.port) == (home.scheme, home.port) and f".{asked.host}".endswith(f".{home.host}")

    return allowed


def retry_after(headers: Mapping[str, str]) -> float | None:
    """Returns the seconds that a response says to wait, whether as milliseconds, as seconds or as a date."""
    said = {name.lower(): value for name, value in headers.items()}
    readings: tuple[Callable[[], float], ...] = (
        lambda: float(said["retry-after-ms"]) / 1000,
        lambda: float(said["retry-after"]),
        lambda: parsedate_to_datetime(said["retry-after"]).timestamp() - clock.now(),
    )
    for read in readings:
        with suppress(KeyError, ValueError):
            if math.isfinite(seconds := read()):
                return max(seconds, _SHORTEST_WAIT)
    return None


def trusted_roots() -> SSLContext:
    """Returns a context that trusts certifi's authorities and this machine's, which may include a school's own."""
    context = create_default_context()
    context.load_verify_locations(certifi.where())
    return context


def _permits(allowed: Allowed, url: httpx.URL) -> bool:
    return allowed(str(url)) if callable(allowed) else url.scheme == "https" and url.host in allowed


def _raise_for_status(response: httpx.Response, throttles_with: Collection[int]) -> None:
    host, status, wait = response.url.host, response.status_code, retry_after(response.headers)
    busy = f"{host} is busy or down (HTTP {status}). Try again later."
    if status in throttles_with or (status == 503 and wait):
        raise RateLimited(busy, wait)
    if status in (408, 429) or status >= 500:
        raise Unreachable(busy)
    if status != 200:
        answer = "has no such file" if status in (404, 410) else "refused the download"
        raise Denied(f"{host} {answer} (HTTP {status}).", status)


def _body(response: httpx.Response, max_bytes: int, deadline: float) -> bytes:
    too_large = Refused(f"The file at {response.url.host} is larger than the limit of {max_bytes / MB:.3g} MB.")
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
    """Returns one shared context, since loading the authorities takes longer than a small download does."""
    return trusted_roots()
