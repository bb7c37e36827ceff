"""Answering a question with a cited brief."""

from bot.actions.allowance import charge_allowance
from bot.actions.cases import decides_on, open_pause_case, pause_reached
from bot.actions.runs import advance_run, research_for
from bot.actions.write_brief import brief_workflow, queue_brief
from bot.features.library.ids import LibraryJob
from bot.features.library.payloads import BriefInputs
from bot.features.library.views import brief_message
from bot.jobs.names import Job, SharedJob
from bot.jobs.run_jobs import job_for, post_cards
from bot.slack.blocks import message, notice, section
from bot.slack.context import Bot, Handlers, place_of
from bot.slack.decisions import outcome, post_withdrawal
from bot.slack.markup import md, person, quoted, short
from bot.slack.model_sessions import session_on
from bot.slack.posting import Place
from bot.slack.which_course import course_for
from graphs.brief.result import Brief
from graphs.gate import Decision
from storage.records.runs import Run, RunState


def ask(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    course = course_for(bot, request)
    charge_allowance(bot.services, request)
    root = message(
        "A brief", section(md("A brief for {}, in this thread:\n{}", person(request.owner), quoted(request.text, 1000)))
    )
    place = bot.poster.start_thread(f"{request.id}:root", Place(request.owner, request.channel), root)
    run = queue_brief(
        bot.db,
        request.id,
        owner=request.owner,
        course_id=course.id,
        thread=(place.channel, place.thread_ts),
        title=short(request.text, 80),
        inputs=BriefInputs(question=request.text).stored(),
    )
    return [job_for(run)]


def brief(bot: Bot, job: Job) -> list[Job]:
    return write_and_post(bot, bot.db.get(Run, job.id), None)


def write_and_post(bot: Bot, run: Run, decision: Decision | None) -> list[Job]:
    """Write a brief, or resume it with a teacher's decision, and post what came of it."""
    if pause := pause_reached(bot.db, run, decision):
        return [post_cards(run, pause)]
    research = research_for(bot.services, session_on(bot, run), run.course_id)
    advance_run(bot.services, run, brief_workflow(bot.services, BriefInputs.of(run).question, research), decision)
    key, place = f"{run.id}:{run.state}:{run.loop}", place_of(run)
    if run.state == RunState.PAUSED:
        if place.private and not decides_on(bot.services, run.owner, run):
            bot.poster.post(key, place, notice("A teacher is looking at this brief. I will tell you here."))
        return [post_cards(run, open_pause_case(bot.db, run))]
    if decision and run.state == RunState.REJECTED:
        post_withdrawal(bot, key, place, "brief", decision)
    else:
        bot.poster.post(
            key, place, brief_message(Brief.model_validate(run.result), run.id, decision and outcome(decision))
        )
    return []


HANDLERS: Handlers = {
    LibraryJob.ASK_BRIEF: ask,
    SharedJob.BRIEF: brief,
}
