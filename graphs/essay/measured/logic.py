"""Signals about the reasoning that can be measured."""

from graphs.essay.review import Comment
from storage.documents import Document
from storage.library.embeddings import embed


def off_question(document: Document, question: str) -> bool:
    return bool(question.strip()) and float(embed([question])[0] @ embed([document.text])[0]) < 0.1


def logic_signals(document: Document, question: str = "") -> list[Comment]:
    if not document.sentences or not off_question(document, question):
        return []
    first = document.sentences[0]
    message = "This essay may not be about the question that was set."
    return [
        Comment(
            start=first.start,
            end=first.end,
            kind="logic",
            topic="Off the question",
            quote=document.quote(first),
            message=message,
        )
    ]
