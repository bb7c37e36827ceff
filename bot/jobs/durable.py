"""Durable jobs. The only file that knows DBOS."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from datetime import UTC, datetime
from functools import partial
from sqlite3 import connect

from dbos import DBOS, SetEnqueueOptions, SetWorkflowID

from bot.jobs.names import Job, Queue, job_named
from bot.settings import Settings

# DBOS runs only the jobs of its own version, so this must outlast every release.
APPLICATION_VERSION = "1"
WORKERS = {Queue.QUICK: 16, Queue.INTAKE: 16, Queue.REVIEWS: 24, Queue.PAPERS: 3, Queue.FILES: 4}
POLL_SECONDS = 0.5  # for jobs that another machine queued; our own wake the queue
FORGOTTEN_AT_ONCE = 500  # jobs; one statement takes only so many ids, and holds off every other write
BUSY = 4  # jobs running in one queue
MOST_RESTARTS = 1000  # being killed is no fault of a job's

Perform = Callable[[Job], Sequence[Job]]
Stored = tuple[str, str, str, str, str]

_list = partial(DBOS.list_workflows, load_input=False, load_output=False)


class DurableJobs:
    """Runs `perform` at least once for each job, and queues the jobs that it returns."""

    TABLES = ("workflow_status", "workflow_input", "workflow_output", "operation_outputs")  # all that jobs are kept in

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        # A SQLite folder has one worker, whatever machine it is moved to.
        self._worker = settings.worker if settings.database_url else "local"
        self._running: dict[Queue, set[Job]] = {queue: set() for queue in Queue}
        # SQLite's own wait for a busy file is a sleep and a poll, which costs acknowledgements their three seconds.
        self._turn: AbstractContextManager[object] = nullcontext() if settings.database_url else threading.Lock()

    @contextmanager
    def running(self, perform: Perform, queues: Sequence[Queue] = tuple(Queue)) -> Iterator[None]:
        self._configure()

        @DBOS.step(name="perform")
        def step(job: Stored) -> list[Stored]:
            return [_stored(following) for following in self._counted(perform, Job(job_named(job[0]), *job[1:]))]

        @DBOS.workflow(name="job", max_recovery_attempts=MOST_RESTARTS)
        def workflow(job: Stored) -> None:
            for name, *rest in step(job):
                self.enqueue(Job(job_named(name), *rest))
            # By then this job has ended, and left room for the next.
            threading.Timer(0.03, self._wake, [Job(job_named(job[0]), *job[1:]).queue]).start()

        self._workflow = workflow
        self._queues = queues
        DBOS.listen_queues([str(queue) for queue in queues])
        DBOS.launch()
        try:
            for queue, workers in WORKERS.items():
                DBOS.register_queue(
                    queue, worker_concurrency=workers, partition_concurrency=1, polling_interval_sec=POLL_SECONDS
                )
            yield
        finally:
            self._queues = ()
            DBOS.destroy(destroy_registry=True)

    def enqueue(self, job: Job) -> None:
        """Queue a job, unless it has been queued before."""
        with self._turn, SetWorkflowID(job.key + job.retry), SetEnqueueOptions(queue_partition_key=job.lane):
            DBOS.enqueue_workflow(job.queue, self._workflow, _stored(job))
        self._wake(job.queue)

    def knows(self, request_id: str) -> bool:
        """Whether a job on this request has been queued, and not yet forgotten."""
        return bool(_list(workflow_id_prefix=f"{request_id}:", limit=1))

    def span(self, before: float) -> tuple[float, float]:
        """When the first and the last job before a time were queued. With none, both are that time."""
        ends = (_list(end_time=_date(before), sort_desc=newest, limit=1) for newest in (False, True))
        first, last = (jobs[0].created_at / 1000 if jobs and jobs[0].created_at else before for jobs in ends)
        return first, last

    def busy_workers(self) -> list[str]:
        """The workers that have begun jobs and not finished them."""
        return sorted({job.executor_id for job in _list(status="PENDING") if job.executor_id})

    def recover(self, worker: str) -> int:
        """Put a dead worker's unfinished jobs back in their queues."""
        return len(DBOS.recover_workflows([worker]))

    def migrate(self) -> None:
        """Bring the tables up to this version, and run nothing."""
        DBOS.migrate(self._settings.url_of("jobs"))

    def put_back(self) -> None:
        """Return the jobs that this worker had begun to their queues, where any worker can take them."""
        with self.running(lambda job: [], queues=()):
            self.recover(self._worker)

    def forget_before(self, seconds: float) -> None:
        """Drop the finished jobs' rows. They only serve to recognise a message that comes again."""
        while finished := _list(status="SUCCESS", end_time=_date(seconds), limit=FORGOTTEN_AT_ONCE):
            DBOS.delete_workflows([job.workflow_id for job in finished])

    def _counted(self, perform: Perform, job: Job) -> Sequence[Job]:
        self._running[job.queue].add(job)
        try:
            return perform(job)
        finally:
            self._running[job.queue].discard(job)

    def _wake(self, queue: Queue) -> None:
        """Have a queue look for jobs now, unless it is busy.

        Taking ten costs no more than one, so a busy queue waits for the poll.
        """
        if queue in self._queues and len(self._running[queue]) < BUSY:
            DBOS.wake_queue(queue)

    def _configure(self) -> None:
        settings = self._settings
        url = settings.url_of("jobs")
        if not settings.database_url:
            with closing(connect(url.removeprefix("sqlite:///"))) as connection:
                connection.execute("PRAGMA journal_mode=WAL")
        DBOS(
            config={
                "name": "rubricate",
                "system_database_url": url,
                "application_version": APPLICATION_VERSION,
                "executor_id": self._worker,
                "max_executor_threads": 2 * sum(WORKERS.values()),
                "db_engine_kwargs": {"pool_pre_ping": bool(settings.database_url)},
                "sys_db_pool_size": 10,  # so that three processes fit in PostgreSQL's default of 100 connections
                "log_level": "WARNING",
                "enable_otlp": False,
            }
        )


def _date(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat()


def _stored(job: Job) -> Stored:
    """Return a job as plain strings. Arguments are pickled, and no renamed class can break those."""
    return str(job.name), job.id, job.lane, job.tag, job.retry
