"""Shared wording in a course. It is worked out when a teacher looks, so it costs a student's review nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import Any, TypeVarTuple

import numpy as np
from sqlalchemy import Select, select, update

from bot.classroom.assignment_settings import settings_of
from bot.classroom.gradebook import Gradebook
from graphs.citations.overlap import Comparison, HandIn, Match, Overlap, phrases_of
from storage.documents import Document
from storage.library import Library
from storage.records import Database, digest
from storage.records.classwork import Assignment, Draft
from storage.records.courses import in_slack
from storage.records.files import load_document
from storage.records.library import Reading, library_version
from storage.records.messages import Person
from storage.records.overlaps import Indexed

_Columns = TypeVarTuple("_Columns")


@dataclass(frozen=True)
class Passage:
    """One that a draft shares, beside the other text's."""

    match: Match
    ours: str
    theirs: str
    other: Draft | None = None  # none for a reading
    assignment: str = ""  # the other's, when it is not the same
    since: tuple[float, float] | None = None  # when each student first handed it in, unless an LMS took it


@dataclass(frozen=True)
class Evidence:
    draft: Draft
    overlap: Overlap
    passages: Sequence[Passage]  # the longest first


def is_up_to_date(db: Database, assignment: Assignment) -> bool:
    return set(db.all(_of(assignment, select(Indexed.against).select_from(Draft)))) <= {_against(db, assignment)}


def has_uncompared(db: Database, assignment: Assignment) -> bool:
    return not all(db.all(_of(assignment, select(Indexed.against).select_from(Draft))))


def flagged(db: Database, book: Gradebook) -> list[Draft]:
    """Return the drafts that count and are flagged for shared wording. Those that share most come first."""
    shares = Indexed.found["share"].as_float().desc()
    ids = db.all(_of(book.assignment, select(Draft.id)).where(Indexed.flagged).order_by(shares, Draft.sent_at))
    counting = {draft_grade.draft.id: draft_grade.draft for draft_grade in book.counting.values()}
    return [counting[id] for id in ids if id in counting]


def compare(db: Database, library: Library, assignment: Assignment) -> None:
    """Every draft again, since a later one can repeat it, or show its words to be the whole class's."""
    against, question = _against(db, assignment), settings_of(assignment).question
    listed = select(Draft.id, Draft.owner, Draft.assignment_id, Draft.document_id, Indexed.phrases)
    with db.read() as session:
        rows = session.execute(_in_course(assignment, listed.outerjoin(Indexed, Indexed.id == Draft.id))).all()
    documents = {row.id: row.document_id for row in rows}

    @lru_cache(64)
    def load(draft_id: str) -> Document:
        return load_document(db, documents[draft_id])

    rows = _less_namesakes(db, assignment, rows)
    new = {row.id: phrases_of(load(row.id)).tobytes() for row in rows if row.phrases is None}
    hand_ins = [
        HandIn(row.id, row.owner, np.frombuffer(new.get(row.id, row.phrases), np.uint32), row.assignment_id)
        for row in rows
    ]
    comparison = Comparison(hand_ins, load, library.of(assignment.course_id))
    found = {h.id: comparison.of(h, question) for h in hand_ins if h.assignment == assignment.id}
    results = [{"id": id, "against": against, "flagged": o.flagged, "found": o.model_dump()} for id, o in found.items()]
    with db.write() as session:
        still_there = set(session.scalars(_in_course(assignment, select(Draft.id))))  # some may have been deleted
        to_index = (row for row in rows if row.id in new and row.id in still_there)
        session.add_all(Indexed(id=row.id, owner=row.owner, phrases=new[row.id]) for row in to_index)
        session.flush()
        session.execute(update(Indexed), [result for result in results if result["id"] in still_there])


def _less_namesakes(db: Database, assignment: Assignment, rows: Sequence[Any]) -> list[Any]:
    """Leave out other assignments' work by someone who, as far as Moodle has said, may be a student of this one."""
    here = {row.owner for row in rows if row.assignment_id == assignment.id}
    people = db.all(select(Person).where(Person.id.in_({row.owner for row in rows if not in_slack(row.owner)})))
    names = {person.name for person in people if person.id in here}
    with_no_email = {person.name for person in people if person.id in here and not person.email}
    alike = {p.id for p in people if p.id not in here and p.name in (with_no_email if p.email else names)}
    return [row for row in rows if row.owner not in alike]


def evidence(db: Database, draft: Draft, whole_course: bool = True) -> Evidence | None:
    """Return a draft's shared passages, or none until it has been compared.

    Without `whole_course`, the words of other assignments' work are withheld.
    """
    if (row := db.find(Indexed, draft.id)) is None or not row.against:
        return None
    overlap, passages = Overlap.model_validate(row.found), []
    find, load = cache(partial(db.find, Draft)), cache(partial(load_document, db))
    for match in sorted(overlap.matches, key=lambda match: -match.words):
        ours = load(draft.document_id).quote(match)
        if match.theirs is None:
            passages.append(Passage(match, ours, match.text))
        elif other := find(match.source):  # or it has been deleted
            same = other.assignment_id == draft.assignment_id
            theirs = load(other.document_id).quote(match.theirs) if same or whole_course else ""
            name = "" if same else db.get(Assignment, other.assignment_id).name
            first, second = (find(id) for id in match.earliest or (draft.id, other.id))
            first, second = first or draft, second or other
            since = None if first.imported or second.imported else (first.sent_at, second.sent_at)
            passages.append(Passage(match, ours, theirs, other, name, since))
    return Evidence(draft, overlap, passages)


def _against(db: Database, assignment: Assignment) -> str:
    readings = library_version(db, select(Reading).filter_by(course_id=assignment.course_id))
    return digest(settings_of(assignment).question, readings, *db.all(_in_course(assignment, select(Draft.id))))


def _of(assignment: Assignment, query: Select[str]) -> Select[str]:
    return query.outerjoin(Indexed, Indexed.id == Draft.id).where(
        Draft.assignment_id == assignment.id, ~Draft.withdrawn
    )


def _in_course(assignment: Assignment, query: Select[*_Columns]) -> Select[*_Columns]:
    """Narrow a query to the course's drafts, in the order sent. Practice and withdrawn drafts are never compared."""
    siblings = select(Assignment.id).filter_by(course_id=assignment.course_id)
    return query.where(Draft.assignment_id.in_(siblings), ~Draft.withdrawn).order_by(Draft.sent_at, Draft.id)
