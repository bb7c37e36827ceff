"""A brief's wiring."""

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from graphs.brief.evidence import gather_evidence
from graphs.brief.red_team import red_team
from graphs.brief.state import BriefContext, BriefInput, BriefState
from graphs.brief.writer import write
from graphs.gate import Step, await_teacher
from storage.checkpoints import Saver


def build(saver: Saver) -> CompiledStateGraph[BriefState, BriefContext, BriefInput, BriefState]:
    graph = StateGraph(BriefState, BriefContext, input_schema=BriefInput)
    graph.add_node("gather_evidence", gather_evidence)
    graph.add_node("write", write)
    graph.add_node("red_team", red_team)
    graph.add_node("await_teacher", await_teacher)

    graph.add_edge(START, "gather_evidence")
    graph.add_conditional_edges("gather_evidence", _step, {"revise": "write", "finish": END})
    graph.add_conditional_edges("write", _step, {"revise": "red_team", "escalate": "await_teacher", "finish": END})
    graph.add_conditional_edges("red_team", _step, {"revise": "write", "escalate": "await_teacher", "finish": END})
    graph.add_conditional_edges("await_teacher", _step, {"revise": "write", "finish": END})
    return graph.compile(saver, name="brief")


def _step(state: BriefState) -> Step:
    return state["step"]
