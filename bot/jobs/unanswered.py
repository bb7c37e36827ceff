"""The hand-ins whose jobs were given up, so that a teacher sees them even if the student could not be told."""

from collections.abc import Collection

from sqlalchemy import delete, select

from bot.actions.runs import assignment_for
from bot.jobs.names import Job, Queue, SharedJob, TellFailure
from storage.records import Database, digest
from storage.records.courses import FIRST, Enrolment, Role
from storage.records.messages import Request
from storage.records.outages import Unanswered
from storage.records.runs import Run


def note_failure(db: Database, job: Job, cause: str) -> None:
    """Store that a job was given up, if it was on a hand-in, or on a message that may have been one."""
    about: Run | Request | None
    if job.name == SharedJob.REVIEW:
        about = run if (run := db.find(Run, job.id)) and assignment_for(db, run) else None
    else:
        about = db.find(Request, job.id) if _takes_work_in(job) else None
    if about:
        failure = Unanswered(
            id=_id_of(job),
            owner=about.owner,
            course_id=about.course_id,
            cause=cause,
            job=str(job.name),
            record_id=job.id,
            lane=job.lane,
            tag=job.tag,
        )
        db.put(failure)


def note_success(db: Database, job: Job) -> None:
    """Drop a job's earlier failure, as when its sender has tried again."""
    if (job.name == SharedJob.REVIEW or _takes_work_in(job)) and (row := db.find(Unanswered, _id_of(job))):
        forget_failure(db, row)


def forget_failure(db: Database, row: Unanswered) -> None:
    """Delete a failure, unless its job has failed again since it was read."""
    with db.write() as session:
        session.execute(delete(Unanswered).filter_by(id=row.id, created=row.created))


def unanswered_in(db: Database, course_ids: Collection[str]) -> list[Unanswered]:
    """Return these courses' failures, oldest first. One with no course belongs to those that its sender takes."""
    rows = db.all(select(Unanswered).where(Unanswered.course_id.in_([*course_ids, ""])).order_by(Unanswered.created))
    return [row for row in rows if row.course_id or not _taken_by(db, row.owner).isdisjoint(course_ids)]


def _taken_by(db: Database, student: str) -> set[str]:
    return set(db.all(select(Enrolment.course_id).filter_by(owner=student, role=Role.STUDENT))) or {FIRST}


def _takes_work_in(job: Job) -> bool:
    return job.queue == Queue.INTAKE and job.name.tell_failure == TellFailure.IN_THREAD


def _id_of(job: Job) -> str:
    return digest(str(job.name), job.id)
