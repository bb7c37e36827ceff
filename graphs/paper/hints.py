"""What to tell the next attempt. A hint points at the paper, and never asks for more than is there."""

from collections import Counter
from collections.abc import Iterable

from graphs.paper.names import is_generic
from graphs.paper.result import EMPIRICAL_TYPES, ENTITY_TYPES, Entity, KnowledgeGraph, Quality

EXAMPLES = 8


def hints_for(graph: KnowledgeGraph, quality: Quality, missed: list[str], below: float) -> dict[str, str]:
    """Returns a hint for each score under `below`, by the name of the score."""
    central, subjects = graph.central(), hint_subjects(graph, missed)
    hints = {
        "entity_count": f"Entities found: {len(central)}. Look again for any others that the text names.",
        "entity_specificity": (
            f"Too vague: {listed(subjects['entity_specificity'])}. Give the name that the text uses, or leave it out."
        ),
        "type_distribution": type_hint(graph),
        "relationship_ratio": (
            f"No relationship was found for {listed(subjects['relationship_ratio'])}. "
            "Add one only where a sentence states it."
        ),
        "description_completeness": (
            f"Not described: {listed(subjects['description_completeness'])}. "
            "Point at the sentence that says what each is, if one does."
        ),
        "coverage": f"These terms recur but were missed: {listed(missed)}. Add those that name an entity.",
    }
    if not subjects["relationship_ratio"]:
        hints["relationship_ratio"] = "Few relationships were found. Add others only where a sentence states them."
    applicable = [*hints] if central else ["entity_count", *(["coverage"] if missed else [])]
    return {name: hints[name] for name in applicable if getattr(quality, name) < below}


def hint_subjects(graph: KnowledgeGraph, missed: list[str]) -> dict[str, list[str]]:
    """Returns the names that each hint speaks of."""
    central = graph.central()
    linked = {end for edge in graph.relationships for end in (edge.source, edge.target)}
    names = {
        "entity_specificity": [e.name for e in central if is_generic(e.name)],
        "type_distribution": [e.name for e in surplus_concepts(graph)],
        "relationship_ratio": [e.name for e in central if e.id not in linked],
        "description_completeness": [e.name for e in central if not e.description],
        "coverage": missed,
    }
    return {kind: names[kind][:EXAMPLES] for kind in names}


def surplus_concepts(graph: KnowledgeGraph) -> list[Entity]:
    """Returns the Concepts, if there are so many that they count against the graph."""
    concepts = graph.main("Concept", len(graph.entities))
    return concepts if len(concepts) > 0.3 * len(graph.entities) else []


def type_hint(graph: KnowledgeGraph) -> str:
    counts = Counter(entity.type for entity in graph.entities)
    if concepts := listed(entity.name for entity in surplus_concepts(graph)):
        return (
            f"Many entities are typed Concept, such as {concepts}. Give a narrower type only where the text shows it."
        )
    expected = EMPIRICAL_TYPES if counts.keys() & EMPIRICAL_TYPES else ENTITY_TYPES[:5]
    absent = " or ".join(kind for kind in expected if not counts[kind])
    return f"No {absent} was found. Check whether the text names one; if it does not, that is the right answer."


def grounding_hint(absent_names: list[str], absent_links: int) -> str:
    names = f"Not in the paper: {listed(absent_names)}. Copy each name exactly from the text." if absent_names else ""
    links = f"Relationships dropped: {absent_links}. Cite a sentence that names both ends." if absent_links else ""
    return f"{names} {links}".strip()


def support_hint(effects: Iterable[str]) -> str:
    return f"Not what their sentences say: {listed(effects)}. Read each again, and mind its direction."


def listed(names: Iterable[str]) -> str:
    return ", ".join(f"“{name[:120]}”" for name in list(names)[:EXAMPLES])
