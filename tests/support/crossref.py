"""Crossref and doi.org on loopback, answering in the shape of their recorded replies."""

import json
import re
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qs, unquote, urlsplit

from storage import clock
from tests.support.loopback import LoopbackServer


def record(doi, title, family, year, *updates):
    notices = [{"DOI": f"{doi}.{kind}", "type": kind, "source": "publisher"} for kind in updates]
    return {
        "DOI": doi,
        "title": [title],
        **({"author": [{"given": "A.", "family": family, "sequence": "first"}]} if family else {}),
        "issued": {"date-parts": [[year]]},
        **({"updated-by": notices} if notices else {}),
    }


class CrossrefServer(LoopbackServer):
    """`elsewhere` are other registrars' DOIs. Each of `faults` is the status, headers and body of a next answer."""

    def __init__(self, *records, elsewhere=()):
        super().__init__(_Handler)
        self.records, self.elsewhere = {r["DOI"].lower(): r for r in records}, elsewhere
        self.faults, self.requests, self.per_second = [], [], 1000

    def answer(self, path, query):
        if path.startswith("/api/handles/"):
            doi = path.removeprefix("/api/handles/")
            known = doi in self.records or doi in self.elsewhere
            return 200 if known else 404, {}, json.dumps({"responseCode": 1 if known else 100, "handle": doi})
        if path == "/works":  # any shared word makes a hit
            words = set(re.findall(r"\w+", query["query.bibliographic"][0].lower()))
            items = [r for r in self.records.values() if words & set(re.findall(r"\w+", str(r).lower()))]
            return 200, {}, json.dumps({"status": "ok", "message-type": "work-list", "message": {"items": items}})
        if found := self.records.get(path.removeprefix("/works/").lower()):
            return 200, {}, json.dumps({"status": "ok", "message-type": "work", "message": found})
        return 404, {"content-type": "text/plain"}, "Resource not found."


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        server.requests.append((unquote(self.path).replace("+", " "), self.headers["User-Agent"], clock.monotonic()))
        fault = server.faults.pop(0) if server.faults else None
        status, headers, body = fault or server.answer(unquote(url.path), parse_qs(url.query))
        limits = {"x-rate-limit-limit": server.per_second, "x-rate-limit-interval": "1s", "x-concurrency-limit": 1}
        self.send_response(status)
        for name, value in {"content-type": "application/json", **limits, **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass
