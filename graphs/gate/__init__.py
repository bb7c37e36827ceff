"""The quality loop that every workflow goes through."""

from graphs.gate.drive import Outcome, drive
from graphs.gate.nodes import GateState, await_teacher, close_round, close_unchanged, rounds_of
from graphs.gate.rules import PROFILES, Decision, Issue, Policy, Round, Step, Stop, best, exhausted

__all__ = [
    "PROFILES",
    "Decision",
    "GateState",
    "Issue",
    "Outcome",
    "Policy",
    "Round",
    "Step",
    "Stop",
    "await_teacher",
    "best",
    "close_round",
    "close_unchanged",
    "drive",
    "exhausted",
    "rounds_of",
]
