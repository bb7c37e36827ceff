"""`rubricate grades`."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.console import InCourse, open_services, warn
from bot.cli.submissions import Provisional, sheet_in
from bot.local_files import write_files
from storage.errors import Refused

if TYPE_CHECKING:
    from bot.lms.questions import Answers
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
    days_late: Annotated[
        list[str] | None, typer.Option(metavar="NUMBER=DAYS", help="How late a student's work was. It can be repeated.")
    ] = None,
    group: Annotated[
        list[str] | None, typer.Option(metavar="NUMBER=NUMBERS", help="The others in a student's group in Canvas.")
    ] = None,
    without_penalty: Annotated[
        bool, typer.Option("--without-penalty", help="Send a rubric's points though they lack the late penalty.")
    ] = False,
) -> None:
    """Export the grades of an assignment, or of a whole course."""
    from bot.actions.export_grades import assignment_grades, course_grades
    from storage.records.classwork import assignment_named

    if (fill and not name) or (not fill and (provisional or column or days_late or group or without_penalty)):
        raise Refused("To fill in an LMS's sheet, give an assignment's title and --fill FILE.")
    with open_services() as services:
        if name:
            assignment = assignment_named(services.db, name, services.courses.assignments_in(course))
            if fill:
                answers = _answers(days_late or [], group or [], without_penalty)
                _fill(services, assignment, fill, provisional, column, answers, out)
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


def _answers(days_late: list[str], groups: list[str], without_penalty: bool) -> "Answers":
    from bot.lms.questions import Answers

    def pairs(given: list[str], pattern: str, example: str) -> dict[str, str]:
        found = [re.fullmatch(rf"(\d+)=({pattern})", each.replace(" ", "")) for each in given]
        if None in found:
            raise Refused(f"“{given[found.index(None)]}” is not valid. Use the LMS's numbers, as in {example}.")
        return {each[1]: each[2] for each in found if each}

    days, others = pairs(days_late, r"\d{1,3}", "--days-late 301=2"), pairs(groups, r"[\d,]*", "--group 301=302,303")
    return Answers(
        days_late={number: int(each) for number, each in days.items()},
        groups={number: re.findall(r"\d+", each) for number, each in others.items()},
        without_penalty=without_penalty,
    )


def _fill(
    services: "Services",
    assignment: "Assignment",
    file: Path,
    provisional: bool,
    column: str,
    answers: "Answers",
    out: Path | None,
) -> None:
    from bot.actions.fill_sheet import fill_sheet, save_answers
    from bot.lms.questions import NeedsAnswers
    from bot.lms.report import REGROUPED
    from bot.services import TERMINAL
    from storage.records import new_id

    sheet = sheet_in(file)
    save_answers(services, assignment, sheet, answers, by=TERMINAL, cause=new_id(assignment.id))
    filled = fill_sheet(services.db, assignment, sheet, provisional=provisional, column=column, answers=answers)
    if moved := filled.report.groups.pop(REGROUPED, None):  # now, since they have moved even if this is refused
        warn(f"{REGROUPED}: {'; '.join(moved)}.")
    if filled.questions:
        raise NeedsAnswers(filled.questions)
    if out:
        write_files(out, files := filled.files_for(file.name))
        filled.report.notes.append(f"Wrote {' and '.join(str(out / name) for name in files)}.")
    elif filled.marks_only:
        raise Refused("This takes two files, so that Moodle keeps the comments that it has. Give --out DIR.")
    else:
        sys.stdout.buffer.write(filled.data)  # in the sheet's own encoding
        sys.stdout.flush()
    warn(filled.report)
