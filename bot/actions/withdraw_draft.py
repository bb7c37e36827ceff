"""A student takes back a draft that they sent by mistake."""

from bot.actions.adjust_work import Adjusted
from bot.actions.cases import settle_cases_after_withdrawal
from bot.classroom import adjustments
from bot.classroom.adjustments import Adjusting, Change
from bot.classroom.withdrawal import why_not
from bot.classroom.work import StudentWork
from bot.services import Services
from storage.errors import Refused
from storage.records import Database
from storage.records.classwork import Draft, Thread, thread_id
from storage.records.runs import Run


def check_withdrawal(db: Database, draft: Draft, moment: float) -> None:
    """Refuse, with the reason, unless a draft's writer may withdraw it at this moment."""
    if reason := why_not(db, StudentWork.holding(db, draft), draft.id, moment):
        raise Refused(reason)


def withdraw_draft(services: Services, draft: Draft, asked_at: float, cause: str) -> Adjusted:
    """Withdraw a draft for its writer, and close the cases about it."""
    db = services.db
    if not draft.withdrawn:
        check_withdrawal(db, draft, asked_at)
        change = Change(kind=Adjusting.WITHDRAW, by=draft.owner, draft_id=draft.id)
        adjustments.adjust(db, StudentWork.holding(db, draft), change, cause)
    work = StudentWork.holding(db, draft)
    _free_its_thread(db, draft)
    return Adjusted(work, settle_cases_after_withdrawal(services, work, cause))


def _free_its_thread(db: Database, draft: Draft) -> None:
    """Untie the thread if this draft tied it to an assignment, since the mistake may have been the assignment."""
    run = db.get(Run, draft.id)
    thread = db.find(Thread, thread_id(run.channel, run.thread_ts, run.owner))
    if thread and thread.work_id == draft.work_id and thread.created >= draft.sent_at:
        db.delete(Thread, thread.id)
