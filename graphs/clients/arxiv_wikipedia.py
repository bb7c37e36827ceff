"""Papers from arXiv and articles from Wikipedia, by id or link."""

import re
from dataclasses import dataclass
from urllib.parse import parse_qs, quote, unquote, urlencode

from pydantic import BaseModel, ValidationError

from graphs.clients.pacing import CallQueue
from graphs.clients.timing import RunTimer
from graphs.clients.user_agent import user_agent
from storage.documents import PAPER
from storage.documents.limits import MB
from storage.downloads import Denied, RateLimited, Unreachable, download, same_site
from storage.errors import Refused
from storage.library import Library, Source, Track

SECONDS = 60
MOST_BYTES = PAPER.megabytes * MB
ARXIV_GAP = 3.0  # arXiv asks for one request at a time, three seconds apart
HEADERS = user_agent("a course library; fetches single pages that a teacher names")
_PATIENCE = 600  # seconds behind a rate limit

_ARXIV = re.compile(
    r"""(?: (?:https?://)? (?:(?:www|export)\.)? arxiv\.org/(?:abs|pdf|src|html)/
          | (?:(?:https?://)?(?:dx\.)?doi\.org/ | doi:\s*)? 10\.48550/arxiv\.
          | arxiv[:\s]\s* )?
        (?: (?P<new>\d\d(?:0[1-9]|1[0-2])\.\d{4,5})
          | (?P<archive>[a-z]+(?:-[a-z]+)?) (?:\.[a-z-]+)? (?P<old>/\d\d(?:0[1-9]|1[0-2])\d{3}) )
        (?P<version>v\d+)? (?:\.pdf)? /? (?:[?\#]\S*)? (?:\s*\[[a-z.-]+\])?""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
_WIKIPEDIA = re.compile(
    r"(?:https?://)?(?:(?!m\.)(?P<language>[a-z][a-z-]{0,11})\.)?(?:m\.)?wikipedia\.org"
    r"/(?:wiki/(?P<page>[^?#\s]+)|w/index\.php\?(?P<query>[^#\s]+))\S*",
    re.IGNORECASE,
)
_SLACK_LINK = re.compile(r"<([^<>|]+)(?:\|[^<>]*)?>")
_HEADING = re.compile(r"^=+ *(.*?) *=+$", re.MULTILINE)
_BACK_MATTER = re.compile(r"^== (?:See also|Notes|References|Further reading|External links) ==$", re.MULTILINE)


@dataclass(frozen=True)
class Fetched:
    name: str  # a file name, for the reader
    data: bytes
    title: str
    url: str  # the page to link to
    key: str  # the same for every version of it, and every way of naming it

    def add_to(self, library: Library, owner: str, track: Track = iter) -> Source:
        # Only the PDF itself knows an arXiv paper's title.
        title = "" if self.key.startswith("arxiv:") else self.title
        return library.add_file(self.name, self.data, owner=owner, key=self.key, title=title, url=self.url, track=track)


class _Article(BaseModel):
    title: str = ""
    extract: str = ""
    pageprops: dict[str, object] = {}


class _Pages(BaseModel):
    pages: list[_Article] = []


class _Answer(BaseModel):
    query: _Pages


def arxiv_id(text: str) -> str | None:
    """Returns the id, with its version if it has one, when the whole text is an arXiv id, link or DOI."""
    if not (match := _ARXIV.fullmatch(_bare(text))):
        return None
    return ((match["new"] or match["archive"] + match["old"]) + (match["version"] or "")).lower()


def is_reference(text: str) -> bool:
    """Says whether the text names an arXiv paper or a Wikipedia article."""
    return bool(arxiv_id(text) or _article(text))


class Sources:
    """Fetches papers and articles. A process has one, since it keeps arXiv's pace."""

    def __init__(
        self,
        arxiv_url: str = "https://arxiv.org",
        wikipedia_url: str = "https://{language}.wikipedia.org",
        contact: str | None = None,
    ) -> None:
        self._arxiv_url, self._wikipedia_url = arxiv_url.rstrip("/"), wikipedia_url.rstrip("/")
        self._arxiv = CallQueue("arXiv", 1, _PATIENCE, guesses=(15, 30, 60), gap=ARXIV_GAP)
        self._wikipedia = CallQueue("Wikipedia", 1, _PATIENCE, guesses=(5,))
        self._contact = contact

    def fetch(self, reference: str) -> Fetched:
        if paper := arxiv_id(reference):
            return self._from_arxiv(paper)
        if article := _article(reference):
            return self._from_wikipedia(*article)
        raise Refused(
            "Only arXiv papers (such as 2004.07180) and Wikipedia articles can be fetched. "
            "For anything else, download it and send the file."
        )

    def _from_arxiv(self, paper: str) -> Fetched:
        try:
            data = _get(self._arxiv, self._arxiv_url, f"/pdf/{paper}", HEADERS, throttles_with=(406, 429))
        except RateLimited:
            raise Unreachable(
                "arXiv is turning requests away for now. Try again later, or download the PDF and send the file."
            ) from None
        except Denied as denied:
            if denied.status == 404:
                raise Refused(f"arXiv has no PDF of {paper}. Check the id.") from None
            raise
        if not data.startswith(b"%PDF"):
            raise Unreachable(f"arXiv sent something other than the PDF of {paper}. Try again later.")
        key = "arxiv:" + re.sub(r"v\d+$", "", paper)
        return Fetched(f"{paper.replace('/', '-')}.pdf", data, f"arXiv:{paper}", f"{self._arxiv_url}/abs/{paper}", key)

    def _from_wikipedia(self, language: str, title: str) -> Fetched:
        site = self._wikipedia_url.replace("{language}", language)
        ask = {"action": "query", "prop": "extracts|pageprops", "ppprop": "disambiguation", "explaintext": 1}
        path = "/w/api.php?" + urlencode({**ask, "redirects": 1, "titles": title, "format": "json", "formatversion": 2})
        # Wikimedia allows far fewer requests to a client that does not say how to reach its operator.
        headers = user_agent(self._contact) if self._contact else HEADERS
        try:
            data = _get(self._wikipedia, site, path, headers)
        except RateLimited:
            cure = "" if self._contact else " It allows more once RUBRICATE_CONTACT is set."
            raise Unreachable(f"Wikipedia is turning requests away for now. Try again later.{cure}") from None
        try:
            article = next(iter(_Answer.model_validate_json(data).query.pages), _Article())
        except ValidationError:
            raise Unreachable("Wikipedia sent something other than the article. Try again later.") from None
        if "disambiguation" in article.pageprops:
            raise Refused(
                f"“{article.title}” is Wikipedia's list of articles with that name. Which do you mean? Send its link."
            )
        if not article.extract.strip():
            raise Refused(f"Wikipedia has no article called “{title}”. Check the link.")
        text = _HEADING.sub(r"\1", _BACK_MATTER.split(article.extract)[0]).strip().replace("\n", "\n\n")
        return Fetched(
            name=f"{article.title.replace('/', '-')}.txt",
            data=text.encode(),
            title=f"{article.title} (Wikipedia)",
            url=f"{site}/wiki/{quote(article.title.replace(' ', '_'))}",
            key=f"wikipedia:{language}:{article.title}",
        )


def _get(
    queue: CallQueue, site: str, path: str, headers: dict[str, str], throttles_with: tuple[int, ...] = (429,)
) -> bytes:
    def attempt() -> bytes:
        return download(
            site + path,
            allowed=same_site(site),
            max_bytes=MOST_BYTES,
            seconds=SECONDS,
            headers=headers,
            throttles_with=throttles_with,
        )

    return queue.run(attempt, RunTimer())


def _article(text: str) -> tuple[str, str] | None:
    """Returns the language and title of a Wikipedia link."""
    if not (match := _WIKIPEDIA.fullmatch(_bare(text))):
        return None
    title = unquote(match["page"]) if match["page"] else parse_qs(match["query"]).get("title", [""])[0]
    language = (match["language"] or "www").lower()
    return ("en" if language == "www" else language, title.replace("_", " ")) if title else None


def _bare(text: str) -> str:
    """Returns the text without the wrapping that Slack gives a link."""
    link = _SLACK_LINK.fullmatch(text.strip())
    return link[1].replace("&amp;", "&") if link else text.strip()
