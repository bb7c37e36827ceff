"""Reaches a course's staff, out of the class's sight."""

from bot.slack.blocks import Message
from bot.slack.context import Bot
from bot.slack.failures import ChannelLost
from bot.slack.posting import Place, Posted


def tell_teachers(
    bot: Bot, key: str, said: Message, owner: str, course_id: str, assistant: str | None = None
) -> list[Posted]:
    """Post a message about `owner` in the staff's channel or, if that takes no posts, to each of them by DM."""
    places = _places(bot, owner, course_id, assistant)
    try:
        return [bot.poster.post(f"{key}:{place.channel}", place, said) for place in places]
    except ChannelLost:
        pass
    staff = dict.fromkeys(filter(None, [*bot.people.courses.staff(course_id), assistant]))
    return [bot.poster.post(f"{key}:{dm}", Place(owner, dm), said) for dm in map(bot.poster.dm, staff)]


def _places(bot: Bot, owner: str, course_id: str, assistant: str | None) -> list[Place]:
    channel = bot.people.courses.get(course_id).cases_channel
    shared = channel if channel and bot.people.members(channel) else None
    alone = [] if shared else list(bot.people.courses.staff(course_id))
    if assistant and assistant not in alone and not (shared and bot.people.is_in(assistant, [shared])):
        alone.append(assistant)
    return [Place(owner, where) for where in (shared, *map(bot.poster.dm, alone)) if where]
