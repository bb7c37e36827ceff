import pytest

from graphs.facts import Research
from tests.support.fact_replies import script_facts
from tests.support.readings import library, stocked, tavily, web

__all__ = ["library", "stocked", "tavily", "web"]


@pytest.fixture
def research(session, stocked, model_server):
    script_facts(model_server)
    return Research(session, stocked)
