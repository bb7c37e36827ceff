"""The `rubricate` command."""

import sys


def main() -> None:
    # Imported here so that importing one command's module does not load them all.
    from bot.cli.commands import app
    from bot.cli.console import REFUSED, warn
    from storage.errors import RubricateError

    try:
        app()
    except RubricateError as error:
        warn(error)
        sys.exit(REFUSED)
