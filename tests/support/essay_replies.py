"""Scripted replies for the essay graph, computed from its prompts."""

import json
import re
from pathlib import Path

from tests.support.fact_replies import script_facts

EXAMPLES = Path(__file__).parents[2] / "examples"
ESSAY = (EXAMPLES / "later-start.txt").read_text().strip()
GOOD_ESSAY = (EXAMPLES / "city-trees.txt").read_text().strip()
QUESTION = "Should secondary schools start later in the morning?"
APPROVAL = {"objections": []}


def synthesis(share=0.75, **changes):
    """Marks every criterion of the prompt's rubric at that share of its scale."""

    def reply(prompt):
        scales = re.findall(r"^Criterion (\d+): .*\(score ([\d.]+) to ([\d.]+)\)", prompt, re.MULTILINE)
        cited = [2 if "\n[2] " in prompt else 1]  # some real essays have no full stop
        marks = [
            {
                "criterion": int(number),
                "reason": "The opening takes a position, and most paragraphs serve it.",
                "sentences": cited,
                "score": float(low) + share * (float(high) - float(low)),
            }
            for number, low, high in scales
        ]
        strengths = [{"text": "Your opening gives the reader a clear position.", "sentences": [1]}]
        steps = [{"text": "Answer the strongest objection before you conclude.", "sentences": cited}]
        return {"marks": marks, "strengths": strengths, "next_steps": steps, "reworded": [], **changes}

    return reply


def objection(part="step 1", kind="vague", blocking=True, message="Say which objection is meant."):
    return {"objections": [{"part": part, "kind": kind, "message": message, "blocking": blocking}]}


def ever_changing():
    """A writer whose every draft differs from its last."""

    def reply(prompt):
        tries = re.search(r"conclude( again)*\.", prompt)
        text = f"Answer the objection before you conclude{' again' * (tries[0].count('again') + 1 if tries else 0)}."
        return synthesis(next_steps=[{"text": text, "sentences": [2]}])(prompt)

    return reply


def script_essay(server):
    note = {"sentence": 2, "words": "", "topic": "Unsupported claim", "message": "Say how you know this."}
    server.on("LanguageNotes", {"notes": []})
    server.on("LogicNotes", {"summary": "It argues one side.", "notes": [note], "resolved": []})
    server.on("Synthesis", synthesis())
    server.on("Critique", APPROVAL)
    server.on("ReviewAnswer", {"answer": "Your main claims have support, but not all of them.", "sentences": [2]})
    script_facts(server)


def script_written(server, example):
    """The model-written replies for one of the example essays, on the example rubric."""
    replies = json.loads((Path(__file__).parents[1] / "graphs" / "essay" / "replies" / f"{example}.json").read_text())
    for schema, reply in replies.items():
        server.on(schema, reply)
    return replies


def script_escalation(server):
    server.on("Synthesis", ever_changing())
    server.on("Critique", objection())
