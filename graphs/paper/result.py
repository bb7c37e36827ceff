"""What a paper's graph is. These shapes are stored, so a new field needs a default."""

from collections import Counter
from typing import Literal, get_args

from pydantic import BaseModel

from graphs.gate.rules import Round
from graphs.paper.names import is_generic, key_of
from storage.documents import Span

EntityType = Literal[
    "Method", "Task", "Dataset", "Metric", "Concept", "Population", "Intervention", "Outcome", "Instrument"
]
ENTITY_TYPES: tuple[EntityType, ...] = get_args(EntityType)
EMPIRICAL_TYPES = ENTITY_TYPES[5:]  # an Intervention is also an exposure
Status = Literal["passed", "degraded", "escalated"]
Role = Literal["question", "method", "finding", "limitation", "abstract"]  # the last is any other sentence of it
Origin = Literal["own", "cited", "unknown"]  # whose work a relationship tells of
TAGGER = "tagger"  # the strategy that needs no model
KEY_TERMS = "key terms"  # what it gives alone, outside its own field


class Mention(Span, frozen=True):
    page: int


class Point(Mention, frozen=True):
    """A sentence of the digest."""

    role: Role
    text: str


class Entity(BaseModel, frozen=True):
    id: str
    name: str
    type: EntityType
    aliases: list[str] = []
    description: str = ""
    mentions: list[Mention] = []

    @property
    def names(self) -> list[str]:
        return [self.name, *self.aliases]

    @property
    def pages(self) -> list[int]:
        return sorted({mention.page for mention in self.mentions})


class Relationship(BaseModel, frozen=True):
    source: str  # the ids of two entities
    target: str
    type: str
    evidence: str  # the paper's own sentence
    start: int = 0
    end: int = 0
    page: int = 1
    origin: Origin = "unknown"


class Quality(BaseModel, frozen=True):
    """A graph's scores, each from 0 to 1. `overall` weighs the five structure scores, times `support`."""

    entity_count: float = 0
    entity_specificity: float = 0
    type_distribution: float = 0
    relationship_ratio: float = 0
    description_completeness: float = 0
    overall: float = 0
    grounding: float = 0
    coverage: float = 0
    support: float = 1  # the share of relationships left once each effect has been checked against its sentence


class Trial(BaseModel, frozen=True):
    """How one strategy did."""

    strategy: str
    quality: Quality = Quality()
    entities: int = 0
    relationships: int = 0
    dropped: int = 0  # proposed, but not in the paper
    refuted: int = 0  # effects that their sentences do not state
    errors: list[str] = []

    @staticmethod
    def from_graph(
        strategy: str, graph: "KnowledgeGraph", quality: Quality, dropped: int, errors: list[str], refuted: int = 0
    ) -> "Trial":
        counts = {"entities": len(graph.entities), "relationships": len(graph.relationships), "dropped": dropped}
        return Trial(strategy=strategy, quality=quality, errors=errors, refuted=refuted, **counts)


class Attempt(Trial, frozen=True):
    """A round's draft: the trial that went on, the ones that lost to it, and hints for the next attempt."""

    hints: list[str] = []
    rivals: list[Trial] = []
    graph_id: str = ""

    @classmethod
    def of(cls, closed: Round) -> "Attempt":
        return cls.model_validate(closed.draft)

    @classmethod
    def among(cls, winner: Trial, trials: list[Trial], hints: list[str], graph_id: str) -> "Attempt":
        return cls(
            **winner.model_dump(exclude={"errors"}),
            errors=sorted({error for trial in trials for error in trial.errors}),
            rivals=[trial for trial in trials if trial is not winner],
            hints=hints,
            graph_id=graph_id,
        )


class KnowledgeGraph(BaseModel, frozen=True):
    entities: list[Entity] = []
    relationships: list[Relationship] = []

    def central(self) -> list[Entity]:
        """Returns every entity, from the most linked and mentioned down. Vague names come last."""
        links = Counter(end for edge in self.relationships for end in (edge.source, edge.target))
        return sorted(self.entities, key=lambda e: (is_generic(e.name), -2 * links[e.id] - len(e.mentions)))

    def main(self, type: EntityType, n: int = 5) -> list[Entity]:
        return [entity for entity in self.central() if entity.type == type][:n]

    def find(self, name: str) -> list[Entity]:
        """Returns the entities with this name or alias, and then those with it inside a longer one.

        Case, hyphens and plurals make no difference.
        """
        key, words = key_of(name), name.replace("-", " ").split()
        if not key:
            return []
        exact = [entity for entity in self.central() if key in map(key_of, entity.names)]
        wider = [e for e in self.central() if e not in exact and any(key in _runs(n, len(words)) for n in e.names)]
        return exact + wider

    def relationships_of(self, entity: Entity) -> list[Relationship]:
        return [edge for edge in self.relationships if entity.id in (edge.source, edge.target)]


class Paper(KnowledgeGraph, frozen=True):
    title: str = ""
    authors: list[str] | None = None  # each of these three is None if the paper does not give it
    year: int | None = None
    doi: str | None = None
    pages: int = 1
    digest: list[Point] = []
    key_terms: list[str] = []  # when these are all that could be found: the entities' names, the weightiest first
    status: Status
    quality: Quality = Quality()
    rounds: list[Round] = []  # of the stages "extraction" and "definition"; read each with `Attempt.of`
    notes: list[str] = []  # flags, and what went unchecked
    can_retry: bool = False  # the model failed, so another try could give more
    exhausted: bool = False  # Retry would do nothing
    why_exhausted: str = ""
    loop: int = 0  # what a `Decision` on this pause must carry
    seen_before: bool = False  # the rounds are then those of the earlier run

    def subjects(self) -> list[Entity]:
        """Returns the entities that the title names, the most mentioned first."""
        named = [e for e in self.entities if any(is_within(name, self.title) for name in e.names)]
        return sorted((e for e in named if not is_generic(e.name)), key=lambda e: -len(e.mentions))


def is_within(name: str, text: str) -> bool:
    """Says whether a name stands in a text as whole words, however it is spelled."""
    return key_of(name) in _runs(text, len(name.replace("-", " ").split()))


def _runs(name: str, length: int) -> set[str]:
    words = name.replace("-", " ").split()
    return {key_of(" ".join(words[start : start + length])) for start in range(len(words))}
