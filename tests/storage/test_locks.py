"""The lock that keeps two processes from one piece of work."""

from contextlib import closing

import pytest

from storage.errors import Refused
from storage.records import Database
from storage.records.locks import alone


def test_a_lock_is_held_against_another_connection_until_its_block_ends(new_url):
    with closing(Database(url := new_url())) as one, closing(Database(url)) as other:
        with (
            alone(one, "essay", "Taken."),
            alone(other, "another essay", "Taken."),
            pytest.raises(Refused, match="Taken"),
            alone(other, "essay", "Taken."),
        ):
            pass

        with alone(other, "essay", "Taken."), pytest.raises(Refused), alone(one, "essay", "Taken."):
            pass
