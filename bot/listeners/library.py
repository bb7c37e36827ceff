"""`/library` and `/brief`."""

from bot.listeners.router import Act, FieldError, Router
from bot.tasks import Job
from bot.views import research as views
from bot.views.blocks import Message, message, notice, section
from bot.views.ids import Action, Form
from graphs.sources import is_reference
from storage.errors import Refused

ADDING = "Adding that to the library. I will tell you by direct message."
NOT_A_REFERENCE = "Give arXiv ids or Wikipedia links. For anything else, download it and add the file."


def register(router: Router) -> None:
    router.command("/library", library)
    router.form(Form.LIBRARY, add)
    router.click(Action.REMOVE_READING, lambda act: _remove(act, act.values[0]))
    router.command("/brief", brief)


def library(act: Act) -> Message | None:
    verb, _, rest = act.text.partition(" ")
    teaches = act.bot.people.teaches(act.user)
    match verb.lower():
        case "" | "add" if teaches and not rest:
            act.open(views.library_form())
        case "add":
            return _add_links(act, rest)
        case "list":
            return views.readings(act.bot.services.library.sources(), can_remove=teaches)
        case "remove":
            return _remove(act, rest)
        case "" | "help" | "search" if not rest:
            return message("How to use the library", section(views.LIBRARY_HELP))
        case _ if is_reference(verb):
            return _add_links(act, act.text)
        case _:
            act.enqueue(Job.LIBRARY_SEARCH, text=rest if verb.lower() == "search" else act.text)
    return None


def add(act: Act) -> None:
    act.bot.people.require_teacher(act.user)
    links = act.inputs.get("links") or ""
    if not all(map(is_reference, links.split())):
        raise FieldError("links", NOT_A_REFERENCE)
    if not links and not act.inputs.get("files"):
        raise FieldError("links", "Attach a file, or give a link.")
    act.enqueue(Job.LIBRARY_ADD, text=links, files=act.inputs.get("files"), by_dm=True)


def brief(act: Act) -> Message | None:
    if not act.bot.settings.student_briefs and not act.bot.people.teaches(act.user):
        raise Refused("Briefs are for teachers in this class. /library search looks through the readings.")
    if not act.text:
        return notice("Type your question after /brief, and I will answer it from the readings, with sources.")
    act.enqueue(Job.ASK_BRIEF, text=act.text)
    return None


def _add_links(act: Act, links: str) -> Message:
    act.bot.people.require_teacher(act.user)
    if not all(map(is_reference, links.split())):
        raise Refused(NOT_A_REFERENCE)
    act.enqueue(Job.LIBRARY_ADD, text=links, by_dm=True)
    return notice(ADDING)


def _remove(act: Act, name: str) -> Message:
    act.bot.people.require_teacher(act.user)
    readings = act.bot.services.library
    matches = [source for source in readings.sources() if name.casefold() in (source.id, source.title.casefold())]
    if len(matches) != 1:
        raise Refused(f"{'Several readings have' if matches else 'No reading has'} that title. Use /library list.")
    readings.remove(matches[0].id)
    return notice(f"Removed “{matches[0].title}” from the library.")
