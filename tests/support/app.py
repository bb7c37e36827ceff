"""The real app, connected to a sandbox."""

from contextlib import ExitStack

from dbos import DBOS
from sqlalchemy import select

from bot import app, transports
from bot.settings import Settings
from storage.records import Database
from storage.records.gaps import HeldJob
from tests.support.records import lay_records


def environment(sandbox, data_dir, model_server=None, **more):
    """The settings that point the app at a sandbox, as environment variables."""
    return {
        "SLACK_API_URL": sandbox.api_url,
        "SLACK_BOT_TOKEN": sandbox.bot_token,
        "SLACK_APP_TOKEN": sandbox.app_token,
        "RUBRICATE_TEACHERS": ",".join(sandbox.teacher_ids),
        "RUBRICATE_TEACHERS_CHANNEL": "CTEACHERS",
        "RUBRICATE_DATA_DIR": str(data_dir),
        **({"OPENAI_BASE_URL": model_server.url, "RUBRICATE_MODEL": "scripted"} if model_server else {}),
        **more,
    }


class App:
    """Runs in this process, over Socket Mode. It can be stopped and started again on the same folder."""

    def __init__(self, sandbox, data_dir, monkeypatch):
        self.sandbox, self.data_dir, self._monkeypatch, self._stack = sandbox, data_dir, monkeypatch, ExitStack()

    def start(self, model_server=None, **more):
        self.stop()
        with self._monkeypatch.context() as patch:
            for name, value in environment(self.sandbox, self.data_dir, model_server, **more).items():
                patch.setenv(name, value)
            self.settings = Settings(_env_file=None)
        if not self.settings.database_url:
            lay_records(self.data_dir)
        self.bolt = self._stack.enter_context(app.running(self.settings))
        self._stack.enter_context(transports.socket_mode(self.bolt, self.sandbox.app_token))
        self._stack.callback(self.sandbox.drop_sockets, "cut")  # or closing waits 3 s for a read to time out
        self.db = Database(self.settings.url_of("records"))
        self._stack.callback(self.db.close)
        self.sandbox.wait_connected()

    def settle(self):
        """Wait until every event has been acknowledged and every job has run."""

        def idle():
            waiting = self.sandbox.delivery.under_way or self.db.all(select(HeldJob.id))
            return not waiting and not DBOS.list_workflows(status=["ENQUEUED", "PENDING"], limit=1)

        self.sandbox.wait_until(idle, 60)

    def stop(self):
        self._stack.close()
