"""Reading what was sent for a disclosure, whatever else becomes of it."""

from collections.abc import Iterable
from contextlib import suppress

from bot.features.concerns import jobs as concerns
from bot.features.concerns.ids import ConcernJob
from bot.features.intake import clarifying_questions, stated_intent
from bot.jobs.names import Job, SharedJob
from bot.slack.blocks import notice
from bot.slack.context import Bot, Handlers, place_of
from bot.slack.files import fetch
from bot.slack.posting import Place
from graphs.clients.model import ModelSession
from graphs.transcription.transcribe import read_essay
from storage.errors import Refused
from storage.records.classwork import Draft
from storage.records.concerns import concerns_of
from storage.records.messages import Request, recent_messages

_LONGEST_QUEUED = 30 * 60  # seconds; well past the intake of the largest burst
_NOT_TAKEN = (
    "You asked me to delete your work before I had read this, so I have not taken it. "
    "If you meant to hand it in, send it again, and tell your teacher if that makes it late."
)


def typed(bot: Bot, request: Request, *, essay: bool) -> bool:
    """Says whether it raised a concern as a message. Only an essay can be the story that a teacher asked for."""
    as_an_essay = essay and not stated_intent.is_a_letter(request.text)
    if as_an_essay and (concerns.in_paste(bot, request) or not stated_intent.speaks_to_its_reader(request.text)):
        return False
    return concerns.in_message(bot, request, request.text)


def attached(bot: Bot, request: Request, files: Iterable[tuple[str, bytes]]) -> None:
    """For files that are not being taken in. They are not worth a model's cost, so photos go unread."""
    with suppress(Refused):
        concerns.in_essay(bot, request, read_essay(list(files), ModelSession(None, bot.db, request.owner))[0])


def command(bot: Bot, job: Job) -> list[Job]:
    """The words after a command that started no job. They were stored only for this."""
    request = bot.request(job)
    typed(bot, request, essay=False)
    bot.db.delete(Request, request.id)
    return []


def forgotten(bot: Bot, job: Job) -> list[Job]:
    """A message that was still unread when its sender asked to be forgotten. Only a concern is kept of it."""
    request = bot.request(job)
    words = len(request.text.split())
    typed(bot, request, essay=words >= clarifying_questions.SURELY_AN_ESSAY)
    if request.files:
        attached(bot, request, (fetch(bot.api, file) for file in request.files))
    _forget_concerns_since(bot, request)
    if (place := place_of(request)).private and (request.files or words >= clarifying_questions.SHORTEST_PASTE):
        dm = place.channel or bot.poster.dm(request.owner)
        bot.poster.post(job.key, Place("", dm, place.thread_ts), notice(_NOT_TAKEN))
    bot.db.delete(Request, request.id)
    return []


def before_deleting(bot: Bot, asked: Request) -> None:
    """Their last messages may still be in the queue. One that has been read raises nothing again."""
    for message in recent_messages(bot.db, asked.owner, bot.poster.dm(asked.owner), asked.created - _LONGEST_QUEUED):
        if not bot.db.find(Draft, message.id):
            concerns.in_paste(bot, message)
            attached(bot, message, (fetch(bot.api, file) for file in message.files))
    _forget_concerns_since(bot, asked)


def _forget_concerns_since(bot: Bot, request: Request) -> None:
    for concern in concerns_of(bot.db, request.owner):
        if concern.created >= request.created:
            bot.db.change(concern, forgotten=True)


HANDLERS: Handlers = {
    SharedJob.HEED_COMMAND: command,
    ConcernJob.HEED_FORGOTTEN: forgotten,
}
