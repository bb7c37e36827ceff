"""The list of commands."""

import typer

from bot.cli import (
    ask,
    backup,
    brief,
    classwork,
    demo,
    doctor,
    evaluate,
    library,
    lms,
    manifest,
    overlap,
    paper,
    read,
    review,
    rubric,
    serve,
    transfer,
)

app = typer.Typer(
    help="Rubric marks, quoted comments and fact checks for a class in Slack.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    demo.demo,
    serve.serve,
    serve.recover,
    manifest.manifest,
    doctor.doctor,
    backup.backup,
    transfer.transfer,
    read.read,
    review.review,
    rubric.rubric,
    evaluate.evaluate,
    overlap.overlap,
    paper.paper,
    ask.ask,
    brief.brief,
    classwork.grades,
    classwork.stats,
):
    app.command()(command)

app.command("courses")(classwork.list_courses)
assignment = typer.Typer(help="Assignments.", no_args_is_help=True)
assignment.command("add")(classwork.add_assignment)
assignment.command("list")(classwork.list_assignments)
marks = typer.Typer(help="A teacher's earlier marks, to calibrate by.", no_args_is_help=True)
marks.command("import")(classwork.import_marks)
for name, group in {"assignment": assignment, "marks": marks, "submissions": lms.app, "library": library.app}.items():
    app.add_typer(group, name=name)
