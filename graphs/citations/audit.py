"""The whole audit of one essay, as comments for its writer."""

from collections.abc import Iterator

from graphs.citations.comments import Topic, comment
from graphs.citations.list_checks import list_comments
from graphs.citations.quotation_checks import quotation_comments
from graphs.citations.readings import Readings
from graphs.citations.source_map import SourceMap
from graphs.citations.wording import Wording, echoes
from graphs.review import Comment, excerpt
from storage.documents import Document
from storage.library import Library

_WORTH_ADVICE = 12  # words that a passage shares with a reading
_MOST_ECHOES = 10


def audit(essay: Document, library: Library, question: str = "") -> list[Comment]:
    """Returns every comment on the essay's quotations, wording and list.

    It knows the readings and no other essay, so it can tell a student nothing of a classmate's.
    """
    source_map, readings = SourceMap(essay), Readings(library)
    return [
        *quotation_comments(source_map, readings),
        *_close_wording(source_map, readings, question),
        *list_comments(source_map),
    ]


def _close_wording(source_map: SourceMap, readings: Readings, question: str) -> Iterator[Comment]:
    """Yields a comment for each passage that has a reading's words with no quotation marks or citation."""
    if not readings.sources:
        return
    wording = Wording.of(source_map, question)
    for echo in [e for e in echoes(wording, readings) if len(e.shared.same) >= _WORTH_ADVICE][:_MOST_ECHOES]:
        where = f"“{echo.source}”" + (f", p. {echo.page}" if echo.page else "")
        advice = "Quote it and cite it, or put it in your own words and cite it."
        message = f"{advice} {where} has: “{excerpt(echo.theirs, 300)}”"
        yield comment(source_map.essay, Topic.CLOSE, message, wording.span(echo.shared))
