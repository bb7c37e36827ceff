"""What a student says after being told of a concern: it goes to the same people, and is answered truly."""

from bot.features.concerns import views
from bot.features.concerns.delivery import help_text_for, may_read, post_reply
from bot.slack.context import Bot, place_of
from bot.slack.failures import passed_over
from bot.slack.posting import Posted
from storage.records import Database
from storage.records.concerns import Concern, concerns_of
from storage.records.messages import DAY, Request


def concern_before(db: Database, request: Request) -> Concern | None:
    """Return the sender's latest concern that a message could answer: one that is open, or told of within a day.

    One that they were told of in the same thread comes first.
    """
    earlier = (concern for concern in reversed(concerns_of(db, request.owner)) if concern.created < request.created)
    live = (concern for concern in earlier if not concern.followed_up_by or is_fresh(concern, request))
    return max(
        live, key=lambda concern: bool(request.thread_ts) and concern.thread_ts == request.thread_ts, default=None
    )


def is_fresh(concern: Concern, request: Request) -> bool:
    return request.created - max(concern.created, concern.told_at) < DAY


def pass_on_reply(bot: Bot, request: Request, concern: Concern) -> None:
    """Put a student's words under each card of their concern, and tell them who has them."""
    told = []
    bot.db.change(concern, replies=concern.replies | {request.id: request.text})
    for user, card in concern.cards.items():
        if may_read(bot, concern, user) or not concern.followed_up_by:  # an open one is taken from any who leave
            with passed_over():
                post_reply(bot, concern, request.id, user, Posted(*card))
                told.append(user)
    said = views.reply_passed_on(told, help_text_for(bot, concern))
    bot.poster.post(f"{request.id}:reply", place_of(request), said)
