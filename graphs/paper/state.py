"""What a run keeps, and what its nodes are handed."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from graphs.clients.model import ModelSession
from graphs.gate import GateState, Policy, Round, rounds_of
from graphs.paper.coverage import TermUses, coverage, missed, recurring_terms
from graphs.paper.paper_text import PaperText
from graphs.paper.result import KEY_TERMS, Attempt, KnowledgeGraph, Quality
from graphs.paper.scores import score
from graphs.paper.settings import PaperSettings
from graphs.paper.tagger.entities import Tagger
from storage.records.files import load_document
from storage.records.papers import load_graph, save_graph

EXTRACTION, DEFINITION = "extraction", "definition"


class PaperState(GateState, total=False):
    document_id: str
    digest: list[dict[str, Any]]
    digest_failure: str  # why the model did not choose it
    asked: list[str]  # for each part of the paper, the notes in its last prompt
    hinted: list[list[str]]  # and the hints that are about it
    settled: bool  # another attempt would give the same graph
    graph_id: str  # the canonical graph
    joining_failure: str  # why the model did not join its names
    paper_id: str  # the result


class Analysis(PaperText):
    """A paper's text, with the costly things that every attempt at it shares."""

    @cached_property
    def tagger(self) -> Tagger:
        return Tagger(self, self.terms)

    @cached_property
    def terms(self) -> TermUses:
        return recurring_terms(self)

    def missed(self, graph: KnowledgeGraph) -> list[str]:
        return missed(self.terms, graph)

    def quality(self, graph: KnowledgeGraph, grounding: float, support: float) -> Quality:
        return score(graph.entities, len(graph.relationships), grounding, coverage(self.terms, graph), support)


@dataclass
class PaperContext:
    session: ModelSession
    settings: PaperSettings = field(default_factory=PaperSettings)
    _analyses: dict[str, Analysis] = field(default_factory=dict, init=False, repr=False)

    def analysis(self, state: PaperState) -> Analysis:
        document_id = state["document_id"]
        if (analysis := self._analyses.get(document_id)) is None:
            analysis = Analysis(load_document(self.session.db, document_id))
            self._analyses = {document_id: analysis}
        return analysis

    def policy(self, stage: str) -> Policy:
        settings, extracting = self.settings, stage == EXTRACTION
        return Policy(
            revisions=(settings.extraction_attempts if extracting else settings.definition_attempts) - 1,
            bar=settings.extraction_bar if extracting else settings.definition_bar,
            fall=0,
            teacher=extracting,
            max_attempts=settings.max_attempts,
            max_seconds=self.session.max_seconds,
            max_tokens=self.session.max_tokens,
        )

    def keep(self, graph: KnowledgeGraph, recipe: str = "") -> str:
        return save_graph(self.session.db, self.session.owner, graph.model_dump(mode="json"), recipe)

    def kept(self, graph_id: str) -> KnowledgeGraph:
        return KnowledgeGraph.model_validate(load_graph(self.session.db, graph_id))


def rounds_in(state: PaperState, stage: str) -> list[Round]:
    return [closed for closed in rounds_of(state) if closed.stage == stage]


def best_round(state: PaperState, stage: str) -> Round:
    """Returns a stage's best round of every loop, since a teacher's Retry can also come out worse.

    Key terms end a run, whatever they score.
    """
    return max(rounds_in(state, stage), key=lambda r: (r.draft.get("strategy") == KEY_TERMS, not r.blocked, r.score))


def best_attempt(state: PaperState, stage: str) -> Attempt:
    return Attempt.of(best_round(state, stage))
