"""The audit's comments. Their topics are stored with reviews, and counted on the teacher's desk."""

from enum import StrEnum

from graphs.review import Comment
from storage.documents import Document, Span


class Topic(StrEnum):
    NO_ENTRY = "Citation with no entry"
    NOT_LISTED = "Name and year not in the list"
    NO_LIST = "No list of sources"
    NEVER_CITED = "Entry never cited"
    YEAR = "Year differs"
    NAME = "Name differs"
    UNCITED = "Quotation with no citation"
    ALTERED = "Quotation differs from the reading"
    NOT_FOUND = "Quotation not found"
    CLOSE = "Close to a reading"
    DEAD_DOI = "DOI leads nowhere"
    OTHER_WORK = "DOI leads to another work"
    RETRACTED = "Retracted work"
    NO_RECORD = "Article not found"


# Found by setting the essay against a reading or a registry. The others rest on a rule's reading of a citation.
EXACT = (Topic.ALTERED, Topic.DEAD_DOI, Topic.OTHER_WORK, Topic.RETRACTED, Topic.NO_RECORD)


def comment(essay: Document, topic: Topic, message: str, place: Span, *repeats: Span) -> Comment:
    """Returns a comment on sources at this place, with the other places that have the same fault."""
    return Comment(
        start=place.start,
        end=place.end,
        kind="source",
        topic=topic.value,
        quote=essay.quote(place),
        message=message,
        repeats=[Span(start=span.start, end=span.end) for span in repeats],
    )
