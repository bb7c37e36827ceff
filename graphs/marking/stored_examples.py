"""The teacher's marked essays as they are stored, and which of them bear on a rubric."""

from collections.abc import Mapping

from pydantic import BaseModel
from sqlalchemy import select

from graphs.marking import Example, Measures, Origin
from graphs.marking.evidence import INDEPENDENT
from graphs.rubrics import Rubric
from storage.records import Database
from storage.records.classwork import Assignment, MarkedEssay, assignments
from storage.records.courses import FIRST

ENOUGH = 10  # unseen or imported examples from which an assignment stops borrowing from its teacher's others
_PRACTICE_IN = "practice:"


class StoredExample(BaseModel, frozen=True):
    """What a row's `example` holds. Marks go by the names, and are on the scales, that the criteria had then."""

    measures: Measures | None = None
    marks: dict[str, float] = {}
    total: float | None = None
    model_marks: dict[str, float] = {}
    origin: Origin = "seen"
    keys: dict[str, str] = {}  # each name's `Criterion.key`
    marker: str = ""  # whose `model_marks` are, if that is known
    rescored: dict[str, dict[str, float]] = {}  # later scores by marker, as shares by key, the newest last

    @classmethod
    def of(cls, row: MarkedEssay) -> "StoredExample":
        """Reads a row. 0.1.0 kept no origin, but there an assignment owns only what was imported."""
        origin = "imported" if row.owner == f"assignment:{row.assignment_id}" else "seen"
        return cls.model_validate({"origin": origin, **row.example})

    def scored_by(self, marker: str) -> bool:
        """Says whether this marker has scored the essay."""
        return marker in self.rescored or (bool(self.model_marks) and self.marker == marker)


def example_of(row: MarkedEssay, rubric: Rubric, assignment_id: str, marker: str) -> Example:
    """Returns a stored essay as an example on today's rubric.

    Ids hold only within an assignment, so another assignment's criteria are known by name.
    """
    kept = StoredExample.of(row)
    keys = {name: kept.keys.get(name, name) for name in row.scales}
    own = row.assignment_id == assignment_id

    def shares(scores: Mapping[str, float]) -> dict[str, float]:
        return {keys[name]: score / row.scales[name] for name, score in scores.items() if row.scales.get(name)}

    def scaled(by_key: Mapping[str, float]) -> dict[str, float]:
        found = {c.name: (by_key.get(c.key if own else keys.get(c.name, "")), c.max) for c in rubric.criteria}
        return {name: round(share * top, 6) for name, (share, top) in found.items() if share is not None}

    scores = ({kept.marker: shares(kept.model_marks)} if kept.model_marks else {}) | kept.rescored
    return Example(
        measures=kept.measures,
        marks=scaled(shares(kept.marks)),
        total=kept.total,
        model_marks=scaled(scores.get(marker) or next(reversed(scores.values()), {})),
        origin=kept.origin,
        outdated=bool(marker) and not scores.keys() & {marker, ""},
    )


def standard_of(assignment_id: str | None, course_id: str) -> str:
    """Returns what stands in an example's `assignment_id`. Each course's practice is apart; 0.1.0's is the first's."""
    return assignment_id or ("" if course_id == FIRST else _PRACTICE_IN + course_id)


def rows_for(db: Database, rubric: Rubric, assignment_id: str) -> list[MarkedEssay]:
    """Returns the marked essays that an assignment learns from, which are never another course's."""
    examples = select(MarkedEssay).order_by(MarkedEssay.id)
    its_own = examples.filter_by(assignment_id=assignment_id)
    if not assignment_id or assignment_id.startswith(_PRACTICE_IN):
        return db.all(its_own.where(MarkedEssay.rubric_version.in_(_versions(rubric))))
    own = db.all(its_own)
    if sum(StoredExample.of(row).origin in INDEPENDENT for row in own) >= ENOUGH:
        return own
    assignment = db.get(Assignment, assignment_id)
    teacher, in_course = assignment.owner, assignments(db, course_id=assignment.course_id)
    theirs = {other.id: Rubric.model_validate(other.rubric) for other in in_course if other.owner == teacher}
    versions = _versions(rubric, *(other for other in theirs.values() if _wording(other) == _wording(rubric)))
    return own + db.all(
        examples.where(
            MarkedEssay.assignment_id != assignment_id,
            MarkedEssay.assignment_id.in_([standard_of(None, assignment.course_id), *(a.id for a in in_course)]),
            MarkedEssay.rubric_version.in_(versions),
            (MarkedEssay.teacher == teacher) | MarkedEssay.assignment_id.in_(theirs),
        )
    )


def _versions(*rubrics: Rubric) -> set[str]:
    """Returns each rubric's version as it is, and as 0.1.0 read it, with no ties."""
    untied = [
        rubric.model_copy(update={"criteria": [c.model_copy(update={"trait": None}) for c in rubric.criteria]})
        for rubric in rubrics
    ]
    return {rubric.version for rubric in (*rubrics, *untied)}


def _wording(rubric: Rubric) -> set[tuple[str, ...]]:
    """Returns what sets the teacher's standard, which a new title, order, weight or tie leaves as it was."""
    return {(c.name, c.description, *(level.model_dump_json() for level in c.levels)) for c in rubric.criteria}
