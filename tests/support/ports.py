"""A port for a server that cannot be handed an open socket."""

import random
import socket
from contextlib import suppress

# Below those that the system gives out, where any connection or server could take it before ours has started.
UNASSIGNED = range(10_000, 32_768)


def spare_port():
    while True:
        port = random.SystemRandom().choice(UNASSIGNED)  # not the seeded dice, which every test process shares
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
