"""`rubricate marks`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from bot.cli.console import AsJson, AssignmentName, InCourse, Yes, confirm, open_services, print_json, with_progress
from bot.local_files import file_bytes

app = typer.Typer(help="A teacher's earlier marks, to calibrate by.", no_args_is_help=True)


@app.command("import")
def learn_from_marks(
    name: AssignmentName,
    file: Annotated[Path, typer.Argument(metavar="FILE")],
    as_json: AsJson = False,
    course: InCourse = None,
) -> None:
    """Learn from marked essays: a sheet with a `text` or `file` column, and `total` or a column for each criterion."""
    from bot.actions.calibrate_marks import recalibrate
    from bot.actions.import_marks import import_marks
    from storage.records import new_id
    from storage.records.classwork import assignment_named

    def open_essay(path: str) -> bytes:
        beside = file.parent / path
        return file_bytes(beside if beside.exists() else path)

    with open_services() as services:
        assignment = assignment_named(services.db, name, services.courses.assignments_in(course))
        measuring, scoring = (
            partial(with_progress, "Measuring"),
            Console(stderr=True).status("The model is marking them too"),
        )
        report = import_marks(services, assignment, file.name, file_bytes(file), open_essay, measuring, scoring)
        if moved := recalibrate(services, assignment, new_id(assignment.id)).moved:
            report += f" Provisional grades moved to your scale: {len(moved)}. Students see any that are not held."
    print_json({"file": str(file), "message": report}) if as_json else print(report)


@app.command()
def delete(name: AssignmentName, yes: Yes = False, course: InCourse = None) -> None:
    """Delete the marked essays that were imported for an assignment."""
    from bot.actions.delete_imports import delete_marked_essays
    from storage import clock
    from storage.records.classwork import assignment_named

    with open_services() as services:
        assignment = assignment_named(services.db, name, services.courses.assignments_in(course))
        confirm(f"Delete the marked essays that were imported for “{assignment.name}”?", yes)
        print(f"Marked essays deleted: {delete_marked_essays(services, assignment, clock.now())}.")
