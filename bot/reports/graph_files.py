"""A paper's graph as files, and the sheet that compares several papers."""

import io
from collections.abc import Sequence
from itertools import groupby

from bot.reports.digests import ROLES, with_page
from bot.reports.sheets import csv_bytes, xlsx_bytes
from graphs.paper.result import EMPIRICAL_TYPES, Entity, EntityType, Paper
from storage.documents import printable

COMPARED = 10  # entities of each type, for each paper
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


def comparison_xlsx(papers: Sequence[Paper]) -> bytes:
    """A row for each paper, with its most central entities first. New columns go last, for programs that count them."""
    mains = [main_entities(paper, COMPARED) for paper in papers]
    usual = ["Methods", "Datasets", "Tasks", "Metrics"]
    others = [*(_HEADINGS[kind] for kind in EMPIRICAL_TYPES), "Key terms"]
    others = [heading for heading in others if any(heading in main for main in mains)]

    def cells(main: dict[str, list[Entity]], headings: list[str]) -> list[str]:
        return ["\n".join(map(with_pages, main.get(heading, []))) for heading in headings]

    rows = [
        [
            paper.title or f"Untitled paper {number}",
            *cells(main, usual),
            " ".join(paper.notes),
            *("\n\n".join(with_page(point) for point in paper.digest if point.role == role) for role in ROLES),
            *cells(main, others),
        ]
        for number, (paper, main) in enumerate(zip(papers, mains, strict=True), 1)
    ]
    return xlsx_bytes([["Title", *usual, "Notes", *ROLES.values(), *others], *rows], "Papers")
