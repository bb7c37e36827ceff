"""The teacher's marked essays: keeping them, and learning from them."""

import threading
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import islice
from typing import Any

from sqlalchemy import select

from graphs.anonymity.blanking import identifiers_in, without_people
from graphs.clients.model import Model, ModelSession
from graphs.disclosures.find import find_disclosures
from graphs.language import instructions_to_grader, is_english, without
from graphs.marking import VERSION, Calibration, Example, Measures, Origin, calibrate, measure
from graphs.marking.evidence import FEWEST
from graphs.marking.stored_examples import StoredExample, example_of, rows_for
from graphs.prompts import prompt, tagged
from graphs.review import Review
from graphs.rubrics import Rubric
from storage.documents import Document, from_text
from storage.records import Database, digest
from storage.records.classwork import MarkedEssay, examples_stamp
from storage.records.concerns import shielded_among
from storage.records.files import load_document
from storage.records.messages import known_as
from storage.records.runs import Run

ANCHOR_WORDS = 600
_MOST_SCORED = 30  # examples that one model is asked to score; more would cost a review each, and gain little
_NUDGE = 0.01  # seconds; changes `examples_stamp`, without keeping an essay for longer

_Pairs = list[tuple[MarkedEssay, Example]]

_fitting = threading.Lock()


def measures_of(essay: Document) -> Measures | None:
    """An essay's measures, or None if it is not in English.

    Instructions to the grader are left out, so that they cannot lift a mark.
    """
    if instructions := instructions_to_grader(essay):
        essay = without(essay, instructions)
    return measure(essay) if is_english(essay) else None


def current_measures(db: Database, stored: Mapping[str, Any] | None, document_id: str) -> Measures | None:
    """The stored measures, or new ones if the features or weights have changed since."""
    if stored and stored["version"] == VERSION:
        return Measures.model_validate(stored)
    return measures_of(load_document(db, document_id))


def marker_of(model: Model | None) -> str:
    """Names a model with the prompts that it marks by. Another marker has another bias."""
    return digest(model.config.name, _marking_prompts()) if model else ""


@cache
def _marking_prompts() -> str:
    return "".join((files(__package__) / "prompts" / f"{name}.md").read_text("utf-8") for name in ("marks", "anchors"))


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
    origin: Origin = "unseen",
    marker: str = "",
) -> None:
    """Keep a teacher's marks, by criterion name. `marker` is that of the review that `model_marks` come from."""
    example = StoredExample(
        measures=measures_of(load_document(db, document_id)),
        marks=dict(marks),
        total=total,
        model_marks=dict(model_marks or {}),
        origin=origin,
        keys={criterion.name: criterion.key for criterion in rubric.criteria},
        marker=marker,
    )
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


def calibration_for(db: Database, rubric: Rubric, assignment_id: str | None, marker: str = "") -> Calibration:
    """The fit to the teacher's marks.

    It is for the scores of `marker` or, with none, of whichever model scored each example last.
    """
    return _learned(db, rubric, assignment_id, marker)[0]


def unscored(db: Database, rubric: Rubric, assignment_id: str, marker: str) -> list[MarkedEssay]:
    """The unseen and imported examples that this marker should score, spread from the weakest to the strongest."""
    pairs = [pair for pair in _learned(db, rubric, assignment_id, marker)[1] if pair[1].independent]
    if not marker or len(pairs) < FEWEST:  # too few to calibrate by, so they serve as anchors
        return []
    ranked = sorted(pairs, key=lambda pair: (_share(pair[1], rubric), pair[0].id))
    waiting = [row for row, _ in ranked if not StoredExample.of(row).scored_by(marker)]
    room = min(_MOST_SCORED - (len(pairs) - len(waiting)), len(waiting))
    return [waiting[len(waiting) * (2 * band + 1) // (2 * room)] for band in range(room)]


def add_scores(db: Database, example_id: str, assignment_id: str, review: Review) -> bool:
    """Keep the model's scores from a review of an example's essay. Says whether there were any."""
    row = db.find(MarkedEssay, example_id)
    if row is None or review.rubric is None:
        return False
    kept, own = StoredExample.of(row), row.assignment_id == assignment_id
    shares = {
        criterion.key if own else kept.keys.get(criterion.name, criterion.name): mark.model_score / mark.max
        for criterion, mark in zip(review.rubric.criteria, review.marks, strict=True)
        if mark.model_score is not None and mark.max
    }
    if shares:
        kept = kept.model_copy(update={"rescored": {**kept.rescored, review.marker: shares}})
        db.change(row, example=kept.model_dump(), created=row.created + _NUDGE)
    return bool(shares)


def marking_task(examples: Sequence[str]) -> str:
    """The part of a prompt that asks for marks, with these `anchors`. A change to its words makes a new marker."""
    shown = prompt("graphs.marking", "anchors", examples=tagged("examples", "\n\n".join(examples))) if examples else ""
    return prompt("graphs.marking", "marks", anchors=shown)


def anchors(session: ModelSession, rubric: Rubric, assignment_id: str | None) -> list[str]:
    """A weaker and a stronger essay with the teacher's marks: never the student's own, or one that raised a concern."""
    pairs = _learned(session.db, rubric, assignment_id, marker_of(session.model))[2]
    others = [pair for pair in pairs if pair[0].owner != session.owner]
    ranked = sorted(others, key=lambda pair: (_share(pair[1], rubric), pair[0].id))
    chosen = set[int]()
    for target in {len(ranked) // 4, 3 * len(ranked) // 4}:
        nearest = sorted(range(len(ranked)), key=lambda n: abs(n - target))
        chosen.update(islice((n for n in nearest if not _raised_a_concern(session, ranked[n][0])), 1))
    return [_anchor(session.db, *ranked[n]) for n in sorted(chosen)]


def _raised_a_concern(session: ModelSession, row: MarkedEssay) -> bool:
    """Say whether an essay, or its writer, did. One that came in a sheet of marks has not been read for that before."""
    db = session.db
    if results := db.all(select(Run.result).filter_by(draft_id=row.id)):
        return any(result.get("concern") for result in results) or bool(shielded_among(db, [row.owner]))
    return bool(find_disclosures(from_text(_nameless(db, row)), "", session, patient=True))


def _nameless(db: Database, row: MarkedEssay) -> str:
    essay = load_document(db, row.document_id).text
    return without_people(essay, {*known_as(db, row.owner), *identifiers_in(essay)})


def _learned(
    db: Database, rubric: Rubric, assignment_id: str | None, marker: str
) -> tuple[Calibration, _Pairs, _Pairs]:
    """The fit, its examples, and those of them that may be anchors."""
    with _fitting:  # a class's reviews share one fit
        return _fit(db, rubric.model_dump_json(), assignment_id or "", marker, examples_stamp(db))


@lru_cache(maxsize=16)
def _fit(
    db: Database, rubric_json: str, assignment_id: str, marker: str, stamp: object
) -> tuple[Calibration, _Pairs, _Pairs]:
    """Fits the stored examples, measuring again any that are out of date. `stamp` only keys the cache."""
    rubric = Rubric.model_validate_json(rubric_json)
    rows = rows_for(db, rubric, assignment_id)
    for row in rows:
        if (stored := row.example["measures"]) and stored["version"] != VERSION:
            measures = measures_of(load_document(db, row.document_id))
            db.change(row, example={**row.example, "measures": measures and measures.model_dump()})
    pairs = [(row, example_of(row, rubric, assignment_id, marker)) for row in rows]
    pairs = [(row, example) for row, example in pairs if example.marks or example.total is not None]
    return calibrate(rubric, [example for _, example in pairs]), pairs, _for_anchors(pairs)


def _for_anchors(pairs: _Pairs) -> _Pairs:
    """The examples that the model may be shown: once it has scored an independent one, only earlier ones.

    While its bias is being measured, its prompt must stay as it was, or that bias is taken off twice.
    """
    scored = [
        row.created for row, e in pairs if e.independent and ((kept := StoredExample.of(row)).marker or kept.rescored)
    ]
    if not scored:
        return pairs
    first = min(scored)
    return [(row, example) for row, example in pairs if not example.independent and row.created < first]


def _share(example: Example, rubric: Rubric) -> float:
    if example.total is not None:
        return example.total
    return sum(example.marks.values()) / (sum(c.max for c in rubric.criteria if c.name in example.marks) or 1)


def _anchor(db: Database, row: MarkedEssay, example: Example) -> str:
    marks = "; ".join(f"{name}: {score:g}" for name, score in example.marks.items())
    words = _nameless(db, row).split(" ")
    text = " ".join(words[:ANCHOR_WORDS]) + (" […]" if len(words) > ANCHOR_WORDS else "")
    return f"{text}\nThe teacher's marks: {marks or f'{example.total or 0:.0%} of the total'}"
