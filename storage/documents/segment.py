"""Text to paragraphs and sentences."""

import re

from storage.documents.document import Document, Sentence, Span


def from_text(text: str) -> Document:
    paragraphs = [Span(start=m.start(), end=m.end()) for m in re.finditer(r"\S(?:[^\n]*\S)?", text)]
    sentences: list[Sentence] = []
    for index, paragraph in enumerate(paragraphs, 1):
        for m in re.compile(r"\S.*?(?:[.!?][\"”']?(?=\s)|$)").finditer(text, paragraph.start, paragraph.end):
            sentences.append(Sentence(start=m.start(), end=m.end(), number=len(sentences) + 1, paragraph=index))
    return Document(text=text, paragraphs=paragraphs, sentences=sentences, pages=[Span(start=0, end=len(text))])
