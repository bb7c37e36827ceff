"""Changing one student's work short of marking it: an extension, excusing, or which draft counts."""

from dataclasses import dataclass

from bot.actions.cases import close_moot_cases
from bot.classroom import adjustments
from bot.classroom.adjustments import Adjusting, Change
from bot.classroom.cases import ask_about_a_failed_last_draft
from bot.classroom.withdrawal import may_prefer
from bot.classroom.work import StudentWork
from bot.services import Services
from storage.errors import Refused
from storage.records.classwork import Draft, Work
from storage.records.runs import Case


@dataclass(frozen=True)
class Adjusted:
    work: StudentWork  # as it now stands
    closed: list[Case]  # which the change has made moot


def adjust_work(services: Services, work: StudentWork, change: Change, cause: str) -> Adjusted:
    """Make the change, once for each `cause`, and close the cases that it settles."""
    db = services.db
    adjustments.adjust(db, work, change, cause)
    now = StudentWork.of(db, db.get(Work, work.work.id))
    if change.kind in (Adjusting.EXTEND, Adjusting.DAYS_LATE, Adjusting.STOP_EXCUSING):
        ask_about_a_failed_last_draft(db, now)
    return Adjusted(now, close_moot_cases(services, now, cause))


def prefer_draft(services: Services, draft: Draft, asked_at: float, cause: str) -> Adjusted:
    """Make an earlier draft count because its writer asks, or refuse if only a teacher now can."""
    work = StudentWork.holding(services.db, draft)
    if work.instead_of(draft.id) is None and not draft.withdrawn:
        return Adjusted(work, close_moot_cases(services, work, cause))
    if not may_prefer(work, draft.id, asked_at):
        raise Refused(f"Only a teacher can now make draft {draft.number} count.")
    return adjust_work(services, work, Change(kind=Adjusting.PREFER, by=draft.owner, draft_id=draft.id), cause)
