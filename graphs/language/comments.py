"""Comments on grammar, spelling and punctuation."""

from graphs.language.errors import errors, in_english_passages, own_text
from graphs.language.fault import Fault
from graphs.language.screening import is_english
from graphs.language.spelling import Spelling, variety_faults
from graphs.review import Comment
from storage.documents import Document, Span


def language_comments(document: Document, spelling: Spelling = "any") -> list[Comment]:
    """Returns one comment for each distinct fault, at its first place, in the order of the essay."""
    if not is_english(document):
        return []
    text = own_text(document)
    groups: dict[str, list[Fault]] = {}
    for fault in in_english_passages(text, [*errors(text), *variety_faults(text, spelling)]):
        groups.setdefault(fault.message.casefold(), []).append(fault)
    return [
        Comment(
            start=first.start,
            end=first.end,
            kind="language",
            topic=first.topic.value,
            quote=document.text[first.start : first.end],
            message=first.message,
            repeats=[Span(start=fault.start, end=fault.end) for fault in repeats],
        )
        for first, *repeats in groups.values()
    ]
