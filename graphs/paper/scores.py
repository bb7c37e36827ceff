"""How good a graph is: its structure, how much of the paper it holds, and how much of it the paper supports."""

from collections import Counter
from collections.abc import Sequence

from graphs.paper.names import is_generic
from graphs.paper.result import EMPIRICAL_TYPES, Entity, Quality

WEIGHTS = {
    "entity_count": 0.20,
    "entity_specificity": 0.25,
    "type_distribution": 0.20,
    "relationship_ratio": 0.20,
    "description_completeness": 0.15,
}


def score(entities: Sequence[Entity], relationships: int, grounding: float, coverage: float, support: float) -> Quality:
    if not (n := len(entities)):
        return Quality()
    types = Counter(entity.type for entity in entities)
    concepts = types["Concept"] / n
    # A study is whole with three types: who, what was done or met with, and what came of it.
    spread = max(len(types) / 5, len(types.keys() & EMPIRICAL_TYPES) / 3)
    structure = {
        "entity_count": _ramp(n, fair=10, full=50),
        "entity_specificity": sum(not is_generic(entity.name) for entity in entities) / n,
        "type_distribution": 1 - concepts if concepts > 0.3 else min(spread, 1),
        "relationship_ratio": _ramp(relationships / n, fair=0.5, full=1),
        "description_completeness": min(sum(bool(entity.description.strip()) for entity in entities) / n / 0.4, 1),
    }
    overall = support * sum(WEIGHTS[name] * value for name, value in structure.items())
    scores = {**structure, "overall": overall, "grounding": grounding, "coverage": coverage, "support": support}
    # Rounded, so that a sum that is exactly at a bar is not a hair under it.
    return Quality(**{name: round(value, 9) for name, value in scores.items()})


def _ramp(value: float, fair: float, full: float) -> float:
    return 0.7 * value / fair if value <= fair else min(0.7 + 0.3 * (value - fair) / (full - fair), 1)
