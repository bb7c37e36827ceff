import os
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from storage.documents.child import MEMORY, Children, ParserFailed


@pytest.fixture(scope="module")
def children():
    return Children(2)


def test_a_child_is_reused(children):
    assert children.run(10, os.getpid) == children.run(10, os.getpid) != os.getpid()


@pytest.mark.parametrize(
    ("seconds", "job", "cause"),
    [
        (0.3, (re.match, "(a+)+b", "a" * 60), "took over 0.3 seconds"),
        (60, (os._exit, 1), "damaged"),
        (60, (int, "not a number"), "damaged"),
        pytest.param(
            60,
            (bytearray, 2 * MEMORY),
            "too much memory",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="memory is capped on Linux only"),
        ),
    ],
)
def test_a_parser_that_hangs_or_crashes_fails_alone(children, seconds, job, cause):
    with ThreadPoolExecutor() as pool:
        others = pool.map(lambda n: children.run(60, abs, -n), range(20))
        with pytest.raises(ParserFailed, match=cause):
            children.run(seconds, *job)
        assert list(others) == list(range(20))
    assert children.run(60, abs, -1) == 1


def test_a_busy_child_dies_with_its_parent():
    script = (
        "import os, time; from storage.documents.child import Children; children = Children(1);"
        "print(children.run(60, os.getpid), flush=True); children.run(600, time.sleep, 600)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        time.sleep(0.2)
        parent.send_signal(signal.SIGKILL)
    deadline = time.monotonic() + 20
    while is_alive(child) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not is_alive(child)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
