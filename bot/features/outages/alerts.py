"""Telling the teachers of a trouble, and finding out whether it has been mended."""

import time
from collections.abc import Collection

from bot.classroom.failed_reviews import spoiled
from bot.features.outages import views
from bot.outages import trouble_id
from bot.slack.blocks import Block
from bot.slack.context import Bot
from bot.slack.telling_teachers import tell_teachers
from storage.errors import NeedsPerson, RubricateError, Service
from storage.records.courses import Course
from storage.records.troubles import Trouble


def concerned(bot: Bot, trouble: Trouble) -> list[Course]:
    courses = bot.people.courses
    return courses.relying_on(trouble.about) if trouble.service == Service.CHANNEL else courses.running()


def troubles_of(bot: Bot, course_ids: Collection[str]) -> list[Trouble]:
    return [t for t in bot.troubles.read() if any(course.id in course_ids for course in concerned(bot, t))]


def running_courses_of(bot: Bot, user: str) -> list[str]:
    return [course.id for course in bot.people.courses.staffed_by(user) if not course.archived]


def for_home(bot: Bot, user: str) -> list[Block | None]:
    own = running_courses_of(bot, user)
    return list(views.on_home(troubles_of(bot, own), len(spoiled(bot.db, own))))


def tell(bot: Bot, trouble: Trouble) -> None:
    said = views.alert(trouble)
    if trouble.service == Service.DISK:  # a post is recorded before it is made, and now nothing can be
        for teacher in staff_of(bot, trouble):
            bot.api.call("chat.postMessage", channel=teacher, text=said.text, blocks=said.blocks)
    elif trouble.service != Service.SLACK:
        for course in concerned(bot, trouble):
            tell_teachers(bot, _key(trouble), said, "", course.id)
    bot.troubles.note(trouble, told=True)


def staff_of(bot: Bot, trouble: Trouble) -> list[str]:
    return list(dict.fromkeys(user for c in concerned(bot, trouble) for user in bot.people.courses.staff(c.id)))


def lasts(bot: Bot, trouble: Trouble, watching: Collection[str] = ()) -> bool:
    """Try the service, and close the trouble if it has gone. Courses that are `watching` need not be told that."""
    fault = _probe(bot, trouble)
    if fault and not _is_another(fault, trouble):
        bot.troubles.note(trouble, tried=time.time(), worker=bot.troubles.worker)
        return True
    if fault:
        bot.services.on_failure(fault)
    elif trouble.told and views.worth_announcing(trouble):
        for course in concerned(bot, trouble):
            if course.id not in watching and (number := len(spoiled(bot.db, [course.id]))):
                tell_teachers(bot, f"{_key(trouble)}:{course.id}:mended", views.mended(trouble, number), "", course.id)
    bot.troubles.close(trouble)
    return False


def _probe(bot: Bot, trouble: Trouble) -> RubricateError | None:
    match trouble.service:
        case Service.SLACK:
            return bot.api.probe()
        case Service.CHANNEL:
            return bot.api.probe(trouble.about) if concerned(bot, trouble) else None
        case Service.SCOPES:
            return bot.api.probe_scopes(trouble.about)
    return bot.services.probe(trouble.service)


def _is_another(fault: RubricateError, trouble: Trouble) -> bool:
    """As when a refused key is replaced by one with no credit."""
    return isinstance(fault, NeedsPerson) and fault.service == trouble.service and trouble_id(fault) != trouble.id


def _key(trouble: Trouble) -> str:
    return f"trouble:{trouble.id}:{trouble.created}"
