"""Getting a concern to a person, and keeping it before them until they have followed it up."""

import logging

from bot.actions.raise_concern import Raised
from bot.features.concerns import views
from bot.slack.blocks import Message
from bot.slack.context import Bot
from bot.slack.failures import SlackRefused, TokenRefused, passed_over
from bot.slack.posting import Place, Posted
from storage import clock
from storage.records import digest
from storage.records.concerns import Concern, open_concerns
from storage.records.messages import DAY, Request
from storage.records.runs import Run

log = logging.getLogger("rubricate.concerns")

_FIRST_REMINDER = 2 * 60 * 60  # and then one a day


def announce_concern(bot: Bot, about: Request | Run, raised: Raised) -> None:
    """Send the contacts their cards, and tell the writer in private who has been told."""
    here = Place(about.owner, about.channel, about.thread_ts)
    place = here if here.private else Place(about.owner)
    if raised.from_staff:
        bot.poster.post(f"{about.id}:concern:{digest(*raised.sentences)}", place, views.to_staff(raised.sentences))
    for concern in raised.concerns:
        _send_cards(bot, concern)
    if raised.concerns:
        _tell_the_student(bot, raised.concerns[-1], place, occasion=about.id if raised.is_repeated else "")


def remind_contacts(bot: Bot, now: float) -> None:
    """Remind the contacts of each open concern, and reach any who was named since or could not be reached at first."""
    for concern in open_concerns(bot.db):
        told_before = dict(concern.cards)
        _send_cards(bot, concern)
        if concern.cards and not told_before:
            _tell_the_student(bot, concern, Place(concern.owner), occasion="")
        if (late := now - concern.created - _FIRST_REMINDER) >= 0:
            update_cards(bot, concern)  # after a restore, they may still show it as followed up
            for user in told_before.keys() & concern.cards.keys():
                channel, ts = concern.cards[user]
                key = f"{concern.id}:reminder:{user}:{late // DAY}"
                _send_dm(bot, key, user, views.reminder(bot.link(channel, ts)))


def hand_over(bot: Bot, course_id: str) -> None:
    """Bring a course's open concerns to those who are its contacts now, and take them from any who have left."""
    for concern in open_concerns(bot.db):
        if concern.course_id == course_id:
            _send_cards(bot, concern)


def may_read(bot: Bot, concern: Concern, user: str) -> bool:
    """Say whether someone is a contact or a teacher of a concern's course today."""
    courses = bot.people.courses
    return user in (*courses.get(concern.course_id).contacts, *courses.teachers(concern.course_id))


def help_text_for(bot: Bot, concern: Concern) -> str:
    return bot.people.courses.get(concern.course_id).help_text or bot.settings.help_text or views.USUAL_HELP


def update_cards(bot: Bot, concern: Concern) -> None:
    """Redraw every card of a concern, to show who has followed it up."""
    for channel, ts in concern.cards.values():
        bot.poster.edit(Posted(channel, ts), _card(bot, concern))


def post_reply(bot: Bot, concern: Concern, reply: str, user: str, card: Posted) -> Posted:
    """Put one of a concern's replies under someone's card."""
    said = views.reply(concern.owner, concern.replies[reply])
    return bot.poster.post(f"{reply}:reply:{user}", card.thread(user), said)


def _take_back(bot: Bot, card: Posted) -> None:
    """Empty a card, and the student's replies under it."""
    bot.poster.edit(card, views.handed_over())
    with passed_over():
        for under_it in bot.api.pages("conversations.replies", "messages", channel=card.channel, ts=card.ts):
            if under_it.get("bot_id") and under_it["ts"] != card.ts:
                bot.poster.edit(Posted(card.channel, under_it["ts"]), views.handed_over())


def _send_cards(bot: Bot, concern: Concern) -> None:
    """Send a card to each contact or, failing them, each teacher. Even the staff's channel may have others in it.

    Whoever holds a card and has since left loses it, once it is with someone else.
    """
    courses, cards = bot.people.courses, dict(concern.cards)
    for group in (courses.get(concern.course_id).contacts, courses.teachers(concern.course_id), bot.people.teachers):
        for user in (user for user in group if user not in (concern.owner, *cards)):
            if posted := _send_dm(bot, f"{concern.id}:card:{user}", user, _card(bot, concern)):
                cards[user] = [posted.channel, posted.ts]
                if concern.cards:  # they may have had it before, and lost it
                    bot.poster.edit(posted, _card(bot, concern))
                for reply, words in concern.replies.items():
                    bot.poster.edit(post_reply(bot, concern, reply, user, posted), views.reply(concern.owner, words))
        if cards.keys() & set(group):
            for user in [user for user in cards if user not in group and not may_read(bot, concern, user)]:
                _take_back(bot, Posted(*cards.pop(user)))
            break
    if not cards:
        log.error("Concern %s has reached nobody: its course has no contact or teacher who takes messages.", concern.id)
    elif cards != concern.cards:
        bot.db.change(concern, cards=cards)
        if (now := bot.db.find(Concern, concern.id)) and now.followed_up_by:  # while the others were being told
            update_cards(bot, now)


def _send_dm(bot: Bot, key: str, user: str, said: Message) -> Posted | None:
    """Post a direct message, or return nothing if its reader has left the workspace."""
    try:
        return bot.poster.post(key, Place(user), said)
    except TokenRefused:
        raise
    except SlackRefused:
        return None


def _tell_the_student(bot: Bot, concern: Concern, place: Place, occasion: str) -> None:
    key = f"{concern.id}:student:{bool(concern.cards)}:{occasion}"
    told_at = concern.told_at if bot.poster.find(key) else clock.now()
    posted = bot.poster.post(key, place, views.to_the_student(list(concern.cards), help_text_for(bot, concern)))
    bot.db.change(concern, thread_ts=place.thread_ts or posted.ts, told_at=told_at)


def _card(bot: Bot, concern: Concern) -> Message:
    return views.card(concern, bot.people.courses.get(concern.course_id).name)
