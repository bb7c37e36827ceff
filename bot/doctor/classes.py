"""What the running courses depend on: their channels, the day's budget, and reviews that wait to be run again."""

from collections.abc import Iterator

from sqlalchemy import select

from bot.budget import probe_budget
from bot.classroom.courses import Courses
from bot.classroom.failed_reviews import failed_reviews
from bot.doctor.finding import Finding
from bot.services import open_records
from bot.settings import Settings
from bot.slack.api import Api, web_client
from bot.slack.failures import ChannelLost
from bot.slack.markup import count
from storage.errors import RubricateError, Service
from storage.records import Database
from storage.records.courses import Course
from storage.records.outages import Outage
from storage.records.spending import spent_today

_SEEN_ONLY_IN_USE = (Service.POSTS, Service.UPLOADS, Service.CHANNEL)  # since this posts nothing


def examine(settings: Settings) -> Iterator[Finding]:
    try:
        records = open_records(settings)
    except RubricateError:  # which another check has reported
        return
    with records as db:
        courses = Courses(db, settings.teachers, settings.teachers_channel)
        lost = _lost_channels(courses, settings) if settings.slack_bot_token else []
        for course, fault in lost:
            if fault.channel != settings.teachers_channel:  # which has a check of its own
                yield Finding("course's channel", "failed", f"{course.title}: {fault.cause}.", fault.cure)
        yield from _budget(db, settings.daily_tokens) if settings.daily_tokens else _no_budget(settings)
        for outage in db.all(select(Outage).where(Outage.service.in_(_SEEN_ONLY_IN_USE))):
            if all(outage.about != fault.channel for _, fault in lost):
                yield Finding(outage.service, "failed", f"The running app found that {outage.cause}.", outage.cure)
        if runs := failed_reviews(db, [course.id for course in courses.running()]):
            detail = f"{count(len(runs), 'review was', 'reviews were')} made while a service was failing."
            yield Finding("reviews", "warning", detail, "Once it works, press Run the reviews again, on the Home tab.")


def _lost_channels(courses: Courses, settings: Settings) -> list[tuple[Course, ChannelLost]]:
    api = Api(web_client(settings))
    probed = ((course, api.probe(channel)) for course in courses.running() for channel in courses.relied_on(course))
    return [(course, fault) for course, fault in probed if isinstance(fault, ChannelLost)]


def _budget(db: Database, tokens: int) -> Iterator[Finding]:
    detail = f"{spent_today(db):,} of today's {tokens:,} tokens are spent."
    spent = probe_budget(db, tokens)
    yield Finding("budget", "warning", detail, spent.cure) if spent else Finding("budget", "ok", detail)


def _no_budget(settings: Settings) -> Iterator[Finding]:
    if settings.openai_api_key:  # a server of one's own needs no key, and sends no bill
        detail = "Nothing limits what the model may cost in a day."
        yield Finding("budget", "warning", detail, "Set RUBRICATE_DAILY_TOKENS. A review uses about 30,000.")
