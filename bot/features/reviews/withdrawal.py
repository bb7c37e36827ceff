"""Withdraw: the button on a receipt with which a student takes back a draft, and its job."""

from bot.actions.withdraw_draft import withdraw_draft
from bot.classroom.withdrawal import MINUTES
from bot.classroom.work import StudentWork
from bot.features.reviews.ids import ReviewAction, ReviewJob
from bot.features.reviews.imported import post_groups_letter
from bot.features.reviews.showing import what_counts
from bot.jobs.names import Job
from bot.jobs.run_jobs import close_cards
from bot.payloads import OnRun
from bot.slack.blocks import Block, Message, button, notice
from bot.slack.context import Bot, Handlers
from bot.slack.markup import Markup, count, joined
from storage.records.classwork import Draft
from storage.records.runs import Run


def withdraw_button(draft_id: str) -> Block:
    warning = f"For a draft sent by mistake. It will not count, and you get it back: once, within {MINUTES} minutes."
    return button("Withdraw", ReviewAction.WITHDRAW, draft_id, confirm=warning)


def how_to_withdraw(draft_id: str) -> Message:
    """Return the answer to a student who asks in words to take a draft back."""
    text = f"You can withdraw a draft within {MINUTES} minutes, once for each assignment."
    return notice(text, withdraw_button(draft_id))


def withdraw(bot: Bot, job: Job) -> list[Job]:
    """Withdraw a draft, and tell its writer how their work now stands."""
    request = bot.request(job)
    draft = bot.db.get(Draft, OnRun.of(request).run)
    withdrawn = withdraw_draft(bot.services, draft, request.created, request.id)
    run = bot.db.get(Run, draft.id)
    bot.say(run, _as_it_stands(withdrawn.work, draft.number), key="withdrawn")
    post_groups_letter(bot, withdrawn.work)
    return close_cards(run, withdrawn.closed)


def _as_it_stands(work: StudentWork, number: int) -> Markup:
    left = max(work.allowed - work.used, 0)
    return joined(" ", [f"Draft {number} is withdrawn.", what_counts(work), f"You have {count(left, 'draft')} left."])


HANDLERS: Handlers = {ReviewJob.WITHDRAW: withdraw}
