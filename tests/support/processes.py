"""The real `rubricate` command, run as a child process against a sandbox."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
from sqlalchemy import create_engine, inspect, text

from bot.settings import Settings
from tests.support.app import environment

ROOT = Path(__file__).parents[2]
OURS = ("SLACK_", "OPENAI_", "TAVILY_", "RUBRICATE_", "LANGSMITH_", "LANGCHAIN_")
RUNNING = "Rubricate is running"
START_SECONDS = 180
STOP_SECONDS = 20


class Serve:
    """`rubricate serve`, which can be stopped and started again. Its data and its log are kept in `folder`."""

    def __init__(self, sandbox, folder, model_server=None, **more):
        folder.mkdir(parents=True, exist_ok=True)
        self.sandbox, self.folder, self.data_dir, self.process = sandbox, folder, folder / "data", None
        self._log, self._starts_before = folder / "log.txt", 0
        # None of the caller's own settings, so that no real service is ever reached.
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(OURS)}
        self.env |= environment(sandbox, self.data_dir, model_server, PYTHONPATH=str(ROOT), **more)
        stores = Settings(_env_file=None, data_dir=self.data_dir, database_url=more.get("RUBRICATE_DATABASE_URL"))
        self._url_of, self._engines = stores.url_of, {}
        self._jobs = "dbos.workflow_status" if stores.database_url else "workflow_status"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        for engine in self._engines.values():
            engine.dispose()

    @property
    def log(self):
        """All that every start has printed."""
        return self._log.read_text() if self._log.exists() else ""

    @property
    def alive(self):
        return self.process is not None and self.process.poll() is None

    @property
    def ready(self):
        assert self.alive, f"`serve` ended with code {self.process.returncode}:\n{self.log[-4000:]}"
        return self.log.count(RUNNING) > self._starts_before

    def launch(self):
        assert not self.alive
        self._starts_before = self.log.count(RUNNING)
        with self._log.open("a") as log:
            self.process = subprocess.Popen(**self._command("serve"), stdout=log, stderr=log, start_new_session=True)
        return self

    def wait_ready(self):
        self.sandbox.wait_until(lambda: self.ready, START_SECONDS)
        return self

    def start(self):
        return self.launch().wait_ready()

    def stop(self, how=signal.SIGKILL):
        """The exit code. Ctrl-C goes to the whole process group, as a terminal sends it."""
        if not self.alive:
            return None
        (os.killpg if how == signal.SIGINT else os.kill)(self.process.pid, how)
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(STOP_SECONDS)
        self.process.kill()  # if it is still there, which the exit code then shows
        return self.process.wait()

    def run(self, *arguments):
        """Another command with the same settings, to its end."""
        return subprocess.run(**self._command(*arguments), capture_output=True, text=True, timeout=START_SECONDS)

    def query(self, store, sql):
        with self._engine(store).connect() as connection:
            return connection.execute(text(sql)).all()

    def jobs(self, *statuses):
        """The id and the worker of each job in one of these states."""
        wanted = ", ".join(map(repr, statuses))
        return self.query("jobs", f"SELECT workflow_uuid, executor_id FROM {self._jobs} WHERE status IN ({wanted})")

    @property
    def idle(self):
        """Every event has been acknowledged, and every job has run."""
        return not self.sandbox.delivery.under_way and not self.catching_up and not self.jobs("ENQUEUED", "PENDING")

    @property
    def catching_up(self):
        """Never, for a release that could not."""
        if not inspect(self._engine("records")).has_table("hearing"):
            return False
        unread = "SELECT id FROM hearing WHERE gap_start IS NOT NULL UNION SELECT id FROM held_jobs"
        return bool(self.query("records", unread))

    def settle(self, timeout=300):
        try:
            self.sandbox.wait_until(lambda: self.idle or time.sleep(0.1), timeout)  # each look is a query
        except TimeoutError:
            raise AssertionError(f"Unfinished: {self.jobs('ENQUEUED', 'PENDING')}\n{self.log[-4000:]}") from None

    def usage(self):
        """CPU seconds so far and resident bytes now, with the parsers' processes."""
        seconds = resident = 0
        parent = psutil.Process(self.process.pid)
        for process in (parent, *parent.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                seconds, resident = seconds + sum(process.cpu_times()[:4]), resident + process.memory_info().rss
        return seconds, resident

    def _engine(self, store):
        if store not in self._engines:
            self._engines[store] = create_engine(self._url_of(store), pool_pre_ping=True)
        return self._engines[store]

    def _command(self, *arguments):
        return {"args": [sys.executable, "-m", "bot", *arguments], "env": self.env, "cwd": self.folder}
