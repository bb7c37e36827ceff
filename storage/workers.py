"""Which workers are alive, as PostgreSQL sees it: each holds a lock for as long as its connection lasts."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psycopg
from psycopg.conninfo import make_conninfo
from psycopg.pq import PGconn, Ping
from tenacity import Retrying, retry_if_result, stop_after_delay, wait_fixed

from storage.downloads import Unreachable
from storage.errors import Refused

_CHECK = 1  # seconds between a worker's checks that it still has its lock
_RETURN = 10  # seconds in which every live worker has taken its lock again, after the server has started
_VANISHED = 20  # and in which the server has noticed that a machine went without closing its connection
_WATCHFUL = """
    SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 5;
    SET tcp_user_timeout = 15000
"""


def require_answer(url: str) -> None:
    """Raises `Unreachable` unless the server answers. One that turns down the password has answered."""
    if PGconn.ping(make_conninfo(url, connect_timeout=5).encode()) in (Ping.NO_RESPONSE, Ping.REJECT):
        raise Unreachable("The database of RUBRICATE_DATABASE_URL could not be reached.")


@contextmanager
def living(url: str, worker: str, refusal: str) -> Iterator[None]:
    """Holds a worker's name until the block ends, through any restart of the server. Refuses if another holds it."""
    # The last holder may be a machine that has gone, whose lock the server has not yet let go of.
    claiming = Retrying(
        retry=retry_if_result(lambda held: held is None),
        stop=stop_after_delay(_VANISHED),
        wait=wait_fixed(_CHECK),
        retry_error_callback=lambda _: None,
    )
    if not (connection := claiming(_claim, url, worker)):
        raise Refused(refusal)
    ended = threading.Event()

    def keep(held: psycopg.Connection | None) -> None:
        while not ended.wait(_CHECK):
            with suppress(psycopg.Error):
                if held and not held.closed:
                    held.execute("SELECT 1")
                else:
                    held = _claim(url, worker)
        if held:
            held.close()

    keeper = threading.Thread(target=keep, args=(connection,), name="alive", daemon=True)
    keeper.start()
    try:
        yield
    finally:
        ended.set()
        keeper.join(_CHECK)


@contextmanager
def dead(url: str, worker: str, refusal: str) -> Iterator[None]:
    """Refuses if the worker is alive, and otherwise keeps it from starting until the block ends."""
    with psycopg.connect(url) as connection:
        [(uptime,)] = connection.execute("SELECT extract(epoch FROM now() - pg_postmaster_start_time())")
    time.sleep(max(_RETURN - float(uptime), 0))
    if not (claim := _claim(url, worker)):
        raise Refused(refusal)
    with claim:
        yield


def _claim(url: str, worker: str) -> psycopg.Connection | None:
    """Returns a connection that holds the worker's lock, or None if another holds it."""
    connection = psycopg.connect(url, autocommit=True, connect_timeout=5, tcp_user_timeout=5000)
    connection.execute(_WATCHFUL)
    if connection.execute("SELECT 1 WHERE pg_try_advisory_lock(hashtext('worker'), hashtext(%s))", [worker]).fetchone():
        return connection
    connection.close()
    return None
