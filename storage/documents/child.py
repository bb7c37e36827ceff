"""Parsers run in reused child processes, so that a file that hangs or crashes one fails alone."""

import faulthandler
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from queue import LifoQueue, SimpleQueue
from typing import IO, Any, TypeVar

from storage.errors import Refused

T = TypeVar("T")

MEMORY = 1024**3


class ParserFailed(Exception):
    """A parser crashed, hung or ran out of memory. The message is a clause that says which."""


class Children:
    """Up to `count` processes, each started when first needed.

    They are plain interpreters: `multiprocessing` would import the whole application again in each.
    """

    def __init__(self, count: int) -> None:
        self._idle: LifoQueue[subprocess.Popen[bytes] | None] = LifoQueue()
        for _ in range(count):
            self._idle.put(None)

    def run(self, seconds: float, function: Callable[..., T], *args: object) -> T:
        child = self._idle.get()
        try:
            if child is None or child.poll() is not None:
                child = _start()
            outcome: T | Exception = _ask(child, seconds, function, args)
        finally:
            self._idle.put(child)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome


def _start() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # a parser's warnings can quote the file
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
        start_new_session=True,  # out of reach of Ctrl-C
    )


def _ask(child: subprocess.Popen[bytes], seconds: float, function: Callable[..., Any], args: object) -> Any:
    assert child.stdin and child.stdout
    started = time.monotonic()
    try:
        _send((seconds, function, args), child.stdin)
        return pickle.load(child.stdout)
    except BaseException as error:
        child.kill()  # whatever went wrong, a late answer must not reach the next caller
        with suppress(OSError, ValueError):
            child.communicate()
        child.wait()
        if not isinstance(error, OSError | EOFError | pickle.UnpicklingError):
            raise
        late = time.monotonic() - started >= seconds
        raise ParserFailed(f"it took over {seconds:g} seconds" if late else "it seems to be damaged") from None


def _send(message: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def serve() -> None:
    """Runs each job that the parent sends, and sends back its outcome."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints stays out of the answers
    jobs: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=(jobs,), daemon=True).start()
    while True:
        seconds, function, args = jobs.get()
        faulthandler.dump_traceback_later(seconds, exit=True)  # a watchdog that needs no turn from the interpreter
        outcome = _attempt(function, args)
        faulthandler.cancel_dump_traceback_later()
        _send(outcome, answers)


def _listen(jobs: SimpleQueue[Any]) -> None:
    """Queues the parent's jobs. The pipe closes when the parent dies, however it dies, and the child goes too."""
    try:
        while True:
            jobs.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _attempt(function: Callable[..., object], args: tuple[object, ...]) -> object:
    try:
        return function(*args)
    except Refused as refusal:
        return refusal
    except MemoryError:
        return ParserFailed("it needs too much memory")
    except Exception:
        return ParserFailed("it seems to be damaged")
