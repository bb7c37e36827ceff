"""Learns a teacher's scale from essays that they marked earlier."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext

from bot.actions.calibrate_marks import score_examples
from bot.classroom.assignment_settings import rubric_of, settings_of
from bot.classroom.assignments import require_a_rubric
from bot.classroom.scale import agreement
from bot.services import Services
from graphs.marking.examples import learn
from graphs.marking.marked_sheet import Marked, read_marked
from storage.records import digest
from storage.records.classwork import OF_AN_ASSIGNMENT, Assignment
from storage.records.files import save_document

_NOTHING_SHOWN = nullcontext()


def import_marks(
    services: Services,
    assignment: Assignment,
    name: str,
    data: bytes,
    open_file: Callable[[str], bytes],
    track: Callable[[Sequence[Marked]], Iterable[Marked]] = iter,
    while_scoring: AbstractContextManager[object] = _NOTHING_SHOWN,
) -> str:
    """Learn from every row of a sheet, have the model mark them too, and say how it went.

    An essay imported again replaces itself.
    """
    require_a_rubric(assignment)
    db, rubric = services.db, rubric_of(assignment)
    out_of = settings_of(assignment).total or rubric.max
    notes: list[str] = []
    essays = read_marked(name, data, rubric, out_of, open_file, notes.append)
    owner = OF_AN_ASSIGNMENT + assignment.id
    for essay in track(essays):
        learn(
            db,
            example_id=digest(owner, essay.document.text),
            owner=owner,
            teacher=assignment.owner,
            assignment_id=assignment.id,
            rubric=rubric,
            document_id=save_document(db, owner, essay.document),
            marks=essay.marks,
            total=None if essay.total is None else essay.total / out_of,
            origin="imported",
        )
    with while_scoring:
        score_examples(services, assignment)
    count = f"{len(essays)} marked essay{'' if len(essays) == 1 else 's'}"
    return " ".join([f"Imported {count} for “{assignment.name}”.", *notes, agreement(db, assignment)])
