"""Real drafts with their instructors' comments: those that the prompts were tuned on, and twelve that were not.

SEFORA (CC BY 4.0) and ArgRewrite V.2 (Kashefi et al. 2022, CC BY 4.0).
"""

import csv
import io
import random
import re
from dataclasses import dataclass

from benchmarks.data_sets import read, sefora_question, sefora_text

CARS = (
    "You have read an article about self-driving cars. Write an op-ed for a local paper that argues for or against "
    "them. State your position, support each claim with evidence and reasoning, and answer an opposing view."
)
SHORTEST_COMMENT = 60  # words, so that the instructor has a main point
# How many first drafts come from each class and assignment. Only the class b1-c3-c1 is in both sets.
SETS = {
    "tuning": {("b1-c1-c1", "e1"): 1, ("b1-c1-c1", "e3"): 1, ("b1-c3-c1", "e1"): 1, "even writers": 1},
    "held-out": {
        ("b1-c1-c2", "e1"): 1,
        ("b1-c1-c2", "e2"): 2,
        ("b1-c1-c2", "e3"): 1,
        ("b1-c3-c1", "e2"): 2,
        ("b1-c4-c1", "e1"): 2,
        "odd writers": 4,
    },
}


@dataclass(frozen=True)
class Draft:
    name: str
    text: str
    question: str
    rubric: str  # as CSV, or empty for the default
    instructor: str
    margin: tuple[tuple[str, str], ...] = ()  # the instructor's other comments, each after the words that it is on


def drafts_in(name: str, turn: int) -> list[Draft]:
    """A set's drafts. Each turn draws from those that no earlier turn had, since a set that was looked at is spent."""
    chosen = []
    for group, number in SETS[name].items():
        drafts = sefora(*group) if isinstance(group, tuple) else argrewrite(odd=group == "odd writers")
        left = [draft for draft in drafts if len(draft.instructor.split()) >= SHORTEST_COMMENT]
        for _ in range(turn):
            drawn = random.Random(1).sample(left, number)
            left = [draft for draft in left if draft not in drawn]
        chosen += drawn
    return chosen


def argrewrite(*, odd: bool) -> list[Draft]:
    return [
        Draft(f"argrewrite-{row['writer']}", row["text"], CARS, "", row["feedback"])
        for row in read("argrewrite")
        if row.get("feedback") and int(row["writer"]) % 2 == odd
    ]


def sefora(class_name: str, assignment: str) -> list[Draft]:
    rows = [row for row in read("sefora/drafts") if (row["class"], row["assignment"]) == (class_name, assignment)]
    return [
        Draft(
            f"{class_name}-{assignment}-{row['writer']}",
            sefora_text(row),
            sefora_question(row),
            _rubric(rows),
            row["overall"] or "",
            tuple((comment["quote"] or "", comment["comment"] or "") for comment in row["comments"]),
        )
        for row in rows
        if row["stage"] == "initial"
    ]


def _rubric(rows: list[dict]) -> str:
    """The criteria that the instructor marked by, each out of its best mark in the class, rounded up to a five."""
    best: dict[str, float] = {}
    for row in rows:
        for name, mark in (row["grades"] or {}).items():
            best[name] = max(best.get(name, 0), mark if isinstance(mark, int | float) else 0)
    table = csv.writer(out := io.StringIO())
    table.writerow(("Criterion", "Description", "Points"))
    for aim, top in best.items():
        table.writerow((re.split(r"[.(]| that ", aim)[0].strip()[:140], aim, -(-top // 5) * 5 or 20))
    return out.getvalue()
