"""The one button that runs again every review that a service spoiled."""

from bot.classroom.spoiled import spoiled
from bot.tasks import Task
from bot.turns import alerts, home
from bot.turns.bot import Bot
from bot.turns.reviews import review_again
from bot.turns.runs import next_try
from bot.views.troubles import running_again
from storage.errors import Service
from storage.records.runs import Run

_LEAD = "A service had failed when I first reviewed this, so I have reviewed it again."


def mend(bot: Bot, task: Task) -> list[Task]:
    """In the courses of whoever pressed it. A review whose service is still failing is left for later."""
    request = bot.request(task)
    own = alerts.running_courses_of(bot, request.owner)
    for trouble in alerts.troubles_of(bot, own):
        alerts.lasts(bot, trouble, watching=own)
    runs = spoiled(bot.db, own, under_way=True)
    failing = {trouble.service: trouble.cause for trouble in bot.troubles.known}
    if runs and Service.MODEL not in failing and (down := bot.services.probe(Service.MODEL)):
        bot.services.on_failure(down)
        failing[Service.MODEL] = str(down)
    causes = [failing[service] for run in runs for service in _needs(run) if service in failing]
    ready = [run for run in runs if failing.keys().isdisjoint(_needs(run))]
    tasks = [review_again(bot, run, next_try(bot.db, run.id), request, lead=_LEAD, mends=run.id) for run in ready]
    bot.whisper(request, running_again(len(ready), len(runs) - len(ready), list(dict.fromkeys(causes))))
    home.refresh(bot, request.owner)
    return tasks


def _needs(run: Run) -> tuple[str, ...]:
    return Service.MODEL, Service.BUDGET, run.setback
