"""The gate's part in a graph: closing a round, and the pause."""

import json
import logging
from collections.abc import Sequence
from typing import Any, TypedDict

from langgraph.config import get_config
from langgraph.types import interrupt
from langsmith import get_current_run_tree

from graphs.gate.rules import Decision, Issue, Policy, Round, Step, Stop, next_step
from graphs.model import Usage

log = logging.getLogger("rubricate.gate")


class GateState(TypedDict, total=False):
    """JSON-shaped, and with no reducers: each round holds its own issues."""

    rounds: list[dict[str, Any]]
    loop: int
    guidance: str
    step: Step
    stop: Stop | None
    decision: dict[str, Any] | None


def rounds_of(state: GateState) -> list[Round]:
    return [Round.model_validate(entry) for entry in state.get("rounds", [])]


def close_round(
    state: GateState,
    policy: Policy,
    usage: Usage,
    *,
    draft: dict[str, Any],
    score: float,
    issues: Sequence[Issue],
    can_differ: bool = True,
    stage: str = "",
) -> GateState:
    """Record a checked draft, and decide what happens next."""
    rounds, loop = rounds_of(state), state.get("loop", 0)
    earlier = [r for r in rounds if (r.loop, r.stage) == (loop, stage)]
    still_open = {(issue.kind, issue.part) for issue in issues}
    closed = Round(
        number=len(rounds) + 1,
        loop=loop,
        stage=stage,
        score=round(score, 4),
        bar=policy.bar_after(len(earlier)),
        issues=list(issues),
        fixed=[issue for r in earlier[-1:] for issue in r.issues if (issue.kind, issue.part) not in still_open],
        draft=draft,
        **usage.model_dump(),
    )
    step, stop = next_step([*rounds, closed], policy, can_differ)
    _report(closed, step, stop)
    return {"rounds": [*state.get("rounds", []), closed.model_dump(mode="json")], "step": step, "stop": stop}


def await_teacher(state: GateState) -> GateState:
    """Pause. This node runs again from its top on resuming, so it does nothing else."""
    loop = state.get("loop", 0)
    decision = Decision.model_validate(interrupt({"loop": loop}))
    if decision.action == "send_back":
        return {"step": "revise", "stop": None, "loop": loop + 1, "guidance": decision.note, "decision": None}
    return {"step": "finish", "decision": decision.model_dump(mode="json")}


def _report(closed: Round, step: Step, stop: Stop | None) -> None:
    # Issues go by kind alone: their messages can quote the essay.
    entry = {
        "thread": get_config().get("configurable", {}).get("thread_id"),
        "round": closed.number,
        **closed.model_dump(include={"stage", "score", "bar", "seconds", "tokens"}),
        "issues": [{"kind": issue.kind, "blocking": issue.blocking} for issue in closed.issues],
        "next": step,
        "stop": stop,
    }
    log.info(json.dumps(entry))
    if trace := get_current_run_tree():
        trace.add_metadata(entry)
