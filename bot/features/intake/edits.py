"""A message that was edited. It is read again for a disclosure, and changes no draft."""

from bot.features.concerns import disclosure_checks
from bot.features.intake import clarifying_questions
from bot.features.intake.ids import IntakeJob
from bot.jobs.names import Job
from bot.payloads import Sent
from bot.slack.blocks import notice
from bot.slack.context import Bot, Handlers, place_of
from storage.records.classwork import Draft, drafts_of, work_in_thread
from storage.records.concerns import concerns_of
from storage.records.messages import Request
from storage.records.runs import paper_in_thread

_DOES_NOT_COUNT = "I go by a message as it was first sent, so your edit does not count. Send the whole text again."
_ONE_PASTE = 5  # seconds from its first piece to its last


def edited(bot: Bot, job: Job) -> list[Job]:
    """The task's tag is the id of the message as it was first sent."""
    request, first = bot.request(job), bot.db.find(Request, job.tag)
    place = place_of(request)
    draft = first and _pasted_in(bot, first)
    asked = first and bot.poster.find(f"{first.id}:choice") and not first.files
    own_paper = paper_in_thread(bot.db, place.channel, place.thread_ts, owner=place.owner)
    if place.private or Sent.of(request).mention or draft or own_paper:
        for concern in concerns_of(bot.db, request.owner):  # to mend a slip elsewhere is not to say it again
            for sentence in concern.sentences:
                request.text = request.text.replace(sentence, "")
        is_long = len(request.text.split()) >= clarifying_questions.SURELY_AN_ESSAY
        disclosure_checks.typed(bot, request, essay=bool(draft or (asked and is_long)))
    if (draft and not draft.withdrawn) or (asked and not draft):
        bot.poster.post(f"{draft.id if draft else job.tag}:edit", place, notice(_DOES_NOT_COUNT))
    bot.db.delete(Request, request.id)
    return []


def _pasted_in(bot: Bot, message: Request) -> Draft | None:
    """A draft's id is its message's, with a "j" if pieces were joined and a "c" for each choice."""
    place = place_of(message)
    work = work_in_thread(bot.db, place.channel, place.thread_ts, place.owner)
    for draft in reversed(drafts_of(bot.db, work_id=work.id) if work else []):
        is_a_piece = draft.id.rstrip("c").endswith("j") and 0 <= message.sent_at - draft.sent_at <= _ONE_PASTE
        if not draft.file_ids and (is_a_piece or draft.id.startswith(message.id)):
            return draft
    return None


HANDLERS: Handlers = {
    IntakeJob.EDITED: edited,
}
