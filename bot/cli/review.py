"""`rubricate review`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.cli.console import AsJson, InCourse, assignments_in, each, open_services, print_json, warn
from bot.local_files import file_bytes
from storage.documents import RUBRIC, Document, TooLong
from storage.errors import Refused

if TYPE_CHECKING:
    from bot.reports.shown import Shown
    from bot.services import Services
    from graphs.clients.model import ModelSession
    from graphs.essay.state import Submission
    from graphs.review import Review
    from graphs.rubrics import Rubric

RubricFile = Annotated[
    str | None, typer.Option("--rubric", metavar="FILE", help="A rubric's file, or a built-in one's name.")
]
RubricTitle = Annotated[str | None, typer.Option(metavar="TITLE", help="Which rubric, when the file holds several.")]
Question = Annotated[str, typer.Option(metavar="TEXT", help="What the essay sets out to answer.")]


def review(
    files: Annotated[list[str], typer.Argument(metavar="FILE...")],
    rubric: RubricFile = None,
    rubric_title: RubricTitle = None,
    question: Question = "",
    assignment: Annotated[
        str | None, typer.Option(metavar="NAME", help="Use its question, rubric and calibration.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each marked-up Word file to this folder.")
    ] = None,
    as_json: AsJson = False,
    course: InCourse = None,
) -> None:
    """Review essays."""
    from bot.actions.look_up_sources import with_sources_looked_up
    from bot.services import TERMINAL

    with open_services(course) as services:
        terms = terms_from_options(services, rubric, rubric_title, question, assignment, course)

        def work(file: str) -> None:
            essay, result = review_file(services, file, terms)
            if not as_json:
                print(_as_text(_shown(file, essay, result)), end="\n\n", flush=True)
            first, result = result, with_sources_looked_up(services, essay, result, TERMINAL)
            if as_json:
                print_json({"file": file, **_as_json(essay, result)})
            elif added := _added(first, result):
                print("Sources looked up", *added, sep="\n  ", end="\n\n", flush=True)
            if out:
                _write_word_file(out, file, essay, result)

        each(files, work, as_json)


def terms_from_options(
    services: "Services",
    rubric: str | None,
    rubric_title: str | None,
    question: str,
    assignment: str | None,
    course: str | None,
) -> "Submission":
    """Return what to mark on. A rubric or a question overrides the assignment's."""
    from bot.classroom.assignment_settings import submission_for
    from graphs.essay.state import Submission
    from storage.records.classwork import assignment_named

    own = read_rubric(services, rubric, rubric_title) if rubric else None
    chosen = assignment_named(services.db, assignment, assignments_in(services, course)) if assignment else None
    terms = submission_for(chosen, "", own) if chosen else Submission(document_id="", rubric=own)
    if course:  # practice is marked on its own course's scale
        terms = terms.model_copy(update={"course_id": services.courses.named(course).id})
    return terms.model_copy(update={"question": question or terms.question})


def read_rubric(services: "Services", source: str, title: str | None) -> "Rubric":
    """Return a built-in rubric by its name, or the one of this title in a file, and warn of how it was read."""
    from graphs.rubrics import read_rubrics
    from graphs.rubrics.builtin import BUILT_IN

    if source in BUILT_IN and not Path(source).is_file():
        return BUILT_IN[source]
    rubrics = read_rubrics(Path(source).name, file_bytes(source, RUBRIC), services.session())
    matching = [rubric for rubric in rubrics if title is None or rubric.title.casefold() == title.casefold()]
    if len(matching) != 1:
        titles = ", ".join(f"“{rubric.title}”" for rubric in rubrics)
        raise Refused(f"{source} holds these rubrics: {titles}. Choose one with --rubric-title.")
    for note in matching[0].notes:
        warn(note)
    return matching[0]


def review_file(services: "Services", file: str, terms: "Submission") -> tuple[Document, "Review"]:
    """Return the essay in a file, and its review. A disclosure in what the review does not read gets a warning."""
    from bot.actions.review_essay import review_essay
    from graphs.transcription.transcribe import read_essay

    session = services.session()
    try:
        essay, _ = read_essay([(Path(file).name, file_bytes(file))], session)
    except TooLong as refusal:
        _warn_of_disclosures(file, refusal.text, terms.question, session)
        raise
    if essay.left_out:
        _warn_of_disclosures(file, essay.left_out, "", session)
    return essay, review_essay(services, essay, terms, session)


def _warn_of_disclosures(file: str, text: str, question: str, session: "ModelSession") -> None:
    from bot.actions.raise_concern import text_to_check
    from graphs.disclosures.find import find_disclosures

    for found in find_disclosures(text_to_check(text), question, session, patient=True):
        warn(f"The writer of {file} may be at risk of harm: “{found.quote}”")


def _as_json(essay: Document, result: "Review") -> dict[str, Any]:
    from graphs.citations.entries import read_entries

    shared = {"status", "max", "strengths", "next_steps", "claims", "notes", "open_issues", "suspicion"}
    return {
        **result.model_dump(mode="json", include=shared),
        "words": essay.words,
        "references": [entry.model_dump(exclude={"background"}) for entry in read_entries(essay)],
        "concern": {"sentences": [found.model_dump() for found in result.concern]} if result.concern else None,
        "total": result.total,
        "subtotal": result.subtotal,
        "subtotal_max": result.subtotal_max,
        "criteria": [mark.model_dump() for mark in result.marks],
        "comments": [comment.model_dump() for comment in result.all_comments],
        "rounds": [closed.model_dump(exclude={"draft"}) for closed in result.rounds],
    }


def _added(before: "Review", after: "Review") -> list[str]:
    comments = [f"“{c.excerpt(70)}” {c.topic}: {c.message}" for c in after.comments if c not in before.comments]
    return comments + [note for note in after.notes if note not in before.notes]


def _shown(title: str, essay: Document, result: "Review") -> "Shown":
    from bot.reports.shown import Shown

    standing = "Provisional." if result.on_scale else "Provisional: these marks are not on a teacher's scale."
    return Shown(result, essay, title, standing=standing if result.marked else "", for_teacher=True)


def _as_text(shown: "Shown") -> str:
    from bot.reports.terminal import review_lines

    return "\n".join(review_lines(shown))


def _write_word_file(folder: Path, file: str, essay: Document, result: "Review") -> None:
    from bot.reports.word import word_file

    path = folder / f"{Path(file).name} - review.docx"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(word_file(_shown(Path(file).name, essay, result)))
    except OSError as error:
        raise Refused(f"{path} could not be written: {error.strerror}.") from None
    warn(f"Wrote {path}.")
