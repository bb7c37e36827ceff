"""Stand-ins for Tavily, arXiv and Wikipedia on loopback, with their documented errors and limits.

Each has `url`, `requests`, and `fault`: a function from a request to a `Failure`, an `Answer`, or None to carry on.
"""

import json
import time
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlsplit

from storage import clock
from storage.text.stems import stems
from tests.support.loopback import LoopbackServer
from tests.support.model_server import Failure


@dataclass
class Request:
    path: str
    query: dict
    headers: Message
    body: bytes
    at: float


@dataclass
class Answer:
    """`body` is bytes, JSON, or an iterator of chunks that is sent with no length."""

    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


class WebServer(LoopbackServer):
    """Serves `pages`, a dict from a path to its `Answer`."""

    def __init__(self):
        super().__init__(_Handler)
        self.pages, self.requests = {}, []
        self.fault = lambda request: None

    def answer(self, request):
        return self.pages.get(request.path) or Failure(404)

    def too_often(self, request, most, seconds):
        return sum(request.at - earlier.at < seconds for earlier in self.requests) > most


class TavilyServer(WebServer):
    """Finds the pages given to `publish` that share two words with the query."""

    key = "tvly-test"

    def __init__(self, a_minute=100):
        super().__init__()
        self.a_minute, self.published = a_minute, []
        self.minute = 60  # seconds, for a test to shorten

    def publish(self, title, url, content):
        self.published.append({"title": title, "url": url, "content": content, "score": 0.9})

    @property
    def queries(self):
        return [json.loads(request.body)["query"] for request in self.requests]

    def answer(self, request):
        if request.path != "/search":
            return Failure(404)
        if request.headers["Authorization"] != f"Bearer {self.key}":
            return Failure(401, "missing or invalid API key")
        if self.too_often(request, self.a_minute, self.minute):
            return Failure(429, "too many requests", headers={"retry-after": self.minute})
        asked = json.loads(request.body)
        if not 0 < len(asked["query"]) <= 400:
            return Failure(400, "a query has at most 400 characters")
        words = set(stems(asked["query"]))
        found = [page for page in self.published if len(words.intersection(stems(page["content"]))) >= 2]
        return Answer({"query": asked["query"], "results": found[: asked.get("max_results", 5)]})


class ArxivServer(WebServer):
    """Serves `papers`, a dict from an id to a PDF, to one request every `gap` seconds."""

    def __init__(self, gap=3.0):
        super().__init__()
        self.gap, self.papers = gap, {}

    def answer(self, request):
        if self.too_often(request, 1, self.gap):
            return Failure(429)
        pdf = self.papers.get(request.path.removeprefix("/pdf/").removesuffix(".pdf"))
        return Answer(pdf, headers={"Content-Type": "application/pdf"}) if pdf else Failure(404)


class WikipediaServer(WebServer):
    """The TextExtracts API over `articles` (a title to its plain text) and `redirects`, for every language."""

    def __init__(self):
        super().__init__()
        self.articles, self.redirects = {}, {}
        self.disambiguations = set()  # titles

    def answer(self, request):
        if request.headers.get("User-Agent", "python").lower().startswith("python"):
            return Failure(403, "name your client in the User-Agent header")
        named = "@" in request.headers["User-Agent"] or "://" in request.headers["User-Agent"]
        if self.too_often(request, 200 if named else 10, 60):
            return Failure(429, headers={"Retry-After": 1000})
        properties = request.query.get("prop", "").split("|")
        needed = {"action": "query", "format": "json", "formatversion": "2"}
        if request.path != "/w/api.php" or not needed.items() <= request.query.items() or "extracts" not in properties:
            return Answer({"error": {"code": "badvalue"}})
        title = request.query["titles"]
        title = self.redirects.get(title, title) if "redirects" in request.query else title
        page = {"pageid": 1, "extract": self.articles[title]} if title in self.articles else {"missing": True}
        if title in self.disambiguations and "pageprops" in properties:
            page["pageprops"] = {"disambiguation": ""}
        return Answer({"batchcomplete": True, "query": {"pages": [{"ns": 0, "title": title, **page}]}})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address, body = urlsplit(self.path), self.rfile.read(length := int(self.headers.get("Content-Length", 0)))
        if len(body) < length:  # the client was killed
            return
        request = Request(address.path, dict(parse_qsl(address.query)), self.headers, body, clock.monotonic())
        self.server.requests.append(request)
        answer = self.server.fault(request) or self.server.answer(request)
        if isinstance(answer, Failure):
            time.sleep(answer.wait)
            answer = Answer({"detail": {"error": answer.message}}, answer.status, answer.headers)
        if answer.status:
            with suppress(ConnectionError):
                self._send(answer)

    do_POST = do_HEAD = do_GET

    def _send(self, answer):
        body = json.dumps(answer.body).encode() if isinstance(answer.body, dict | list) else answer.body
        length = {"Content-Length": len(body)} if isinstance(body, bytes) else {}
        self.send_response(answer.status)
        for name, value in {**length, **answer.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "HEAD":
            return
        for chunk in [body] if length else body:
            self.wfile.write(chunk)

    def log_message(self, *_):
        pass
