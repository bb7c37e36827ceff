"""The pipeline's first step: opening a request's text and files, and finding what they could be for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from bot.actions import practice
from bot.actions.allowance import has_allowance
from bot.actions.hand_in import Essay, NamedFile
from bot.actions.open_files import session_without_calls, text_of_rubric, texts_in
from bot.classroom.work import open_to
from bot.features.intake import clarifying_questions, pasted_text, views
from bot.features.intake.clarifying_questions import SHORTEST_PASTE, SURELY_AN_ESSAY
from bot.features.intake.ids import Choice
from bot.payloads import Sent
from bot.slack.context import Bot, place_of
from bot.slack.files import fetch
from bot.slack.markup import short
from bot.slack.model_sessions import session_on
from graphs.clients.model import ModelSession
from graphs.rubrics.reading import reads_as_rubric
from graphs.transcription.transcribe import read_essay
from storage.documents import ESSAY, RUBRIC, from_text
from storage.errors import Refused, RubricateError
from storage.records.classwork import Assignment, Draft, Work, drafts_of, work_in_thread
from storage.records.files import load_document
from storage.records.messages import Request
from storage.records.runs import Run, RunKind, paper_in_thread

_NAMED_AS_A_RUBRIC = re.compile(r"rubric|criteri|\.(csv|tsv|xlsx)$", re.IGNORECASE)
_PHOTO = re.compile(r"\.(jpe?g|png|heic|webp)$", re.IGNORECASE)


@dataclass
class Received:
    """A request, as far as it could be read."""

    request: Request
    work: Work | None  # that its thread holds
    drafts: Sequence[Draft]  # of that work, but for the one that this request may have become
    paper: Run | None  # that its thread holds instead
    candidates: Sequence[Assignment]  # that an essay could be for, if its thread holds no work
    assignment: Assignment | None  # that it is for, as far as can be told without asking
    is_paste: bool = False  # its text is long enough to be an essay
    is_past_a_limit: bool = False  # a daily one, which will turn its essay away
    files: list[NamedFile] = field(default_factory=list)  # that could be downloaded
    essay: Essay | None = None
    is_from_files: bool = False  # the essay is, and so the text is not
    set_aside: list[str] = field(default_factory=list)  # what was opened of the files that are no part of an essay
    rubric_text: str = ""  # of the file that the form gave as a rubric
    failure: RubricateError | None = None  # why there is no essay; it is raised only once the rest has been checked
    calls_for_help: bool = False  # its words raised a concern, and are to a reader

    @property
    def is_practice(self) -> bool:
        """Whether it can be for no assignment."""
        return not (self.assignment or self.candidates)

    @property
    def is_for_a_matrix(self) -> bool:
        """Whether it is in the thread of its sender's matrix, where a file is a paper and is read as one later."""
        return self.paper is not None and (self.paper.kind, self.paper.owner) == (RunKind.MATRIX, self.request.owner)

    def require_essay(self) -> Essay:
        """Return the essay, or raise the reason why there is none."""
        if self.essay is None:
            raise self.failure or Refused("There is no essay in that. Attach it, or paste its whole text.")
        return self.essay


def read_request(bot: Bot, request: Request, *, is_words: bool = False) -> Received:
    """Open all that a request holds. It refuses nothing, so that what could be opened is checked first."""
    received = _with_its_context(bot, request)
    received.is_paste = not is_words and _is_paste(bot, received)
    if draft := bot.db.find(Draft, request.id):  # an earlier job has handed it in
        received.is_from_files = bool(draft.file_ids)
        received.essay = Essay(draft.title, load_document(bot.db, draft.document_id), files=[])
    elif (request.files and not received.is_for_a_matrix) or received.is_paste:
        is_too_much_practice = received.is_practice and practice.is_used_up(bot.services, request.owner)
        is_allowed = has_allowance(bot.services, request, to_hand_in=not received.is_practice)
        received.is_past_a_limit = is_too_much_practice or not is_allowed
        _download(bot, received)
        _read_the_essay(bot, received)
    _read_the_rubric(bot, received)
    return received


def assignments_open_to(bot: Bot, student: str, moment: float) -> list[Assignment]:
    """Return the assignments to which a student could hand work in at that moment."""
    taking = open_to(bot.db, student, moment)
    running = bot.people.set_for(student, taking)
    closed_since = (a for a in taking if a.state_since > moment and student in a.roster)  # perhaps with its course
    return [*running, *(a for a in closed_since if a not in running and bot.people.may_hand_in(student, a))]


def _with_its_context(bot: Bot, request: Request) -> Received:
    place = place_of(request)
    if work := work_in_thread(bot.db, place.channel, place.thread_ts, place.owner):
        drafts = [draft for draft in drafts_of(bot.db, work_id=work.id) if draft.id != request.id]
        candidates, assignment = [], bot.db.get(Assignment, work.assignment_id) if work.assignment_id else None
    else:
        drafts, candidates = [], _candidates(bot, request)
        assignment = candidates[0] if len(candidates) == 1 else None
    paper = None if drafts else paper_in_thread(bot.db, request.channel, request.thread_ts)
    return Received(request, work, drafts, paper, candidates, assignment)


def _candidates(bot: Bot, request: Request) -> list[Assignment]:
    """Return the assignments that an essay could be for. Assessed work is never taken in front of classmates."""
    sent = Sent.of(request)
    if sent.choice == Choice.PRACTICE or not place_of(request).private or sent.rubric or sent.question:
        return []
    if clarifying_questions.is_picked(request):
        return [bot.db.get(Assignment, sent.choice)]
    return assignments_open_to(bot, request.owner, request.sent_at)


def _is_paste(bot: Bot, received: Received) -> bool:
    """Say whether the text could be an essay.

    In a review's thread, a text much shorter than the last draft is a question, if it is brief or asks one.
    """
    request, drafts = received.request, received.drafts
    text, length = request.text, len(request.text.split())
    if Sent.of(request).choice and not request.files:  # the bot has asked about it as one
        return True
    unspaced = len(text) > 100 and length < len(text) / 20 and "://" not in text  # Chinese, Japanese, Thai
    if received.paper or (length < SHORTEST_PASTE and not unspaced):
        return False
    if not drafts or ("?" not in text and length >= 2 * SHORTEST_PASTE):
        return True
    return len(text) >= min(len(load_document(bot.db, drafts[-1].document_id).text) / 2, 1500)


def _download(bot: Bot, received: Received) -> None:
    for file in received.request.files:
        try:
            received.files.append(fetch(bot.api, file))
        except RubricateError as error:
            received.failure = received.failure or error


def _read_the_essay(bot: Bot, received: Received) -> None:
    """Set the essay or the failure, and the text of every file that is left out of the essay."""
    files = received.files
    try:
        received.essay = None if received.failure else _essay_apart_from_rubrics(bot, received)
    except Refused as refusal:
        received.failure = refusal
    essay = received.essay
    received.is_from_files = bool(essay and essay.files)
    left_out = [file for file in files if not (essay and file in essay.files)]
    received.set_aside = texts_in(left_out, session_without_calls(bot.services, received.request.owner))


def _read_the_rubric(bot: Bot, received: Received) -> None:
    """Set the text of the form's rubric. One that cannot be fetched is refused later, when it is needed."""
    for file in Sent.of(received.request).rubric[:1]:
        try:
            received.rubric_text = text_of_rubric(fetch(bot.api, file, RUBRIC), _session_for_photos(bot, received))
        except Refused:
            return
        except RubricateError as error:
            received.failure = error


def _session_for_photos(bot: Bot, received: Received) -> ModelSession:
    """Return the model's session. If a daily limit will turn the essay away, photos are not worth the model's cost."""
    if received.is_past_a_limit:
        return session_without_calls(bot.services, received.request.owner)
    return session_on(bot, received.request)


def _essay_apart_from_rubrics(bot: Bot, received: Received) -> Essay:
    """Return the essay. A rubric among the files is no part of it. Alone, in practice, it is for the last draft."""
    request, files = received.request, received.files
    typed = len(pasted_text.split(request.text)[1].split()) if files else 0
    several = len(files) + (typed >= SHORTEST_PASTE) > 1
    suspects = (f for f in files if _NAMED_AS_A_RUBRIC.search(f[0]) or (several and not _PHOTO.search(f[0])))
    rubrics = [file for file in suspects if reads_as_rubric(*file)]
    if rubrics and len(rubrics) == len(files):
        if received.drafts and received.is_practice and typed < SURELY_AN_ESSAY:
            last, received.is_paste = received.drafts[-1], False
            return Essay(last.title, load_document(bot.db, last.document_id), files=[], rubric=rubrics[0])
        if typed < SHORTEST_PASTE:
            raise Refused(views.only_a_rubric(rubrics[0][0]))
    rest = [file for file in files if file not in rubrics]
    essay = _essay_in_files(bot, received, rest) if rest else _pasted_essay(request)
    return replace(essay, rubric=next(iter(rubrics), None))


def _essay_in_files(bot: Bot, received: Received, files: list[NamedFile]) -> Essay:
    """Return the files as one essay."""
    request = received.request
    document, transcribed = read_essay(files, _session_for_photos(bot, received))
    title = files[0][0] + (f" and {len(files) - 1} more" if len(files) > 1 else "")
    question = Sent.of(request).question or pasted_text.question_line(request.text)
    return Essay(title, document, files, transcribed, question)


def _pasted_essay(request: Request) -> Essay:
    question, text = pasted_text.split(request.text)
    ESSAY.check_length(text)
    # In a channel, the bot repeats none of it, since its first words may be a disclosure.
    opening = short(text.partition("\n")[0], 40) if place_of(request).private else "your essay"
    return Essay(f"“{opening}”", from_text(text), files=[], question=Sent.of(request).question or question)
