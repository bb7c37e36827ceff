"""The review graph.

screen ─┬─ language ─┬─ synthesize ─ red_team ─┬─ (end)
        ├─ logic ────┤                 ▲       ├─ resolve_citations ─┐
        ├─ rubric ───┤                 │       ├─ recheck_facts ─────┤
        ├─ facts ────┘                 │       ├─ await_teacher ─────┤
        ├─ sources                     └─────── revise ◀─────────────┘
        └─ concern
"""

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from graphs.essay import analysts, fact_checks, red_team, screening, source_checks, writer
from graphs.essay.state import EssayContext, EssayInput, EssayState
from graphs.gate import await_teacher, rounds_of
from storage.checkpoints import Saver

BRANCHES = {
    "language": analysts.language,
    "logic": analysts.logic,
    "rubric": analysts.rubric,
    "facts": fact_checks.check,
}
REPAIRS = {"citation": "resolve_citations", "factual": "recheck_facts"}


def build(saver: Saver) -> CompiledStateGraph[EssayState, EssayContext, EssayInput, EssayState]:
    graph = StateGraph(EssayState, EssayContext, input_schema=EssayInput)
    graph.add_node("screen", screening.screen)
    for name, branch in BRANCHES.items():
        graph.add_node(name, branch)
        graph.add_edge("screen", name)
    # These two end with the others, but are not in their join, which is stored under its members' names.
    for name, check in (("sources", source_checks.check), ("concern", screening.look_for_concern)):
        graph.add_node(name, check)
        graph.add_edge("screen", name)
    graph.add_node("synthesize", writer.synthesize)
    graph.add_node("red_team", red_team.check)
    graph.add_node("resolve_citations", fact_checks.resolve_citations)
    graph.add_node("recheck_facts", fact_checks.recheck_facts)
    graph.add_node("revise", writer.revise)
    graph.add_node("await_teacher", await_teacher)

    graph.add_edge(START, "screen")
    graph.add_edge(list(BRANCHES), "synthesize")
    graph.add_edge("synthesize", "red_team")
    graph.add_conditional_edges("red_team", _after_round, [*REPAIRS.values(), "revise", "await_teacher", END])
    graph.add_conditional_edges("resolve_citations", _after_citations, ["recheck_facts", "revise"])
    graph.add_edge("recheck_facts", "revise")
    graph.add_conditional_edges("revise", _after_revision, ["red_team", "await_teacher", END])
    graph.add_conditional_edges("await_teacher", _after_teacher, ["revise", END])
    return graph.compile(saver, name="essay")


def was_skipped(node: str, update: EssayState) -> bool:
    """Whether a branch ended without having been able to do its job."""
    if node == "facts":
        return not update["facts"]["basis"]
    return node in ("language", "logic") and bool(update.get("language", update.get("logic", {})).get("skipped"))


def _after_round(state: EssayState) -> str:
    if state["step"] != "revise":
        return _leave(state)
    return next((node for kind, node in REPAIRS.items() if kind in _open_kinds(state)), "revise")


def _after_citations(state: EssayState) -> str:
    return "recheck_facts" if "factual" in _open_kinds(state) else "revise"


def _after_revision(state: EssayState) -> str:
    return "red_team" if state["step"] == "revise" else _leave(state)


def _after_teacher(state: EssayState) -> str:
    return "revise" if state["step"] == "revise" else END


def _leave(state: EssayState) -> str:
    seen = state.get("loop") or state["submission"].get("cleared")
    unseen_suspicion = (state["suspicion"] or state["logic"]["instructions"]) and not seen
    return "await_teacher" if state["step"] == "escalate" or unseen_suspicion else END


def _open_kinds(state: EssayState) -> set[str]:
    return {issue.kind for issue in rounds_of(state)[-1].issues}
