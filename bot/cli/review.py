"""`rubricate review`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.cli.console import AsJson, InCourse, each, open_services, print_json, warn
from storage.documents import Document
from storage.errors import Refused

if TYPE_CHECKING:
    from bot.classroom.letter_bands import LetterBands
    from bot.reports.shown import Shown
    from graphs.review import Review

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
    from bot.actions.review_file import review_file, terms_from_options
    from bot.classroom.letter_bands import bands_for
    from bot.services import TERMINAL
    from storage.records.classwork import Assignment

    with open_services() as services:
        terms = terms_from_options(services, rubric, rubric_title, question, assignment, course, warn)
        bands = bands_for(services.db, services.db.find(Assignment, terms.assignment_id or ""))

        def work(file: str) -> None:
            essay, result = review_file(services, file, terms, warn)
            if not as_json:
                print(_as_text(_shown(file, essay, result, bands)), end="\n\n", flush=True)
            first, result = result, with_sources_looked_up(services, essay, result, TERMINAL)
            if as_json:
                print_json({"file": file, **_as_json(essay, result)})
            elif added := _added(first, result):
                print("Sources looked up", *added, sep="\n  ", end="\n\n", flush=True)
            if out:
                _write_word_file(out, _shown(Path(file).name, essay, result, bands))

        each(files, work, as_json)


def _as_json(essay: Document, result: "Review") -> dict[str, Any]:
    from graphs.citations.entries import read_entries

    letter = {"summary", "strengths", "next_steps", "proofreading", "closing"}
    shared = {"status", "max", *letter, "claims", "notes", "open_issues", "suspicion"}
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


def _shown(title: str, essay: Document, result: "Review", bands: "LetterBands") -> "Shown":
    from bot.reports.shown import Shown

    standing = "Provisional." if result.on_scale else "Provisional: these marks are not on a teacher's scale."
    letter = bands.letter(result.total, result.max)
    return Shown(result, essay, title, standing=standing if result.marked else "", for_teacher=True, letter=letter)


def _as_text(shown: "Shown") -> str:
    from bot.reports.terminal import review_lines

    return "\n".join(review_lines(shown))


def _write_word_file(folder: Path, shown: "Shown") -> None:
    from bot.reports.word import word_file

    path = folder / f"{shown.title} - review.docx"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(word_file(shown))
    except OSError as error:
        raise Refused(f"{path} could not be written: {error.strerror}.") from None
    warn(f"Wrote {path}.")
