"""The one way in for what a student sends: read it, check it for a concern, and only then work out what it is.

No job can have a request's essay except from `take_in`, so no way in can miss the check.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from sqlalchemy import select

from bot.actions.forget_student import forget_what_a_check_left
from bot.actions.raise_concern import text_to_check
from bot.classroom.assignment_settings import settings_of
from bot.classroom.work import StudentWork
from bot.features.concerns.checks import OWED_FOR, Writing, check_for_concern, report_declined_photos
from bot.features.intake import clarifying_questions, pasted_text, stated_intent, views
from bot.features.intake.ids import Choice, IntakeJob, answer_id
from bot.features.intake.reading import Received, read_request
from bot.features.library.ids import LibraryJob
from bot.features.papers.ids import PaperJob
from bot.features.privacy.ids import PrivacyJob
from bot.features.reviews.ids import ReviewJob
from bot.jobs.deferred_jobs import deferred_messages
from bot.jobs.names import Job, SharedJob
from bot.payloads import Sent
from bot.slack.blocks import notice
from bot.slack.context import Bot, Handlers, JobHandler, place_of
from bot.slack.posting import Place
from graphs.clients.model_errors import ModelDeclined
from graphs.disclosures.find import Reading
from graphs.disclosures.rules import asks_for_fiction, find_by_rules
from storage.errors import Refused
from storage.records import Database
from storage.records.messages import Request, recent_messages

# The other features' jobs that take a student's own words. Wiring puts each behind the pipeline.
JOBS_WITH_WORDS = (LibraryJob.LIBRARY_SEARCH, LibraryJob.ASK_BRIEF, PaperJob.FIND_ENTITY, ReviewJob.ASK_TEACHER)
_LONGEST_QUEUED = 30 * 60  # seconds; well past the intake of the largest burst
_TIME_TO_ANSWER = 10 * 60  # seconds

NextStep = Callable[[Bot, Received], list[Job]]


@dataclass(frozen=True)
class _Part:
    """One text of a request."""

    writing: Writing
    is_to_the_reader: bool = False  # so a disclosure in it is a call for help, and no part of an essay
    can_follow_the_receipt: bool = False


def take_in(bot: Bot, request: Request, next_step: NextStep, *, is_words: bool = False) -> list[Job]:
    """Read a request, check all that was opened for a concern, and give it to the step that deals with it.

    With `is_words`, its text is never an essay. A receipt must not wait for the model, so an essay or a note in which
    the rules see nothing is judged after the step: by the jobs that follow if it is to be reviewed, and otherwise here,
    before any refusal is told. What the model was too slow to judge, it reads in a later job.
    """
    received, waiting, calls_for_help = read_request(bot, request, is_words=is_words), list[Writing](), False
    readings: list[Reading] = []
    for part in _parts_of(bot, received):
        if part.can_follow_the_receipt and not find_by_rules(part.writing.document, part.writing.question):
            waiting += [] if received.is_past_a_limit else [part.writing]  # a limit is a ceiling on the model's cost
        else:
            readings.append(_check(bot, received, part.writing, patient=False))
            calls_for_help |= part.is_to_the_reader and bool(readings[-1].disclosures)
    if received.failure and isinstance(received.failure.__cause__, ModelDeclined):
        report_declined_photos(bot, request, received.assignment)
    jobs: list[Job] = []
    try:
        _raise_unless_refused(received)
        jobs = next_step(bot, replace(received, calls_for_help=calls_for_help))
    finally:
        if not any(job.name == SharedJob.REVIEW for job in jobs):
            while waiting:
                readings.append(_check(bot, received, waiting.pop(0), patient=False))
    if any(reading.model_was_late and not reading.disclosures for reading in readings):
        return [*jobs, Job(IntakeJob.CHECK_LATE, request.id, lane=request.id)]
    has_notes = any(not _is_the_essay(received, writing) for writing in waiting)
    return [*jobs, Job(IntakeJob.CHECK_NOTES, request.id, lane=request.id)] if has_notes else jobs


def check_notes(bot: Bot, job: Job) -> list[Job]:
    """Check what came with an essay that is being reviewed: its rubric, its margin's comments and any typed words."""
    if request := bot.db.find(Request, job.id):
        received = read_request(bot, request)
        for part in _parts_of(bot, received):
            if not _is_the_essay(received, part.writing):
                _check(bot, received, part.writing, patient=True)
    return []


def check_late(bot: Bot, job: Job) -> list[Job]:
    """Check a request again, and this time wait for the model, which was slow or rate limited as it was taken in."""
    if request := bot.db.find(Request, job.id):
        received = read_request(bot, request)
        for part in _parts_of(bot, received):
            _check(bot, received, part.writing, patient=True)
    return []


def checks_still_owed(db: Database, now: float) -> list[Job]:
    """Return a job for each request that the model could not check, or that may have been taken for a story."""
    owed = Request.fields["unplaced"].as_boolean() | Request.fields["unjudged"].as_boolean()
    query = select(Request.id).where(owed, Request.created.between(now - OWED_FOR, now - _TIME_TO_ANSWER))
    return [Job(IntakeJob.CHECK_OWED, request_id, lane=request_id, tag=str(now)) for request_id in db.all(query)]


def check_owed(bot: Bot, job: Job) -> list[Job]:
    """Check a request again. An essay whose sender never said which assignment it is for is checked as no story."""
    if request := bot.db.find(Request, job.id):
        readings = []
        if bot.db.find(Request, answer_id(request)) is None:  # an answer has its own check
            received = read_request(bot, request)
            received = replace(received, candidates=[], assignment=None) if Sent.of(request).unplaced else received
            writings = (replace(part.writing, counts_if_repeated=False) for part in _parts_of(bot, received))
            readings = [_check(bot, received, writing, patient=True) for writing in writings]
        if not any(reading.model_failed for reading in readings):
            bot.db.change(request, fields=request.fields | {"unplaced": False, "unjudged": False})
    return []


def check_again(bot: Bot, request: Request) -> None:
    """Check a request that may have been checked before, and do nothing else with it."""
    received = read_request(bot, request)
    for part in _parts_of(bot, received):
        _check(bot, received, replace(part.writing, counts_if_repeated=False), patient=False)
    _raise_unless_refused(received)


def behind_the_pipeline(handlers: Handlers) -> Handlers:
    """Return every feature's handlers, with those that take or delete a student's words made to check them first."""
    checked = {name: _unless_it_discloses(handlers[name]) for name in JOBS_WITH_WORDS}
    return handlers | checked | {PrivacyJob.FORGET: _after_checking_the_queue(handlers[PrivacyJob.FORGET])}


def _unless_it_discloses(handler: JobHandler) -> JobHandler:
    """Return a handler that leaves a disclosure to a person. The bot does not counsel, and a case is not private."""

    def checked(bot: Bot, job: Job) -> list[Job]:
        def next_step(bot: Bot, received: Received) -> list[Job]:
            if not received.calls_for_help:
                return handler(bot, job)
            if job.name == ReviewJob.ASK_TEACHER:
                place = place_of(received.request)
                bot.poster.post(job.key, place if place.private else Place(place.owner), notice(views.NOT_ASKED))
            return []

        return take_in(bot, bot.request(job), next_step, is_words=True)

    return checked


def _after_checking_the_queue(forget: JobHandler) -> JobHandler:
    """Return a handler that first checks a student's last messages, which may still be waiting to be read."""

    def checked(bot: Bot, job: Job) -> list[Job]:
        asked = bot.request(job)
        since = asked.created - _LONGEST_QUEUED
        for message in recent_messages(bot.db, asked.owner, bot.poster.dm(asked.owner), since):
            check_again(bot, message)
        for place in (place_of(waiting) for waiting in deferred_messages(bot.db, asked.owner)):
            if place.private:
                unread = Place("", bot.poster.dm(asked.owner), place.thread_ts)
                bot.poster.post(f"{job.key}:unread:{place.thread_ts}", unread, notice(views.FORGOTTEN_UNREAD))
        forget_what_a_check_left(bot.db, asked.owner, since=asked.created)
        return forget(bot, job)

    return checked


def _check(bot: Bot, received: Received, writing: Writing, *, patient: bool) -> Reading:
    request = received.request
    reading = check_for_concern(bot, request, writing, received.assignment, patient=patient)
    if reading.model_failed and (stored := bot.db.find(Request, request.id)):
        bot.db.change(request, fields=stored.fields | {"unjudged": True})
    return reading


def _raise_unless_refused(received: Received) -> None:
    """Raise a failure that may pass, such as a download's, so that the job runs again and the file is checked."""
    if received.failure and not isinstance(received.failure, Refused):
        raise received.failure


def _is_the_essay(received: Received, writing: Writing) -> bool:
    return received.essay is not None and writing.document is received.essay.document


def _parts_of(bot: Bot, received: Received) -> Iterator[_Part]:
    """Yield every text that was opened. An essay goes with its question, as its review will check it."""
    request, essay, sent = received.request, received.essay, Sent.of(received.request)
    question, notes = _question_for(received), [sent.question or ""]
    if essay and received.is_from_files:
        yield _Part(Writing(essay.document, question), can_follow_the_receipt=True)
        if comments := essay.document.left_out:
            yield _Part(Writing(text_to_check(comments)), can_follow_the_receipt=True)
    if received.rubric_text:
        rubric = Writing(text_to_check(received.rubric_text), found_in="a file sent as a rubric")
        yield _Part(rubric, can_follow_the_receipt=True)
    for text in received.set_aside:
        yield _Part(Writing(text_to_check(text), question))
    if paste := _paste_as_an_essay(bot, received, question):
        yield paste
        notes.append(pasted_text.preamble(request.text))
    elif request.files:
        notes.append(request.text)
    elif request.text:
        yield _Part(_message(request, request.text), is_to_the_reader=True)
    if note := "\n\n".join(filter(None, notes)):
        yield _Part(_message(request, note), can_follow_the_receipt=True)


def _message(request: Request, text: str) -> Writing:
    """Return typed words to check. Answering the bot's question about them is not saying them again, as asking is."""
    is_new = Sent.of(request).choice in ("", Choice.QUESTION, Choice.TEACHER)
    return Writing(text_to_check(text), found_in="a message", counts_if_repeated=is_new)


def _question_for(received: Received) -> str:
    own, work = received.essay.question if received.essay else "", received.work
    if received.assignment and (work or not own):
        return settings_of(received.assignment).question
    # Until its sender says which it is for, it may be the story that one of them asks for.
    questions = [settings_of(assignment).question for assignment in received.candidates]
    return own or (work.question if work else next(filter(asks_for_fiction, questions), "\n\n".join(questions)))


def _paste_as_an_essay(bot: Bot, received: Received, question: str) -> _Part | None:
    """Return the typed text as an essay, if it plainly is one. Only an essay can be the story that a teacher set."""
    request, essay, choice = received.request, received.essay, Sent.of(received.request).choice
    is_expected = bool(received.work or choice) and not received.is_from_files
    is_long = len(request.text.split()) >= clarifying_questions.SURELY_AN_ESSAY
    if not (received.is_paste and (is_expected or is_long)):
        return None
    pasted = essay.document if essay and not received.is_from_files else None
    if choice not in (Choice.DRAFT, Choice.ALL_THE_SAME):
        work = _work_so_far(bot, received)
        could_be_a_question = pasted and work and clarifying_questions.could_be_a_question(bot.db, work, pasted)
        if could_be_a_question or stated_intent.is_a_letter(request.text):
            return None
    writing = Writing(pasted or text_to_check(pasted_text.split(request.text)[1]), question)
    is_to_the_reader = stated_intent.speaks_to_its_reader(request.text)
    return _Part(writing, is_to_the_reader, can_follow_the_receipt=not is_to_the_reader)


def _work_so_far(bot: Bot, received: Received) -> StudentWork | None:
    if received.work:
        return StudentWork.of(bot.db, received.work)
    return StudentWork.on(bot.db, received.assignment, received.request.owner) if received.assignment else None
