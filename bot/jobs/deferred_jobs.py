"""Putting a job aside until a trouble has gone, while all other work carries on."""

from collections.abc import Collection

from sqlalchemy import select

from bot.jobs import views
from bot.jobs.names import Job, Jobs, Queue, job_named
from bot.outages import trouble_id
from bot.slack.api import passed_over
from bot.slack.blocks import Message
from bot.slack.context import Bot, place_of
from bot.slack.model_sessions import is_awaited
from bot.slack.posting import Place
from storage.errors import NeedsPerson, Service
from storage.records import digest
from storage.records.messages import Request
from storage.records.runs import Run
from storage.records.troubles import ParkedJob

_WORTH_WAITING_FOR = (Service.MODEL, Service.BUDGET, Service.EMBEDDINGS, Service.SCOPES)


def can_wait_for(fault: NeedsPerson) -> bool:
    return fault.service in _WORTH_WAITING_FOR


def park(bot: Bot, job: Job, fault: NeedsPerson) -> None:
    bot.troubles.report(fault)
    _put_aside(bot, job, trouble_id(fault))
    _tell(bot, job, views.deferred(fault.cause))


def follow(bot: Bot, job: Job, records: Collection[str]) -> bool:
    """Park it behind the jobs on these records, if any of them is parked."""
    theirs = select(ParkedJob.trouble_id).where(ParkedJob.record_id.in_(records), ParkedJob.job != job.name)
    if waited_for := bot.db.all(theirs.limit(1)):
        _put_aside(bot, job, waited_for[0])
    return bool(waited_for)


def release(bot: Bot, jobs: Jobs) -> None:
    """Queue every job whose trouble has gone, oldest first."""
    parked = bot.db.all(select(ParkedJob).order_by(ParkedJob.created))
    lasting = {trouble.id for trouble in bot.troubles.read()}
    for row in (row for row in parked if row.trouble_id not in lasting):
        jobs.enqueue(Job(job_named(row.job), row.record_id, row.lane, row.tag, retry=row.id))
        bot.db.delete(ParkedJob, row.id)


def _put_aside(bot: Bot, job: Job, trouble: str) -> None:
    row = ParkedJob(
        id=digest(job.key, job.retry),
        owner="",
        trouble_id=trouble,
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
