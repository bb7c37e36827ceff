"""Telling the teachers of an outage, and finding out whether it has been mended."""

from collections.abc import Collection

from bot.classroom.failed_reviews import failed_reviews
from bot.features.outages import views
from bot.jobs.unanswered import unanswered_in
from bot.outages import outage_id
from bot.slack.blocks import Block
from bot.slack.context import Bot
from bot.slack.telling_teachers import tell_teachers
from storage import clock
from storage.errors import NeedsPerson, RubricateError, Service
from storage.records.courses import Course
from storage.records.outages import Outage


def concerned(bot: Bot, outage: Outage) -> list[Course]:
    courses = bot.people.courses
    return courses.relying_on(outage.about) if outage.service == Service.CHANNEL else courses.running()


def outages_of(bot: Bot, course_ids: Collection[str]) -> list[Outage]:
    return [t for t in bot.outages.read() if any(course.id in course_ids for course in concerned(bot, t))]


def running_courses_of(bot: Bot, user: str) -> list[str]:
    return [course.id for course in bot.people.courses.staffed_by(user) if not course.archived]


def for_home(bot: Bot, user: str) -> list[Block | None]:
    own = running_courses_of(bot, user)
    outages, failed = outages_of(bot, own), len(failed_reviews(bot.db, own))
    return list(views.on_home(outages, failed, unanswered_in(bot.db, own)))


def tell(bot: Bot, outage: Outage) -> None:
    said = views.alert(outage)
    if outage.service == Service.DISK:  # a post is recorded before it is made, and now nothing can be
        for teacher in staff_of(bot, outage):
            bot.api.call("chat.postMessage", channel=teacher, text=said.text, blocks=said.blocks)
    elif outage.service not in (Service.SLACK, Service.POSTS):
        for course in concerned(bot, outage):
            tell_teachers(bot, _key(outage), said, "", course.id)
    bot.outages.note(outage, told=True)


def staff_of(bot: Bot, outage: Outage) -> list[str]:
    return list(dict.fromkeys(user for c in concerned(bot, outage) for user in bot.people.courses.staff(c.id)))


def lasts(bot: Bot, outage: Outage, watching: Collection[str] = ()) -> bool:
    """Try the service, and close the outage if it has gone. Courses that are `watching` need not be told that."""
    fault = _probe(bot, outage)
    if fault and not _is_another(fault, outage):
        bot.outages.note(outage, tried=clock.now(), worker=bot.outages.worker)
        return True
    if fault:
        bot.services.on_failure(fault)
    elif outage.told and views.worth_announcing(outage):
        for course in concerned(bot, outage):
            if course.id not in watching and (number := len(failed_reviews(bot.db, [course.id]))):
                tell_teachers(bot, f"{_key(outage)}:{course.id}:mended", views.ended(outage, number), "", course.id)
    bot.outages.close(outage)
    return False


def _probe(bot: Bot, outage: Outage) -> RubricateError | None:
    match outage.service:
        case Service.SLACK:
            return bot.api.probe()
        case Service.CHANNEL:
            return bot.api.probe(outage.about) if concerned(bot, outage) else None
        case Service.SCOPES:
            return bot.api.probe_scopes(outage.about)
        case Service.UPLOADS:
            return bot.api.may_not_upload
        case Service.POSTS:
            return _try_a_post(bot, outage)
    return bot.services.probe(outage.service)


def _try_a_post(bot: Bot, outage: Outage) -> RubricateError | None:
    """Return what stops a post. Only posting shows that, so the post tells a teacher that the outage has ended."""
    said = views.posts_work_again(outage)
    try:
        for teacher in staff_of(bot, outage)[:1]:
            bot.api.call("chat.postMessage", channel=teacher, text=said.text, blocks=said.blocks)
    except RubricateError as error:
        return error
    return None


def _is_another(fault: RubricateError, outage: Outage) -> bool:
    """Say whether the service now fails for another cause, as when a refused key is replaced by one with no credit."""
    return isinstance(fault, NeedsPerson) and fault.service == outage.service and outage_id(fault) != outage.id


def _key(outage: Outage) -> str:
    return f"trouble:{outage.id}:{outage.created}"
