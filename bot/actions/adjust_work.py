"""A teacher changes one student's work short of marking it: an extension, excusing, or which draft counts."""

from dataclasses import dataclass

from bot.actions.cases import close_moot_cases
from bot.classroom import grading
from bot.classroom.grading import Change
from bot.classroom.work import StudentWork
from bot.services import Services
from storage.records.classwork import Work
from storage.records.runs import Case


@dataclass(frozen=True)
class Adjusted:
    work: StudentWork  # as it now stands
    closed: list[Case]  # which the change has made moot


def adjust_work(services: Services, work: StudentWork, change: Change, cause: str) -> Adjusted:
    """Make the change, once for each `cause`, and close the cases that it settles."""
    db = services.db
    grading.adjust(db, work, change, cause)
    now = StudentWork.of(db, db.get(Work, work.work.id))
    return Adjusted(now, close_moot_cases(services, now, cause))
