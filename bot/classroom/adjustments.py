"""Every change to a student's work short of marking it. Each can be repeated: its row's id names its cause."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from pydantic import BaseModel
from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from bot.classroom.counting import counted, preferred_after_extension, preferring, settling_on
from bot.classroom.draft_grade import DraftGrade
from bot.classroom.lateness import how_late
from bot.classroom.work import StudentWork
from storage.errors import Refused
from storage.records import Database
from storage.records.classwork import Draft, MarkedEssay, Work
from storage.records.grades import TEACHERS, Adjusting, Adjustment

__all__ = ["Adjusting"]  # for callers, which may not import the tables of grades


class Change(BaseModel, frozen=True):
    """What a teacher, or its student, does to one piece of work, short of marking it."""

    kind: Adjusting
    by: str
    draft_id: str = ""
    due: float | None = None
    days: int = 0  # by which the draft was late, after any extension


def adjust(db: Database, work: StudentWork, change: Change, cause: str) -> None:
    """Make a change and note it, both or neither. Raises `Refused` for a draft that can no longer count."""
    row = work.work
    if db.find(Work, row.id) is None:
        db.add(row)
    hold_fast(db, work)
    noted = Adjustment(id=cause, owner=row.owner, work_id=row.id, **change.model_dump(exclude={"days"}))
    match change.kind:
        case Adjusting.EXTEND:
            preferred = preferred_after_extension(row, work.drafts, change.due)
            extended = replace(row, extension=change.due, preferred=preferred)
            noted.detail = _moved(work, [replace(each, work=extended) for each in work.live])
            if preferred.by_marks and preferred != row.preferred:
                noted.detail = (
                    f"draft {work[preferred.draft_id].draft.number} still counts, as no other has a higher total"
                )
            db.add_and_change(noted, row, extension=change.due, preferred=preferred)
        case Adjusting.EXCUSE | Adjusting.STOP_EXCUSING:
            db.add_and_change(noted, row, excused=change.kind == Adjusting.EXCUSE)
        case Adjusting.CHOOSE | Adjusting.PREFER if all(each.draft.id != change.draft_id for each in work.live):
            raise Refused("That is out of date: the draft has been withdrawn.")
        case Adjusting.CHOOSE:
            db.add_and_change(noted, row, **settling_on(row, change.draft_id))
        case Adjusting.PREFER:
            db.add_and_change(noted, row, preferred=preferring(work.drafts, change.draft_id))
        case Adjusting.DAYS_LATE:
            draft, noted.detail = work[change.draft_id].draft, how_late(change.days)
            in_the_lms = draft.lateness.extension or draft.lateness.moved_to
            given = {
                "given": change.days,
                "given_due": None,
                "given_under": row.extension,
                "given_moved_to": in_the_lms,
            }
            db.add_and_change(noted, draft, lateness=draft.lateness.model_copy(update=given))
        case Adjusting.ALLOW:
            more = [f"{cause}+{n}" for n in range(work.used + 1 - work.allowed)]
            db.add_and_change(noted, row, extra_drafts=[*row.extra_drafts, *more], let_in=work.used + 1)
        case Adjusting.WITHDRAW:
            noted.detail = _moved(work, [each for each in work.live if each.draft.id != change.draft_id])
            db.add_and_change(noted, work[change.draft_id].draft, withdrawn=True)
            db.delete(MarkedEssay, change.draft_id)
        case _:
            db.add_and_change(noted, row)
    hold_fast(db, StudentWork.of(db, db.get(Work, row.id)))


def discard(db: Database, draft: Draft) -> None:
    """Take back a draft that should not have been one, unless a teacher has graded it."""
    if not any(grade.origin in TEACHERS for grade in draft.grades):
        withdrawal = Change(kind=Adjusting.WITHDRAW, by="", draft_id=draft.id)
        adjust(db, StudentWork.holding(db, draft), withdrawal, f"{draft.id}:discarded")


def spare(db: Database, work: StudentWork, draft_id: str) -> None:
    """Give a writer another draft in place of one whose review a service let down. That one stays handed in."""
    row, cause = work.work, f"{draft_id}:spoiled"
    if work.assignment and cause not in row.extra_drafts:
        let_in = row.let_in + (work.place_of(work[draft_id].draft) <= row.let_in)
        db.change(row, extra_drafts=[*row.extra_drafts, cause], let_in=let_in)


def note_new_terms(db: Database, assignment_id: str, by: str, changed: str, cause: str) -> None:
    """Note in each student's history that a teacher has changed what their grade is worked out from."""
    with suppress(IntegrityError), db.write() as session:
        for work in session.scalars(select(Work).filter_by(assignment_id=assignment_id)).all():
            noted_id, kind = f"{cause}:{work.id}", Adjusting.CHANGE_TERMS
            session.add(Adjustment(id=noted_id, owner=work.owner, work_id=work.id, kind=kind, by=by, detail=changed))


def note_new_lateness(db: Database, now: DraftGrade, by: str, cause: str) -> None:
    """Store that an import has made a draft more or less late, and note that in its history."""
    draft, detail = now.draft, f"{how_late(now.days_late)}, by the LMS's files"
    noted = Adjustment(
        id=f"{cause}:{draft.id}", owner=draft.owner, work_id=draft.work_id, kind=Adjusting.DAYS_LATE, by=by
    )
    noted.draft_id, noted.detail = draft.id, detail
    db.add_and_change(noted, draft, days_late=draft.days_late, lateness=draft.lateness)


def has_new_lateness(db: Database, draft: Draft, cause: str) -> bool:
    """Say whether `cause` has made a draft more or less late, on any try."""
    return db.find(Adjustment, f"{cause}:{draft.id}") is not None


def keep_due_date(db: Database, assignment_id: str, due: float) -> None:
    """Store a due date that is about to change with the imported drafts whose lateness was counted from it."""
    imported = select(Draft).filter_by(assignment_id=assignment_id).where(Draft.days_late.is_not(None))
    with db.write() as session:
        for draft in session.scalars(imported):
            known = draft.lateness
            draft.lateness = known.model_copy(update={"due": known.due or due, "given_due": known.given_due or due})


def hold_fast(db: Database, work: StudentWork) -> None:
    """Settle on the draft that counts once it has a teacher's grade, so that only a teacher moves the count."""
    if any(draft_grade.approved_by or draft_grade.chosen for draft_grade in work.drafts):
        counting = work.counting
        if counting and (counting.is_marked_by_a_teacher or counting.chosen) and counting.draft.id != work.work.chosen:
            db.change(work.work, **settling_on(work.work, counting.draft.id))


def _moved(work: StudentWork, after: Sequence[DraftGrade]) -> str:
    """Say which of these drafts counts, if it is another than before."""
    if not (after and work.counting) or (now := counted(after).draft) is work.counting.draft:
        return ""
    return f"draft {now.number} now counts"
