"""Forgetting a student's work, and the daily chores."""

import time

from sqlalchemy import select

from bot.slack.posting import Place, Posted
from bot.tasks import Task
from bot.turns import cases, home
from bot.turns.bot import Bot
from bot.views import privacy as views
from bot.views.blocks import notice
from bot.views.markup import count, md, person
from storage.records.classwork import Assignment, drafts_of
from storage.records.erasure import erase
from storage.records.messages import DAY, Request
from storage.records.runs import Run, open_cases

ASKED = "I have deleted your practice work, and asked a teacher about the work that you handed in for assignments."
DELETED = f"I have deleted all of your work. {views.SLACK_KEEPS}"


def forget(bot: Bot, task: Task) -> list[Task]:
    request = bot.request(task)
    student, asked_at = request.owner, request.created
    assessed = {draft.assignment_id for draft in drafts_of(bot.db, owner=student) if draft.assignment_id}
    _erase(bot, request, student, asked_at, keep_assessed=bool(assessed))
    names = sorted(bot.db.get(Assignment, assignment_id).name for assignment_id in assessed)
    for place in bot.teachers_places(student) if assessed else []:
        bot.poster.post(f"{task.key}:{place.channel}", place, views.consent(student, asked_at, names))
    bot.poster.post(task.key, Place("", bot.poster.dm(student)), notice(ASKED if assessed else DELETED))
    bot.db.delete(Request, request.id)
    return []


def consent(bot: Bot, task: Task) -> list[Task]:
    request = bot.request(task)
    student, agreed, teacher = request.fields["student"], request.fields["agreed"], person(request.owner)
    if agreed:
        _erase(bot, request, student, request.fields["asked_at"], keep_assessed=False)
    told = (
        md("{} agreed. {}", teacher, DELETED)
        if agreed
        else md("{} has kept your assignments and their marks.", teacher)
    )
    bot.poster.post(task.key, Place("", bot.poster.dm(student)), notice(told))
    done = md("{} {} the assessed work of {}.", teacher, "deleted" if agreed else "kept", person(student))
    bot.poster.edit(Posted(request.channel, request.fields["card"]), notice(done))
    bot.db.change(request, fields={})
    return []


def housekeeping(bot: Bot, task: Task) -> list[Task]:
    """Runs every hour. The reminder's key is the date, so each teacher gets at most one a day."""
    now = time.time()
    if days := bot.settings.retention_days:
        erase(bot.db, bot.services.saver, before=now - days * DAY)
    assistants = (a.terms.get("assistant") for a in bot.db.all(select(Assignment).filter_by(state="open")))
    for teacher in filter(None, dict.fromkeys([*bot.people.teachers, *assistants])):
        waiting = home.waiting_for(bot, teacher)
        if waiting and now - waiting[0].since >= DAY:
            text = (
                f"{count(len(waiting), 'case is', 'cases are')} waiting for you. They are in my Home tab, oldest first."
            )
            bot.poster.post(f"reminder:{teacher}:{now // DAY}", Place(teacher), notice(text))
    return []


def _erase(bot: Bot, request: Request, student: str, before: float, keep_assessed: bool) -> None:
    assessed = {draft.id for draft in drafts_of(bot.db, owner=student) if draft.assignment_id and keep_assessed}
    for run in (bot.db.get(Run, case.run_id) for case in open_cases(bot.db) if case.owner == student):
        if run.draft_id not in assessed and run.created < before:
            cases.replace_case(bot, run, by=request.id)
    erase(bot.db, bot.services.saver, before=before, owner=student, keep_assessed=keep_assessed)
