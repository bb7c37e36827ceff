"""`rubricate review`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.cli.console import AsJson, each, file_bytes, open_services, print_json, scratch_thread, warn
from storage.documents import RUBRIC, Document
from storage.errors import Refused

if TYPE_CHECKING:
    from bot.services import Services
    from graphs.essay.review import Review
    from graphs.essay.rubric import Rubric
    from graphs.essay.state import Submission
    from graphs.facts import Research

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
) -> None:
    """Review essays."""
    with open_services() as services:
        terms, readings = terms_for(services, rubric, rubric_title, question, assignment)

        def work(file: str) -> None:
            essay, result = review_file(services, file, terms, readings)
            if as_json:
                print_json({"file": file, **_as_json(result)})
            else:
                print("\n".join(_as_text(file, essay, result)), end="\n\n", flush=True)
            if out:
                _write_word_file(out, file, essay, result)

        each(files, work, as_json)


def terms_for(
    services: "Services", rubric: str | None, rubric_title: str | None, question: str, assignment: str | None
) -> tuple["Submission", list[str]]:
    """What to mark on, and the readings to consult first. A rubric or a question overrides the assignment's."""
    from bot.classroom.terms import submission_for, terms_of
    from graphs.essay.state import Submission
    from storage.records.classwork import assignment_named

    own = read_rubric(services, rubric, rubric_title) if rubric else None
    chosen = assignment_named(services.db, assignment) if assignment else None
    terms = submission_for(chosen, "", own) if chosen else Submission(document_id="", rubric=own)
    return terms.model_copy(update={"question": question or terms.question}), terms_of(chosen).readings


def read_rubric(services: "Services", source: str, title: str | None) -> "Rubric":
    from graphs.essay.rubric import read_rubrics
    from graphs.essay.rubric.builtin import BUILT_IN

    if source in BUILT_IN and not Path(source).is_file():
        return BUILT_IN[source]
    rubrics = read_rubrics(Path(source).name, file_bytes(source, RUBRIC), services.asker())
    matching = [rubric for rubric in rubrics if title is None or rubric.title.casefold() == title.casefold()]
    if len(matching) != 1:
        titles = ", ".join(f"“{rubric.title}”" for rubric in rubrics)
        raise Refused(f"{source} holds these rubrics: {titles}. Choose one with --rubric-title.")
    return matching[0]


def review_file(services: "Services", file: str, terms: "Submission", readings: list[str]) -> tuple[Document, "Review"]:
    from graphs.essay.transcribe import read_essay

    asker = services.asker()
    essay, _ = read_essay([(Path(file).name, file_bytes(file))], asker)
    return essay, review_essay(services, essay, terms, services.research(asker, readings))


def review_essay(services: "Services", essay: Document, terms: "Submission", research: "Research") -> "Review":
    from bot import workflows
    from bot.tasks import new_id
    from graphs.essay.measured import require_essay
    from storage.records.files import save_document
    from storage.records.runs import Run

    require_essay(essay, terms.question)
    owner = research.asker.owner
    submission = terms.model_copy(update={"document_id": save_document(services.db, owner, essay)})
    with scratch_thread(services) as thread:
        result = workflows.review(services, submission, research).result(services.saver, thread)
    kept = result.model_dump(mode="json", include={"status", "rounds"})  # for `rubricate stats`
    services.db.add(Run(id=new_id(thread), owner=owner, kind="essay", state="done", result=kept))
    return result


def _as_json(result: "Review") -> dict[str, Any]:
    shared = {"status", "max", "strengths", "next_steps", "claims", "notes", "open_issues", "suspicion"}
    return {
        **result.model_dump(mode="json", include=shared),
        "total": result.total,
        "subtotal": result.subtotal,
        "subtotal_max": result.subtotal_max,
        "criteria": [mark.model_dump() for mark in result.marks],
        "comments": [comment.model_dump() for comment in result.all_comments],
        "rounds": [closed.model_dump(exclude={"draft"}) for closed in result.rounds],
    }


def _as_text(file: str, essay: Document, result: "Review") -> Iterator[str]:
    from bot.views.markup import short
    from bot.views.rounds import round_line
    from graphs.essay.answers import mark_line

    subtotal = f"subtotal {result.subtotal:g} / {result.subtotal_max:g} (not every criterion has a mark)"
    partial = subtotal if result.marked else "no marks"
    total = partial if result.total is None else f"total {result.total:g} / {result.max:g}"
    yield f"{file}: {essay.words:,} words, {total}, {result.status}"
    parts = {
        "Marks": [mark_line(mark) for mark in result.marks],
        "Strengths": [point.text for point in result.strengths],
        "Next steps": [point.text for point in result.next_steps],
        "Comments": [
            f"[{essay.sentence_at(c.start).number}] “{short(c.quote, 70)}” {c.topic}"
            f"{f' ({len(c.repeats) + 1} times)' if c.repeats else ''}: {c.message}"
            for c in result.all_comments
        ],
        "Fact checks": [
            f"{claim.verdict}: {claim.claim} {claim.reason}"
            + "".join(f"\n    “{item.quote}” ({item.source}) {item.url}" for item in claim.evidence)
            for claim in result.claims
        ],
        "Notes": [*result.notes, *filter(None, [result.suspicion]), *(mark.flag for mark in result.marks if mark.flag)],
        "The bot's check of its own feedback (not a mark)": [
            *map(round_line, result.rounds),
            *(f"Still open in {issue.part}: {issue.message or issue.kind}" for issue in result.open_issues),
        ],
    }
    for title, entries in parts.items():
        yield from [f"\n{title}", *(f"  {entry}".rstrip() for entry in dict.fromkeys(entries))] if entries else []


def _write_word_file(folder: Path, file: str, essay: Document, result: "Review") -> None:
    from bot.reports.word import marked_up_essay

    path = folder / f"{Path(file).name} - review.docx"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(marked_up_essay(essay, result, title=Path(file).name, standing="Provisional."))
    except OSError as error:
        raise Refused(f"{path} could not be written: {error.strerror}.") from None
    warn(f"Wrote {path}.")
