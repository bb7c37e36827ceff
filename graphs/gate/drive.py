"""Running a checkpointed graph so that running it again is always safe."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command

from graphs.gate.rules import Decision

MAX_STEPS = 100
MAX_BRANCHES = 32


@dataclass(frozen=True)
class Outcome:
    """A run's state when it ended or paused."""

    state: Any
    paused: bool


def drive(
    graph: CompiledStateGraph[Any, Any, Any, Any],
    thread: str,
    inputs: Mapping[str, Any],
    context: object,
    decision: Decision | None = None,
    on_node: Callable[[str, Any], None] = lambda name, update: None,
) -> Outcome:
    """Starts a run, carries on after a crash, or answers its pause, until it ends or pauses.

    A `thread` holds one run.
    """
    config: RunnableConfig = {
        "configurable": {"thread_id": thread},
        "recursion_limit": MAX_STEPS,
        "max_concurrency": MAX_BRANCHES,
    }
    saved = graph.get_state(config)
    entry: Any = None if saved.created_at else inputs
    if saved.interrupts:
        pause = saved.interrupts[0]
        # A decision replayed after a crash must not answer the next loop's question.
        if decision is None or decision.loop != pause.value["loop"]:
            return Outcome(saved.values, paused=True)
        entry = Command(resume={pause.id: decision.model_dump(mode="json")})
    for updates in graph.stream(entry, config, context=context, stream_mode="updates", durability="sync"):
        for name, update in updates.items():
            if not name.startswith("__"):
                on_node(name, update)
    saved = graph.get_state(config)
    return Outcome(saved.values, paused=bool(saved.interrupts))
