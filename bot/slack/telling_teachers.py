"""Reaches a course's staff, out of anyone else's sight."""

from collections.abc import Collection
from contextlib import suppress

from bot.slack.blocks import Message
from bot.slack.context import Bot
from bot.slack.failures import ChannelLost
from bot.slack.posting import Place, Posted
from storage.records.classwork import Assignment


def tell_teachers(
    bot: Bot, key: str, said: Message, owner: str, course_id: str, assignment: Assignment | None = None
) -> list[Posted]:
    """Post a message about `owner` in the staff's channel or, if that will not do, to each of them by DM.

    It will not while it takes no posts, or while anyone is in it who may not read this.
    """
    courses = bot.people.courses
    readers, channel = courses.readers(course_id, assignment), courses.get(course_id).cases_channel

    def post(*channels: str) -> list[Posted]:
        return [bot.poster.post(f"{key}:{where}", Place(owner, where), said) for where in channels]

    if channel and (members := bot.people.members(channel)) and not _has_a_person(bot, members.difference(readers)):
        apart = (user for user in readers if user not in members and user not in courses.staff(course_id))
        with suppress(ChannelLost):
            return post(channel, *map(bot.poster.dm, apart))
    return post(*map(bot.poster.dm, readers))


def _has_a_person(bot: Bot, users: Collection[str]) -> bool:
    """Say whether any of these is no app. They are looked up one by one, since a whole school may be among them."""
    return any(bot.people.humans([user]) for user in users)
