"""Starting and stopping the real `rubricate serve`."""

import subprocess
import sys
import threading

import pytest

from bot import app, transports
from bot.app import sole_worker
from bot.settings import Settings
from storage import workers
from storage.errors import Refused
from tests.support.app import environment
from tests.support.postgres import needs_postgres, postgres_server
from tests.support.processes import ROOT, Serve

SIGNAL_ON_ANOTHER_THREAD = """
import signal, threading
from bot.cli.serve import Stop
stop = Stop()
signal.signal(signal.SIGTERM, lambda *_: stop.set())
threading.Timer(0.3, lambda: signal.pthread_kill(threading.get_ident(), signal.SIGTERM)).start()
stop.wait()
"""


def test_a_second_serve_on_one_folder_is_refused(sandbox, tmp_path):
    serve = Serve(sandbox, tmp_path)
    serve.data_dir.mkdir()
    with sole_worker(Settings(_env_file=None, data_dir=serve.data_dir)):
        second = serve.run("serve")

    assert second.returncode == 2
    assert second.stderr.startswith(f"Rubricate is already running on the data folder {serve.data_dir}.")
    assert not sandbox.calls


def test_a_wrong_app_token_ends_the_process_with_one_sentence(sandbox, tmp_path):
    ended = Serve(sandbox, tmp_path, SLACK_APP_TOKEN="xapp-wrong").run("serve")

    assert ended.returncode == 2
    assert ended.stderr.splitlines()[-1] == "Slack refused SLACK_APP_TOKEN (invalid_auth). Run `rubricate doctor`."
    assert "Traceback" not in ended.stderr


def test_a_signal_that_lands_on_another_thread_still_stops_it():
    subprocess.run([sys.executable, "-c", SIGNAL_ON_ANOTHER_THREAD], cwd=ROOT, timeout=60, check=True)


@needs_postgres
def test_a_start_waits_for_the_database_and_for_slack_and_says_so(
    sandbox, people, tmp_path, monkeypatch, caplog, clock
):
    clock.hurry(20)
    failures = {"auth.test": iter(["500"]), "apps.connections.open": iter(["500"])}
    sandbox.fault = lambda method, args: next(failures.get(method, iter([])), None)
    back = threading.Event()

    def outage():
        with postgres.down():
            back.set()
            sandbox.wait_until(lambda: "The database of RUBRICATE_DATABASE_URL could not be reached" in caplog.text)

    with postgres_server() as postgres:
        for name, value in environment(sandbox, tmp_path, RUBRICATE_DATABASE_URL=postgres()).items():
            monkeypatch.setenv(name, value)
        threading.Thread(target=outage).start()
        assert back.wait(60)
        with (
            app.running(Settings(_env_file=None), wait=True) as bolt,
            transports.socket_mode(bolt, sandbox.app_token, wait=True),
        ):
            assert people.student.open_home().text
            sandbox.drop_sockets("cut")

    assert caplog.text.count("Waiting for it") == 3


@needs_postgres
def test_a_workers_name_is_held_against_other_machines_through_a_restart_of_the_database(tmp_path, monkeypatch):
    for name, seconds in {"_CHECK": 0.05, "_RETURN": 2, "_VANISHED": 0}.items():
        monkeypatch.setattr(workers, name, seconds)
    with postgres_server() as postgres:
        url = postgres()
        here, there = (Settings(_env_file=None, data_dir=tmp_path / n, database_url=url, worker="east") for n in "ab")
        with sole_worker(here):
            with pytest.raises(Refused, match="east is already running on this database"):
                sole_worker(there)
            with postgres.down():
                pass
            with pytest.raises(Refused, match="alive"), workers.dead(url, "east", "alive"):
                pass
        with workers.dead(url, "east", "alive"), pytest.raises(Refused, match="already running"):
            sole_worker(there)
