"""`rubricate submissions`, and `rubricate grades --fill`."""

import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer
from rich.console import Console
from rich.progress import track

from bot.cli.console import AsJson, InCourse, assignments_in, open_services, print_json, warn
from bot.local_files import file_bytes
from storage.errors import Refused

if TYPE_CHECKING:
    from bot.actions.import_submissions import Import, Taken
    from bot.classroom.draft_grade import DraftGrade
    from bot.lms.sheet import Sheet
    from bot.services import Services
    from storage.records.classwork import Assignment

_T = TypeVar("_T")
_Name = Annotated[str, typer.Argument(metavar="NAME", help="The assignment's title.")]
Provisional = Annotated[bool, typer.Option("--provisional", help="Include marks that no teacher has approved.")]
_CONCERN = "May be at risk of harm: read their work now. The Slack app, if it runs, tells the course's contacts"

app = typer.Typer(help="Work that was handed in to Canvas or Moodle.", no_args_is_help=True)


@app.command("import")
def import_submissions(
    name: _Name,
    file: Annotated[Path, typer.Argument(metavar="ZIP", help="The LMS's download of all submissions.")],
    sheet: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Its gradebook or worksheet, for names, emails and lateness.")
    ] = None,
    as_json: AsJson = False,
    course: InCourse = None,
) -> None:
    """Take in an LMS's zip of submissions, and review each. Run again, it does only what is left or has changed."""
    from bot.actions.import_submissions import Import
    from bot.actions.review_draft import review
    from bot.actions.workflow import side_by_side
    from bot.classroom.work import StudentWork
    from bot.lms.archive import ZIP
    from bot.lms.scale_warning import off_scale
    from storage.records import new_id
    from storage.records.classwork import assignment_named

    with open_services() as services:
        assignment = assignment_named(services.db, name, assignments_in(services, course))
        session_for = partial(services.session, assignment_id=assignment.id)
        job = Import(services.db, assignment, session_for, new_id(assignment.id))
        job.take(file.name, file_bytes(file, ZIP), _sheet(sheet) if sheet else None, partial(_shown, "Reading"))
        runs = job.waiting
        reviewed = side_by_side(services, partial(review, services, assignment), runs)
        at_risk = {run.owner for run in _shown("Reviewing", reviewed, len(runs)) if run.result.get("concern")}
        report, shown = job.report, []
        for taken in job.taken:
            taken.concern |= taken.student in at_risk
            if taken.concern:
                report.add(_CONCERN, job.students.name(taken.student))
            if as_json:
                shown.append(StudentWork.holding(job.db, taken.draft)[taken.draft.id] if taken.draft else None)
                print_json(_as_json(job, taken, shown[-1]))
        report.notes += [f"Reviewed: {len(runs)}.", *off_scale(filter(None, shown))]
    warn(report) if as_json else print(report)


@app.command("feedback")
def feedback(
    name: _Name,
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
        assignment = assignment_named(services.db, name, assignments_in(services, course))
        made = feedback_zip(services.db, assignment, partial(marked_up, services.db), provisional=provisional)
    if made.count:
        _write(file, made.data)
    print(made.report)


def fill_sheet(
    services: "Services", assignment: "Assignment", file: Path, provisional: bool, column: str, out: Path | None
) -> None:
    from bot.actions.fill_sheet import fill

    filled = fill(services.db, assignment, _sheet(file), provisional=provisional, column=column)
    if out:
        _write(path := out / f"{file.stem} - filled.csv", filled.data)
        filled.report.notes.append(f"Wrote {path}.")
    else:
        sys.stdout.buffer.write(filled.data)  # in the sheet's own encoding
        sys.stdout.flush()
    warn(filled.report)


def _sheet(file: Path) -> "Sheet":
    from bot.lms.csv_style import SHEET
    from bot.lms.sheet import read_sheet

    return read_sheet(file.name, file_bytes(file, SHEET))


def _write(path: Path, data: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    except OSError as error:
        raise Refused(f"{path} could not be written: {error.strerror}.") from None


def _shown(doing: str, steps: Iterable[_T], total: int | None = None) -> Iterable[_T]:
    return track(steps, doing, total, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())


def _as_json(job: "Import", taken: "Taken", draft_grade: "DraftGrade | None") -> dict[str, Any]:
    return {
        "student": job.students.name(taken.student),
        "status": taken.status,
        "late": draft_grade and draft_grade.late,
        "total": draft_grade and draft_grade.summary.total,
        "max": draft_grade and draft_grade.summary.max,
        "on_scale": draft_grade and (draft_grade.on_scale or bool(draft_grade.approved_by)),
        "concern": taken.concern,
        "not_read": [{"file": file, "error": why} for file, why in taken.problems],
    }
