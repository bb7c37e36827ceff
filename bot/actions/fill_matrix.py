"""Fills a literature matrix: a row for each paper, and a column for each question."""

import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bot.actions.read_paper import open_paper, papers_in
from bot.actions.runs import stop_if_forgotten
from bot.payloads import Payload
from bot.services import Services
from graphs.clients.model import ModelSession
from graphs.matrix.columns import columns_for
from graphs.matrix.result import Row
from graphs.matrix.row import fill_row
from storage.documents import Document
from storage.errors import Refused, RubricateError
from storage.records import Database
from storage.records.files import load_document
from storage.records.runs import Run, RunKind, RunState

_BULLET = re.compile(r"^\s*(?:[-•*]|\d+[.)]) ")


class Listed(NamedTuple):
    """A paper that is to have a row. `read` may refuse, which costs only that row."""

    file: str
    read: Callable[[], Document]


class MatrixInputs(Payload, frozen=True):
    """What a stored matrix is of. Its questions are in its run's result, so that neither is written over the other."""

    papers: list[str]  # their runs


def fill_matrix(
    services: Services,
    papers: Sequence[Listed],
    questions: Sequence[str],
    new_session: Callable[[], ModelSession] | None = None,
) -> Iterator[Row]:
    """Yield each paper's row in order, working on as many at once as the model takes."""
    columns = columns_for(questions)

    def row_of(paper: Listed) -> Row:
        try:
            return fill_row((new_session or services.session)(), paper.read(), paper.file, columns)
        except RubricateError as error:
            return Row(title=Path(paper.file).name, file=paper.file, error=str(error))

    # Twice the model's slots, so that the next papers are being read while it answers.
    with ThreadPoolExecutor(2 * services.settings.model_concurrency if services.model else 1) as pool:
        yield from pool.map(row_of, papers)


def listed(services: Services, sources: Sequence[str]) -> list[Listed]:
    """Return the papers in these files and folders, or at these arXiv ids and links. None is opened yet."""
    return [Listed(source, partial(_opened, services, source)) for source in papers_in(sources)]


def open_matrix(db: Database, run_id: str, papers: Sequence[Run], thread: tuple[str, str]) -> Run:
    """Store a matrix of papers that someone has sent, so that replies in `thread` can add to it."""
    channel, thread_ts = thread
    run = Run(id=run_id, owner=papers[0].owner, kind=RunKind.MATRIX, channel=channel, thread_ts=thread_ts)
    run.state, run.title, run.course_id = RunState.DONE, "Literature matrix", papers[0].course_id
    run.inputs = MatrixInputs(papers=[paper.id for paper in papers]).stored()
    return run if db.add(run) else db.get(Run, run_id)


def add_papers(db: Database, matrix: Run, papers: Sequence[Run]) -> None:
    runs = dict.fromkeys([*MatrixInputs.of(matrix).papers, *(paper.id for paper in papers)])
    db.change(matrix, inputs=MatrixInputs(papers=list(runs)).stored())


def add_questions(db: Database, matrix: Run, text: str) -> list[str]:
    """Add each line of a text to a stored matrix's questions, and return those lines."""
    *leading, last = [line for raw in text.splitlines() if (line := _BULLET.sub("", raw).strip())] or [""]
    asked = [*(line for line in leading if not line.endswith((":", ","))), last]  # but not "Please add these:"
    questions = list(dict.fromkeys([*matrix.result.get("questions", []), *asked]))
    columns_for(questions)  # which refuses an empty one, or too many
    db.change(matrix, result={"questions": questions})
    return asked


def stored_rows(services: Services, matrix: Run, new_session: Callable[[], ModelSession]) -> Iterator[Row]:
    """Yield the rows of a stored matrix. A paper that has been deleted since has none."""
    db = services.db
    runs = filter(None, (db.find(Run, run_id) for run_id in MatrixInputs.of(matrix).papers))
    papers = [Listed(run.title, partial(_stored, db, run)) for run in runs]
    try:
        yield from fill_matrix(services, papers, matrix.result.get("questions", []), new_session)
    finally:
        stop_if_forgotten(services, matrix)


def _stored(db: Database, paper: Run) -> Document:
    if not paper.document_id:
        raise Refused("It could not be read. Its own thread says why.")
    return load_document(db, paper.document_id)


def _opened(services: Services, source: str) -> Document:
    document, name = open_paper(services, source)
    return document.model_copy(update={"title": document.title or name})
