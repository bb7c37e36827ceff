"""Working out what a class most needs taught again."""

from collections.abc import Collection

from sqlalchemy import select

from bot.classroom.assignment_settings import settings_of
from bot.classroom.class_reviews import averages, reviewed_drafts
from bot.classroom.courses import sections_of
from bot.classroom.gradebook import Gradebook
from bot.reports.insights import Insights
from bot.services import Services
from graphs.insights.excerpts import Names
from graphs.insights.findings import Reviewed, findings_in
from graphs.insights.themes import group_findings
from storage import clock
from storage.erasure import erase_leftovers
from storage.errors import Refused
from storage.records import Database, digest
from storage.records.classwork import OF_A_CLASS, Assignment, Draft
from storage.records.concerns import shielded_among
from storage.records.files import load_document
from storage.records.messages import Person


def find_insights(services: Services, assignment: Assignment, section: str = "") -> Insights:
    """Return an assignment's themes and averages, for the whole class or one section.

    The model's replies are cached, so it is asked again only when a review's words have changed.
    """
    db, started = services.db, clock.now()
    # In an order that is always the same, and that does not put the first to hand in first.
    drafts = sorted(
        reviewed_drafts(db, Gradebook.of(db, assignment, section)), key=lambda pair: digest(pair[0].draft.id)
    )
    if not drafts:
        raise Refused(f"No work that was handed in or imported for “{assignment.name}” has been reviewed yet.")
    with_a_concern = shielded_among(db, {s.draft.owner for s, _ in drafts})
    essays = [
        Reviewed(s.draft.id, load_document(db, run.document_id), s.review(run), s.draft.owner in with_a_concern)
        for s, run in drafts
    ]
    names = Names(_names_in_class(services, assignment), (reviewed.essay for reviewed in essays))
    session = services.session(OF_A_CLASS + assignment.id, assignment_id=assignment.id)
    session.model, session.before_call = services.model_for(), services.require_budget
    grouping = group_findings([findings_in(each, names) for each in essays], settings_of(assignment).question, session)
    if _some_are_deleted(db, assignment, {reviewed.id for reviewed in essays}):
        erase_leftovers(db, session.owner, started)
        raise Refused("Some of this work was deleted while I was reading it. Please ask again.")
    graded = [draft_grade for draft_grade, _ in drafts]
    part = services.courses.get(assignment.course_id).sections.get(section, "")
    return Insights(
        title=f"{assignment.name} ({part})" if part else assignment.name,
        essays=len(essays),
        grouping=grouping,
        averages=averages(graded),
        provisional=any(each.by_an_older_rubric or not each.is_marked_by_a_teacher for each in graded),
        in_groups=any(each.work is not None and each.work.is_group for each in graded),
    )


def _names_in_class(services: Services, assignment: Assignment) -> list[str]:
    db, course_id = services.db, assignment.course_id
    writers = db.all(select(Draft.owner).filter_by(assignment_id=assignment.id))
    people = {*assignment.roster, *writers, *sections_of(db, course_id), *services.courses.staff(course_id)}
    return [person.name for person in db.all(select(Person)) if person.id in people]


def _some_are_deleted(db: Database, assignment: Assignment, draft_ids: Collection[str]) -> bool:
    return not set(db.all(select(Draft.id).filter_by(assignment_id=assignment.id))).issuperset(draft_ids)
