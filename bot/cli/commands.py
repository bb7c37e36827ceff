"""The list of commands."""

import typer

from bot.cli import (
    ask,
    assignment,
    backup,
    brief,
    demo,
    doctor,
    evaluate,
    grades,
    insights,
    library,
    manifest,
    marks,
    matrix,
    overlap,
    paper,
    read,
    review,
    rubric,
    serve,
    stats,
    student,
    submissions,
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
    matrix.matrix,
    brief.brief,
    grades.grades,
    insights.insights,
    stats.stats,
):
    app.command()(command)

app.command("courses")(assignment.list_courses)
for group in (assignment, marks, submissions, library, student):
    app.add_typer(group.app, name=group.__name__.rpartition(".")[2])
