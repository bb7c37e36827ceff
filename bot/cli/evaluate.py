"""`rubricate evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.console import AsJson, open_services, print_json, warn
from bot.cli.review import Question, RubricFile, RubricTitle
from bot.local_files import file_bytes
from storage.errors import Refused


def evaluate(
    sheet: Annotated[Path, typer.Argument(help="As for `marks import`, with an optional `group` column.")],
    rubric: RubricFile = None,
    rubric_title: RubricTitle = None,
    question: Question = "",
    total: Annotated[
        float | None, typer.Option(min=0.01, max=1e6, help="What a total is out of, if not the rubric's own points.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="Draw the marks against yours: a folder, or a .png, .svg or .pdf."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Test the marks against your own, on essays that you have marked. No essay is stored."""
    from bot.actions.review_file import terms_from_options
    from bot.cli.evaluation_runs import evaluation_of
    from bot.reports.evaluation import as_text, figure_of
    from graphs.marking.marked_sheet import read_marked
    from graphs.rubrics.builtin import DEFAULT

    def open_essay(path: str) -> bytes:
        beside = sheet.parent / path
        return file_bytes(beside if beside.exists() else path)

    with open_services() as services:
        settings = terms_from_options(services, rubric, rubric_title, question, None, None, warn)
        chosen = settings.rubric or DEFAULT
        out_of = total or chosen.max
        essays = read_marked(sheet.name, file_bytes(sheet), chosen, out_of, open_essay, warn)
        result = evaluation_of(services, str(sheet), essays, chosen, question, out_of)
    print_json(result.model_dump(mode="json")) if as_json else print(as_text(result))
    if out:
        path = out if out.suffix.lower() in (".png", ".svg", ".pdf") else out / "evaluation.png"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            figure_of(result).savefig(path)
        except OSError as error:
            raise Refused(f"{path} could not be written: {error.strerror}.") from None
        warn(f"Wrote {path}.")
