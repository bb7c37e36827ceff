"""The loop always ends, and keeps its best round."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, StateGraph

from graphs.clients.model import Usage
from graphs.gate import Decision, GateState, Issue, Policy, await_teacher, best, close_round, drive, rounds_of

BLOCKER = Issue(kind="range", part="mark 1", message="Out of range.", blocking=True)
FAILING = [(0.0, True, 0)]

policies = st.builds(
    Policy,
    revisions=st.integers(0, 14),
    bar=st.floats(0, 1),
    teacher=st.booleans(),
    max_tokens=st.integers(1, 3000),
)
attempts = st.lists(st.tuples(st.floats(0, 1), st.booleans(), st.integers(0, 500)), min_size=1, max_size=12)


def loop_over(scripted, policy):
    """The smallest workflow on the gate: each attempt is a score, whether it is blocked, and its tokens."""

    def attempt(state):
        number = len(rounds_of(state))
        score, blocked, tokens = scripted[number % len(scripted)]
        issues = [BLOCKER] * blocked
        return close_round(state, policy, Usage(tokens=tokens), draft={"n": number}, score=score, issues=issues)

    routes = {"revise": "attempt", "escalate": "await_teacher", "finish": END}
    graph = StateGraph(GateState)
    graph.add_node("attempt", attempt)
    graph.add_node("await_teacher", await_teacher)
    graph.add_edge(START, "attempt")
    for node in ("attempt", "await_teacher"):
        graph.add_conditional_edges(node, lambda state: state["step"], routes)
    return graph.compile(InMemorySaver())


def run(graph, decision=None):
    return drive(graph, "thread", {"loop": 0}, None, decision)


@given(attempts, policies)
def test_any_loop_ends_within_its_caps_and_keeps_its_best_round(scripted, policy):
    end = run(loop_over(scripted, policy))
    *earlier, last = rounds = rounds_of(end.state)
    kept = best(rounds)

    assert len(rounds) <= min(policy.revisions + 1, 10)
    assert sum(r.tokens for r in earlier) < policy.max_tokens
    assert not any(r.passed for r in earlier)
    assert end.paused == (policy.teacher and not last.passed)
    assert kept.blocked == all(r.blocked for r in rounds)
    assert kept == last if last.passed else all(kept.score >= r.score for r in rounds if r.blocked == kept.blocked)


def test_the_round_that_passed_is_kept_over_one_that_scored_as_well():
    assert best(rounds_of(run(loop_over([(0.88, False, 0)], Policy())).state)).number == 2


def test_the_bar_falls_and_a_blocking_issue_fails_any_score():
    rounds = rounds_of(run(loop_over([(1.0, True, 0), (0.75, False, 0), (0.7, False, 0)], Policy())).state)

    assert [(r.bar, r.passed) for r in rounds] == [(0.9, False), (0.8, False), (0.7, True)]
    assert [r.fixed for r in rounds] == [[], [BLOCKER], []]
    assert [r.issues for r in rounds] == [[BLOCKER], [], []]


def test_a_paused_run_stays_paused_until_its_own_loop_is_answered():
    graph = loop_over(FAILING, Policy(revisions=0))
    send_back = Decision(action="send_back", by="T", note="Again.")
    assert run(graph).paused and len(run(graph).state["rounds"]) == 1

    run(graph, send_back)
    replayed = run(graph, send_back)

    assert replayed.paused
    assert [(r.loop, r.bar) for r in rounds_of(replayed.state)] == [(0, 0.9), (1, 0.9)]
    assert not run(graph, Decision(action="approve", by="T", loop=1)).paused


def test_a_crashed_run_goes_on_from_its_last_round():
    class Crashing(list):
        crashed = False

        def __getitem__(self, index):
            if index == 1 and not self.crashed:
                self.crashed = True
                raise OSError
            return super().__getitem__(index)

    graph = loop_over(Crashing([(0.1, False, 0), (1.0, False, 0)]), Policy())
    with pytest.raises(OSError):
        run(graph)

    assert [r.score for r in rounds_of(run(graph).state)] == [0.1, 1.0]
