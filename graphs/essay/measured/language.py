"""Comments on grammar, spelling and style."""

from graphs.essay.measured.harper_rules import TOPICS, Spelling, lints
from graphs.essay.review import Comment
from storage.documents import Document


def language_comments(document: Document, spelling: Spelling = "any") -> list[Comment]:
    return [
        Comment(
            start=lint.span.start,
            end=lint.span.end,
            kind="language",
            topic=TOPICS[rule],
            quote=lint.problem_text,
            message=lint.message,
        )
        for rule, found in lints(document.text).items()
        for lint in found
    ]
