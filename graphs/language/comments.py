"""Comments on grammar, spelling and style."""

from graphs.language.errors import _own_text, errors, writers_own
from graphs.language.fault import Fault
from graphs.language.screening import is_english
from graphs.language.spelling import Spelling, variety_faults
from graphs.language.style import style_faults
from graphs.review import Comment
from storage.documents import Document, Span


def language_comments(document: Document, spelling: Spelling = "any") -> list[Comment]:
    """One comment for each distinct fault, at its first place, in the order of the essay."""
    if not is_english(document):
        return []
    text, body = _own_text(document), set(document.body_sentences)
    others = writers_own(text, [*variety_faults(text, spelling), *style_faults(document)])
    groups: dict[str, list[Fault]] = {}
    for fault in sorted([*errors(text), *others]):
        if document.sentence_at(fault.start) in body and not document.is_quoted(fault.start):
            groups.setdefault(fault.message.casefold(), []).append(fault)
    return [
        Comment(
            start=first.start,
            end=first.end,
            kind="language",
            topic=first.topic.value,
            quote=text[first.start : first.end],
            message=first.message,
            repeats=[Span(start=fault.start, end=fault.end) for fault in repeats],
        )
        for first, *repeats in groups.values()
    ]
