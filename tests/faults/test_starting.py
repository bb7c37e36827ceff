"""Starting and stopping the real `rubricate serve`."""

import subprocess
import sys

from bot.app import sole_worker
from bot.settings import Settings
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
