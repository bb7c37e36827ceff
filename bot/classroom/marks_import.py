"""Earlier marked essays, brought in as examples."""

from collections.abc import Callable, Iterable, Sequence

from bot.classroom.assignment_settings import rubric_of, settings_of
from graphs.marking.examples import calibration_for, learn
from graphs.marking.marked_sheet import Marked, read_marked
from storage.records import Database, digest
from storage.records.classwork import OF_AN_ASSIGNMENT, Assignment
from storage.records.files import save_document


def import_marks(
    db: Database,
    assignment: Assignment,
    name: str,
    data: bytes,
    open_file: Callable[[str], bytes],
    track: Callable[[Sequence[Marked]], Iterable[Marked]] = iter,
    score: Callable[[], None] = lambda: None,
) -> str:
    """Learn from every row of a sheet, have the model `score` them, and say how it went.

    An essay imported again replaces itself.
    """
    rubric = rubric_of(assignment)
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
    score()
    count = f"{len(essays)} marked essay{'' if len(essays) == 1 else 's'}"
    return " ".join([f"Imported {count} for “{assignment.name}”.", *notes, agreement(db, assignment)])


def agreement(db: Database, assignment: Assignment) -> str:
    """Every figure in it is out of the assignment's total."""
    rubric, total = rubric_of(assignment), settings_of(assignment).total
    calibration = calibration_for(db, rubric, assignment.id)
    expected = [calibration.expectation(total)] if calibration.calibrated else []
    return " ".join([calibration.agreement(total), *expected])
