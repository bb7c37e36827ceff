"""Load, digest, extract, define, canonicalize, save. A graph below the bar is saved too, and waits for a teacher."""

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from graphs.gate import await_teacher
from graphs.paper.define import define
from graphs.paper.digest import digest
from graphs.paper.extract import extract
from graphs.paper.outcome import canonicalize, load, save, why_exhausted
from graphs.paper.state import EXTRACTION, PaperContext, PaperState, best_round
from storage.checkpoints import Saver


def build(saver: Saver | None) -> CompiledStateGraph[PaperState, PaperContext, PaperState, PaperState]:
    graph = StateGraph(PaperState, context_schema=PaperContext)
    graph.add_node("load", load)
    graph.add_node("digest", digest)
    graph.add_node("extract", extract)
    graph.add_node("define", define)
    graph.add_node("canonicalize", canonicalize)
    graph.add_node("save", save)
    graph.add_node("await_teacher", await_teacher)

    graph.add_edge(START, "load")
    graph.add_conditional_edges("load", _after_load, ["digest", END])
    graph.add_edge("digest", "extract")
    graph.add_conditional_edges("extract", _after_extract, ["extract", "define", "canonicalize"])
    graph.add_conditional_edges("define", _after_define, ["define", "canonicalize"])
    graph.add_edge("canonicalize", "save")
    graph.add_conditional_edges("save", _after_save, ["await_teacher", END])
    graph.add_conditional_edges("await_teacher", _after_teacher, ["extract", "define", "save"])
    return graph.compile(checkpointer=saver, name="paper")


def _after_load(state: PaperState) -> str:
    return END if "paper_id" in state else "digest"


def _after_extract(state: PaperState, runtime: Runtime[PaperContext]) -> str:
    if state["step"] == "revise":
        return "extract"
    return "define" if state["step"] == "finish" and runtime.context.settings.refine else "canonicalize"


def _after_define(state: PaperState) -> str:
    return "define" if state["step"] == "revise" else "canonicalize"


def _after_save(state: PaperState) -> str:
    return END if state.get("decision") or best_round(state, EXTRACTION).passed else "await_teacher"


def _after_teacher(state: PaperState, runtime: Runtime[PaperContext]) -> str:
    if decision := state.get("decision"):
        return "define" if decision["action"] == "approve" and runtime.context.settings.refine else "save"
    return "save" if why_exhausted(state, runtime.context) else "extract"
