"""`rubricate overlap`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.cli.console import AsJson, InCourse, each, open_course, print_json
from bot.local_files import file_bytes
from storage.documents import Document
from storage.errors import RubricateError

if TYPE_CHECKING:
    from graphs.citations.overlap import Match, Overlap

_MOST_SHOWN, _LONGEST_SHOWN = 10, 400


def overlap(
    files: Annotated[list[str], typer.Argument(metavar="FILE...")],
    question: Annotated[str, typer.Option(metavar="TEXT", help="The question set, whose words are left out.")] = "",
    as_json: AsJson = False,
    course: InCourse = None,
) -> None:
    """Find the passages that essays share with the library's readings, and with each other."""
    from graphs.citations.overlap import Comparison, HandIn, phrases_of
    from graphs.transcription.transcribe import read_essay

    with open_course(course) as services:
        essays: dict[str, Document] = {}
        refusals: dict[str, RubricateError] = {}
        for file in files:
            try:
                essays[file] = read_essay([(Path(file).name, file_bytes(file))], services.session())[0]
            except RubricateError as error:
                refusals[file] = error
        # A file that is named twice has one writer, and so does not match itself.
        hand_ins = {f: HandIn(f, str(Path(f).resolve()), phrases_of(essay)) for f, essay in essays.items()}
        comparison = Comparison(list(hand_ins.values()), essays.__getitem__, services.library)

        def work(file: str) -> None:
            if file in refusals:
                raise refusals[file]
            found = comparison.of(hand_ins[file], question)
            if as_json:
                matches = [_as_json(match, essays[file], essays) for match in found.matches]
                print_json({"file": file, "share": found.share, "flagged": found.flagged, "matches": matches})
            else:
                print(*_lines(file, found, essays), sep="\n")

        each(files, work, as_json)


def _theirs(match: "Match", essays: dict[str, Document]) -> str:
    return essays[match.source].quote(match.theirs) if match.theirs else match.text


def _as_json(match: "Match", essay: Document, essays: dict[str, Document]) -> dict[str, Any]:
    return {
        **match.model_dump(include={"source", "start", "end", "words", "page"}),
        "kind": "file" if match.theirs else "reading",
        "text": essay.quote(match),
        "source_text": _theirs(match, essays),
    }


def _lines(file: str, found: "Overlap", essays: dict[str, Document]) -> Iterator[str]:
    from graphs.review import excerpt

    if not found.matches:
        yield f"{file}: no shared passage"
        return
    yield f"{file}: {found.share:.0%} of its words are in shared passages{', worth a look' * found.flagged}"
    for match in sorted(found.matches, key=lambda match: -match.words)[:_MOST_SHOWN]:
        yield f"  {match.words} words, also in {match.source}{f', p. {match.page}' if match.page else ''}"
        yield f"    here:  {excerpt(essays[file].quote(match), _LONGEST_SHOWN)}"
        yield f"    there: {excerpt(_theirs(match, essays), _LONGEST_SHOWN)}"
    if len(found.matches) > _MOST_SHOWN:
        yield f"  {len(found.matches) - _MOST_SHOWN} shorter ones are in --json."
