"""A paper's graph as one HTML file that works offline."""

import json
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from string import Template

from bot.reports.graph_picture import COLOURS
from graphs.paper.result import Entity, Paper
from storage.documents import Document, Span

_AROUND = 400  # characters on each side of a name, since a table can be one long sentence


def explorer(paper: Paper, document: Document) -> bytes:
    """The paper's text goes in only as JSON, and the page's policy lets no script run but these two."""
    scripts = {"library": _read("cytoscape.min.js"), "script": _read("page.js")}
    allowed = " ".join(f"'sha256-{b64encode(sha256(code.encode()).digest()).decode()}'" for code in scripts.values())
    data = json.dumps(_data(paper, document), separators=(",", ":")).replace("<", "\\u003c")
    return Template(_read("page.html")).substitute(scripts, allowed=allowed, data=data).encode()


def _read(name: str) -> str:
    return (files(__name__) / name).read_text("utf-8")


def _data(paper: Paper, document: Document) -> dict[str, object]:
    quotations: dict[Span, int] = {}

    def said_of(entity: Entity) -> list[int]:
        sentences = {document.sentence_at(mention.start): mention for mention in reversed(entity.mentions)}
        spans = (
            Span(start=max(sentence.start, mention.start - _AROUND), end=min(sentence.end, mention.end + _AROUND))
            for sentence, mention in reversed(sentences.items())
        )
        return [quotations.setdefault(span, len(quotations)) for span in spans]

    entities = [
        {**entity.model_dump(exclude={"mentions"}), "said": said_of(entity)}
        for entity in {entity.id: entity for entity in (*paper.subjects(), *paper.central())}.values()
    ]
    return {
        "title": paper.title or "Knowledge graph",
        "noun": "key terms" if paper.key_terms else "entities",
        "notes": paper.notes,
        "colours": COLOURS,
        "entities": entities,
        "relationships": [edge.model_dump(exclude={"start", "end"}) for edge in paper.relationships],
        "sentences": [{"text": document.quote(span), "page": document.page_at(span.start)} for span in quotations],
    }
