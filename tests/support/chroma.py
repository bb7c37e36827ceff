"""A real Chroma server on loopback, for as long as a block lasts."""

import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from storage.library.vectors import server_answers
from tests.support.ports import spare_port
from tests.support.processes import START_SECONDS


@contextmanager
def chroma_server(folder):
    """Yields its address."""
    port = str(spare_port())
    command = [Path(sys.executable).with_name("chroma"), "run", "--host", "127.0.0.1", "--port", port]
    with subprocess.Popen([*command, "--path", folder], stdout=subprocess.DEVNULL) as server:
        try:
            url, give_up = f"http://127.0.0.1:{port}", time.monotonic() + START_SECONDS
            while not server_answers(url):
                assert server.poll() is None, f"Chroma's server ended with code {server.returncode}."
                assert time.monotonic() < give_up, "Chroma's server did not start."
                time.sleep(0.2)
            yield url
        finally:
            server.kill()
