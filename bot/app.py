"""Builds and wires everything that `rubricate serve` runs."""

import logging
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from uuid import uuid4

from filelock import FileLock, Timeout
from slack_bolt import App, BoltRequest, BoltResponse

from bot.features import wiring
from bot.features.courses.class_lists import keep_fresh
from bot.features.home.jobs import publish_home
from bot.features.housekeeping.ids import HousekeepingJob
from bot.features.intake.catching_up import CatchUp
from bot.features.outages.watch import keep_watch
from bot.jobs.durable import DurableJobs
from bot.jobs.names import Job, Jobs
from bot.jobs.runner import log_failure, perform
from bot.services import StandIn, connect
from bot.settings import Settings
from bot.slack.acks import RightOfWay
from bot.slack.connection import WatchedApp
from bot.slack.context import Bot
from bot.slack.failures import SlackRefused, failures_sorted
from bot.slack.router import Router
from bot.waiting import once_reachable
from graphs.language import warm_up
from storage import clock
from storage.documents import read
from storage.errors import Refused, Service, is_full_disk
from storage.records import digest
from storage.records.messages import DAY

HOUR = 3600
JOBS_KEPT = 2 * DAY


@contextmanager
def running(settings: Settings, wait: bool = False, stand_in: StandIn | None = None) -> Iterator[App]:
    """Yield the Bolt app, with its jobs running behind it.

    With `wait`, it starts once Slack and the database answer.
    """
    settings.deletions.require_after_a_restore()
    with ExitStack() as stack:
        if settings.database_url and wait:
            from storage import workers  # here, so that a SQLite install never loads the driver

            once_reachable(partial(workers.require_answer, settings.postgres_url))
        bot = Bot(replace(stack.enter_context(connect(settings)), stand_in=stand_in))
        stack.enter_context(sole_worker(settings))
        jobs = DurableJobs(settings)
        catch_up = CatchUp(bot, jobs)
        app = once_reachable(partial(build_app, bot, catch_up), wait)
        app.watcher = catch_up.start_watching
        warm_up()
        if bot.services.model:
            bot.services.model.warm_up()
        stack.enter_context(jobs.running(partial(perform, wiring.HANDLERS, bot)))
        stack.callback(bot.outages.changed.set)
        stack.callback(bot.stopped.set)
        catch_up.begin()
        threading.Thread(target=keep_watch, args=(bot, jobs, publish_home), name="outages", daemon=True).start()
        threading.Thread(target=keep_fresh, args=(bot,), name="class lists", daemon=True).start()
        threading.Thread(target=_every_hour, args=(bot, jobs, catch_up), name="housekeeping", daemon=True).start()
        yield app


class _AppWithRightOfWay(WatchedApp):
    right_of_way = RightOfWay()

    def dispatch(self, req: BoltRequest) -> BoltResponse:
        with self.right_of_way.taken():
            return super().dispatch(req)


def build_app(bot: Bot, jobs: Jobs) -> WatchedApp:
    try:
        bot.api.call("auth.test")
    except SlackRefused as error:
        raise Refused(
            f"Slack refused SLACK_BOT_TOKEN ({error.code}). Copy it again from OAuth & Permissions."
        ) from None
    secret = bot.settings.slack_signing_secret
    with failures_sorted("auth.test"):  # which Bolt calls for itself
        app = _AppWithRightOfWay(
            name="bolt",
            client=bot.api.client,
            signing_secret=secret.get_secret_value() if secret else "",
            request_verification_enabled=secret is not None,
            process_before_response=True,  # so whatever was acknowledged has been stored
        )
    bot.db.before_read = app.right_of_way.give  # every job reads often, and holds no lock when it does
    app.outages = lambda: [outage.cause for outage in bot.outages.known]
    app.error(lambda error: _on_error(bot, error))
    wiring.register(Router(app, bot, jobs))
    return app


def recover(settings: Settings, worker: str) -> int:
    """Put a dead worker's unfinished jobs back in their queues, and count them."""
    if not settings.database_url:
        raise Refused("With no RUBRICATE_DATABASE_URL there is one worker. Start `rubricate serve`, and it carries on.")
    from storage import workers

    # Under a name of its own, since starting under a worker's name restarts that worker's jobs.
    jobs = DurableJobs(settings.model_copy(update={"worker": f"recover-{uuid4()}"}))
    with connect(settings), jobs.running(lambda job: [], queues=()):
        if worker not in (busy := jobs.busy_workers()):
            raise Refused(f"{worker} has no unfinished jobs. Workers that have: {', '.join(busy) or 'none'}.")
        alive = f"{worker} is still running. If its machine has only just gone down, try again in half a minute."
        with _lock(settings, worker, alive), workers.dead(settings.postgres_url, worker, alive):
            return jobs.recover(worker)


def sole_worker(settings: Settings) -> AbstractContextManager[object]:
    """Hold this worker's name, or refuse to start.

    A second process under the same name would restart the first one's running jobs.
    """
    advice = (
        "Give each its own RUBRICATE_WORKER."
        if settings.database_url
        else "To run several, set RUBRICATE_DATABASE_URL."
    )
    refusal = f"Rubricate is already running on the data folder {settings.data_dir}. {advice}"
    with ExitStack() as locks:
        locks.enter_context(_lock(settings, settings.worker, refusal))
        if settings.database_url:
            from storage import workers

            elsewhere = f"A worker called {settings.worker} is already running on this database. {advice}"
            locks.enter_context(workers.living(settings.postgres_url, settings.worker, elsewhere))
        return locks.pop_all()


def _lock(settings: Settings, worker: str, refusal: str) -> AbstractContextManager[object]:
    name = f"worker-{digest(worker)}" if settings.database_url else "serve"
    try:
        return FileLock(settings.data_dir / f"{name}.lock", timeout=0).acquire()
    except Timeout:
        raise Refused(refusal) from None


def _on_error(bot: Bot, error: Exception) -> BoltResponse:
    """Log a listener's failure and leave the event unacknowledged, so that Slack sends it again or tells the user."""
    log_failure("listener", error)
    if is_full_disk(error) and (full := bot.services.probe(Service.DISK)):
        bot.services.on_failure(full)
    return BoltResponse(status=500)


def _every_hour(bot: Bot, jobs: DurableJobs, catch_up: CatchUp) -> None:
    while not bot.stopped.is_set():
        try:
            read("start.txt", b"A parser is started before the first essay needs it.")
            bot.services.library.catch_up()
            # Every machine names the hour's job alike, so it runs once.
            jobs.enqueue(Job(HousekeepingJob.HOUSEKEEPING, str(int(clock.now() // HOUR * HOUR)), lane="housekeeping"))
            jobs.forget_before(min(clock.now() - JOBS_KEPT, catch_up.horizon()))
        except Exception as error:
            log_failure("housekeeping", error)
        clock.wait(bot.stopped, HOUR)


def configure_logging() -> None:
    """Set logging up.

    Only our own loggers say more than a warning, since the libraries' debug lines hold whole payloads.
    """
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(name)s %(message)s")
    logging.getLogger("rubricate").setLevel(logging.INFO)
    # Bolt warns whenever SLACK_BOT_TOKEN is in the environment and it is also given a client.
    logging.getLogger("slack_bolt.App").addFilter(lambda record: "will be unused" not in record.getMessage())
