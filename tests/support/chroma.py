"""A real Chroma server on loopback, for as long as a block lasts."""

import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from tests.support.ports import spare_port


@contextmanager
def chroma_server(folder):
    """Yields its address."""
    port = str(spare_port())
    command = [Path(sys.executable).with_name("chroma"), "run", "--host", "127.0.0.1", "--port", port]
    with subprocess.Popen([*command, "--path", folder], stdout=subprocess.DEVNULL) as server:
        try:
            for _ in range(300):
                with suppress(httpx.TransportError):
                    httpx.get(f"http://127.0.0.1:{port}/api/v2/heartbeat")
                    break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()
