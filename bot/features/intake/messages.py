"""A message to the bot: an essay, the next draft, a question, or chat."""

import re
import time
from collections.abc import Sequence

from bot.actions.allowance import charge_allowance
from bot.classroom import grading
from bot.features.concerns import disclosure_checks
from bot.features.intake import jobs as intake
from bot.features.intake.clarifying_questions import SHORTEST_PASTE, SURELY_AN_ESSAY
from bot.features.intake.ids import IntakeJob
from bot.features.intake.views import how_to, how_to_withdraw
from bot.features.papers import questions
from bot.features.privacy.views import ASKS_TO_BE_FORGOTTEN, how_to_forget
from bot.features.reviews.ids import ReviewJob
from bot.jobs.names import Job
from bot.payloads import Sent
from bot.slack.blocks import Message
from bot.slack.context import Bot, Handlers, place_of
from bot.slack.files import EXPORT
from bot.slack.posting import Place
from storage.errors import Refused
from storage.records.classwork import Draft, drafts_of, work_in_thread
from storage.records.files import load_document
from storage.records.messages import Request, recent_messages
from storage.records.runs import paper_in_thread

CUT = range(2000, 4200)  # the lengths of a piece that Slack cut from a longer paste
GAP = 1.2  # seconds between the pieces of one paste
SETTLE = 0.3  # for a mention's twin event, which may be the one with the files
SHARED_DOCUMENT = re.compile(r"https?://(docs\.google|drive\.google|[\w-]+\.sharepoint|1drv|onedrive\.live)\.")
_BY_MISTAKE = re.compile(
    r"^\W*(undo|withdraw)\W*$|\b(withdraw|undo|take back) (it|this|that|my|the)\b|\bwrong (file|essay|draft|version)\b"
    r"|\bsent\b.{0,30}\bby (mistake|accident)",
    re.IGNORECASE,
)


def message(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    pieces = _whole_paste(bot, request, with_files=job.tag == "files")
    if not pieces:
        return []
    if len(pieces) > 1:
        request = _joined(bot, request, pieces)
    place = place_of(request)
    addressed = place.private or any(Sent.of(piece).mention for piece in pieces)
    work = work_in_thread(bot.db, place.channel, place.thread_ts, place.owner)
    drafts = [draft for draft in drafts_of(bot.db, work_id=work.id) if draft.id != request.id] if work else []
    paper = None if drafts else paper_in_thread(bot.db, request.channel, request.thread_ts)
    pasted = not paper and _is_whole_essay(bot, request.text, drafts)
    handed_in = (pasted or request.files) and (addressed or work)
    if not (addressed or handed_in or (paper and paper.owner == request.owner)):
        return []
    # Its words are heeded first, since every way on from here can end in a refusal.
    expected = work is not None and not request.files
    is_long = len(request.text.split()) >= SURELY_AN_ESSAY
    disclosed = disclosure_checks.typed(bot, request, essay=pasted and (expected or is_long))
    if handed_in:
        is_a_call_for_help = disclosed and not request.files and (is_long or not work)  # or intake asks
        return intake.offer_a_review(bot, request) if is_a_call_for_help else intake.take(bot, request)
    if disclosed or request.files:
        return []
    if pointer := _pointer(request.text, drafts):
        say = bot.poster.post if place.private else bot.poster.whisper
        say(f"{request.id}:reply", Place(place.owner, place.channel, request.thread_ts), pointer)
        return []
    if paper:
        return questions.take(bot, request, paper, addressed)
    if SHARED_DOCUMENT.search(request.text):
        raise Refused(f"I cannot open a link to a shared document. {EXPORT}")
    if work and drafts:
        charge_allowance(bot.services, request)
        return [Job(ReviewJob.ANSWER, request.id, work.id)]
    if place.private:
        bot.poster.post(
            f"{request.id}:reply", Place(place.owner, place.channel, request.thread_ts), how_to(request.text)
        )
    else:
        bot.poster.whisper(f"{request.id}:reply", Place(place.owner, place.channel, request.thread_ts), how_to())
    return []


def _pointer(text: str, drafts: Sequence[Draft]) -> Message | None:
    """To the button for what they ask, when words alone cannot do it."""
    if ASKS_TO_BE_FORGOTTEN.fullmatch(text):
        return how_to_forget()
    if drafts and drafts[-1].assignment_id and not drafts[-1].withdrawn and _BY_MISTAKE.search(text):
        return how_to_withdraw(drafts[-1].id)
    return None


def _whole_paste(bot: Bot, request: Request, *, with_files: bool) -> list[Request]:
    """The pieces that this message belongs with, or none if another job is to deal with them.

    The piece that arrived last acts for all. So a piece that comes late still makes the essay whole.
    """
    if with_files and not request.text:
        return [request]
    wait = GAP if len(request.text) in CUT else 0 if with_files else SETTLE
    time.sleep(max(request.created + wait - time.time(), 0))
    chains: list[list[Request]] = []
    for other in recent_messages(bot.db, request.owner, request.channel, since=request.created - 600):
        if other.id == request.id and other.files and not with_files:
            return []
        if (other.text or not other.files) and other.thread_ts == request.thread_ts:
            last = chains[-1][-1] if chains else None
            if last and len(last.text) in CUT and other.sent_at - last.sent_at <= GAP:
                chains[-1].append(other)
            else:
                chains.append([other])
    chain = next((chain for chain in chains if request.id in [piece.id for piece in chain]), [request])
    return chain if max(chain, key=lambda piece: piece.created).id == request.id else []


def _joined(bot: Bot, last: Request, pieces: Sequence[Request]) -> Request:
    """One request for the whole paste. A review of only its first pieces gives way to it."""
    text = pieces[0].text
    for piece in pieces[1:]:
        # Slack drops the white space at a cut, so a paragraph's end has to be told from its punctuation.
        text += ("\n\n" if re.search(r"[.!?][\"”’')]*$", text) else " ") + piece.text
    whole = Request(
        id=f"{last.id}j",
        owner=last.owner,
        channel=last.channel,
        thread_ts=place_of(pieces[0]).thread_ts,
        text=text,
        files=[file for piece in pieces for file in piece.files],
        created=pieces[0].sent_at,
    )
    bot.db.add(whole)
    for partial in (bot.db.find(Draft, piece.id + end) for piece in pieces for end in ("", "j")):
        if partial and partial.id != whole.id:
            grading.discard(bot.db, partial)
    return bot.db.get(Request, whole.id)


def _is_whole_essay(bot: Bot, text: str, drafts: Sequence[Draft]) -> bool:
    """In a review's thread, a text much shorter than the last draft is a question, if it is brief or asks one."""
    unspaced = len(text) > 100 and len(text.split()) < len(text) / 20 and "://" not in text  # Chinese, Japanese, Thai
    if len(text.split()) < SHORTEST_PASTE and not unspaced:
        return False
    if not drafts or ("?" not in text and len(text.split()) >= 2 * SHORTEST_PASTE):
        return True
    return len(text) >= min(len(load_document(bot.db, drafts[-1].document_id).text) / 2, 1500)


HANDLERS: Handlers = {
    IntakeJob.MESSAGE: message,
}
