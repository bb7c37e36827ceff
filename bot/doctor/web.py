"""The other services on the web: search, and traces."""

from collections.abc import Iterator

from bot.doctor.finding import Finding
from bot.services import web_of
from bot.settings import Settings
from graphs.clients.web import WebError
from storage.errors import NeedsPerson

QUERY = "boiling point of water at sea level"


def examine(settings: Settings) -> Iterator[Finding]:
    yield _search(settings)
    if settings.langsmith_tracing and settings.trace_text:
        detail = "Traces go to LangSmith with students' essays in them."
        yield Finding("traces", "warning", detail, "Unset RUBRICATE_TRACE_TEXT, unless your school allows that.")
    elif settings.langsmith_tracing:
        yield Finding("traces", "ok", "Traces go to LangSmith, with no essay text. The key was not tried.")


def _search(settings: Settings) -> Finding:
    if (web := web_of(settings, patience=10)) is None:
        return Finding("web search", "off", "TAVILY_API_KEY is not set, so facts are checked in the library only.")
    try:
        web.search(QUERY)
    except WebError as error:
        later = "Try again later. If it lasts, check the network, and RUBRICATE_TAVILY_URL if it is set."
        fix = error.cure if isinstance(error, NeedsPerson) else later
        return Finding("web search", "failed", f"A search failed: {error}.", fix)
    return Finding("web search", "ok", "Tavily answered a search.")
