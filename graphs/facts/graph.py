"""The fact checker's wiring: find_claims, then check_claim for each batch of claims at once, then write_report."""

from functools import cache

from langchain_core.runnables import RunnableConfig
from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from graphs.claims import FactReport
from graphs.facts import nodes
from graphs.facts.research import Research
from graphs.facts.state import FactInput, FactOutput, FactState

_BATCHES_AT_ONCE = 8


@cache
def build() -> CompiledStateGraph[FactState, Research, FactInput, FactOutput]:
    graph = StateGraph(FactState, Research, input_schema=FactInput, output_schema=FactOutput)
    graph.add_node("find_claims", nodes.find_claims)
    graph.add_node("check_claim", nodes.check_claim)
    graph.add_node("write_report", nodes.write_report)
    graph.add_edge(START, "find_claims")
    graph.add_conditional_edges("find_claims", nodes.each_claim, ["check_claim", "write_report"])
    graph.add_edge("check_claim", "write_report")
    # No checkpoints of its own: after a crash, the calls that had finished come from the cache.
    return graph.compile(checkpointer=False, name="facts")


def check_facts(document_id: str, research: Research, earlier: FactReport | None = None) -> FactReport:
    """Check a stored essay's claims. `earlier` is the report on its last draft. Failures are reported, not raised."""
    inputs = FactInput(document_id=document_id, earlier=(earlier or FactReport()).model_dump())
    # Its own thread id keeps it from inheriting the calling graph's checkpoint settings, which would crash it.
    config: RunnableConfig = {"configurable": {"thread_id": "facts"}, "max_concurrency": _BATCHES_AT_ONCE}
    output = build().invoke(inputs, config, context=research)
    return FactReport.model_validate(output["report"])
