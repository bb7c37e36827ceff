"""A short run of `python -m benchmarks.fuzz`."""

from collections import Counter

import pytest

from storage.errors import Refused
from tests.support.fuzz import SEEDS, attempt, case


@pytest.mark.parametrize("kind", SEEDS)
def test_a_damaged_file_gives_a_result_or_a_refusal(kind, no_model):
    outcomes = Counter()
    for seed in range(24):
        try:
            attempt(kind, *case(SEEDS[kind], seed), no_model)
            outcomes["read"] += 1
        except Refused:
            outcomes["refused"] += 1
    assert outcomes["read"] and outcomes["refused"]
