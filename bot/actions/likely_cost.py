"""What reviewing many essays is likely to cost, for a teacher to see before they ask for it."""

from collections.abc import Sequence
from statistics import mean

from sqlalchemy import select

from bot.budget import likely_tokens
from bot.classroom.assignment_settings import settings_of
from bot.services import Services
from storage.records.classwork import Assignment, Draft
from storage.records.files import load_document

_SAMPLE = 5  # essays whose length stands for all of them, so that Home stays quick
_USUAL_WORDS, _CHARACTERS_A_WORD = 1000, 6


def likely_cost(services: Services, assignment: Assignment, essays: int) -> str:
    """Say how many tokens so many reviews are likely to use, or nothing if there are none or no model is set up."""
    if not (services.model and essays):
        return ""
    settings = settings_of(assignment)
    sample: Sequence[str] = services.db.all(
        select(Draft.document_id).filter_by(assignment_id=assignment.id).order_by(Draft.created.desc()).limit(_SAMPLE)
    )
    words = settings.max_words or settings.min_words or _USUAL_WORDS
    lengths = [len(load_document(services.db, each).text) for each in sample] or [words * _CHARACTERS_A_WORD]
    tokens = essays * likely_tokens(round(mean(lengths)) + len(settings.question))
    of_what = f"{essays:,} essay{'s' * (essays > 1)}{'' if sample else f' of {words:,} words'}"
    return f"Reviewing {of_what} is likely to use about {float(f'{tokens:.2g}'):,.0f} tokens."
