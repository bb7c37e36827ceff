"""Starts of the real `rubricate serve` that have to be refused."""

from bot.app import sole_worker
from bot.settings import Settings
from tests.support.processes import Serve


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
