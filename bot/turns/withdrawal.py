"""A student takes back a draft that they sent by mistake."""

from bot.classroom import grading
from bot.classroom.grading import Adjusting, Change
from bot.classroom.withdrawal import why_not
from bot.classroom.work import StudentWork
from bot.payloads import OnRun
from bot.tasks import Task
from bot.turns import cases
from bot.turns.bot import Bot
from bot.views import intake as views
from storage.errors import Refused
from storage.records.classwork import Draft
from storage.records.runs import Run


def withdraw(bot: Bot, task: Task) -> list[Task]:
    request = bot.request(task)
    draft = bot.db.get(Draft, OnRun.of(request).run)
    if not draft.withdrawn:
        work = StudentWork.holding(bot.db, draft)
        if fault := why_not(bot.db, work, draft.id, request.created):
            raise Refused(fault)
        grading.adjust(bot.db, work, Change(kind=Adjusting.WITHDRAW, by=draft.owner, draft_id=draft.id), request.id)
    work = StudentWork.holding(bot.db, draft)
    cases.close_moot(bot, work, by=request.id)
    bot.say(bot.db.get(Run, draft.id), views.withdrawn(work, draft.number), key="withdrawn")
    return []
