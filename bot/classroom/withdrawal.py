"""When a student may take back a draft that they sent by mistake, or go back to an earlier one."""

from sqlalchemy import select

from bot.classroom.work import StudentWork
from storage.records import Database
from storage.records.grades import Adjusting, Adjustment

MINUTES = 15


def why_not(db: Database, work: StudentWork, draft_id: str, moment: float) -> str:
    """Say why a student may not withdraw this draft, or nothing if they may.

    It is allowed once, or every review would be free.
    """
    draft_grade, row = work[draft_id], work.work
    if draft_grade.draft.withdrawn:
        return "That draft is already withdrawn."
    if draft_grade.draft.imported:
        return "Your teacher brought this in from Canvas or Moodle, so ask them."
    if draft_grade is not work.live[-1]:
        return "You have sent a later draft, so this one stays."
    if draft_grade.approved_by or draft_grade.chosen:
        return "A teacher has already looked at this draft, so only they can withdraw it."
    if moment - draft_grade.draft.created > MINUTES * 60:
        return f"A draft can be withdrawn for {MINUTES} minutes after it is sent. Now only a teacher can."
    if work.closed_at(moment) and work.used > row.let_in:
        return "The assignment has closed, so you could not send another. Ask a teacher."
    if db.all(select(Adjustment).filter_by(work_id=row.id, kind=Adjusting.WITHDRAW, by=row.owner)):
        return "You have already withdrawn one draft of this assignment. Ask a teacher."
    return ""


def may_prefer(work: StudentWork, draft_id: str, moment: float) -> bool:
    """Say whether a student may make this earlier draft count: only while sending it as a new one would."""
    counting, draft_grade = work.instead_of(draft_id), work[draft_id]
    if counting is None or counting.chosen or counting.approved_by or work.settings.counts != "latest":
        return False
    is_in_time = not (work.closed_at(moment) or work.settings.is_late(moment) or draft_grade.late)
    return is_in_time and draft_grade.reviewed and not draft_grade.summary.waiting
