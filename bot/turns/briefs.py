"""Answering a question with a cited brief."""

from bot import workflows
from bot.slack.posting import Place
from bot.tasks import Task
from bot.turns import cases
from bot.turns.bot import Bot, place_of
from bot.turns.runs import follow, research_for, task_for
from bot.views.blocks import message, notice, section
from bot.views.cases import outcome, withdrawn
from bot.views.markup import md, person, quoted, short
from bot.views.research import brief_message
from graphs.brief import Brief
from graphs.gate import Decision
from storage.records.runs import Run


def ask(bot: Bot, task: Task) -> list[Task]:
    request = bot.request(task)
    bot.charge(request)
    root = message(
        "A brief", section(md("A brief for {}, in this thread:\n{}", person(request.owner), quoted(request.text, 1000)))
    )
    place = bot.poster.start_thread(f"{request.id}:root", Place(request.owner, request.channel), root)
    run = Run(
        id=request.id,
        owner=request.owner,
        kind="brief",
        channel=place.channel,
        thread_ts=place.thread_ts,
        title=short(request.text, 80),
        inputs={"question": request.text},
    )
    bot.db.add(run)
    return [task_for(run)]


def brief(bot: Bot, task: Task) -> list[Task]:
    return proceed(bot, bot.db.get(Run, task.id))


def proceed(bot: Bot, run: Run, decision: Decision | None = None) -> list[Task]:
    follow(bot, run, workflows.brief(bot.services, run.inputs["question"], research_for(bot, run)), decision)
    key, place = f"{run.id}:{run.state}:{run.loop}", place_of(run)
    if run.state == "paused":
        if place.private and not bot.people.teaches(run.owner):
            bot.poster.post(key, place, notice("A teacher is looking at this brief. I will tell you here."))
        return cases.open_case(bot, run, cases.pause_case(run))
    if decision and run.state == "rejected":
        bot.poster.post(key, place, withdrawn("brief", decision))
    else:
        bot.poster.post(
            key, place, brief_message(Brief.model_validate(run.result), run.id, decision and outcome(decision))
        )
    return []
