"""`rubricate demo`."""

import shutil
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.console import warn
from bot.cli.serve import serving
from storage.errors import Refused


def demo(port: Annotated[int, typer.Option(help="The page's port; 0 picks a free one.")] = 8765) -> None:
    """Try the app on an example class in a local workspace, with no token and no key."""
    from bot.demo.guide import show_guide
    from bot.demo.playback import Playback
    from bot.demo.term import Stopped, Term
    from bot.sandbox import Sandbox
    from bot.services import model_of
    from bot.settings import load_settings

    usual, playback = load_settings(), Playback()
    try:
        sandbox = Sandbox(port=port).__enter__()
    except OSError:
        raise Refused(f"Port {port} is in use. Choose another with --port.") from None
    term = Term(sandbox)
    folder = Path(tempfile.mkdtemp(prefix="rubricate-demo-"))  # whose records must not outlive the workspace
    warn("Starting. The first run downloads a small embedding model.")
    with serving(term.settings(usual, folder), stand_in=playback.model_for) as stopped:
        try:
            term.is_stopped = stopped.is_set
            term.set_up()
            has_own_model = model_of(usual) is not None
            playback.is_on = not has_own_model
            show_guide(sandbox, has_own_model)
            print(sandbox.transcript(term.threads["Student One"]), end="\n\n")
            print(f"The demo workspace is at {sandbox.url} (Ctrl-C stops it).", flush=True)
            stopped.wait()
        except Stopped:
            pass
        finally:
            shutil.rmtree(folder, ignore_errors=True)
