"""Storing a disclosure of harm as a concern, and closing it once a person has followed it up."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select

from bot.services import Services
from graphs.review import Disclosure
from storage.documents import Document, from_text
from storage.records import Database, digest
from storage.records.classwork import Assignment
from storage.records.concerns import Concern, concerns_of, delete_concerns
from storage.records.courses import Enrolment, in_slack
from storage.records.messages import Person

MOST_CHARACTERS = 300_000  # of any one text that are checked, which is the most that an essay may have


@dataclass(frozen=True)
class Source:
    """Where a disclosure was found."""

    cause: str  # the id of the request or the run, which is the same when its job runs again
    student: str
    course_id: str
    found_in: str  # such as "a message"
    course_is_a_guess: bool = False
    # Saying it again after it was followed up is a new call for help. The same words in a later draft are not.
    counts_if_repeated: bool = False


@dataclass(frozen=True)
class Raised:
    """What came of a disclosure."""

    sentences: list[str]
    from_staff: bool  # they may be trying a student's essay, so nothing is stored, and only they are told
    concerns: Sequence[Concern] = ()  # the open ones that hold these sentences, oldest first
    is_repeated: bool = False  # the student has said it again while it is still open


def text_to_check(text: str) -> Document:
    """Return any text as a document to look for disclosures in, cut to a length that can be read."""
    return from_text(text[:MOST_CHARACTERS])


def an_essay_for(assignment: Assignment | None) -> str:
    """Return the words with which a concern says that it was found in an essay."""
    return f"an essay for “{assignment.name}”" if assignment else "an essay"


def raise_concern(services: Services, source: Source, disclosures: Sequence[Disclosure]) -> Raised:
    """Store those of these sentences that no concern holds yet, and return what a person must be shown."""
    db, courses, student = services.db, services.courses, source.student
    said = list(dict.fromkeys(" ".join(found.quote.split()) for found in disclosures))
    if student in courses.every_teacher() or student in courses.staff(source.course_id):
        return Raised(said, from_staff=True)
    known = {sentence for concern in _still_counting(services, source) for sentence in concern.sentences}
    if new := [sentence for sentence in said if sentence not in known]:
        where = source.found_in + ", where it may be fiction" * all(found.may_be_fiction for found in disclosures)
        concern_id = digest(source.cause, student, source.course_id, *new)
        db.add(Concern(id=concern_id, owner=student, course_id=source.course_id, sentences=new, found_in=where))
    waiting = [c for c in concerns_of(db, student) if not c.followed_up_by and set(said) & set(c.sentences)]
    is_anothers = any(c.id != digest(source.cause, student, c.course_id, *c.sentences) for c in waiting[-1:])
    return Raised(said, from_staff=False, concerns=waiting, is_repeated=source.counts_if_repeated and is_anothers)


def delete_if_forgotten(db: Database, concern: Concern) -> None:
    """Delete a concern that was kept, past its owner's deletion, only until it had been followed up."""
    if concern.forgotten and concern.followed_up_by:
        with db.write() as session:
            delete_concerns(session, Concern.id == concern.id)
        is_enrolled = db.all(select(Enrolment.id).filter_by(owner=concern.owner))
        if not (in_slack(concern.owner) or is_enrolled or concerns_of(db, concern.owner)):
            db.delete(Person, concern.owner)  # whose name was kept for the concern alone


def _still_counting(services: Services, source: Source) -> list[Concern]:
    """Return the student's earlier concerns whose sentences need not be raised again."""
    earlier = concerns_of(services.db, source.student)
    if source.counts_if_repeated:
        earlier = [concern for concern in earlier if not concern.followed_up_by]
    if source.course_is_a_guess:
        return earlier
    # An earlier one's course may have been a guess, and two courses may have the same contact.
    courses = services.courses
    contacts = set(courses.get(source.course_id).contacts or courses.teachers(source.course_id))
    return [c for c in earlier if c.course_id == source.course_id or contacts <= c.cards.keys()]
