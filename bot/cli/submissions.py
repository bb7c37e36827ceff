"""`rubricate submissions`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.cli.console import (
    AsJson,
    AssignmentName,
    InCourse,
    Yes,
    confirm,
    open_services,
    print_json,
    warn,
    with_progress,
)
from bot.local_files import file_bytes, write_files
from storage.documents import one_line
from storage.errors import Refused

if TYPE_CHECKING:
    from bot.actions.import_submissions import Import
    from bot.actions.read_submission import Outcome
    from bot.classroom.draft_grade import DraftGrade
    from bot.lms.sheet import Sheet

Provisional = Annotated[bool, typer.Option("--provisional", help="Include work that no teacher has approved.")]
_CONCERN = "May be at risk of harm: read their work now. The Slack app, if it runs, tells the course's contacts"

app = typer.Typer(help="Work that was handed in to Canvas or Moodle.", no_args_is_help=True)


@app.command("import")
def import_zip(
    name: AssignmentName,
    file: Annotated[Path, typer.Argument(metavar="ZIP", help="The LMS's download of all submissions.")],
    sheet: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Its gradebook or worksheet, for names, emails and lateness.")
    ] = None,
    same_people: Annotated[
        bool,
        typer.Option("--same-people", help="Moodle's students are those of the same names in earlier assignments."),
    ] = False,
    new_person: Annotated[
        list[str] | None, typer.Option(metavar="NUMBER", help="But this one is not. It can be repeated.")
    ] = None,
    as_json: AsJson = False,
    course: InCourse = None,
) -> None:
    """Take in an LMS's zip of submissions, and review each. Run again, it does only what is left or has changed."""
    from bot.actions.import_submissions import import_submissions
    from bot.actions.likely_cost import likely_cost
    from bot.actions.review_draft import review_while_waiting
    from bot.actions.workflow import side_by_side
    from bot.classroom.work import StudentWork
    from bot.lms.archive import ZIP
    from bot.lms.questions import Answers
    from bot.lms.scale_warning import off_scale
    from storage.records import new_id
    from storage.records.classwork import assignment_named

    with open_services() as services:
        assignment = assignment_named(services.db, name, services.courses.assignments_in(course))
        download, names = (file.name, file_bytes(file, ZIP)), sheet_in(sheet) if sheet else None
        answers, track = (
            Answers(same_people=same_people, new_people=new_person or []),
            partial(with_progress, "Reading"),
        )
        with import_submissions(
            services, assignment, download, names, cause=new_id(assignment.id), answers=answers, track=track
        ) as imported:
            runs = imported.take_reviews()
            if cost := likely_cost(services, assignment, len(runs)):
                warn(cost)
            reviewed = with_progress(
                "Reviewing", side_by_side(services, partial(review_while_waiting, services), runs), len(runs)
            )
            at_risk = {run.owner for run in reviewed if run.result.get("concern")}
        report, shown = imported.report, []
        for outcome in imported.outcomes:
            outcome.concern |= outcome.student in at_risk
            if outcome.concern:
                report.add(_CONCERN, imported.students.name(outcome.student))
            if as_json:
                shown.append(
                    StudentWork.holding(imported.db, outcome.draft)[outcome.draft.id] if outcome.draft else None
                )
                print_json(_as_json(imported, outcome, shown[-1]))
        for path in imported.strays_at_risk:
            report.add(_CONCERN, f"whoever wrote “{one_line(path)}”")
        report.notes += [f"Reviewed: {len(runs)}.", *off_scale(filter(None, shown))]
    warn(report) if as_json else print(report)


@app.command("feedback")
def feedback(
    name: AssignmentName,
    file: Annotated[Path, typer.Argument(metavar="ZIP", help="Where to write it.")],
    provisional: Provisional = False,
    course: InCourse = None,
) -> None:
    """Write a zip of the marked-up Word files, named so that the LMS returns each to its student."""
    from bot.actions.return_feedback import feedback_zip
    from bot.features.reviews.showing import marked_up
    from storage.records.classwork import assignment_named

    if file.exists():
        raise Refused(f"{file} exists already. Give another name.")
    with open_services() as services:
        assignment = assignment_named(services.db, name, services.courses.assignments_in(course))
        made = feedback_zip(services.db, assignment, partial(marked_up, services.db), provisional=provisional)
    if made.count:
        write_files(file.parent, {file.name: made.data})
    print(made.report)


@app.command()
def delete(name: AssignmentName, yes: Yes = False, course: InCourse = None) -> None:
    """Delete the work that was imported for an assignment, with its grades and class list."""
    from bot.actions.delete_imports import delete_submissions
    from storage import clock
    from storage.records import new_id
    from storage.records.classwork import assignment_named

    with open_services() as services:
        assignment = assignment_named(services.db, name, services.courses.assignments_in(course))
        confirm(f"Delete the work that was imported for “{assignment.name}”, with its grades and class list?", yes)
        print(f"Imported drafts deleted: {delete_submissions(services, assignment, clock.now(), new_id(name))}.")


def sheet_in(file: Path) -> "Sheet":
    """Read an LMS's gradebook or worksheet from a file."""
    from bot.lms.csv_style import SHEET
    from bot.lms.sheet import read_sheet

    return read_sheet(file.name, file_bytes(file, SHEET))


def _as_json(imported: "Import", outcome: "Outcome", draft_grade: "DraftGrade | None") -> dict[str, Any]:
    return {
        "student": imported.students.name(outcome.student),
        "status": outcome.status,
        "late": draft_grade.late if draft_grade and not draft_grade.undated else None,
        "total": draft_grade and draft_grade.summary.total,
        "max": draft_grade and draft_grade.summary.max,
        "on_scale": draft_grade and (draft_grade.on_scale or bool(draft_grade.approved_by)),
        "concern": outcome.concern,
        "not_read": [{"file": file, "error": why} for file, why in outcome.problems],
    }
