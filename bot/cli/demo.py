"""`rubricate demo`."""

import shutil
import tempfile
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.console import warn
from bot.cli.serve import serving
from storage.errors import Refused

EXAMPLES = files("bot") / "examples"
STUDENT, TEACHERS_CHANNEL = "USTUDENT1", "CTEACHERS"
QUESTION = "Question: Should secondary schools start later in the morning?"
FILE_SECONDS = 5


def demo(port: Annotated[int, typer.Option(help="The page's port; 0 picks a free one.")] = 8765) -> None:
    """Try the app in a local workspace, with no token and no key."""
    from pydantic import SecretStr

    from bot import manifest
    from bot.sandbox import Sandbox
    from bot.services import TERMINAL, connect
    from bot.settings import load_settings

    # The workspace lives in memory, so its records must not mix with a real one's, nor outlive it.
    folder = Path(tempfile.mkdtemp(prefix="rubricate-demo-"))
    try:
        sandbox = Sandbox(port=port).__enter__()
    except OSError:
        raise Refused(f"Port {port} is in use. Choose another with --port.") from None
    sandbox.commands = manifest.commands()
    settings = load_settings().model_copy(
        update={
            "slack_api_url": sandbox.api_url,
            "slack_bot_token": SecretStr(sandbox.bot_token),
            "slack_app_token": SecretStr(sandbox.app_token),
            "teachers": tuple(sandbox.teacher_ids),
            "teachers_channel": TEACHERS_CHANNEL,
            "data_dir": folder,
            "database_url": None,
            "chroma_url": None,
        }
    )
    warn("Starting. The first run downloads a small embedding model.")
    with connect(settings) as services:
        services.library.add_file("Sleep and the school day.md", (EXAMPLES / "reading.md").read_bytes(), owner=TERMINAL)
    with serving(settings) as stopped:
        sandbox.wait_connected()
        sent = sandbox.send(STUDENT, QUESTION, files=[("later-start.txt", (EXAMPLES / "later-start.txt").read_bytes())])

        def wait_for_replies(replies: int, seconds: float) -> None:
            with suppress(TimeoutError):
                sandbox.wait_until(
                    lambda: stopped.is_set() or len(sandbox.thread(sent.channel, sent.ts)) > replies, seconds
                )

        wait_for_replies(2, settings.run_seconds)  # the receipt, and the review or why there is none
        wait_for_replies(3, FILE_SECONDS)
        print(
            sandbox.transcript(sent),
            f"\nThe demo workspace is at {sandbox.url} (Ctrl-C stops it).",
            sep="\n",
            flush=True,
        )
        stopped.wait()
        shutil.rmtree(folder, ignore_errors=True)
