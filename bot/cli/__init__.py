"""The `rubricate` command."""

import atexit
import gc
import io
import os
import sys


def main() -> None:
    # Libraries and dictionaries make a million objects and no garbage. By default the collector goes through them
    # again and again as they load, and once more at the end.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are small, and its idle threads spin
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
