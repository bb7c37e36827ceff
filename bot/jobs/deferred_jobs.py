"""Putting a job aside until an outage has gone, while all other work carries on."""

from collections.abc import Collection

from sqlalchemy import select

from bot.jobs import views
from bot.jobs.names import Job, Jobs, Queue, job_named
from bot.outages import outage_id
from bot.slack.blocks import Message
from bot.slack.context import Bot, place_of
from bot.slack.failures import passed_over
from bot.slack.model_sessions import is_awaited
from bot.slack.posting import Place
from storage.errors import NeedsPerson, Service
from storage.records import Database, digest
from storage.records.messages import Request
from storage.records.outages import DeferredJob
from storage.records.runs import Run

_WORTH_WAITING_FOR = (Service.MODEL, Service.BUDGET, Service.EMBEDDINGS, Service.SCOPES, Service.POSTS)


def can_wait_for(fault: NeedsPerson) -> bool:
    return fault.service in _WORTH_WAITING_FOR


def defer(bot: Bot, job: Job, fault: NeedsPerson) -> None:
    """Report the outage, put the job aside until it ends, and tell whoever is waiting."""
    bot.outages.report(fault)
    _put_aside(bot, job, outage_id(fault))
    _tell(bot, job, views.deferred(fault.cause))


def defer_behind(bot: Bot, job: Job, records: Collection[str]) -> bool:
    """Defer a job if any job on these records is deferred, and say whether it was."""
    theirs = select(DeferredJob.trouble_id).where(DeferredJob.record_id.in_(records), DeferredJob.job != job.name)
    if waited_for := bot.db.all(theirs.limit(1)):
        _put_aside(bot, job, waited_for[0])
    return bool(waited_for)


def deferred_messages(db: Database, owner: str) -> list[Request]:
    """Return someone's messages that are still to be taken in once an outage ends."""
    rows = db.all(select(DeferredJob).join(Request, Request.id == DeferredJob.record_id).where(Request.owner == owner))
    return [db.get(Request, row.record_id) for row in rows if job_named(row.job).queue == Queue.INTAKE]


def resume(bot: Bot, jobs: Jobs) -> None:
    """Queue every job whose outage has gone, oldest first."""
    deferred = bot.db.all(select(DeferredJob).order_by(DeferredJob.created))
    lasting = {outage.id for outage in bot.outages.read()}
    for row in (row for row in deferred if row.trouble_id not in lasting):
        jobs.enqueue(Job(job_named(row.job), row.record_id, row.lane, row.tag, retry=row.id))
        bot.db.delete(DeferredJob, row.id)


def _put_aside(bot: Bot, job: Job, outage: str) -> None:
    row = DeferredJob(
        id=digest(job.key, job.retry),
        owner="",
        trouble_id=outage,
        job=str(job.name),
        record_id=job.id,
        lane=job.lane,
        tag=job.tag,
    )
    bot.db.add(row)


def _tell(bot: Bot, job: Job, said: Message) -> None:
    about = bot.db.find(Run, job.id) or bot.db.find(Request, job.id)
    if about and is_awaited(about):
        in_thread = isinstance(about, Run) or job.queue == Queue.INTAKE
        with passed_over():
            bot.poster.post(f"{job.key}:parked", place_of(about) if in_thread else Place(about.owner), said)
