"""Putting a job aside until a trouble has gone, while all other work carries on."""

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
from storage.records.classwork import Draft
from storage.records.messages import Request
from storage.records.runs import Run
from storage.records.troubles import ParkedJob

_WORTH_WAITING_FOR = (Service.MODEL, Service.BUDGET, Service.EMBEDDINGS, Service.SCOPES)


def can_wait_for(fault: NeedsPerson) -> bool:
    return fault.service in _WORTH_WAITING_FOR


def park(bot: Bot, task: Task, fault: NeedsPerson) -> None:
    bot.troubles.report(fault)
    job = ParkedJob(
        id=digest(task.key, task.retry),
        owner="",
        trouble_id=trouble_id(fault),
        job=str(task.job),
        record_id=task.id,
        lane=task.lane,
        tag=task.tag,
    )
    bot.db.add(job)
    _tell(bot, task, "parked", views.parked(fault.cause))


def release(bot: Bot, jobs: Jobs) -> None:
    """Queue every job whose trouble has gone, oldest first."""
    parked = bot.db.all(select(ParkedJob).order_by(ParkedJob.created))
    lasting = {trouble.id for trouble in bot.troubles.read()}
    for job in (job for job in parked if job.trouble_id not in lasting):
        task = Task(Job(job.job), job.record_id, job.lane, job.tag, retry=job.id)
        if _is_overtaken(bot, task):
            _tell(bot, task, "overtaken", views.overtaken(task.job, task.id, task.lane, task.tag))
        else:
            jobs.enqueue(task)
        bot.db.delete(ParkedJob, job.id)


def _is_overtaken(bot: Bot, task: Task) -> bool:
    """An essay that is taken in now would count in place of the one that its writer handed in later."""
    request = bot.db.find(Request, task.id) if task.queue == Queue.INTAKE and task.job != Job.ASK_PAPERS else None
    if request is None or bot.db.find(Draft, request.id):
        return False
    later = select(Draft.id).filter_by(owner=request.owner).where(Draft.sent_at > request.sent_at)
    return bool(bot.db.all(later.where(Draft.assignment_id != "", ~Draft.withdrawn)))


def _tell(bot: Bot, task: Task, what: str, said: Message) -> None:
    about = bot.db.find(Run, task.id) or bot.db.find(Request, task.id)
    if about and is_awaited(about):
        in_thread = isinstance(about, Run) or task.queue == Queue.INTAKE
        with passed_over():
            bot.poster.post(f"{task.key}:{what}", place_of(about) if in_thread else Place(about.owner), said)
