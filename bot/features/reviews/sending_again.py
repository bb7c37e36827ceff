"""Sending an old review again, since Slack's free plan hides messages and files after 90 days."""

from bot.features.reviews import views
from bot.features.reviews.ids import ReviewAction, ReviewJob
from bot.features.reviews.showing import shown, upload_marked_up
from bot.jobs.names import Job
from bot.payloads import OnRun
from bot.slack.blocks import Message, notice
from bot.slack.context import Bot, Handlers
from bot.slack.people import NOT_YOURS
from bot.slack.posting import Place
from bot.slack.router import Act, Router
from storage.errors import Refused
from storage.records.classwork import Draft
from storage.records.runs import Run, RunState


def register(router: Router) -> None:
    router.click(ReviewAction.SEND_AGAIN, _ask)


def _ask(act: Act) -> Message:
    draft = act.bot.db.get(Draft, act.values[0])
    if act.user != draft.owner:
        raise Refused(NOT_YOURS)
    if act.bot.db.get(Run, draft.run_id).state != RunState.DONE:
        raise Refused("That draft has no finished review.")
    act.enqueue(ReviewJob.SEND_AGAIN, OnRun(run=draft.run_id))
    return notice("I will send it to you under Messages.")


def send_again(bot: Bot, job: Job) -> list[Job]:
    """Post a review as it now stands, and its Word file, in its writer's DM."""
    run = bot.db.get(Run, OnRun.of(bot.request(job)).run)
    posted = bot.poster.post(job.key, Place(run.owner), views.review_message(shown(bot.db, run), run.id))
    upload_marked_up(bot, f"{job.key}:file", posted.thread(run.owner), run)
    return []


HANDLERS: Handlers = {
    ReviewJob.SEND_AGAIN: send_again,
}
