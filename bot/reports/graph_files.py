"""A paper's graph as files, and the sheet that compares several papers."""

import io
from collections.abc import Sequence
from itertools import groupby

from bot.reports.digests import ROLES, with_page
from bot.reports.sheets import csv_bytes, xlsx_bytes
from graphs.paper.result import Entity, EntityType, Paper
from storage.documents import printable

COMPARED = 10  # entities of each type, for each paper


def page_list(entity: Entity) -> str:
    """Such as "1–3, 7"."""
    runs = ([page for _, page in run] for _, run in groupby(enumerate(entity.pages), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def with_pages(entity: Entity) -> str:
    return f"{entity.name} ({'pp.' if len(entity.pages) > 1 else 'p.'} {page_list(entity)})"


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
        evidence = printable(edge.evidence)
        graph.add_edge(edge.source, edge.target, f"r{number}", label=edge.type, evidence=evidence, page=edge.page)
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
        (names[r.source], r.type, names[r.target], r.page, r.evidence, r.source, r.target) for r in paper.relationships
    ]
    return csv_bytes([("source", "type", "target", "page", "evidence", "source_id", "target_id"), *rows])


def comparison_xlsx(papers: Sequence[Paper]) -> bytes:
    """A row for each paper, with its most central entities first. New columns go last, for programs that count them."""
    kinds: tuple[EntityType, ...] = ("Method", "Dataset", "Task", "Metric")
    rows = [
        [
            paper.title or f"Untitled paper {number}",
            *("\n".join(map(with_pages, paper.main(kind, COMPARED))) for kind in kinds),
            " ".join(paper.notes),
            *("\n\n".join(with_page(point) for point in paper.digest if point.role == role) for role in ROLES),
        ]
        for number, paper in enumerate(papers, 1)
    ]
    return xlsx_bytes([["Title", *(f"{kind}s" for kind in kinds), "Notes", *ROLES.values()], *rows], "Papers")
