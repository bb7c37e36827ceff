"""`rubricate demo`."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.console import warn
from bot.cli.serve import serving
from storage.errors import Refused

STUDENT, TEACHERS_CHANNEL = "USTUDENT1", "CTEACHERS"
QUESTION = "Question: Should secondary schools start later in the morning?"
FILE_SECONDS = 5


def demo(port: Annotated[int, typer.Option(help="The page's port; 0 picks a free one.")] = 8765) -> None:
    """Try the app on an example class in a local workspace, with no token and no key."""
    from pydantic import SecretStr

    from bot import manifest
    from bot.demo.script import Script
    from bot.demo.term import Stopped, Term
    from bot.sandbox import Sandbox
    from bot.services import model_of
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
            "deletions_file": folder / "deletions",
            "database_url": None,
            "chroma_url": None,
        }
    )
    warn("Starting. The first run downloads a small embedding model.")
    with Script() as script, serving(settings, stand_in=script.model_for) as stopped:
        try:
            sandbox.wait_connected()
            term, own_model = Term(sandbox, stopped.is_set), model_of(settings) is not None
            term.set_work(QUESTION.removeprefix("Question: "), TEACHERS_CHANNEL)
            term.hand_in()
            script.playing = not own_model
            term.show_guide(own_model)
            sent = term.threads[STUDENT]
            with suppress(TimeoutError):  # for the marked-up Word file
                sandbox.wait_until(lambda: sandbox.thread(sent.channel, sent.ts)[-1].files, FILE_SECONDS)
            print(
                f"{sandbox.transcript(sent)}\n\nThe demo workspace is at {sandbox.url} (Ctrl-C stops it).", flush=True
            )
            stopped.wait()
        except Stopped:
            pass
        finally:
            shutil.rmtree(folder, ignore_errors=True)
