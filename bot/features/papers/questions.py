"""A reply in a paper's thread."""

import re
from collections.abc import Callable
from functools import partial

from sqlalchemy import select

from bot.actions.allowance import charge_allowance
from bot.actions.ask_paper import ask_paper
from bot.features.concerns.checks import course_to_tell
from bot.features.papers.digest_views import HOW_TO_ASK, answer_message
from bot.features.papers.ids import PaperJob
from bot.features.papers.matrix_views import HOW_TO_ADD
from bot.features.papers.payloads import Asked
from bot.jobs.names import Job, lane_of
from bot.slack.blocks import notice
from bot.slack.context import Bot, Handlers, place_of
from bot.slack.markup import bold, md, person, quoted
from bot.slack.model_sessions import session_on
from bot.slack.posting import Place
from bot.slack.telling_teachers import tell_teachers
from graphs.brief.writer import LONGEST_QUESTION
from graphs.clients.model_errors import ModelDeclined
from graphs.paper.follow_ups import Turn
from graphs.paper.questions import Inquiry
from graphs.paper.result import Point
from storage.errors import Refused, RubricateError
from storage.records.files import load_document
from storage.records.messages import Request
from storage.records.runs import Run, RunKind, RunState, course_holding, paper_in_thread

_CHAT = re.compile(
    r"(?:\W|:\w+:|thanks?|you|so much|a lot|ok(?:ay)?|great|cool|nice|got it|hi|hello|help|yes|no)*+", re.IGNORECASE
)
_NOT_YOURS = "Only whoever sent this paper can ask about it. To ask about a copy of your own, send it with /paper."
_NOT_YOUR_MATRIX = "Only whoever sent these papers can add to their matrix. Make your own with /paper."
_TOO_LONG = (
    f"That is over {LONGEST_QUESTION:,} characters, which is too long for a question about this paper. Ask it more "
    "briefly. If it is an essay, send it to me in a new direct message: it has used no draft."
)
_SHOWN = "The model would not take that question, so I have shown it to your teachers."


def queue_answer(bot: Bot, request: Request, paper: Run, addressed: bool) -> list[Job]:
    """Queue the answer to a reply, if it is a question that its sender may ask.

    A teacher's paper is for everyone in its thread. A student's stays theirs.
    """
    own, is_matrix = request.owner == paper.owner, paper.kind == RunKind.MATRIX
    if _CHAT.fullmatch(request.text):
        if addressed:
            bot.say(request, HOW_TO_ADD if is_matrix else HOW_TO_ASK)
    elif own or (addressed and not is_matrix and bot.people.teaches(paper.owner)):
        if len(request.text) > LONGEST_QUESTION:
            raise Refused(_TOO_LONG)
        charge_allowance(bot.services, request)
        course_id = course_holding(paper.kind, paper.channel, paper.course_id)
        if course_id in [course.id for course in bot.people.studied_by(request.owner, request.channel)]:
            bot.db.change(request, course_id=course_id)
        return [
            Job(PaperJob.EXTEND_MATRIX if is_matrix else PaperJob.PAPER_QUESTION, request.id, lane_of(request.owner))
        ]
    elif addressed:
        bot.whisper(request, _NOT_YOUR_MATRIX if is_matrix else _NOT_YOURS)
    return []


def answer(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    paper = paper_in_thread(bot.db, request.channel, request.thread_ts)
    if paper and paper.document_id:
        digest = [Point.model_validate(point) for point in paper.result.get("digest", [])]
        inquiry = Inquiry(load_document(bot.db, paper.document_id), digest)
        session = session_on(bot, request)
        session.on_failure = partial(_on_failure, bot, request, paper, session.on_failure)
        found, turn = ask_paper(bot.services, inquiry, request.text, session, _earlier_turns(bot, request))
        bot.db.change(request, fields=request.fields | Asked(turn=turn).stored())
        bot.poster.post(job.key, place_of(request), answer_message(found))
    elif paper and paper.state == RunState.QUEUED:
        bot.say(request, "I have not read this paper yet. Ask again once its digest is here.")
    else:
        bot.say(request, "There is no paper here to answer from. Send it with /paper.")
    return []


def _earlier_turns(bot: Bot, request: Request) -> list[Turn]:
    thread = bot.db.all(select(Request).filter_by(channel=request.channel, thread_ts=request.thread_ts))
    earlier = sorted((each for each in thread if each.sent_at < request.sent_at), key=lambda each: each.sent_at)
    return [turn for each in earlier if (turn := Asked.of(each).turn)]


def _on_failure(
    bot: Bot, request: Request, paper: Run, as_usual: Callable[[RubricateError], None], error: RubricateError
) -> None:
    """Tell the teachers when the model refuses a question, since it may do so for what the question discloses."""
    as_usual(error)
    if isinstance(error, ModelDeclined) and not bot.people.teaches(request.owner):
        course_id = course_to_tell(bot, paper if paper.owner == request.owner else request)
        said = md(
            "The model, or its content filter, would not take a question that {} asked about {}:\n{}",
            person(request.owner),
            bold(paper.title),
            quoted(request.text, LONGEST_QUESTION),
        )
        tell_teachers(bot, f"{request.id}:declined", notice(said), request.owner, course_id)
        place = place_of(request)
        bot.poster.post(f"{request.id}:shown", place if place.private else Place(request.owner), notice(_SHOWN))


HANDLERS: Handlers = {
    PaperJob.PAPER_QUESTION: answer,
}
