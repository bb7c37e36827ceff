"""Sending an old review again, since Slack's free plan hides messages and files after 90 days."""

from bot.classroom.draft_grade import draft_grade_of
from bot.classroom.work import StudentWork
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
from storage.records.runs import Run


def register(router: Router) -> None:
    router.click(ReviewAction.SEND_AGAIN, _ask)


def _ask(act: Act) -> Message:
    draft = act.bot.db.get(Draft, act.values[0])
    if act.user != draft.owner:
        raise Refused(NOT_YOURS)
    if not draft_grade_of(act.bot.db, draft).shows_feedback:
        raise Refused("That draft has no review that I can send.")
    act.enqueue(ReviewJob.SEND_AGAIN, OnRun(run=draft.run_id))
    return notice("I will send it to you under Messages.")


def send_again(bot: Bot, job: Job) -> list[Job]:
    """Post a review and its Word file in its writer's DM, and that of the draft that counts if it is another."""
    asked = bot.db.get(Draft, bot.db.get(Run, OnRun.of(bot.request(job)).run).draft_id)
    work = StudentWork.holding(bot.db, asked)
    for each in work.drafts:
        if each.shows_feedback and (each.draft.id == asked.id or each is work.counting_as_told):
            run, key = bot.db.get(Run, each.draft.run_id), f"{job.key}:{each.draft.id}"
            posted = bot.poster.post(key, Place(run.owner), views.review_message(shown(bot.db, run), run.id))
            upload_marked_up(bot, f"{key}:file", posted.thread(run.owner), run)
    return []


HANDLERS: Handlers = {
    ReviewJob.SEND_AGAIN: send_again,
}
