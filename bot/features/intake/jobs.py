"""The jobs for each way of sending something to the bot. Each gives its request to the pipeline, with the next step."""

from functools import partial

from bot.actions.allowance import charge_allowance
from bot.actions.forget_student import forget_what_a_check_left
from bot.features.intake import pasted_text, views
from bot.features.intake.clarifying_questions import SHORTEST_PASTE
from bot.features.intake.essays import take_essay
from bot.features.intake.ids import Choice, IntakeJob
from bot.features.intake.lms_downloads import brings_a_class
from bot.features.intake.messages import sort_message
from bot.features.intake.pipeline import check_again, check_late, check_notes, check_owed, take_in
from bot.features.intake.reading import Received
from bot.features.intake.split_pastes import draft_pasted_in, join_pieces, pieces_of
from bot.features.intake.to_a_teacher import ask_a_teacher
from bot.features.marking.ids import MarkingJob
from bot.features.marking.word_copies import returns_copies
from bot.features.papers.jobs import in_thread
from bot.features.reviews.ids import ReviewJob
from bot.jobs.names import Job, SharedJob
from bot.payloads import Sent
from bot.slack.blocks import notice
from bot.slack.context import Bot, Handlers, place_of
from bot.slack.files import name_of
from bot.slack.markup import bold, md
from bot.slack.posting import Place, Posted
from storage.records.classwork import work_in_thread
from storage.records.concerns import concerns_of
from storage.records.messages import Request
from storage.records.runs import paper_in_thread


def take_message(bot: Bot, job: Job) -> list[Job]:
    """Take in a message, once all the pieces of its paste are here."""
    request = bot.request(job)
    if not (pieces := pieces_of(bot.db, request, with_files=job.tag == "files")):
        return []
    if len(pieces) > 1:
        request = join_pieces(bot.db, request, pieces)
    is_addressed = place_of(request).private or any(Sent.of(piece).mention for piece in pieces)
    if not is_addressed and not _is_in_their_thread(bot, request):
        return []
    if brings_a_class(bot, request):
        return [Job(SharedJob.OFFER_IMPORT, request.id, job.lane)]
    if returns_copies(bot, request):
        return [Job(MarkingJob.PREVIEW_COPIES, request.id, job.lane)]
    return take_in(bot, request, partial(sort_message, is_addressed=is_addressed))


def take_form(bot: Bot, job: Job) -> list[Job]:
    """Take in the form of `/essay`, in a new thread of its sender's DM."""
    request = bot.request(job)
    names = ", ".join(map(name_of, request.files))
    root = bot.poster.post(f"{request.id}:root", Place(request.owner), notice(md("Your essay: {}", bold(names))))
    bot.db.change(request, channel=root.channel, thread_ts=root.ts)
    return take_in(bot, request, take_essay)


def take_choice(bot: Bot, job: Job) -> list[Job]:
    """Take a request in again, now that its sender has answered the bot's question about it."""
    request = bot.request(job)
    sent = Sent.of(request)
    said = views.LEFT if sent.choice == Choice.LEAVE else f"You chose: {sent.label}."
    bot.poster.edit(Posted(request.channel, sent.card), notice(said))
    match sent.choice:
        case Choice.LEAVE:
            return []
        case Choice.EXTRACT:
            return in_thread(bot, request)
        case Choice.QUESTION:
            return take_in(bot, request, _answer_from_the_review, is_words=True)
        case Choice.TEACHER:
            return take_in(bot, request, ask_a_teacher, is_words=True)
        # What was not meant leaves the request, so that no later question brings it back.
        case Choice.PASTE:
            bot.db.change(request, files=[], fields=sent.stored(choice=Choice.REVIEW))
        case Choice.FILE:
            take_in(bot, request, _do_nothing, is_words=True)  # the text was a note, and so no story
            question = pasted_text.split(request.text)[0]
            bot.db.change(request, text=question and f"Question: {question}", fields=sent.stored(choice=Choice.REVIEW))
    return take_in(bot, request, take_essay)


def take_edit(bot: Bot, job: Job) -> list[Job]:
    """Check what an edit adds to a message. It changes no draft. The job's tag is the message's own request."""
    request, first = bot.request(job), bot.db.find(Request, job.tag)
    place = place_of(request)
    if place.private or Sent.of(request).mention or _is_in_their_thread(bot, request):
        for concern in concerns_of(bot.db, request.owner):  # to mend a slip elsewhere is not to say it again
            for sentence in concern.sentences:
                request.text = request.text.replace(sentence, "")
        take_in(bot, request, _do_nothing)
    draft = first and draft_pasted_in(bot.db, first)
    was_asked_about = first and not first.files and bot.poster.find(f"{first.id}:choice")
    if not draft.withdrawn if draft else was_asked_about:
        bot.poster.post(f"{draft.id if draft else job.tag}:edit", place, notice(views.EDIT_DOES_NOT_COUNT))
    bot.db.delete(Request, request.id)
    return []


def check_command(bot: Bot, job: Job) -> list[Job]:
    """Check the words after a command that started no job. They were stored only for this."""
    request = bot.request(job)
    take_in(bot, request, _do_nothing, is_words=True)
    bot.db.delete(Request, request.id)
    return []


def check_forgotten(bot: Bot, job: Job) -> list[Job]:
    """Check a message that was still unread when its sender asked to be forgotten. Only a concern is kept of it."""
    request = bot.request(job)
    check_again(bot, request)
    forget_what_a_check_left(bot.db, request.owner, since=request.created)
    if (place := place_of(request)).private and (request.files or len(request.text.split()) >= SHORTEST_PASTE):
        dm = place.channel or bot.poster.dm(request.owner)
        bot.poster.post(job.key, Place("", dm, place.thread_ts), notice(views.FORGOTTEN_UNREAD))
    bot.db.delete(Request, request.id)
    return []


def _is_in_their_thread(bot: Bot, request: Request) -> bool:
    """Say whether a message is under its sender's own work or paper. The rest of a channel's talk is not read."""
    place = place_of(request)
    work = work_in_thread(bot.db, place.channel, place.thread_ts, place.owner)
    return bool(work or paper_in_thread(bot.db, place.channel, place.thread_ts, owner=place.owner))


def _answer_from_the_review(bot: Bot, received: Received) -> list[Job]:
    if received.calls_for_help or received.work is None:
        return []
    charge_allowance(bot.services, received.request)
    return [Job(ReviewJob.ANSWER, received.request.id, received.work.id)]


def _do_nothing(bot: Bot, received: Received) -> list[Job]:
    return []


HANDLERS: Handlers = {
    IntakeJob.MESSAGE: take_message,
    IntakeJob.ESSAY_FORM: take_form,
    IntakeJob.CHOICE: take_choice,
    IntakeJob.EDITED: take_edit,
    IntakeJob.CHECK_NOTES: check_notes,
    IntakeJob.CHECK_LATE: check_late,
    IntakeJob.CHECK_OWED: check_owed,
    IntakeJob.CHECK_FORGOTTEN: check_forgotten,
    SharedJob.CHECK_COMMAND: check_command,
}
