"""When a student may take back a draft that they sent by mistake."""

from sqlalchemy import select

from bot.classroom.work import StudentWork
from storage.records import Database
from storage.records.grades import Adjusting, Adjustment

MINUTES = 15


def why_not(db: Database, work: StudentWork, draft_id: str, moment: float) -> str:
    """Nothing, if they may. It is allowed once, or every review would be free."""
    standing, row = work[draft_id], work.work
    if standing.draft.withdrawn:
        return "That draft is already withdrawn."
    if standing is not work.live[-1]:
        return "You have sent a later draft, so this one stays."
    if standing.approved_by or row.chosen == draft_id:
        return "A teacher has already looked at this draft, so only they can withdraw it."
    if moment - standing.draft.created > MINUTES * 60:
        return f"A draft can be withdrawn for {MINUTES} minutes after it is sent. Now only a teacher can."
    if work.closed_at(moment) and standing.draft.number > row.let_in:
        return "The assignment has closed, so you could not send another. Ask a teacher."
    if db.all(select(Adjustment).filter_by(work_id=row.id, kind=Adjusting.WITHDRAW, by=row.owner)):
        return "You have already withdrawn one draft of this assignment. Ask a teacher."
    return ""
