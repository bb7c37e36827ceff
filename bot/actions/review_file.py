"""Reviewing a file on this machine, by the rubric and the assignment that a command or a program names."""

from collections.abc import Callable, Sequence
from pathlib import Path

from bot.actions.raise_concern import text_to_check
from bot.actions.review_essay import review_essay
from bot.classroom.assignment_settings import submission_for
from bot.local_files import file_bytes
from bot.services import Services
from graphs.clients.model import ModelSession
from graphs.disclosures.find import find_disclosures
from graphs.essay.state import Submission
from graphs.review import Review
from graphs.rubrics import Rubric, read_rubrics
from graphs.rubrics.builtin import BUILT_IN
from graphs.transcription.transcribe import read_essay
from storage.documents import RUBRIC, Document, TooLong
from storage.errors import Refused
from storage.records.classwork import assignment_named

Warn = Callable[[str], None]  # shows the caller something that is no part of the result


def terms_from_options(
    services: Services,
    rubric: str | None,
    rubric_title: str | None,
    question: str,
    assignment: str | None,
    course: str | None,
    warn: Warn,
) -> Submission:
    """Return what to mark on. A rubric or a question overrides the assignment's."""
    own = read_rubric(services, rubric, rubric_title, warn) if rubric else None
    chosen = assignment_named(services.db, assignment, services.courses.assignments_in(course)) if assignment else None
    terms = submission_for(chosen, "", own) if chosen else Submission(document_id="", rubric=own)
    course_id = chosen.course_id if chosen else services.courses.named(course).id
    return terms.model_copy(update={"question": question or terms.question, "course_id": course_id})


def read_rubric(services: Services, source: str, title: str | None, warn: Warn) -> Rubric:
    """Return a built-in rubric by its name, or the one of this title in a file, and warn of how it was read."""
    if source in BUILT_IN and not Path(source).is_file():
        return BUILT_IN[source]
    rubrics = read_rubrics(Path(source).name, file_bytes(source, RUBRIC), services.session())
    return rubric_titled(rubrics, source, title, warn)


def rubric_titled(rubrics: Sequence[Rubric], source: str, title: str | None, warn: Warn) -> Rubric:
    """Return a file's only rubric, or the one of this title, and warn of how it was read."""
    matching = [rubric for rubric in rubrics if title is None or rubric.title.casefold() == title.casefold()]
    if len(matching) != 1:
        titles = ", ".join(f"“{rubric.title}”" for rubric in rubrics)
        raise Refused(f"{source} holds these rubrics: {titles}. Choose one with --rubric-title.")
    for note in matching[0].notes:
        warn(note)
    return matching[0]


def review_file(services: Services, file: str, terms: Submission, warn: Warn) -> tuple[Document, Review]:
    """Return the essay in a file, and its review. A disclosure in what the review does not read gets a warning."""
    session = services.session()
    try:
        essay, _ = read_essay([(Path(file).name, file_bytes(file))], session)
    except TooLong as refusal:
        _warn_of_disclosures(file, refusal.text, terms.question, session, warn)
        raise
    if essay.left_out:
        _warn_of_disclosures(file, essay.left_out, "", session, warn)
    return essay, review_essay(services, essay, terms, session)


def _warn_of_disclosures(file: str, text: str, question: str, session: ModelSession, warn: Warn) -> None:
    for found in find_disclosures(text_to_check(text), question, session, patient=True):
        warn(f"The writer of {file} may be at risk of harm: “{found.quote}”")
