"""Putting a job aside until a trouble has gone, while all other work carries on."""

from collections.abc import Collection

from sqlalchemy import select

from bot.slack.api import passed_over
from bot.slack.posting import Place
from bot.tasks import Job, Jobs, Queue, Task
from bot.troubles import trouble_id
from bot.turns.asking import is_awaited
from bot.turns.bot import Bot, place_of
from bot.views import troubles as views
from bot.views.blocks import Message
from storage.errors import NeedsPerson, Service
from storage.records import digest
from storage.records.messages import Request
from storage.records.runs import Run
from storage.records.troubles import ParkedJob

_WORTH_WAITING_FOR = (Service.MODEL, Service.BUDGET, Service.EMBEDDINGS, Service.SCOPES)


def can_wait_for(fault: NeedsPerson) -> bool:
    return fault.service in _WORTH_WAITING_FOR


def park(bot: Bot, task: Task, fault: NeedsPerson) -> None:
    bot.troubles.report(fault)
    _put_aside(bot, task, trouble_id(fault))
    _tell(bot, task, views.parked(fault.cause))


def follow(bot: Bot, task: Task, records: Collection[str]) -> bool:
    """Park it behind the jobs on these records, if any of them is parked."""
    theirs = select(ParkedJob.trouble_id).where(ParkedJob.record_id.in_(records), ParkedJob.job != task.job)
    if waited_for := bot.db.all(theirs.limit(1)):
        _put_aside(bot, task, waited_for[0])
    return bool(waited_for)


def release(bot: Bot, jobs: Jobs) -> None:
    """Queue every job whose trouble has gone, oldest first."""
    parked = bot.db.all(select(ParkedJob).order_by(ParkedJob.created))
    lasting = {trouble.id for trouble in bot.troubles.read()}
    for job in (job for job in parked if job.trouble_id not in lasting):
        jobs.enqueue(Task(Job(job.job), job.record_id, job.lane, job.tag, retry=job.id))
        bot.db.delete(ParkedJob, job.id)


def _put_aside(bot: Bot, task: Task, trouble: str) -> None:
    job = ParkedJob(
        id=digest(task.key, task.retry),
        owner="",
        trouble_id=trouble,
        job=str(task.job),
        record_id=task.id,
        lane=task.lane,
        tag=task.tag,
    )
    bot.db.add(job)


def _tell(bot: Bot, task: Task, said: Message) -> None:
    about = bot.db.find(Run, task.id) or bot.db.find(Request, task.id)
    if about and is_awaited(about):
        in_thread = isinstance(about, Run) or task.queue == Queue.INTAKE
        with passed_over():
            bot.poster.post(f"{task.key}:parked", place_of(about) if in_thread else Place(about.owner), said)
