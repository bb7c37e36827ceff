"""The teacher's marked essays: keeping them, and learning from them."""

import threading
from collections.abc import Mapping
from functools import lru_cache

from sqlalchemy import select

from graphs.essay.marking import VERSION, Calibration, Example, Measures, calibrate, measure
from graphs.essay.measured import instructions_to_grader, is_english, without
from graphs.essay.rubric import Rubric
from graphs.model import Asker
from storage.documents import Document
from storage.records import Database
from storage.records.classwork import Assignment, MarkedEssay, examples_stamp
from storage.records.files import load_document

ENOUGH = 10  # examples from which an assignment stops borrowing from its teacher's others on the same rubric
ANCHOR_WORDS = 600

_fitting = threading.Lock()


def measures_of(essay: Document) -> Measures | None:
    """Instructions to the grader are left out, so that they cannot lift a mark."""
    if instructions := instructions_to_grader(essay):
        essay = without(essay, instructions)
    return measure(essay) if is_english(essay) else None


def learn(
    db: Database,
    *,
    example_id: str,
    owner: str,
    teacher: str,
    assignment_id: str,
    rubric: Rubric,
    document_id: str,
    marks: Mapping[str, float],
    total: float | None = None,
    model_marks: Mapping[str, float] | None = None,
) -> None:
    measures = measures_of(load_document(db, document_id))
    example = Example(measures=measures, marks=dict(marks), total=total, model_marks=dict(model_marks or {}))
    row = MarkedEssay(
        id=example_id,
        owner=owner,
        teacher=teacher,
        assignment_id=assignment_id,
        rubric_version=rubric.version,
        document_id=document_id,
        scales={criterion.name: criterion.max for criterion in rubric.criteria},
        example=example.model_dump(),
    )
    db.put(row)


def calibration_for(db: Database, rubric: Rubric, assignment_id: str | None) -> Calibration:
    return _learned(db, rubric, assignment_id)[0]


def anchors(asker: Asker, rubric: Rubric, assignment_id: str | None) -> list[str]:
    """A weaker and a stronger essay with the teacher's marks, never the student's own."""
    others = [pair for pair in _learned(asker.db, rubric, assignment_id)[1] if pair[0].owner != asker.owner]
    ranked = sorted(others, key=lambda pair: (_share(pair[1], rubric), pair[0].id))
    chosen = [ranked[n] for n in sorted({len(ranked) // 4, 3 * len(ranked) // 4})] if ranked else []
    return [_anchor(load_document(asker.db, row.document_id), example) for row, example in chosen]


def _learned(
    db: Database, rubric: Rubric, assignment_id: str | None
) -> tuple[Calibration, list[tuple[MarkedEssay, Example]]]:
    with _fitting:  # a class's reviews share one fit
        return _fit(db, rubric.model_dump_json(), assignment_id or "", examples_stamp(db))


@lru_cache(maxsize=16)
def _fit(
    db: Database, rubric_json: str, assignment_id: str, stamp: object
) -> tuple[Calibration, list[tuple[MarkedEssay, Example]]]:
    rubric = Rubric.model_validate_json(rubric_json)
    pairs = [(row, _example(db, row, rubric)) for row in _rows(db, rubric, assignment_id)]
    pairs = [(row, example) for row, example in pairs if example.marks or example.total is not None]
    return calibrate(rubric, [example for _, example in pairs]), pairs


def _rows(db: Database, rubric: Rubric, assignment_id: str) -> list[MarkedEssay]:
    examples = select(MarkedEssay).order_by(MarkedEssay.id)
    if not assignment_id:
        return db.all(examples.filter_by(assignment_id="", rubric_version=rubric.version))
    own = db.all(examples.filter_by(assignment_id=assignment_id))
    if len(own) >= ENOUGH:
        return own
    same = examples.filter_by(rubric_version=rubric.version, teacher=db.get(Assignment, assignment_id).owner)
    return own + db.all(same.where(MarkedEssay.assignment_id != assignment_id))


def _example(db: Database, row: MarkedEssay, rubric: Rubric) -> Example:
    """After a change to the rubric, a mark still counts where its criterion kept its name and its scale."""
    if (stored := row.example["measures"]) and stored["version"] != VERSION:
        measures = measures_of(load_document(db, row.document_id))
        db.change(row, example={**row.example, "measures": measures and measures.model_dump()})
    example = Example.model_validate(row.example)
    same = {criterion.name for criterion in rubric.criteria if row.scales.get(criterion.name) == criterion.max}
    return example.model_copy(
        update={
            "marks": {name: score for name, score in example.marks.items() if name in same},
            "model_marks": {name: score for name, score in example.model_marks.items() if name in same},
        }
    )


def _share(example: Example, rubric: Rubric) -> float:
    if example.total is not None:
        return example.total
    return sum(example.marks.values()) / (sum(c.max for c in rubric.criteria if c.name in example.marks) or 1)


def _anchor(essay: Document, example: Example) -> str:
    marks = "; ".join(f"{name}: {score:g}" for name, score in example.marks.items())
    words = essay.text.split(" ")
    text = " ".join(words[:ANCHOR_WORDS]) + (" […]" if len(words) > ANCHOR_WORDS else "")
    return f"{text}\nThe teacher's marks: {marks or f'{example.total or 0:.0%} of the total'}"
