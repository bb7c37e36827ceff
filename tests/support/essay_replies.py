"""Scripted replies for the essay graph, computed from its prompts."""

import re
from pathlib import Path

from tests.support.fact_replies import script_facts

EXAMPLES = Path(__file__).parents[2] / "examples"
ESSAY = (EXAMPLES / "later-start.txt").read_text().strip()
GOOD_ESSAY = (EXAMPLES / "city-trees.txt").read_text().strip()
QUESTION = "Should secondary schools start later in the morning?"
SUMMARY = "You argue one side with care. What holds it back most is that nobody disagrees with you."
PROGRESS = "Your reasons are easier to follow than in the last draft."
ACTION = "Answer the strongest objection before you conclude."
CLOSING = "You are close, so start with the objection."
PROPOSED = ["Ask what each figure shows.", "Leave commas alone."]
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
        kept = {"sentence": 1, "words": "", "text": "Your opening gives the reader a clear position."}
        letter = {"summary": SUMMARY, "keep": [kept], "changes": [change(sentence=cited[0])], "closing": CLOSING}
        return {"progress": PROGRESS, "marks": marks, **letter, **changes}

    return reply


def change(action=ACTION, sentence=2, **more):
    said = {"title": "Face the other side", "criterion": 1, "why": "A doubter is not yet met.", "action": action}
    return {"sentence": sentence, "words": "", **said, **more}


def slip(*places, topic="Word choice", message="Check this word."):
    """A note on language, at places that are each a sentence's number and some of its words."""
    return {"topic": topic, "places": [{"sentence": n, "words": words} for n, words in places], "message": message}


def objection(part="step 1", kind="vague", blocking=True, message="Say which objection is meant."):
    return {"objections": [{"part": part, "kind": kind, "message": message, "blocking": blocking}]}


def ever_changing():
    """A writer whose every draft differs from its last."""

    def reply(prompt):
        tries = re.search(r"conclude( again)*\.", prompt)
        text = f"Answer the objection before you conclude{' again' * (tries[0].count('again') + 1 if tries else 0)}."
        return synthesis(changes=[change(text)])(prompt)

    return reply


def script_essay(server):
    note = {"sentence": 2, "title": "Unsupported claim", "message": "Say how you know this."}
    server.on("LanguageNotes", {"notes": []})
    server.on("LogicNotes", {"summary": "It argues one side.", "notes": [note]})
    server.on("Synthesis", synthesis())
    server.on("Critique", APPROVAL)
    server.on("ReviewAnswer", {"answer": "Your main claims have support, but not all of them.", "sentences": [2]})
    server.on("ProposedGuidance", {"lines": PROPOSED, "voice": [1, 2, 3]})
    script_facts(server)


def script_escalation(server):
    server.on("Synthesis", ever_changing())
    server.on("Critique", objection())
