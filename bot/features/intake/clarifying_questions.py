"""A draft is never used up on a guess: what to ask when a message could be either of two things."""

from collections.abc import Mapping
from typing import NamedTuple

from bot.classroom.work import StudentWork
from bot.features.intake import pasted_text, stated_intent, views
from bot.payloads import Sent
from bot.slack.markup import count
from storage.documents import Document
from storage.records import Database
from storage.records.files import load_document
from storage.records.messages import Request
from storage.text.words import words

SHORTEST_PASTE = 40  # words; anything shorter is chat
SURELY_AN_ESSAY = 150  # words; a long message must not become the draft that counts
_SHORT_PASTE, _SHORT_FILE = 0.7, 0.5  # of the last draft; a paste is the more easily cut short
_THE_SAME_ESSAY = 0.3  # the share of its runs of words that the last draft has too
_A_COPY = 0.8  # the same, of a paste and the file that came with it
_REPEATED = 0.25  # of the runs of words in several files. Two copies have a half, and an essay next to none.
PASTE, FILE = "the paste", "the file"  # buttons' values, so stored data
_WHOLE_OR_NOT = {views.DRAFT: "Yes, it is the whole draft", views.LEAVE: "No, I will send it again"}
_A_PART = "This says that it is one part, and I take a draft as one message or file. Is it the whole draft?"
_SAYS_PRACTICE = "This thread is for an assignment. For practice, send it in a new direct message. Shall I hand it in?"


class Doubt(NamedTuple):
    question: str
    options: Mapping[str, str]


def about(db: Database, work: StudentWork, essay: Document, request: Request, *, pasted: bool) -> Doubt | None:
    """They are asked in order, so an answer settles its own doubt and those before it."""
    choice = Sent.of(request).choice
    if choice == views.ALL_THE_SAME:
        return None
    if choice != views.DRAFT and (
        doubt := _about_its_note(work, request, pasted) or _about_its_text(db, work, essay, request, pasted)
    ):
        return doubt
    if _is_overtaken(work, request):
        options = {views.ALL_THE_SAME: "Take this one too", views.LEAVE: "Leave it"}
        return Doubt("You have handed in another essay since you sent this. Should this be your latest draft?", options)
    return None


def paste_or_file(request: Request, title: str, attached: Document) -> Doubt | None:
    """What is typed beside a file is a note, unless it is as long as an essay or longer than the file."""
    typed = pasted_text.split(request.text)[1]
    if (length := len(typed.split())) < SHORTEST_PASTE:
        return None
    is_long = length > attached.words or (length >= SURELY_AN_ESSAY and not stated_intent.is_a_message(typed))
    if not is_long or (_shared(typed, attached.text) >= _A_COPY and length <= attached.words / _A_COPY):
        return None
    lengths = f"You pasted {count(length, 'word')}, and “{title}” has {attached.words:,}."
    return Doubt(f"{lengths} Which is the essay?", {PASTE: "The pasted text", FILE: "The file"})


def holds_copies(joined: Document) -> bool:
    runs = _runs(joined.text, 6)
    return len(set(runs)) < (1 - _REPEATED) * len(runs)


def is_picked(request: Request) -> bool:
    """Whether its sender has just said which assignment it is for, or that it is practice."""
    return Sent.of(request).choice not in ("", views.REVIEW, views.DRAFT, views.ALL_THE_SAME)


def is_another_question(typed: str, set_by_the_teacher: str) -> bool:
    own = set(words(typed))
    return len(own & set(words(set_by_the_teacher))) < 0.75 * len(own)


def _is_overtaken(work: StudentWork, request: Request) -> bool:
    """It had to wait, or Slack delivered it late. Taken in now, it would count in place of the later one."""
    return work.assignment is not None and any(draft_grade.draft.sent_at > request.sent_at for draft_grade in work.live)


def _about_its_note(work: StudentWork, request: Request, pasted: bool) -> Doubt | None:
    if not work.assignment:
        return None
    if not is_picked(request) and stated_intent.says_practice(request.text, pasted=pasted):
        return Doubt(_SAYS_PRACTICE, {views.DRAFT: f"It is draft {work.used + 1}", views.LEAVE: "Leave it"})
    return Doubt(_A_PART, _WHOLE_OR_NOT) if stated_intent.says_a_part(request.text, pasted=pasted) else None


def _about_its_text(db: Database, work: StudentWork, essay: Document, request: Request, pasted: bool) -> Doubt | None:
    last = load_document(db, work.live[-1].draft.document_id) if work.live else None
    if not last and not work.assignment:
        return None
    revises = last is not None and _shared(essay.text, last.text) >= _THE_SAME_ESSAY
    least = _SHORT_PASTE if pasted else _SHORT_FILE if work.assignment else 0
    short = essay.words < (
        least * last.words if last else min(SURELY_AN_ESSAY, least * (work.settings.max_words or 1e6))
    )
    warned = is_picked(request) and essay.words < SURELY_AN_ESSAY  # that it could be a question, as they picked
    if pasted and not revises and not warned and (short or stated_intent.is_a_message(essay.text)):
        options = {views.DRAFT: f"It is draft {work.used + 1}", views.ASKING: "It is a question"}
        return Doubt("Is this a draft or a question?", options)
    if short and last:
        lengths = f"This has {count(essay.words, 'word')}, and your last draft had {last.words:,}."
        return Doubt(f"{lengths} Is it the whole draft?", _WHOLE_OR_NOT)
    return None


def _shared(new: str, old: str) -> float:
    runs = set(_runs(new, 3))
    return len(runs.intersection(_runs(old, 3))) / (len(runs) or 1)


def _runs(text: str, length: int) -> list[tuple[str, ...]]:
    said = words(text)
    return list(zip(*(said[at:] for at in range(length)), strict=False))
