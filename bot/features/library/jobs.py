"""Adding to the library, and searching it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from bot.actions.add_readings import Added, add_file, add_link
from bot.features.library import views
from bot.features.library.ids import LibraryJob
from bot.jobs.names import Job
from bot.slack.blocks import message, sections
from bot.slack.context import Bot, Handlers
from bot.slack.files import fetch, name_of
from bot.slack.markup import bold, md
from bot.slack.posting import Place
from bot.slack.which_course import course_for
from storage.documents import PAPER
from storage.downloads import Unreachable
from storage.errors import Refused
from storage.library import Library
from storage.records.messages import Request


def add(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    library = shelf_to_add_to(bot, request)

    def from_file(file: dict[str, Any]) -> Added:
        return add_file(library, *fetch(bot.api, file, PAPER), owner=request.owner)

    def from_link(link: str) -> Added:
        return add_link(bot.services, library, link, request.owner)

    outcomes = [_outcome(name_of(file), partial(from_file, file)) for file in request.files]
    outcomes += [_outcome(link, partial(from_link, link)) for link in request.text.split()]
    bot.poster.post(job.key, Place(request.owner), message("Readings", *sections(outcomes)))
    library.catch_up()
    return []


def search(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    found = library_of(bot, request.owner, request.channel).look_up(request.text)
    bot.poster.whisper(job.key, Place(request.owner, request.channel), views.passages(request.text, found))
    return []


def library_of(bot: Bot, user: str, channel: str) -> Library:
    """The readings of every course that they could mean. Only their staff have those of work still to be set."""
    course_ids = [course.id for course in bot.people.courses_of(user, channel)]
    library = bot.services.library.of(*course_ids)
    return library if bot.people.courses.roles(user).keys() >= set(course_ids) else library.announced()


def shelf_to_add_to(bot: Bot, request: Request) -> Library:
    return bot.services.library.of(course_for(bot, request, bot.people.led_by(request.owner, request.channel)).id)


def _outcome(name: str, adding: Callable[[], Added]) -> object:
    """Add one reading and say how it went, so that one which fails does not stop the others."""
    try:
        return views.added(*adding())
    except (Refused, Unreachable) as refusal:
        return md("{} was not added. {}", bold(name), refusal)


HANDLERS: Handlers = {
    LibraryJob.LIBRARY_ADD: add,
    LibraryJob.LIBRARY_SEARCH: search,
}
