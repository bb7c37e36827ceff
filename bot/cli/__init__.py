"""The `rubricate` command."""

import io
import sys


def main() -> None:
    # Imported here so that importing one command's module does not load them all.
    from bot.cli.commands import app
    from bot.cli.console import REFUSED, warn
    from storage.errors import RubricateError

    if isinstance(sys.stdout, io.TextIOWrapper):  # redirected output on Windows cannot otherwise hold every essay
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app()
    except RubricateError as error:
        warn(error)
        sys.exit(REFUSED)
