"""Drafts that were stored as one student's, and turn out to be their group's."""

from collections.abc import Sequence

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from bot.classroom.work import work_on
from storage.records import Database
from storage.records.classwork import Assignment, Draft, MarkedEssay, Preferred, Work
from storage.records.concerns import shielded_among
from storage.records.files import File, load_document, save_document, save_file
from storage.records.grades import Adjustment, Grade
from storage.records.guidance import VoiceComment
from storage.records.overlaps import Indexed
from storage.records.runs import Case, CaseKind, Run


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
        own.preferred, gone = Preferred(), 0
        for draft in session.scalars(select(Draft).filter_by(work_id=own.id).order_by(Draft.number)).all():
            if draft.id in moving:
                gone += 1
                _leave_out_what_is_personal(session, draft, is_first=gone == 1)
                _move(session, draft, shared, *copies[draft.id])
            else:
                draft.number -= gone
        own.last_number -= gone


def _copies(db: Database, draft: Draft, owner: str) -> tuple[str, list[str]]:
    """Store a draft's text and files for another owner, and return their ids."""
    files = (db.get(File, file_id) for file_id in draft.file_ids)
    file_ids = [save_file(db, owner, file.name, file.data) for file in files]
    return save_document(db, owner, load_document(db, draft.document_id)), file_ids


def _leave_out_what_is_personal(session: Session, draft: Draft, is_first: bool) -> None:
    """Take out its sender's questions with their answers, and what its letter says of their own earlier work."""
    runs = session.scalars(select(Run).filter_by(draft_id=draft.id)).all()
    asked = select(Case).filter_by(kind=CaseKind.QUESTION).where(Case.run_id.in_([run.id for run in runs]))
    for question in session.scalars(asked).all():
        session.execute(
            update(Grade).filter_by(draft_id=draft.id, comment=question.decision.get("note")).values(comment="")
        )
        session.delete(question)
    for run in (run for run in runs if is_first and run.result):
        run.result = run.result | {"progress": ""}
    for grade in (grade for grade in draft.grades if is_first and grade.margin.words):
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
