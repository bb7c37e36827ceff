"""`rubricate review`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.cli.console import AsJson, InCourse, assignments_in, each, open_services, print_json, scratch_thread, warn
from bot.local_files import file_bytes
from storage.documents import RUBRIC, Document
from storage.errors import Refused

if TYPE_CHECKING:
    from bot.reports.shown import Shown
    from bot.services import Services
    from graphs.clients.model import ModelSession
    from graphs.essay.state import Submission
    from graphs.facts import Research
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
    from bot.actions.workflows import looked_up

    with open_services(course) as services:
        terms, readings = settings_for(services, rubric, rubric_title, question, assignment, course)

        def work(file: str) -> None:
            essay, result = review_file(services, file, terms, readings)
            if not as_json:
                print(_as_text(_shown(file, essay, result)), end="\n\n", flush=True)
            first, result = result, looked_up(services, essay, result)
            if as_json:
                print_json({"file": file, **_as_json(essay, result)})
            elif added := _added(first, result):
                print("Sources looked up", *added, sep="\n  ", end="\n\n", flush=True)
            if out:
                _write_word_file(out, file, essay, result)

        each(files, work, as_json)


def settings_for(
    services: "Services",
    rubric: str | None,
    rubric_title: str | None,
    question: str,
    assignment: str | None,
    course: str | None = None,
) -> tuple["Submission", list[str]]:
    """What to mark on, and the readings to consult first. A rubric or a question overrides the assignment's."""
    from bot.classroom.assignment_settings import settings_of, submission_for
    from graphs.essay.state import Submission
    from storage.records.classwork import assignment_named

    own = read_rubric(services, rubric, rubric_title) if rubric else None
    chosen = assignment_named(services.db, assignment, assignments_in(services, course)) if assignment else None
    terms = submission_for(chosen, "", own) if chosen else Submission(document_id="", rubric=own)
    if course:  # practice is marked on its own course's scale
        terms = terms.model_copy(update={"course_id": services.courses.named(course).id})
    return terms.model_copy(update={"question": question or terms.question}), settings_of(chosen).readings


def read_rubric(services: "Services", source: str, title: str | None) -> "Rubric":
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


def review_file(services: "Services", file: str, terms: "Submission", readings: list[str]) -> tuple[Document, "Review"]:
    from graphs.transcription.transcribe import read_essay

    session = services.session()
    essay, _ = read_essay([(Path(file).name, file_bytes(file))], session)
    return essay, review_essay(services, essay, terms, research_on(services, session, terms, readings))


def research_on(services: "Services", session: "ModelSession", terms: "Submission", readings: list[str]) -> "Research":
    """An assignment is checked against its own readings and its course's."""
    from storage.records.classwork import Assignment

    chosen = services.db.find(Assignment, terms.assignment_id) if terms.assignment_id else None
    library = services.library.of(chosen.course_id, assignment_id=chosen.id) if chosen else None
    return services.research(session, readings, library)


def review_essay(services: "Services", essay: Document, terms: "Submission", research: "Research") -> "Review":
    from bot.actions import workflows
    from graphs.language import require_essay
    from storage.records import new_id
    from storage.records.files import save_document
    from storage.records.runs import Run, RunKind, RunState

    require_essay(essay, terms.question)
    owner = research.session.owner
    submission = terms.model_copy(update={"document_id": save_document(services.db, owner, essay)})
    with scratch_thread(services) as thread:
        result = workflows.review(services, submission, research).result(services.saver, thread)
    kept = result.model_dump(mode="json", include={"status", "rounds"})  # for `rubricate stats`
    services.db.add(Run(id=new_id(thread), owner=owner, kind=RunKind.ESSAY, state=RunState.DONE, result=kept))
    return result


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
