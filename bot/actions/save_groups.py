"""Storing a teacher's word on who is in each of Canvas's groups."""

from collections.abc import Mapping, Sequence

from sqlalchemy import select

from bot.actions.cases import close_moot_cases
from bot.classroom.cases import newer_than_its_grade, open_on
from bot.classroom.groups import move_to_groups
from bot.classroom.splitting import give_to_group
from bot.classroom.work import StudentWork
from bot.lms.groups import CanvasGroups, Sent
from bot.lms.identity import Identity, Scheme
from bot.services import Services
from storage.errors import Refused
from storage.records import Database
from storage.records.runs import Case, CaseKind, Run, RunState


def save_groups(
    services: Services, found: CanvasGroups, answers: Mapping[str, Sequence[str]], cause: str
) -> list[Case]:
    """Store the others in each group, from answers that have been checked. Return the cases that this has made moot."""
    db, book, students, closed = services.db, found.book, found.students, list[Case]()
    for sent in (sent for number, others in answers.items() if others for sent in found.uploads_of(number, others)):
        if _is_under_way(db, sent):
            raise Refused(f"“{sent.name}” is being reviewed, or has a case for you. Name its group after that.")
    placed: dict[str, str] = {}
    for number, others in answers.items():
        sent = found.sent[number]
        if not (sent.group or others):
            students.note_alone(sent.sender, sent.name)
            continue
        group = sent.group or students.enrol(Identity(Scheme.CANVAS_GROUP, number, sent.name))
        uploads = found.uploads_of(number, others)
        for upload in uploads:
            _hand_over(services, found, upload, group)
        for case in newer_than_its_grade(db, StudentWork.on(db, book.assignment, group)) if uploads else []:
            db.add(case)
        before = (students.of_row(line) or "" for line in found.without_work.values())
        members = [sent.sender, *(students.enrol(found.without_work[other].who) for other in others)]
        placed = (
            {each: "" for each in before if book.groups.get(each) == group} | placed | dict.fromkeys(members, group)
        )
        for owner in (*(upload.sender for upload in uploads), group):
            closed += close_moot_cases(services, StudentWork.on(db, book.assignment, owner), cause)
    move_to_groups(db, book.assignment, placed)
    return closed


def _hand_over(services: Services, found: CanvasGroups, sent: Sent, group: str) -> None:
    """Give a group the work that was its sender's."""
    db, students = services.db, found.students
    if held := students.held(sent.sender, found.book.drafts[sent.sender]):
        students.hold(group, held)
    for run in _runs(db, sent):  # a failed one's checkpoints go by the sender's thread, which it leaves
        services.saver.delete_thread(run.checkpoint)
    give_to_group(db, found.book.assignment, sent.drafts, group)


def _is_under_way(db: Database, sent: Sent) -> bool:
    """Say whether a review, or the answer to a question, has yet to reach the sender as the work's owner."""
    is_asked = any(case.kind == CaseKind.QUESTION for draft in sent.drafts for case in open_on(db, draft.id))
    return is_asked or any(run.state in (RunState.QUEUED, RunState.PAUSED) for run in _runs(db, sent))


def _runs(db: Database, sent: Sent) -> list[Run]:
    return db.all(select(Run).where(Run.draft_id.in_([draft.id for draft in sent.drafts])))
