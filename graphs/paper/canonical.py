"""One entity for each thing, with its aliases, and one name for each kind of relationship."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from graphs.paper.ground import CATEGORY
from graphs.paper.names import key_of
from graphs.paper.paper_text import PaperText
from graphs.paper.result import Entity, KnowledgeGraph, Relationship
from graphs.paper.vocabulary import NAMED_WITH, relation_of


def canonical(graph: KnowledgeGraph, paper: PaperText, same: Sequence[Sequence[str]] = ()) -> KnowledgeGraph:
    """Returns the graph with its entities merged, and every edge carried over.

    `same` has groups of ids that a model takes for one thing. The new ids run from the most central entity down.
    """
    home = _merge_targets(graph, paper)
    for first, other in ((group[0], other) for group in same for other in group[1:]):
        if not _differ(graph, home, home[first], home[other]):
            home = {key: home[first] if target == home[other] else target for key, target in home.items()}
    groups = defaultdict(list)
    for entity in sorted(graph.entities, key=lambda entity: home[entity.id] != entity.id):
        groups[home[entity.id]].append(entity)
    edges: dict[tuple[str, str, str], Relationship] = {}
    for edge in sorted(graph.relationships, key=lambda edge: edge.origin != "own"):
        kind, turned = relation_of(edge.type)
        source, target = (home[edge.target], home[edge.source]) if turned else (home[edge.source], home[edge.target])
        edges.setdefault(
            (source, kind, target), edge.model_copy(update={"source": source, "target": target, "type": kind})
        )
    merged = KnowledgeGraph(
        entities=[_merge(group, paper) for group in groups.values()], relationships=[*edges.values()]
    )
    central = merged.central()
    ids = {entity.id: f"e{number}" for number, entity in enumerate(central, 1)}
    return KnowledgeGraph(
        entities=[entity.model_copy(update={"id": ids[entity.id]}) for entity in central],
        relationships=[
            edge.model_copy(update={"source": ids[edge.source], "target": ids[edge.target]})
            for edge in sorted(merged.relationships, key=lambda edge: edge.start)
        ],
    )


def only_named_together(graph: KnowledgeGraph) -> KnowledgeGraph:
    """Returns the graph with one edge for each pair, which claims only that its sentence names both."""
    edges: dict[frozenset[str], Relationship] = {}
    for edge in sorted(graph.relationships, key=lambda edge: edge.origin != "own"):
        edges.setdefault(frozenset((edge.source, edge.target)), edge.model_copy(update={"type": NAMED_WITH}))
    return graph.model_copy(update={"relationships": sorted(edges.values(), key=lambda edge: edge.start)})


def _merge_targets(graph: KnowledgeGraph, paper: PaperText) -> dict[str, str]:
    """Returns the entity that each one joins: "MNIST dataset" joins "MNIST", unless the paper relates the two."""
    types = {entity.id: entity.type for entity in graph.entities}
    related = {frozenset((edge.source, edge.target)) for edge in graph.relationships}
    home = {}
    for entity in graph.entities:
        bare = CATEGORY.sub("", entity.name)
        other = paper.identity(bare)
        same = types.get(other) == entity.type and (not bare.islower() or entity.type in ("Task", "Metric"))
        joins = same and not CATEGORY.search(bare) and frozenset((entity.id, other)) not in related
        home[entity.id] = other if joins else entity.id
    return home


def _differ(graph: KnowledgeGraph, home: Mapping[str, str], one: str, other: str) -> bool:
    """Says whether two entities cannot be one: the paper relates them, or their names hold different numbers."""
    numbers = {tuple(re.findall(r"\d+", entity.name)) for entity in graph.entities if home[entity.id] in (one, other)}
    related = any({home[edge.source], home[edge.target]} == {one, other} for edge in graph.relationships)
    return related or len(numbers - {()}) > 1


def _merge(group: Sequence[Entity], paper: PaperText) -> Entity:
    first = group[0]
    mentions = sorted({mention for entity in group for mention in entity.mentions}, key=lambda m: (m.start, m.end))
    spellings: dict[str, str] = {}
    for text, _ in Counter(" ".join(paper.document.quote(mention).split()) for mention in mentions).most_common():
        spellings.setdefault(text.casefold(), text)
    for alias in (alias for entity in group for alias in entity.aliases):
        spellings.setdefault(alias.casefold(), alias)
    # The name is the commonest spelling of the long form.
    name, *aliases = sorted(spellings.values(), key=lambda text: key_of(text) != first.id)
    description = next((entity.description for entity in group if entity.description), "")
    return first.model_copy(update={"name": name, "aliases": aliases, "mentions": mentions, "description": description})
