"""The whole audit of one essay, as comments for its writer."""

from collections.abc import Iterator

from graphs.citations.comments import Topic, comment
from graphs.citations.listing import listing_comments
from graphs.citations.quoting import quotation_comments
from graphs.citations.readings import Readings
from graphs.citations.trail import Trail
from graphs.citations.wording import Wording, echoes
from graphs.review import Comment, excerpt
from storage.documents import Document
from storage.library import Library

_WORTH_ADVICE = 12  # words that a passage shares with a reading
_MOST_ECHOES = 10


def audit(essay: Document, library: Library, question: str = "") -> list[Comment]:
    """It knows the readings and no other essay, so it can tell a student nothing of a classmate's."""
    trail, readings = Trail(essay), Readings(library)
    return [*quotation_comments(trail, readings), *_close_wording(trail, readings, question), *listing_comments(trail)]


def _close_wording(trail: Trail, readings: Readings, question: str) -> Iterator[Comment]:
    if not readings.sources:
        return
    wording = Wording.of(trail, question)
    for echo in [e for e in echoes(wording, readings) if len(e.shared.same) >= _WORTH_ADVICE][:_MOST_ECHOES]:
        where = f"“{echo.source}”" + (f", p. {echo.page}" if echo.page else "")
        advice = "Quote it and cite it, or put it in your own words and cite it."
        message = f"{advice} {where} has: “{excerpt(echo.theirs, 300)}”"
        yield comment(trail.essay, Topic.CLOSE, message, wording.span(echo.shared))
