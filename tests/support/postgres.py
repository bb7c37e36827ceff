"""A real PostgreSQL server on loopback, for as long as a block lasts."""

import os
import shutil
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest

from tests.support.ports import spare_port

INITDB = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)

needs_postgres = pytest.mark.skipif(not INITDB, reason="PostgreSQL is not installed")


@contextmanager
def postgres_server():
    """Yields a function that makes an empty database and returns its address. Its `down()` block is an outage."""
    user = "postgres" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    port = spare_port()
    server = f"postgresql://rubricate@127.0.0.1:{port}"

    def new_database():
        name = f"test_{uuid.uuid4().hex}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"

    with tempfile.TemporaryDirectory(prefix="rubricate-postgres-") as folder:

        def run(program, *arguments):
            command = [Path(INITDB).resolve().with_name(program), "--pgdata", "data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL, timeout=120)

        def start():
            run("pg_ctl", "start", "--log=log", f"--options=-h 127.0.0.1 -p {port} -k '' -F")

        @contextmanager
        def down():
            run("pg_ctl", "stop", "--mode=fast")
            try:
                yield
            finally:
                start()

        new_database.down = down
        if user:
            shutil.chown(folder, user)
        run("initdb", "--username=rubricate", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
        start()
        try:
            yield new_database
        finally:
            run("pg_ctl", "stop", "--mode=immediate")
