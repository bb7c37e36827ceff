"""The `rubricate` command."""

import sys


def main() -> None:
    # The parsers' child processes import this module again, so it loads nothing until it is called.
    from bot.cli.commands import app
    from bot.cli.console import REFUSED, warn
    from storage.errors import RubricateError

    try:
        app()
    except RubricateError as error:
        warn(error)
        sys.exit(REFUSED)
