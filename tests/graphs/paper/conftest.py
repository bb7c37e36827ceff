import itertools
from dataclasses import dataclass

import pytest
from langgraph.checkpoint.memory import InMemorySaver

from graphs.gate import Decision, drive
from graphs.paper.graph import build
from graphs.paper.outcome import paper_of
from graphs.paper.result import Attempt
from graphs.paper.settings import PaperSettings
from graphs.paper.state import PaperContext
from storage.documents import from_text
from storage.records.files import save_document


@dataclass
class Run:
    graph: object
    thread: str
    document: object
    context: PaperContext

    def go(self, decision=None):
        session = self.context.session
        inputs = {"document_id": save_document(session.db, session.owner, self.document)}
        outcome = drive(self.graph, self.thread, inputs, self.context, decision)
        self.state, self.paused, self.paper = outcome.state, outcome.paused, paper_of(outcome.state, session.db)
        return self

    def decide(self, action, note=""):
        return self.go(Decision(action=action, by="UTEACHER", loop=self.paper.loop, note=note))

    def attempts(self, stage="extraction"):
        return [Attempt.of(closed) for closed in self.paper.rounds if closed.stage == stage]

    @property
    def edges(self):
        names = {entity.id: entity.name for entity in self.paper.entities}
        return {(names[edge.source], edge.type, names[edge.target]) for edge in self.paper.relationships}

    def assert_grounded(self):
        text, by_id = self.document.text, {entity.id: entity for entity in self.paper.entities}
        for entity in by_id.values():
            written = {" ".join(text[m.start : m.end].split()).casefold() for m in entity.mentions}
            assert written == {name.casefold() for name in entity.names}
            for mention in entity.mentions:
                page = self.document.pages[mention.page - 1]
                assert page.start <= mention.start < page.end
        for edge in self.paper.relationships:
            assert text[edge.start : edge.end] == edge.evidence
            assert edge.source != edge.target
            for end in (edge.source, edge.target):
                assert any(squeezed(name) in squeezed(edge.evidence) for name in by_id[end].names)


def squeezed(text):
    return "".join(filter(str.isalnum, text.casefold())).removesuffix("s")


@pytest.fixture
def run():
    graph, threads = build(InMemorySaver()), itertools.count()

    def start(source, session, **settings):
        document = from_text(source) if isinstance(source, str) else source
        return Run(graph, str(next(threads)), document, PaperContext(session, PaperSettings(**settings))).go()

    return start
