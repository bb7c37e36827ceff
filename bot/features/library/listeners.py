"""`/library` and `/brief`."""

import re

from bot.actions.add_readings import WhichReading, remove_reading
from bot.actions.field_error import FieldError
from bot.features.library import views
from bot.features.library.ids import LibraryAction, LibraryForm, LibraryJob
from bot.features.library.jobs import library_of
from bot.slack.blocks import Message, message, notice, section
from bot.slack.router import Act, Router
from graphs.clients.arxiv_wikipedia import is_reference
from storage.errors import Refused

ADDING = "Adding that to the library. I will tell you by direct message."
NOT_A_REFERENCE = "Give arXiv ids or Wikipedia links. For anything else, download it and add the file."


def register(router: Router) -> None:
    router.command("/library", library)
    router.form(LibraryForm.LIBRARY, add)
    router.click(LibraryAction.REMOVE_READING, lambda act: _remove(act, act.values[0]))
    router.command("/brief", brief)


def library(act: Act) -> Message | None:
    verb, _, rest = act.text.partition(" ")
    teaches = act.bot.people.teaches(act.user)
    match verb.lower():
        case "" | "add" if teaches and not rest:
            act.bot.people.led_by(act.user)
            act.open(views.library_form())
        case "add":
            return _add_links(act, rest)
        case "list":
            page = int(number[0]) if (number := re.search(r"\d{1,6}", rest)) else 1
            return views.readings(library_of(act.bot, act.user, act.channel).sources(), teaches, page)
        case "remove":
            return _remove(act, rest)
        case "" | "help" | "search" if not rest:
            return message("How to use the library", section(views.LIBRARY_HELP))
        case _ if is_reference(verb):
            return _add_links(act, act.text)
        case _:
            act.enqueue(LibraryJob.LIBRARY_SEARCH, text=rest if verb.lower() == "search" else act.text)
    return None


def add(act: Act) -> None:
    course_id = _course_told(act)
    links = act.inputs.get("links") or ""
    if not all(map(is_reference, links.split())):
        raise FieldError("links", NOT_A_REFERENCE)
    if not links and not act.inputs.get("files"):
        raise FieldError("links", "Attach a file, or give a link.")
    act.enqueue(LibraryJob.LIBRARY_ADD, text=links, files=act.inputs.get("files"), by_dm=True, course_id=course_id)


def brief(act: Act) -> Message | None:
    on_staff = act.bot.people.teaches(act.user) or act.bot.people.courses.roles(act.user)
    if not act.bot.settings.student_briefs and not on_staff:
        raise Refused("Briefs are for teachers in this class. /library search looks through the readings.")
    if not act.text:
        return notice("Type your question after /brief, and I will answer it from the readings, with sources.")
    act.enqueue(LibraryJob.ASK_BRIEF, text=act.text)
    return None


def _course_told(act: Act) -> str:
    """Return the course that the channel shows a teacher to mean, or nothing, in which case the job asks."""
    courses = act.bot.people.led_by(act.user, act.channel)
    return courses[0].id if len(courses) == 1 else ""


def _add_links(act: Act, links: str) -> Message:
    course_id = _course_told(act)
    if not all(map(is_reference, links.split())):
        raise Refused(NOT_A_REFERENCE)
    act.enqueue(LibraryJob.LIBRARY_ADD, text=links, by_dm=True, course_id=course_id)
    return notice(ADDING)


def _remove(act: Act, name: str) -> Message:
    readings = act.bot.services.library.of(*(course.id for course in act.bot.people.led_by(act.user, act.channel)))
    try:
        return notice(f"Removed “{remove_reading(readings, name).title}” from the library.")
    except WhichReading as doubt:
        raise Refused(f"{doubt.finding} that title. Use /library list.") from None
