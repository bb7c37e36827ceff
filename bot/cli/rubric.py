"""`rubricate rubric`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.console import AsJson, each, open_services, print_json, warn
from bot.local_files import file_bytes
from storage.documents import RUBRIC


def rubric(
    file: Annotated[str, typer.Argument(help="A table or the text form. With a model, any assignment sheet.")],
    as_json: AsJson = False,
) -> None:
    """Print a rubric as it was understood, in a form that can be edited and used as a rubric itself."""
    from graphs.rubrics import as_text, read_rubrics

    def show(path: str) -> None:
        data = file_bytes(path, RUBRIC)
        with open_services() as services:
            rubrics = read_rubrics(Path(path).name, data, services.session())
        if len(rubrics) > 1:
            warn(f"This file holds {len(rubrics)} rubrics: {'; '.join(found.title for found in rubrics)}.")
        if not as_json:
            print("\n".join(map(as_text, rubrics)), end="")
            return
        first, *others = (found.model_dump(mode="json") for found in rubrics)
        print_json({"file": path, **first, "others": others})

    each([file], show, as_json)
