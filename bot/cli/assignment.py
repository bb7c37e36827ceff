"""`rubricate assignment` and `rubricate courses`."""

import math
from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.cli.console import AsJson, AssignmentName, InCourse, open_services, print_json, warn
from bot.cli.review import Question, RubricFile, RubricTitle
from storage.errors import Refused

app = typer.Typer(help="Assignments.", no_args_is_help=True)


@app.command("add")
def add_or_change(
    name: AssignmentName,
    sheet: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your assignment sheet, for the question, length and rubric.")
    ] = None,
    rubric: RubricFile = None,
    rubric_title: RubricTitle = None,
    question: Question = "",
    total: Annotated[
        float | None, typer.Option(min=1, help="What it is out of; by default, the rubric's own total.")
    ] = None,
    spelling: Annotated[str, typer.Option(help="any, american, british, canadian or australian.")] = "",
    fact_checks: Annotated[bool | None, typer.Option(help="Whether facts are checked; at first, they are.")] = None,
    marks: Annotated[bool | None, typer.Option(help="Whether it has marks, or is for feedback only.")] = None,
    show_marks: Annotated[
        Literal["approved", "calibrated", "always"] | None,
        typer.Option(help="When students see marks: once approved (at first), once on your scale, or at once."),
    ] = None,
    guidance: Annotated[
        str | None, typer.Option(metavar="TEXT", help="How its feedback is to be written. An empty text removes it.")
    ] = None,
    as_json: AsJson = False,
    course: InCourse = None,
) -> None:
    """Add an assignment, or change the one of that name. To announce it, edit it in Slack."""
    from pydantic import ValidationError

    from bot.actions.read_assignment_sheet import DRAFTED, read_assignment_sheet
    from bot.actions.review_file import read_rubric, rubric_titled
    from bot.actions.save_assignment import add_assignment, confirm_rubric, effects_of, save_assignment
    from bot.classroom.assignment_settings import FOR_A_NEW_ASSIGNMENT, AssignmentSettings, rubric_of, settings_of
    from bot.classroom.guidance import NEEDS_A_MODEL, checked_guidance
    from bot.local_files import file_bytes
    from bot.services import TERMINAL
    from graphs.assignments.sheet import SHEET
    from graphs.rubrics import as_text
    from graphs.rubrics.builtin import DEFAULT
    from storage.records import new_id
    from storage.records.classwork import assignment_named, titled

    if not name.strip():
        raise Refused("Give the assignment a name.")
    if total is not None and not math.isfinite(total):
        raise Refused(f"--total is not valid: give a number, and not {total}.")
    with open_services() as services:
        among = services.courses.assignments_in(course)
        old = assignment_named(services.db, name, among) if titled(among, name) else None
        new_rubric = read_rubric(services, rubric, rubric_title, warn) if rubric else None if old else DEFAULT
        given = {"question": question, "total": total, "spelling": spelling.lower(), "check_facts": fact_checks}
        given["feedback_only"] = None if marks is None else not marks
        was = settings_of(old) if old else FOR_A_NEW_ASSIGNMENT
        if show_marks:
            given |= {"hold": show_marks == "approved", "until_calibrated": show_marks == "calibrated"}
        try:
            settings = AssignmentSettings.model_validate(
                was.model_dump() | {key: value for key, value in given.items() if value not in (None, "")}
            )
        except ValidationError as error:
            raise Refused(f"--{error.errors()[0]['loc'][0]} is not valid: {error.errors()[0]['msg']}.") from None
        if sheet:
            typed = [name for name, value in {"question": question, "rubric": rubric}.items() if value]
            data = file_bytes(sheet, SHEET)
            read = read_assignment_sheet(sheet.name, data, services.session(), settings, typed=typed, old=old)
            settings = read.settings
            new_rubric = rubric_titled(read.rubrics, str(sheet), rubric_title, warn) if read.rubrics else new_rubric
            for note in read.notes:
                warn(note)
        if guidance is not None:
            settings = settings.model_copy(update={"guidance": checked_guidance(guidance)})
        if settings.guidance and not services.model:
            warn(NEEDS_A_MODEL)
        assignment = old or add_assignment(
            services.db, new_id(name), title=name.strip(), course_id=services.courses.named(course).id, teacher=TERMINAL
        )
        chosen = new_rubric or rubric_of(assignment)
        if old and (moves := effects_of(services, old, chosen).on_marks) and moves.dropped:
            warn(f"Nothing in this rubric matches {', '.join(moves.dropped)}, so those marks leave the totals.")
        cause = new_id(assignment.id)
        save_assignment(services, assignment, assignment.name, settings, earlier=None, by=TERMINAL, cause=cause)
        if new_rubric:
            confirm_rubric(services, assignment, new_rubric, TERMINAL, cause)
    criteria, out_of = (
        [c.name for c in chosen.criteria],
        None if settings.feedback_only else settings.total or chosen.max,
    )
    if sheet and chosen.drafted:
        warn(f"{DRAFTED} Save it to a file, and give that as --rubric.\n\n{as_text(chosen)}")
    if as_json:
        asked = settings.model_dump(include={"question", "min_words", "max_words"})
        print_json({"name": assignment.name, "criteria": criteria, "max": out_of, **asked, "drafted": chosen.drafted})
    else:
        terms = "for feedback only," if out_of is None else f"out of {out_of:g}, marked"
        print(f"{'Changed' if old else 'Added'} “{assignment.name}”, {terms} on: {', '.join(criteria)}.")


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


@app.command("list")
def list_assignments(as_json: AsJson = False, course: InCourse = None) -> None:
    """List the assignments, with how well the bot agrees with the teacher on each."""
    from bot.classroom.scale import agreement

    with open_services() as services:
        for assignment in services.courses.assignments_in(course):
            entry = {
                "name": assignment.name,
                "state": assignment.state,
                "course": services.courses.get(assignment.course_id).title,
                "agreement": agreement(services.db, assignment),
            }
            print_json(entry) if as_json else print("{name} ({state}). {agreement}".format(**entry))
