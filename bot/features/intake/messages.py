"""Working out what a checked message is: an essay, a call for help, a question, or chat."""

import re
from collections.abc import Sequence

from bot.actions.allowance import charge_allowance, has_allowance
from bot.features.concerns.replies import concern_before, is_fresh, pass_on_reply
from bot.features.intake import stated_intent, views
from bot.features.intake.clarifying_questions import SURELY_AN_ESSAY, Question
from bot.features.intake.essays import ask_sender, take_essay
from bot.features.intake.ids import Choice
from bot.features.intake.reading import Received
from bot.features.papers import questions
from bot.features.papers.jobs import in_thread
from bot.features.reviews.ids import ReviewJob
from bot.features.reviews.withdrawal import how_to_withdraw
from bot.jobs.names import Job
from bot.slack.blocks import Message
from bot.slack.context import Bot, place_of
from bot.slack.files import EXPORT
from bot.slack.model_sessions import quiet_session
from bot.slack.posting import Place
from graphs.intent.judge import answers_a_concern
from storage.errors import Refused
from storage.records.classwork import Draft
from storage.records.concerns import Concern
from storage.records.messages import Request

_SHARED_DOCUMENT = re.compile(r"https?://(docs\.google|drive\.google|[\w-]+\.sharepoint|1drv|onedrive\.live)\.")
_OFFER = Question("If you meant this as an essay, I can review it.", {Choice.REVIEW: "Review it as an essay"})


def sort_message(bot: Bot, received: Received, *, is_addressed: bool) -> list[Job]:
    """Deal with a message as what it is. One that is not addressed to the bot is in its sender's own thread."""
    request, work = received.request, received.work
    if request.files and received.is_for_a_matrix:
        charge_allowance(bot.services, request)
        return in_thread(bot, request)
    if concern := _concern_answered(bot, received):
        pass_on_reply(bot, request, concern)
        return ask_sender(bot, request, _OFFER) if received.is_paste else []
    if (received.is_paste or request.files) and (is_addressed or work):
        is_long = len(request.text.split()) >= SURELY_AN_ESSAY
        if received.calls_for_help and not request.files and (is_long or not work):  # or taking it in asks
            return ask_sender(bot, request, _OFFER)
        return take_essay(bot, received)
    if received.calls_for_help or request.files or not (is_addressed or received.paper):
        return []
    if pointer := _pointer_to_a_button(request.text, received.drafts):
        _reply(bot, request, pointer)
        return []
    if received.paper:
        return questions.queue_answer(bot, request, received.paper, is_addressed)
    if _SHARED_DOCUMENT.search(request.text):
        raise Refused(f"I cannot open a link to a shared document. {EXPORT}")
    if work and received.drafts:
        charge_allowance(bot.services, request)
        return [Job(ReviewJob.ANSWER, request.id, work.id)]
    said = request.text if place_of(request).private else ""
    may_be_for_a_teacher = "?" in said and not bot.people.teaches(request.owner)
    _reply(bot, request, views.how_to(said, request.id if may_be_for_a_teacher else ""))
    return []


def _concern_answered(bot: Bot, received: Received) -> Concern | None:
    """Return the concern, if a private message is its sender's reply to being told of one."""
    request, text = received.request, received.request.text
    if request.files or received.calls_for_help or not place_of(request).private:
        return None
    if len(text.split()) >= SURELY_AN_ESSAY and not stated_intent.speaks_to_its_reader(text):
        return None
    if (concern := concern_before(bot.db, request)) is None or _pointer_to_a_button(text, received.drafts):
        return None
    judged = answers_a_concern(text, quiet_session(bot, request, "")) if has_allowance(bot.services, request) else None
    if judged is None:
        has_no_other_sense = not (received.drafts or received.paper or received.is_paste)
        reads_as_one = stated_intent.may_answer_a_concern(text, is_long=received.is_paste)
        judged = is_fresh(concern, request) and (has_no_other_sense or reads_as_one)
    return concern if judged else None


def _pointer_to_a_button(text: str, drafts: Sequence[Draft]) -> Message | None:
    """Return the button for what they ask, when words alone cannot do it."""
    if stated_intent.ASKS_TO_BE_FORGOTTEN.fullmatch(text):
        return views.how_to_forget()
    if drafts and drafts[-1].assignment_id and not drafts[-1].withdrawn and stated_intent.BY_MISTAKE.search(text):
        return how_to_withdraw(drafts[-1].id)
    return None


def _reply(bot: Bot, request: Request, said: Message) -> None:
    """Answer where a message was sent, so that only its sender sees it."""
    post = bot.poster.post if place_of(request).private else bot.poster.whisper
    post(f"{request.id}:reply", Place(request.owner, request.channel, request.thread_ts), said)
