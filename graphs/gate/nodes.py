"""The gate's part in a graph: closing a round, and the pause."""

import json
import logging
from collections.abc import Sequence
from typing import Any, TypedDict

from langgraph.config import get_config
from langgraph.types import interrupt
from langsmith import get_current_run_tree

from graphs.clients.model import Usage
from graphs.gate.rules import Decision, Issue, Policy, Round, Step, Stop, next_step

log = logging.getLogger("rubricate.gate")


class GateState(TypedDict, total=False):
    """The gate's part of a graph's state. It is JSON-shaped and has no reducers: each round holds its own issues."""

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
    score: float | None,
    issues: Sequence[Issue],
    can_differ: bool = True,
    stage: str = "",
    changed: Sequence[str] = (),
    mend_minor: bool = False,
) -> GateState:
    """Records a checked draft as a round, and decides what happens next."""
    rounds, loop = rounds_of(state), state.get("loop", 0)
    earlier = [r for r in rounds if (r.loop, r.stage) == (loop, stage)]
    still_open = {(issue.kind, issue.part) for issue in issues}
    closed = Round(
        number=len(rounds) + 1,
        loop=loop,
        stage=stage,
        score=score and round(score, 4),
        bar=policy.bar_after(len(earlier)),
        issues=list(issues),
        fixed=[issue for r in earlier[-1:] for issue in r.issues if (issue.kind, issue.part) not in still_open],
        changed=list(changed),
        draft=draft,
        **usage.model_dump(),
    )
    step, stop = next_step([*rounds, closed], policy, can_differ, mend_minor)
    _report(closed, step, stop)
    return {"rounds": [*state.get("rounds", []), closed.model_dump(mode="json")], "step": step, "stop": stop}


def close_unchanged(state: GateState, policy: Policy, usage: Usage) -> GateState:
    """Ends a loop whose revision changed nothing. That is no new round, so the last one bears its cost."""
    *earlier, last = rounds_of(state)
    last = last.model_copy(update={name: getattr(last, name) + spent for name, spent in usage})
    step, stop = next_step([*earlier, last], policy, can_differ=False)
    if last.meets(policy.bar_after(policy.revisions)):  # as good as what would pass at the cap: no case for a teacher
        step = "finish"
    _report(last, step, stop)
    return {"rounds": [*state["rounds"][:-1], last.model_dump(mode="json")], "step": step, "stop": stop}


def await_teacher(state: GateState) -> GateState:
    """Pauses the run for a teacher's decision.

    This node runs again from its top on resuming, so it does nothing else.
    """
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
