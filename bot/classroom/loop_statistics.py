"""How the quality loops are doing."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import mean
from typing import Any

from sqlalchemy import select

from bot.classroom.cases import PAUSES
from graphs.gate import Round
from storage.records import Database
from storage.records.runs import Case, Run


def loop_health(db: Database) -> list[dict[str, Any]]:
    """Return the figures for each kind of run that has any rounds."""
    escalated = set(db.all(select(Case.run_id).where(Case.kind.in_(PAUSES))))
    kinds: dict[str, list[tuple[list[Round], bool]]] = {}
    with db.read() as session:
        for run in session.scalars(select(Run).execution_options(yield_per=100)):
            if rounds := [Round.model_validate(entry) for entry in run.result.get("rounds", [])]:
                kinds.setdefault(run.kind, []).append(
                    (rounds, run.id in escalated or run.result["status"] == "escalated")
                )
    return [{"kind": kind, **_health(runs)} for kind, runs in sorted(kinds.items())]


def _health(runs: Sequence[tuple[list[Round], bool]]) -> dict[str, Any]:
    reached = Counter(r.number for rounds, _ in runs for r in rounds if r.score is not None)
    passed = Counter(r.number for rounds, _ in runs for r in rounds if r.passed)
    retries = [(a, b) for rounds, _ in runs for a, b in pairwise(rounds) if a.stage == b.stage]
    return {
        "runs": len(runs),
        "attempts_a_run": round(mean(len(rounds) for rounds, _ in runs), 2),
        "pass_rate_by_round": {number: round(passed[number] / reached[number], 2) for number in sorted(reached)},
        "retries": len(retries),
        "retries_that_helped": sum(b.merit > a.merit for a, b in retries),
        "escalations": sum(escalated for _, escalated in runs),
        "seconds_a_run": round(mean(sum(r.seconds for r in rounds) for rounds, _ in runs), 1),
        "tokens_a_run": round(mean(sum(r.tokens for r in rounds) for rounds, _ in runs)),
    }
