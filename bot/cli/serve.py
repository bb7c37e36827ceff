"""`rubricate serve`."""

import gc
import os
import signal
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from bot.cli.console import REFUSED, warn
from storage.errors import Refused, RubricateError

if TYPE_CHECKING:
    from bot.services import StandIn
    from bot.settings import Settings

LOOPBACK = "127.0.0.1"  # its HTTP is plain, and is meant to sit behind a proxy
FIRST_STEPS = """\
{missing} not set. To connect Rubricate to Slack:
  1. At https://api.slack.com/apps, create an app from what `rubricate manifest` prints, and install it.
  2. Put SLACK_BOT_TOKEN, SLACK_APP_TOKEN (or, for --http, SLACK_SIGNING_SECRET) and RUBRICATE_TEACHERS in .env.
  3. Check them with `rubricate doctor`.
docs/setup.md has each step. To try it with no Slack at all, run `rubricate demo`."""


class Stop:
    """Whether Ctrl-C or SIGTERM has come. Not an `Event`: a signal that lands on another thread never ends its wait."""

    _asked = False

    def set(self) -> None:
        self._asked = True

    def is_set(self) -> bool:
        return self._asked

    def wait(self) -> None:
        while not self._asked:
            time.sleep(0.1)


def serve(
    http: Annotated[int | None, typer.Option(metavar="PORT", help="Take events over HTTP, not Socket Mode.")] = None,
    host: Annotated[str, typer.Option(help="The address that --http listens on.")] = LOOPBACK,
) -> None:
    """Run the Slack app."""
    from bot.settings import load_settings

    with serving(load_settings(), http, host) as stopped:
        warn(f"Rubricate is running{f' on port {http}' if http else ''}. Press Ctrl-C to stop.")
        stopped.wait()


@contextmanager
def serving(
    settings: "Settings", port: int | None = None, host: str = LOOPBACK, stand_in: "StandIn | None" = None
) -> Iterator[Stop]:
    """Run the app until the block ends, and then end the process."""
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
    _on_stop(lambda: _stop_dead(0))

    from bot import app, transports

    app.configure_logging()
    with app.running(settings, wait=True, stand_in=stand_in) as bolt:
        gc.freeze()  # or each full collection stops every thread to go through the libraries and dictionaries
        gc.set_threshold(20_000)  # and the default of 700 objects means many collections in every review
        stopped, key = Stop(), secret.get_secret_value()
        with ExitStack() as never_closed, _ending_dead():
            transport = transports.http(bolt, host, port) if port else transports.socket_mode(bolt, key, wait=True)
            never_closed.enter_context(transport)
            _on_stop(stopped.set)
            yield stopped


def recover(worker: Annotated[str, typer.Argument(help="The dead worker's RUBRICATE_WORKER or host name.")]) -> None:
    """Hand a dead worker's unfinished jobs to the others."""
    from bot import app
    from bot.settings import load_settings
    from bot.slack.markup import count

    print(f"{count(app.recover(load_settings(), worker), 'job')} of {worker} went back to the queues.")


def _on_stop(act: Callable[[], None]) -> None:
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: act())


@contextmanager
def _ending_dead() -> Iterator[None]:
    try:
        yield
    except RubricateError as error:
        warn(error)
        _stop_dead(REFUSED)
    except BaseException:
        traceback.print_exc()
        _stop_dead(1)
    _stop_dead(0)


def _stop_dead(code: int) -> NoReturn:
    """An orderly exit would close the pools and stores under running jobs, and fail them for good.

    Stopping dead leaves them to resume at the next start, exactly as after a crash.
    """
    try:
        sys.stdout.flush()
    finally:
        os._exit(code)
