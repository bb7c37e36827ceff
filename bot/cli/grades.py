"""`rubricate grades`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.console import InCourse, open_services, warn
from bot.cli.submissions import Provisional, sheet_in
from bot.local_files import write_files
from storage.errors import Refused

if TYPE_CHECKING:
    from bot.services import Services
    from storage.records.classwork import Assignment


def grades(
    name: Annotated[
        str, typer.Argument(metavar="[NAME]", help="The assignment's title. With none, the whole course.")
    ] = "",
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write CSV and XLSX here, in place of printing CSV.")
    ] = None,
    course: InCourse = None,
    fill: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Fill in this sheet of Canvas's or Moodle's, and print that.")
    ] = None,
    provisional: Provisional = False,
    column: Annotated[str, typer.Option(metavar="TITLE", help="Canvas's column, if its title is another.")] = "",
) -> None:
    """Export the grades of an assignment, or of a whole course."""
    from bot.actions.export_grades import assignment_grades, course_grades
    from storage.records.classwork import assignment_named

    if (fill and not name) or (not fill and (provisional or column)):
        raise Refused("To fill in an LMS's sheet, give an assignment's title and --fill FILE.")
    with open_services() as services:
        if name:
            assignment = assignment_named(services.db, name, services.courses.assignments_in(course))
            if fill:
                _fill(services, assignment, fill, provisional, column, out)
                return
            sheet = assignment_grades(services.db, assignment)
        else:
            sheet = course_grades(services.db, services.courses.named(course))
    for warning in sheet.warnings:
        warn(warning)
    if out is None:
        sys.stdout.write(sheet.csv().decode("utf-8-sig"))
        return
    write_files(out, {file: make() for file, make in sheet.files.items()})
    warn(f"Wrote {' and '.join(str(out / file) for file in sheet.files)}.")


def _fill(
    services: "Services", assignment: "Assignment", file: Path, provisional: bool, column: str, out: Path | None
) -> None:
    from bot.actions.fill_sheet import fill_sheet

    filled = fill_sheet(services.db, assignment, sheet_in(file), provisional=provisional, column=column)
    if out:
        write_files(out, {(name := f"{file.stem} - filled.csv"): filled.data})
        filled.report.notes.append(f"Wrote {out / name}.")
    else:
        sys.stdout.buffer.write(filled.data)  # in the sheet's own encoding
        sys.stdout.flush()
    warn(filled.report)
