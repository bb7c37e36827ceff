"""`rubricate serve`."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.console import warn
from storage.errors import Refused

if TYPE_CHECKING:
    from bot.settings import Settings

FIRST_STEPS = """\
{missing} not set. To connect Rubricate to Slack:
  1. Create an app from manifest.yml at https://api.slack.com/apps, and install it in your workspace.
  2. Put SLACK_BOT_TOKEN, SLACK_APP_TOKEN (or, for --http, SLACK_SIGNING_SECRET) and RUBRICATE_TEACHERS in .env.
  3. Check them with `rubricate doctor`.
docs/setup.md has each step. To try it with no Slack at all, run `rubricate demo`."""


def serve(
    http: Annotated[int | None, typer.Option(metavar="PORT", help="Take events over HTTP, not Socket Mode.")] = None,
    host: Annotated[str, typer.Option(help="The address that --http listens on.")] = "0.0.0.0",
) -> None:
    """Run the Slack app."""
    from bot.settings import load_settings

    with serving(load_settings(), http, host) as stopped:
        warn(f"Rubricate is running{f' on port {http}' if http else ''}. Press Ctrl-C to stop.")
        stopped.wait()


@contextmanager
def serving(settings: "Settings", port: int | None = None, host: str = "") -> Iterator[threading.Event]:
    """Run the app until the block ends, and then end the process. The event is set by Ctrl-C or SIGTERM."""
    name, secret = (
        ("SLACK_SIGNING_SECRET", settings.slack_signing_secret)
        if port
        else ("SLACK_APP_TOKEN", settings.slack_app_token)
    )
    if not (settings.slack_bot_token and secret):
        missing = [n for n, value in (("SLACK_BOT_TOKEN", settings.slack_bot_token), (name, secret)) if not value]
        raise Refused(FIRST_STEPS.format(missing=" and ".join(missing) + (" are" if missing[1:] else " is")))
    if not settings.teachers:
        warn("RUBRICATE_TEACHERS is not set, so nobody can set assignments or decide cases.")
    stopped = threading.Event()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: stopped.set())

    from bot import app, transports

    app.configure_logging()
    with app.running(settings) as bolt:
        key = secret.get_secret_value()
        with transports.http(bolt, host, port) if port else transports.socket_mode(bolt, key):
            yield stopped
            # An orderly exit would close the pools and stores under running jobs, and fail them for good.
            # Stopping dead leaves them to resume at the next start, exactly as after a crash.
            sys.stdout.flush()
            os._exit(0)
