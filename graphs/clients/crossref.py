"""Asking Crossref and doi.org about a published work. The only file that knows them."""

import html
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Literal, TypeVar
from urllib.parse import quote, urlencode

from pydantic import BaseModel, Field, ValidationError

from graphs.clients.breaker import Breaker
from graphs.clients.pacing import CallQueue
from graphs.clients.timing import RunTimer
from graphs.clients.user_agent import user_agent
from storage.documents import one_line
from storage.documents.limits import MB
from storage.downloads import Denied, Unreachable, download, same_site
from storage.errors import RubricateError

_SECONDS = 10
_PATIENCE = 60  # seconds behind a rate limit
_PUBLIC_SEARCH_GAP, _POLITE_SEARCH_GAP = 1.0, 1 / 3  # stricter than what the headers say
_FIELDS = "DOI,title,author,issued,updated-by"

_TAKEN_BACK = ("retraction", "withdrawal", "removal")
_Shape = TypeVar("_Shape", bound=BaseModel)


class Work(BaseModel, frozen=True):
    title: str
    author: str  # the first one's surname, or a group's name
    year: int | None
    retracted: bool
    notice: str = ""  # the retraction's DOI


class Answer(BaseModel, frozen=True):
    works: list[Work] = []
    unregistered: bool = False  # no registrar has the DOI


class _Record(BaseModel):
    title: list[str] = []
    author: list[dict[str, Any]] = []
    issued: dict[str, Any] = {}
    updates: list[dict[str, Any]] = Field([], alias="updated-by")

    @property
    def work(self) -> Work:
        first, dates = next(iter(self.author), {}), self.issued.get("date-parts") or [[]]
        notices = [update for update in self.updates if update.get("type") in _TAKEN_BACK]
        return Work(
            title=one_line(html.unescape(re.sub(r"<[^<>]*>", "", next(iter(self.title), "")))),
            author=first.get("family") or first.get("name") or "",
            year=next(iter(dates[0]), None),
            retracted=bool(notices),
            notice=notices[0].get("DOI", "") if notices else "",
        )


class _One(BaseModel):
    message: _Record


class _Items(BaseModel):
    items: list[_Record]


class _Several(BaseModel):
    message: _Items


class _Handle(BaseModel):
    code: Literal[1, 200] = Field(alias="responseCode")  # both mean that it exists


class _Site:
    """One service, asked one request at a time, at the pace that its last answer asked for."""

    def __init__(self, name: str, url: str, contact: str | None) -> None:
        self._name, self._url = name, url.rstrip("/")
        self._headers = user_agent(contact)
        self._queue = CallQueue(name, 1, _PATIENCE, guesses=(2, 8, 30))
        self._breaker = Breaker(limit=1)
        self._gap_asked_for = 0.2
        self._sent_a_page = False

    def get(self, path: str, shape: type[_Shape], least_gap: float = 0) -> _Shape | None:
        """Returns what is at the path, or None if there is no such thing. Raises `Unreachable`."""
        self._breaker.check()
        with suppress(RubricateError, ValidationError):
            found = self._queue.run(lambda: self._attempt(path, least_gap), RunTimer())
            return None if found is None else shape.model_validate_json(found)
        self._breaker.fail(error := Unreachable(f"{self._name} did not answer"))
        raise error

    def _attempt(self, path: str, least_gap: float) -> bytes | None:
        try:
            return download(
                self._url + path,
                allowed=same_site(self._url),
                max_bytes=8 * MB,
                seconds=_SECONDS,
                headers=self._headers,
                on_headers=self._read_headers,
            )
        except Denied as denied:
            if denied.status == 404 and not self._sent_a_page:  # as a school's filter does, for any address
                return None
            raise
        finally:
            self._queue.gap = max(self._gap_asked_for, least_gap)

    def _read_headers(self, headers: Mapping[str, str]) -> None:
        self._sent_a_page = "html" in headers.get("content-type", "")
        said = f"{headers.get('x-rate-limit-limit')}/{headers.get('x-rate-limit-interval')}"
        if limit := re.fullmatch(r"([1-9]\d*)/(\d+)s", said):
            self._gap_asked_for = min(int(limit[2]) / int(limit[1]), _PATIENCE)


class Registry:
    """Looks up published works. A process has one, since it keeps the pace. Its methods raise `Unreachable`."""

    def __init__(self, crossref_url: str, doi_url: str, contact: str | None = None) -> None:
        polite = bool(contact and "@" in contact and "://" not in contact)
        contact = f"mailto:{str(contact).removeprefix('mailto:')}" if polite else contact
        self._crossref, self._handles = _Site("Crossref", crossref_url, contact), _Site("doi.org", doi_url, contact)
        self._search_gap = _POLITE_SEARCH_GAP if polite else _PUBLIC_SEARCH_GAP

    def by_doi(self, doi: str) -> Answer:
        """Returns the work with this DOI, or says whether the DOI exists at all.

        Crossref knows only its own DOIs, and doi.org knows of every registrar's whether they exist.
        """
        path = quote(doi, safe="")
        if found := self._crossref.get(f"/works/{path}", _One):
            return Answer(works=[found.message.work])
        return Answer(unregistered=not self._handles.get(f"/api/handles/{path.replace('%2F', '/', 1)}", _Handle))

    def search(self, entry: str) -> Answer:
        """Returns the works most like a reference.

        Any shared word makes a hit, so they must still be compared with it.
        """
        query = urlencode({"query.bibliographic": entry, "rows": 5, "select": _FIELDS})
        if (found := self._crossref.get(f"/works?{query}", _Several, self._search_gap)) is None:
            raise Unreachable("Crossref did not answer")
        return Answer(works=[record.work for record in found.message.items])
