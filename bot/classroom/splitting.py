"""Drafts that were stored as one student's, and turn out to be their group's."""

from collections.abc import Sequence

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from bot.classroom.work import work_on
from storage.records import Database, digest
from storage.records.classwork import Assignment, Draft, MarkedEssay, Preferred, Work
from storage.records.concerns import shielded_among
from storage.records.files import File, load_document, save_document, save_file
from storage.records.grades import Adjustment, Grade
from storage.records.guidance import VoiceComment
from storage.records.overlaps import Indexed
from storage.records.runs import Case, CaseKind, Run, RunKind, RunState


def give_to_group(db: Database, assignment: Assignment, drafts: Sequence[Draft], group: str) -> None:
    """Make these drafts of one student the group's, with their reviews and grades, and that student its member.

    Their other drafts, their extension and their excusal stay theirs. The group gets its own copy of each file and
    text, since the student's other work may rest on the same.
    """
    sender, moving = drafts[0].owner, [draft.id for draft in drafts]
    is_shielded = bool(shielded_among(db, [sender]))
    copies = {draft.id: _copies(db, draft, group) for draft in drafts}
    db.add(blank := work_on(assignment, group))
    with db.write() as session:
        own, shared = session.get_one(Work, drafts[0].work_id), session.get_one(Work, blank.id)
        own.group_of, shared.is_group, shared.shielded = group, True, shared.shielded or is_shielded
        *shared.chosen_before, shared.chosen = [*shared.settled_on, *(d for d in own.settled_on if d in moving)] or [""]
        *own.chosen_before, own.chosen = [each for each in own.settled_on if each not in moving] or [""]
        own.preferred, gone, follows_their_own = Preferred(), 0, False
        for draft in session.scalars(select(Draft).filter_by(work_id=own.id).order_by(Draft.number)).all():
            if draft.id in moving:
                gone += 1
                _keep_the_senders_questions(session, draft)
                if follows_their_own:
                    _drop_the_comparison(session, draft)
                _move(session, draft, shared, *copies[draft.id])
            else:
                draft.number -= gone
            follows_their_own = draft.id not in moving
        own.last_number -= gone


def _copies(db: Database, draft: Draft, owner: str) -> tuple[str, list[str]]:
    """Store a draft's text and files for another owner, and return their ids."""
    files = (db.get(File, file_id) for file_id in draft.file_ids)
    file_ids = [save_file(db, owner, file.name, file.data) for file in files]
    return save_document(db, owner, load_document(db, draft.document_id)), file_ids


def _keep_the_senders_questions(session: Session, draft: Draft) -> None:
    """Make each question about a draft one about no draft, so that it and its answer stay with whoever asked."""
    asked = select(Case, Run).join(Run, Run.id == Case.run_id).where(Run.draft_id == draft.id)
    for case, review in session.execute(asked.where(Case.kind == CaseKind.QUESTION)).all():
        alone = Run(
            id=digest(case.id), owner=case.owner, kind=RunKind.QUESTION, state=RunState.DONE, title=review.title
        )
        alone.course_id, alone.created, case.run_id = review.course_id, case.created, alone.id
        session.add(alone)


def _drop_the_comparison(session: Session, draft: Draft) -> None:
    """Take out what a draft's letter says of the draft before it."""
    for run in session.scalars(select(Run).filter_by(draft_id=draft.id)).all():
        run.result = run.result and run.result | {"progress": ""}
    for grade in (grade for grade in draft.grades if grade.margin.words):
        grade.margin = grade.margin.model_copy(update={"words": grade.margin.words | {"progress": ""}})


def _move(session: Session, draft: Draft, work: Work, document_id: str, file_ids: list[str]) -> None:
    owner = work.owner
    work.last_number += 1
    draft.owner, draft.work_id, draft.number = owner, work.id, work.last_number
    draft.document_id, draft.file_ids = document_id, file_ids
    for run in session.scalars(select(Run).filter_by(draft_id=draft.id)).all():
        run.owner, run.document_id, run.channel, run.thread_ts = owner, document_id, "", ""
        submission = run.inputs["submission"] | {"document_id": document_id}
        run.inputs = run.inputs | {"submission": submission, "lane": work.id}
        session.execute(update(Case).filter_by(run_id=run.id).values(owner=owner))
    for table in (Grade, VoiceComment):
        session.execute(update(table).filter_by(draft_id=draft.id).values(owner=owner))
    session.execute(update(Adjustment).filter_by(draft_id=draft.id).values(owner=owner, work_id=work.id))
    session.execute(update(MarkedEssay).filter_by(id=draft.id).values(owner=owner, document_id=document_id))
    session.execute(update(Indexed).filter_by(id=draft.id).values(owner=owner, against=""))
