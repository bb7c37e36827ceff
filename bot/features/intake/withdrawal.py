"""A student takes back a draft that they sent by mistake."""

from bot.classroom import grading
from bot.classroom.grading import Adjusting, Change
from bot.classroom.withdrawal import why_not
from bot.classroom.work import StudentWork
from bot.features.intake import views
from bot.features.intake.ids import IntakeJob
from bot.features.marking import cases
from bot.jobs.names import Job
from bot.payloads import OnRun
from bot.slack.context import Bot, Handlers
from storage.errors import Refused
from storage.records.classwork import Draft, Thread, thread_id
from storage.records.runs import Run


def withdraw(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    draft = bot.db.get(Draft, OnRun.of(request).run)
    if not draft.withdrawn:
        work = StudentWork.holding(bot.db, draft)
        if fault := why_not(bot.db, work, draft.id, request.created):
            raise Refused(fault)
        grading.adjust(bot.db, work, Change(kind=Adjusting.WITHDRAW, by=draft.owner, draft_id=draft.id), request.id)
    work = StudentWork.holding(bot.db, draft)
    cases.close_moot(bot, work, by=request.id)
    run = bot.db.get(Run, draft.id)
    _free_its_thread(bot, draft, run)
    bot.say(run, views.withdrawn(work, draft.number), key="withdrawn")
    return []


def _free_its_thread(bot: Bot, draft: Draft, run: Run) -> None:
    """If this draft is what tied the thread to an assignment, the mistake may have been the assignment."""
    thread = bot.db.find(Thread, thread_id(run.channel, run.thread_ts, run.owner))
    if thread and thread.work_id == draft.work_id and thread.created >= draft.sent_at:
        bot.db.delete(Thread, thread.id)


HANDLERS: Handlers = {
    IntakeJob.WITHDRAW: withdraw,
}
