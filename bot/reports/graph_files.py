"""A paper's graph as files."""

import io
from itertools import groupby

from bot.reports.sheets import csv_bytes
from graphs.paper.result import EMPIRICAL_TYPES, Entity, EntityType, Paper
from storage.documents import printable

_HEADINGS: dict[EntityType, str] = {
    kind: "Interventions or exposures" if kind == "Intervention" else f"{kind}s"
    for kind in (*EMPIRICAL_TYPES, "Method", "Dataset", "Task", "Metric", "Concept")
}


def page_list(entity: Entity) -> str:
    """Such as "1–3, 7"."""
    runs = ([page for _, page in run] for _, run in groupby(enumerate(entity.pages), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def with_pages(entity: Entity) -> str:
    return f"{entity.name} ({'pp.' if len(entity.pages) > 1 else 'p.'} {page_list(entity)})"


def main_entities(paper: Paper, n: int) -> dict[str, list[Entity]]:
    """The first of each type that the paper has, by heading, or else all its key terms."""
    if paper.key_terms:
        return {"Key terms": [entity for term in paper.key_terms for entity in paper.entities if entity.name == term]}
    return {heading: entities for kind, heading in _HEADINGS.items() if (entities := paper.main(kind, n))}


def graph_json(paper: Paper) -> bytes:
    return paper.model_dump_json(indent=1).encode()


def graphml(paper: Paper) -> bytes:
    import networkx

    graph = networkx.MultiDiGraph(title=printable(paper.title))
    for entity in paper.entities:
        fields = {
            "label": entity.name,
            "type": entity.type,
            "aliases": "; ".join(entity.aliases),
            "description": entity.description,
            "pages": page_list(entity),
        }
        graph.add_node(
            entity.id, **{name: printable(text) for name, text in fields.items()}, mentions=len(entity.mentions)
        )
    for number, edge in enumerate(paper.relationships, 1):
        said = {"label": edge.type, "evidence": printable(edge.evidence), "page": edge.page, "origin": edge.origin}
        graph.add_edge(edge.source, edge.target, f"r{number}", **said)
    out = io.BytesIO()
    networkx.write_graphml(graph, out)
    return out.getvalue()


def entities_csv(paper: Paper) -> bytes:
    rows = [
        (e.id, e.name, e.type, "; ".join(e.aliases), e.description, len(e.mentions), page_list(e))
        for e in paper.entities
    ]
    return csv_bytes([("id", "name", "type", "aliases", "description", "mentions", "pages"), *rows])


def relationships_csv(paper: Paper) -> bytes:
    names = {entity.id: entity.name for entity in paper.entities}
    rows = [
        (names[r.source], r.type, names[r.target], r.page, r.evidence, r.source, r.target, r.origin)
        for r in paper.relationships
    ]
    return csv_bytes([("source", "type", "target", "page", "evidence", "source_id", "target_id", "origin"), *rows])
