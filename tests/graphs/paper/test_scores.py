import json
from types import SimpleNamespace

import pytest

from graphs.paper.names import is_generic
from graphs.paper.scores import score
from tests.support.shared import DATA, needs_shared


@needs_shared
def test_the_structure_scores_match_the_reference_graphs():
    graphs = [json.loads(line) for line in (DATA / "graph-scores.jsonl").read_text().splitlines()]
    assert len(graphs) == 13
    for graph in graphs:
        entities = [SimpleNamespace(**{"description": "", **entity}) for entity in graph["entities"]]
        quality = score(entities, len(graph["relationships"]), grounding=0, coverage=0, support=1)
        found = quality.model_dump(exclude={"grounding", "coverage", "support"})
        assert found == pytest.approx(graph["scores"], abs=1e-6), graph["name"]


def test_a_sum_that_is_exactly_at_the_bar_reaches_it():
    entities = [SimpleNamespace(name=f"Net{n}", type=["Method", "Task"][n % 2], description="") for n in range(5)]
    assert score(entities, 5, grounding=0, coverage=0, support=1).overall == 0.6


@pytest.mark.parametrize(
    "name", ["our method", "The Proposed Model", "it", "these approaches", "our parser", "RESULTS"]
)
def test_a_name_that_only_points_is_generic(name):
    assert is_generic(name)


@pytest.mark.parametrize(
    "name", ["A Systematic Review", "IT", "language model", "The Pile", "Theano", "Our World in Data"]
)
def test_a_name_is_not_generic_for_how_it_starts(name):
    assert not is_generic(name)
