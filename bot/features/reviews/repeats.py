"""A draft that repeats an earlier one: giving that one's review, and offering to make it count again."""

from bot.actions.adjust_work import prefer_draft
from bot.classroom.withdrawal import may_prefer
from bot.classroom.work import StudentWork
from bot.features.reviews import views
from bot.features.reviews.delivery import post_review
from bot.features.reviews.ids import ReviewAction, ReviewJob
from bot.features.reviews.showing import is_held, shown, what_counts
from bot.jobs.names import Job, SharedJob
from bot.jobs.run_jobs import close_cards
from bot.payloads import OnRun, Sent
from bot.reports.shown import FEEDBACK_HELD
from bot.slack.blocks import Message, button, notice
from bot.slack.context import Bot, Handlers, place_of
from bot.slack.markup import joined
from bot.slack.people import NOT_YOURS
from bot.slack.router import Act, Router
from storage.errors import Refused
from storage.records.classwork import Draft
from storage.records.runs import Run, RunState

_NOT_SENT = "Its feedback has not been sent, and you have that on a later draft."


def register(router: Router) -> None:
    router.click(ReviewAction.PREFER_DRAFT, _ask_to_prefer)


def repeat_review(bot: Bot, job: Job) -> list[Job]:
    """Give a draft that only repeats an earlier one that draft's review, and say so if another counts."""
    request = bot.request(job)
    draft = bot.db.get(Draft, Sent.of(request).same_as)
    run = bot.db.get(Run, draft.run_id)
    lead = f"This is the same text as draft {draft.number}, so it does not use up a draft."
    if run.state == RunState.FAILED:
        return [Job(SharedJob.REVIEW, run.id, job.lane, tag=request.id)]
    work = StudentWork.holding(bot.db, draft)
    if is_held(bot.db, run):
        is_overtaken = any(each.shows_feedback and each.draft.created > draft.created for each in work.live)
        bot.say(request, joined(" ", [lead, _NOT_SENT if is_overtaken else FEEDBACK_HELD]))
    elif run.state == RunState.DONE:
        post_review(bot, job.key, run, shown(bot.db, run), lead, place=place_of(request))
    else:
        bot.say(request, joined(" ", [lead, run.state == RunState.PAUSED and views.LOOKING]))
    if work.counting_as_told and work.instead_of(draft.id):
        bot.poster.post(f"{job.key}:counts", place_of(request), _offer(work, draft, request.sent_at))
    return []


def prefer(bot: Bot, job: Job) -> list[Job]:
    """Make an earlier draft count for its writer, and tell them."""
    request = bot.request(job)
    draft = bot.db.get(Draft, OnRun.of(request).run)
    preferred = prefer_draft(bot.services, draft, request.created, request.id)
    bot.say(request, what_counts(preferred.work))
    return close_cards(bot.db.get(Run, draft.run_id), preferred.closed)


def _offer(work: StudentWork, draft: Draft, moment: float) -> Message:
    if may_prefer(work, draft.id, moment):
        label = f"Make draft {draft.number} count"
        return notice(f"{what_counts(work)} {label}?", button(label, ReviewAction.PREFER_DRAFT, draft.id, work.version))
    ask = button("Ask a teacher", ReviewAction.ASK_TEACHER, draft.run_id)
    return notice(f"{what_counts(work)} Only a teacher can make draft {draft.number} count instead.", ask)


def _ask_to_prefer(act: Act) -> None:
    draft = act.bot.db.get(Draft, act.values[0])
    if act.user != draft.owner:
        raise Refused(NOT_YOURS)
    if act.values[1] != StudentWork.holding(act.bot.db, draft).version:
        raise Refused("That is out of date: your work has changed since. Home shows which draft counts.")
    act.enqueue(ReviewJob.PREFER_DRAFT, OnRun(run=draft.id))


HANDLERS: Handlers = {ReviewJob.REPEAT: repeat_review, ReviewJob.PREFER_DRAFT: prefer}
