"""What was worked out about papers: each attempt's graph, the finished ones, and the cells of matrices."""

import json
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Mapped, mapped_column

from storage.records.database import Database, Dated, Row, digest


class PaperGraph(Dated, Row):
    __tablename__ = "paper_graphs"

    body: Mapped[dict[str, Any]]
    recipe: Mapped[str] = mapped_column(default="", index=True)  # set on a result that can be used again


def save_graph(db: Database, owner: str, body: dict[str, Any], recipe: str) -> str:
    graph_id = digest(owner, recipe, json.dumps(body))
    db.put(PaperGraph(id=graph_id, owner=owner, body=body, recipe=recipe))
    return graph_id


def load_graph(db: Database, graph_id: str) -> dict[str, Any]:
    return db.get(PaperGraph, graph_id).body


def latest_graph(db: Database, recipe: str, since: float) -> dict[str, Any] | None:
    made = select(PaperGraph.body).where(PaperGraph.recipe == recipe, PaperGraph.created >= since)
    return next(iter(db.all(made.order_by(PaperGraph.created.desc()).limit(1))), None)
