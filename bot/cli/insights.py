"""`rubricate insights`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.console import AsJson, AssignmentName, InCourse, open_services, print_json, warn
from bot.local_files import write_files


def insights(
    name: AssignmentName,
    as_json: AsJson = False,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write the chart and the Word page here.")
    ] = None,
    course: InCourse = None,
) -> None:
    """Say what the class most needs taught again, from the reviews of one assignment."""
    from bot.actions.find_insights import find_insights
    from bot.reports import insights as report
    from storage.documents import printable
    from storage.records.classwork import assignment_named

    with open_services() as services:
        found = find_insights(services, assignment_named(services.db, name, services.courses.assignments_in(course)))
    if as_json:
        print_json(report.as_json(found))
    else:
        print(*map(printable, report.as_lines(found)), sep="\n")
    if out and found.files:
        write_files(out, {file: make() for file, make in found.files.items()})
        warn(f"Wrote {' and '.join(str(out / file) for file in found.files)}.")
