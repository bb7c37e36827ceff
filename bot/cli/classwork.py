"""`rubricate assignment`, `marks`, `grades` and `stats`."""

import math
import sys
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import track

from bot.cli.console import AsJson, InCourse, assignments_in, open_services, print_json, warn
from bot.cli.lms import Provisional, fill_sheet
from bot.cli.review import Question, RubricFile, RubricTitle, read_rubric
from bot.local_files import file_bytes
from storage.errors import Refused

Name = Annotated[str, typer.Argument(metavar="NAME", help="The assignment's title.")]


def add_assignment(
    name: Name,
    rubric: RubricFile = None,
    rubric_title: RubricTitle = None,
    question: Question = "",
    total: Annotated[
        float | None, typer.Option(min=1, help="What it is out of; by default, the rubric's own total.")
    ] = None,
    spelling: Annotated[str, typer.Option(help="any, american, british, canadian or australian.")] = "",
    as_json: AsJson = False,
    course: InCourse = None,
) -> None:
    """Add an assignment, or change the one of that name. To announce it, edit it in Slack."""
    from pydantic import ValidationError

    from bot.classroom.assignment_settings import AssignmentSettings, rubric_of, settings_of
    from bot.classroom.assignments import has_marks, set_rubric
    from bot.classroom.criteria import succession
    from bot.services import TERMINAL
    from graphs.rubrics.builtin import DEFAULT
    from storage.records import new_id
    from storage.records.classwork import Assignment, assignment_named, titled

    if not name.strip():
        raise Refused("Give the assignment a name.")
    if total is not None and not math.isfinite(total):
        raise Refused(f"--total is not valid: give a number, and not {total}.")
    with open_services() as services:
        among = assignments_in(services, course)
        old = assignment_named(services.db, name, among) if titled(among, name) else None
        chosen = read_rubric(services, rubric, rubric_title) if rubric else rubric_of(old) if old else DEFAULT
        given = {"question": question, "total": total, "spelling": spelling.lower()}
        try:
            settings = AssignmentSettings.model_validate(
                settings_of(old).model_dump() | {key: value for key, value in given.items() if value}
            )
        except ValidationError as error:
            raise Refused(f"--{error.errors()[0]['loc'][0]} is not valid: {error.errors()[0]['msg']}.") from None
        assignment = old or Assignment(id=new_id(name), owner=TERMINAL, name=name.strip(), settings={}, rubric={})
        if old is None:
            assignment.rubric, assignment.course_id = chosen.model_dump(), services.courses.named(course).id
        elif has_marks(services.db, old) and (dropped := succession(rubric_of(old), chosen).dropped):
            warn(f"Nothing in this rubric matches {', '.join(dropped)}, so those marks leave the totals.")
        assignment.settings = settings.model_dump()
        services.db.put(assignment)
        set_rubric(services.db, assignment, chosen)
    criteria, out_of = [criterion.name for criterion in chosen.criteria], settings.total or chosen.max
    if as_json:
        print_json({"name": assignment.name, "criteria": criteria, "max": out_of})
    else:
        print(
            f"{'Changed' if old else 'Added'} “{assignment.name}”, out of {out_of:g}, marked on: {', '.join(criteria)}."
        )


def list_courses(as_json: AsJson = False) -> None:
    """List the courses. They are set up in Slack, with /course."""
    with open_services() as services:
        for course in services.courses.all():
            entry = {
                "name": course.title,
                "archived": course.archived,
                "teachers": services.courses.teachers(course.id),
            }
            print_json(entry) if as_json else print(course.title + " (archived)" * course.archived)


def list_assignments(as_json: AsJson = False, course: InCourse = None) -> None:
    """List the assignments, with how well the bot agrees with the teacher on each."""
    from bot.classroom.marks_import import agreement

    with open_services() as services:
        for assignment in assignments_in(services, course):
            entry = {
                "name": assignment.name,
                "state": assignment.state,
                "course": services.courses.get(assignment.course_id).title,
                "agreement": agreement(services.db, assignment),
            }
            print_json(entry) if as_json else print("{name} ({state}). {agreement}".format(**entry))


def import_marks(
    name: Name, file: Annotated[Path, typer.Argument(metavar="FILE")], as_json: AsJson = False, course: InCourse = None
) -> None:
    """Learn from marked essays: a sheet with a `text` or `file` column, and `total` or a column for each criterion."""
    from bot.actions import workflows
    from bot.classroom import marks_import, scale
    from storage.records import new_id
    from storage.records.classwork import assignment_named

    def open_essay(path: str) -> bytes:
        beside = file.parent / path
        return file_bytes(beside if beside.exists() else path)

    with open_services() as services:
        assignment = assignment_named(services.db, name, assignments_in(services, course))

        def score() -> None:
            with Console(stderr=True).status("The model is marking them too"):
                workflows.score_examples(services, assignment)

        report = marks_import.import_marks(
            services.db,
            assignment,
            file.name,
            file_bytes(file),
            open_essay,
            lambda essays: track(
                essays, "Measuring", console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
            ),
            score,
        )
        if moved := scale.move_grades(services.db, assignment, new_id(assignment.id)):
            report += f" Provisional grades moved to your scale: {len(moved)}. Students see theirs on Home."
    print_json({"file": str(file), "message": report}) if as_json else print(report)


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
    from bot.classroom.course_totals import course_rows
    from bot.classroom.gradebook import Gradebook
    from bot.lms.scale_warning import off_scale
    from bot.reports.sheets import csv_bytes, xlsx_bytes
    from storage.records.classwork import assignment_named

    if (fill and not name) or (not fill and (provisional or column)):
        raise Refused("To fill in an LMS's sheet, give an assignment's title and --fill FILE.")
    with open_services() as services:
        if name:
            assignment = assignment_named(services.db, name, assignments_in(services, course))
            if fill:
                fill_sheet(services, assignment, fill, provisional, column, out)
                return
            book = Gradebook.of(services.db, assignment)
            title, rows = assignment.name, book.rows(services.db)
            for note in off_scale(book.counting.values()):
                warn(note)
        else:
            whole = services.courses.named(course)
            title, rows = whole.title, course_rows(services.db, whole)
    if out is None:
        sys.stdout.write(csv_bytes(rows).decode("utf-8-sig"))
        return
    stem = out / title.replace("/", "-")
    try:
        out.mkdir(parents=True, exist_ok=True)
        Path(f"{stem}.csv").write_bytes(csv_bytes(rows))
        Path(f"{stem}.xlsx").write_bytes(xlsx_bytes(rows, title))
    except OSError as error:
        raise Refused(f"Files could not be written to {out}: {error.strerror}.") from None
    warn(f"Wrote {stem}.csv and {stem}.xlsx.")


def stats(as_json: AsJson = False) -> None:
    """Report the health of the quality loops."""
    from bot.classroom.loop_statistics import loop_health

    with open_services() as services:
        kinds = loop_health(services.db)
    if not kinds:
        warn("Nothing has been run yet.")
    for health in kinds:
        if as_json:
            print_json(health)
            continue
        rates = ", ".join(f"round {number} {rate:.0%}" for number, rate in health["pass_rate_by_round"].items())
        print(
            "{kind}: {runs} runs, {attempts_a_run:g} attempts a run, {escalations} escalated\n"
            "  pass rate: {rates}\n"
            "  retries that helped: {retries_that_helped} of {retries}\n"
            "  a run takes {seconds_a_run:g} s and {tokens_a_run:,} tokens".format(**health, rates=rates)
        )
