"""What to ask when a message could be either of two things, so that a draft is never used up on a guess."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bot.actions.hand_in import Essay
from bot.classroom.assignment_settings import settings_of
from bot.classroom.work import StudentWork
from bot.features.intake import pasted_text, stated_intent
from bot.features.intake.ids import Choice
from bot.payloads import Sent
from bot.slack.markup import count
from graphs.clients.model import ModelSession
from graphs.intent.judge import is_a_draft
from storage.documents import Document
from storage.records import Database
from storage.records.classwork import Assignment
from storage.records.files import load_document
from storage.records.messages import Request
from storage.text.runs import is_same_essay, runs_of_words, share_in_common
from storage.text.words import words

SHORTEST_PASTE = 40  # words; anything shorter is chat
SURELY_AN_ESSAY = 150  # words; a long message must not become the draft that counts
_SHORT_PASTE, _SHORT_FILE = 0.7, 0.5  # of the last draft; a paste is the more easily cut short
_A_COPY = 0.8  # the same, of a paste and the file that came with it
_REPEATED = 0.25  # of the runs of words in several files. Two copies have a half, and an essay next to none.
TO_A_TEACHER: dict[str, str] = {Choice.TEACHER: "It is a question for my teacher"}
_WHICH = "Which assignment is this for?"
_WHOLE_OR_NOT: dict[str, str] = {Choice.DRAFT: "Yes, it is the whole draft", Choice.LEAVE: "No, I will send it again"}
_A_PART = "This says that it is one part, and I take a draft as one message or file. Is it the whole draft?"
_SAYS_PRACTICE = "This thread is for an assignment. For practice, send it in a new direct message. Shall I hand it in?"
_OVERTAKEN = "You have handed in another essay since you sent this. Should this be your latest draft?"


class Question(NamedTuple):
    text: str
    options: Mapping[str, str]  # each button's label, by its value


def which_assignment(request: Request, essay: Essay, candidates: Sequence[Assignment], *, under_a_paper: bool) -> str:
    """Return what to ask, unless it is plain which of these assignments an essay is for."""
    if not candidates or is_picked(request):
        return ""
    if essay.question and all(_is_another_question(essay.question, settings_of(a).question) for a in candidates):
        return "You gave a question of your own. Is this for an assignment, or practice on that question?"
    if is_short_paste(essay):
        return "This is short for an essay. Is it a question, or work to hand in?"
    if under_a_paper or stated_intent.says_practice(request.text, pasted=not essay.files):
        return "Is this for an assignment, or practice?"
    return _WHICH if len(candidates) > 1 else ""


def is_short_paste(essay: Essay) -> bool:
    return not essay.files and essay.document.words < SURELY_AN_ESSAY


def paste_or_file(request: Request, essay: Essay) -> Question | None:
    """Return the question for a file that came with a text as long as an essay, or longer than itself."""
    typed, attached = pasted_text.split(request.text)[1], essay.document
    if not essay.files or (length := len(typed.split())) < SHORTEST_PASTE:
        return None
    is_long = length > attached.words or (length >= SURELY_AN_ESSAY and not stated_intent.is_a_message(typed))
    if not is_long or (share_in_common(typed, attached.text) >= _A_COPY and length <= attached.words / _A_COPY):
        return None
    lengths = f"You pasted {count(length, 'word')}, and “{essay.title}” has {attached.words:,}."
    return Question(f"{lengths} Which is the essay?", {Choice.PASTE: "The pasted text", Choice.FILE: "The file"})


def about_a_draft(work: StudentWork, essay: Essay, request: Request, session: ModelSession) -> Question | None:
    """Return what to ask before an essay becomes this work's next draft, if anything.

    The questions come in order, so an answer settles its own and those before it.
    """
    choice = Sent.of(request).choice
    if choice == Choice.ALL_THE_SAME:
        return None
    if choice != Choice.DRAFT and (
        question := _about_its_note(work, essay, request) or _about_its_text(work, essay, request, session)
    ):
        return question
    # It had to wait, or Slack delivered it late. Taken in now, it would count in place of the later one.
    if work.assignment and any(each.draft.sent_at > request.sent_at for each in work.live):
        return Question(_OVERTAKEN, {Choice.ALL_THE_SAME: "Take this one too", Choice.LEAVE: "Leave it"})
    return None


def could_be_a_question(db: Database, work: StudentWork, paste: Document) -> bool:
    """Say whether a paste revises no draft, and is either short for this work or reads as a message."""
    last = _last_draft(db, work)
    if not (last or work.assignment) or (last and is_same_essay(paste.text, last.text)):
        return False
    usual = _SHORT_PASTE * last.words if last else min(SURELY_AN_ESSAY, _SHORT_PASTE * (work.settings.max_words or 1e6))
    return paste.words < usual or stated_intent.is_a_message(paste.text)


def holds_copies(joined: Document) -> bool:
    """Say whether much of the text of several files comes twice."""
    runs = runs_of_words(joined.text, 6)
    return len(set(runs)) < (1 - _REPEATED) * len(runs)


def is_picked(request: Request) -> bool:
    """Say whether a request's sender has just said which assignment it is for, or that it is practice."""
    choice = Sent.of(request).choice
    return choice == Choice.PRACTICE or choice not in ("", *Choice)


def _is_another_question(typed: str, set_by_the_teacher: str) -> bool:
    own = set(words(typed))
    return len(own & set(words(set_by_the_teacher))) < 0.75 * len(own)


def _about_its_note(work: StudentWork, essay: Essay, request: Request) -> Question | None:
    if not work.assignment:
        return None
    if not is_picked(request) and stated_intent.says_practice(request.text, pasted=not essay.files):
        return Question(_SAYS_PRACTICE, {Choice.DRAFT: f"It is draft {work.next_number}", Choice.LEAVE: "Leave it"})
    return Question(_A_PART, _WHOLE_OR_NOT) if stated_intent.says_a_part(request.text, pasted=not essay.files) else None


def _about_its_text(work: StudentWork, essay: Essay, request: Request, session: ModelSession) -> Question | None:
    db, length = session.db, essay.document.words
    if not essay.files and not _is_plainly_a_draft(work, essay.document, request, session):
        asking: dict[str, str] = {Choice.QUESTION: "It is a question"} if work.live else TO_A_TEACHER
        return Question("Is this a draft or a question?", {Choice.DRAFT: f"It is draft {work.next_number}", **asking})
    least = _SHORT_PASTE if not essay.files else _SHORT_FILE if work.assignment else 0
    if (last := _last_draft(db, work)) and length < least * last.words:
        lengths = f"This has {count(length, 'word')}, and your last draft had {last.words:,}."
        return Question(f"{lengths} Is it the whole draft?", _WHOLE_OR_NOT)
    return None


def _is_plainly_a_draft(work: StudentWork, paste: Document, request: Request, session: ModelSession) -> bool:
    """Say whether typed text may become a draft unasked: it revises the last, or its sender or the model says so."""
    last = _last_draft(session.db, work)
    if not (last or work.assignment) or (last and is_same_essay(paste.text, last.text)):
        return True
    if could_be_a_question(session.db, work, paste):
        return is_picked(request) and paste.words < SURELY_AN_ESSAY  # they were asked whether it was a question
    question = work.settings.question or work.work.question
    return bool(Sent.of(request).choice or is_a_draft(paste.text, question, session))


def _last_draft(db: Database, work: StudentWork) -> Document | None:
    return load_document(db, work.live[-1].draft.document_id) if work.live else None
