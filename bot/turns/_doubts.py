"""A draft is never used up on a guess: what to ask when a message could be either of two things."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from bot.classroom.work import StudentWork
from bot.payloads import Sent
from bot.views import intake as views
from bot.views.markup import count
from graphs.essay.measured.text import words
from storage.documents import Document
from storage.records import Database
from storage.records.files import load_document
from storage.records.messages import Request

SURELY_AN_ESSAY = 150  # words; a long message must not become the draft that counts
_SHORT_PASTE, _SHORT_FILE = 0.7, 0.5  # of the last draft; a paste is the more easily cut short
_THE_SAME_ESSAY = 0.3  # the share of its runs of words that the last draft has too
_ABOUT_THE_WORK = re.compile(
    r"\b(?:(?:my|your|the|this) (?:essay|draft|review|marks?|grade|score|feedback|comments?|rubric|thesis|assignment"
    r"|deadline|word count)|you (?:said|say|gave|give|marked|wrote|mean|meant|explain|tell me))\b",
    re.IGNORECASE,
)


class Doubt(NamedTuple):
    question: str
    options: Mapping[str, str]


def about(db: Database, work: StudentWork, essay: Document, request: Request) -> Doubt | None:
    choice = Sent.of(request).choice
    if choice != views.ALL_THE_SAME and _is_overtaken(work, request):
        options = {views.ALL_THE_SAME: "Take this one too", views.LEAVE: "Leave it"}
        return Doubt("You have handed in another essay since you sent this. Should this be your latest draft?", options)
    return None if choice else _about_its_length(db, work, essay, pasted=not request.files)


def is_another_question(typed: str, set_by_the_teacher: str) -> bool:
    own = set(words(typed))
    return len(own & set(words(set_by_the_teacher))) < 0.75 * len(own)


def _is_overtaken(work: StudentWork, request: Request) -> bool:
    """It had to wait, or Slack delivered it late. Taken in now, it would count in place of the later one."""
    return work.assignment is not None and any(standing.draft.sent_at > request.sent_at for standing in work.live)


def _about_its_length(db: Database, work: StudentWork, essay: Document, *, pasted: bool) -> Doubt | None:
    last = load_document(db, work.live[-1].draft.document_id) if work.live else None
    if not last and not work.assignment:
        return None
    draft, revises = f"It is draft {work.used + 1}", last is not None and _shared(essay, last) >= _THE_SAME_ESSAY
    least = _SHORT_PASTE if pasted else _SHORT_FILE if work.assignment else 0
    short = essay.words < (least * last.words if last else min(SURELY_AN_ESSAY, least * (work.terms.max_words or 1e6)))
    if pasted and not revises and (short or _asks(essay.text)):
        return Doubt("Is this a draft or a question?", {views.DRAFT: draft, views.ASKING: "It is a question"})
    if short and last:
        lengths = f"This has {count(essay.words, 'word')}, and your last draft had {last.words:,}."
        options = {views.DRAFT: "Yes, it is the whole draft", views.LEAVE: "No, I will send it again"}
        return Doubt(f"{lengths} Is it the whole draft?", options)
    return None


def _asks(text: str) -> bool:
    mentions = len(_ABOUT_THE_WORK.findall(text))
    return mentions + ("?" in text) + text.endswith("?") >= 3


def _shared(new: Document, old: Document) -> float:
    runs, known = (set(zip(*(words(each.text)[at:] for at in range(3)), strict=False)) for each in (new, old))
    return len(runs & known) / (len(runs) or 1)
