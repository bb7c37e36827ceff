"""Filling one paper's row. Each answer is stored, so a new column, or a run after a kill, pays only for what is new."""

from collections.abc import Sequence

from graphs.clients.model import ModelSession
from graphs.clients.model_errors import ModelError
from graphs.matrix.columns import Column
from graphs.matrix.reading import read_cells
from graphs.matrix.result import Cell, Row
from graphs.matrix.source_paper import SourcePaper
from graphs.paper.paper_text import require_text
from storage.documents import Document, publication_of
from storage.records import digest
from storage.records.papers import latest_graph, save_graph

EDITION = "2"  # raise it when the same paper would give other cells, so that stored ones are not used again


def fill_row(session: ModelSession, document: Document, file: str, columns: Sequence[Column]) -> Row:
    """Returns a paper's row. A cell that no model has answered holds the nearest passages."""
    require_text(document)
    source = SourcePaper(document)
    answered, failure = _answered(session, source, columns)
    cause = failure or "the model's answer was not borne out by what it quoted"
    cells = [
        answered.get(c.question) or Cell(column=c.heading, question=c.question, passages=source.nearest(c))
        for c in columns
    ]
    notes = [f"Some cells hold only the nearest passage, since {cause}."] if len(answered) < len(columns) else []
    if not session.model:
        notes = ["No language model is set up, so each cell holds the nearest passage, which may not answer."]
    publication = publication_of(document).model_dump()
    return Row(
        **{**publication, "title": publication["title"] or file},
        file=file,
        cells=cells,
        notes=notes,
        can_retry=bool(failure),
    )


def _answered(session: ModelSession, source: SourcePaper, columns: Sequence[Column]) -> tuple[dict[str, Cell], str]:
    """Returns the model's cells by question, stored or new, and how it failed, if it did."""
    if not (model := session.model):
        return {}, ""
    db = session.db
    reading = digest(EDITION, model.config.name, model.config.base_url or "", source.document.model_dump_json())
    stored = (latest_graph(db, digest(reading, column.question), session.fresh_since) for column in columns)
    cells = {cell.question: cell for cell in map(Cell.model_validate, filter(None, stored))}
    try:
        for cell in read_cells(session, source, [column for column in columns if column.question not in cells]):
            save_graph(db, session.owner, cell.model_dump(mode="json"), digest(reading, cell.question))
            cells[cell.question] = cell
    except ModelError as error:
        return cells, str(error)
    return cells, ""
