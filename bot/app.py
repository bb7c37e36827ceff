"""Builds and wires everything that `rubricate serve` runs."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from filelock import FileLock, Timeout
from slack_bolt import App, BoltResponse

from bot import listeners
from bot.jobs import DurableJobs
from bot.listeners.router import Router
from bot.services import connect
from bot.settings import Settings
from bot.slack.api import SlackRefused
from bot.tasks import Job, Jobs, Task
from bot.turns.bot import Bot
from bot.turns.dispatch import log_failure, perform
from graphs.essay.measured import warm_up
from storage.errors import Refused
from storage.records import digest
from storage.records.messages import DAY

HOUR = 3600
JOBS_KEPT = 2 * DAY


@contextmanager
def running(settings: Settings) -> Iterator[App]:
    """The Bolt app, with its jobs running behind it."""
    with ExitStack() as stack:
        bot = Bot(stack.enter_context(connect(settings)))
        stack.enter_context(sole_worker(settings))
        jobs = DurableJobs(settings)
        app = build_app(bot, jobs)
        warm_up()
        stack.enter_context(jobs.running(partial(perform, bot)))
        stopped = threading.Event()
        stack.callback(stopped.set)
        threading.Thread(target=_every_hour, args=(bot, jobs, stopped), name="housekeeping", daemon=True).start()
        yield app


def build_app(bot: Bot, jobs: Jobs) -> App:
    try:
        bot.api.call("auth.test")
    except SlackRefused as error:
        raise Refused(
            f"Slack refused SLACK_BOT_TOKEN ({error.code}). Copy it again from OAuth & Permissions."
        ) from None
    secret = bot.settings.slack_signing_secret
    # The listener runs before the acknowledgement, so whatever was acknowledged has been stored.
    app = App(
        name="bolt",
        client=bot.api.client,
        signing_secret=secret.get_secret_value() if secret else "",
        request_verification_enabled=secret is not None,
        process_before_response=True,
    )
    app.error(_on_error)
    listeners.register(Router(app, bot, jobs))
    return app


@contextmanager
def sole_worker(settings: Settings) -> Iterator[None]:
    """A second process under the same name would restart the first one's running jobs."""
    name = f"worker-{digest(settings.worker)}" if settings.database_url else "serve"
    try:
        lock = FileLock(settings.data_dir / f"{name}.lock", timeout=0).acquire()
    except Timeout:
        advice = (
            "Give each its own RUBRICATE_WORKER."
            if settings.database_url
            else "To run several, set RUBRICATE_DATABASE_URL."
        )
        raise Refused(f"Rubricate is already running on the data folder {settings.data_dir}. {advice}") from None
    with lock:
        yield


def _on_error(error: Exception) -> BoltResponse:
    """Not acknowledged, so Slack sends it again or tells the user."""
    log_failure("listener", error)
    return BoltResponse(status=500)


def _every_hour(bot: Bot, jobs: DurableJobs, stopped: threading.Event) -> None:
    bot.services.library.catch_up()
    while not stopped.is_set():
        try:
            # Every machine names the hour's job alike, so it runs once.
            jobs.enqueue(Task(Job.HOUSEKEEPING, str(int(time.time() // HOUR * HOUR)), lane="housekeeping"))
            jobs.forget_before(time.time() - JOBS_KEPT)
        except Exception as error:
            log_failure("housekeeping", error)
        stopped.wait(HOUR)


def configure_logging() -> None:
    """Only our own loggers say more than a warning, since the libraries' debug lines hold whole payloads."""
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(name)s %(message)s")
    logging.getLogger("rubricate").setLevel(logging.INFO)
