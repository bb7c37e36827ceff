"""The list of commands."""

import typer

app = typer.Typer(
    help="Rubric marks, quoted comments and fact checks for a class in Slack.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
