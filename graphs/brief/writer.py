"""Writing a brief from its evidence, and revising it."""

import re

from langgraph.runtime import Runtime

from graphs.brief.state import BriefContext, BriefDraft, BriefSentence, BriefState, passages_of
from graphs.clients.model_errors import ModelError
from graphs.facts.research import listed
from graphs.gate import best, exhausted, rounds_of
from graphs.prompts import prompt, tagged
from storage.errors import Refused

LONGEST_QUESTION = 1000
MOST_SENTENCES = 12

_CITATION = re.compile(r"\s*\[(\d{1,3}(?:\s*,\s*\d{1,3})*)\]")


def checked_question(question: str) -> str:
    """Returns the question without its outer spaces, or refuses one that is empty or too long."""
    if not (question := question.strip()):
        raise Refused("An answer needs a question, such as: What causes ocean acidification?")
    if len(question) > LONGEST_QUESTION:
        raise Refused(f"That question is longer than {LONGEST_QUESTION:,} characters. Ask it more briefly.")
    return question


def write(state: BriefState, runtime: Runtime[BriefContext]) -> BriefState:
    rounds = rounds_of(state)
    if rounds and exhausted(rounds, runtime.context.policy):  # sent back with nothing left to spend
        return {"step": "escalate", "stop": "guard"}
    guidance = state.get("guidance", "")
    task = prompt(
        "graphs.brief",
        "write",
        question=tagged("question", state["question"]),
        guidance=f"The teacher asks for this too: {guidance}" if guidance else "",
        revision=_revision(state) if rounds else "",
    )
    try:
        draft = runtime.context.research.session.ask(BriefDraft, task, listed(passages_of(state)))
    except ModelError as error:
        return model_failed(error)
    sentences = [tidy for tidy in map(_tidy, draft.sentences) if tidy.text][:MOST_SENTENCES]
    if not sentences and not rounds:  # the passages hold no answer after all
        return {"passages": [], "step": "finish"}
    return {"draft": BriefDraft(sentences=list({s.text: s for s in sentences}.values())).model_dump()}


def model_failed(error: ModelError) -> BriefState:
    """Ends the run with the best checked draft, if there is one. An unchecked draft is never shown."""
    return {"step": "finish", "failure": error.failure}


def _revision(state: BriefState) -> str:
    rounds = rounds_of(state)
    kept = best(rounds)
    sentences = BriefDraft.model_validate(kept.draft).sentences
    draft = "\n".join(f"Sentence {number}: {s.text} (sources: {s.sources})" for number, s in enumerate(sentences, 1))
    issues = "\n".join(f"- {issue.message}" for issue in kept.issues)
    # The attempt's number also keeps a repeated revision from being answered out of the cache.
    values = {"attempt": len(rounds) + 1, "draft": tagged("draft", draft), "issues": tagged("issues", issues)}
    return prompt("graphs.brief", "revise", **values)


def _tidy(sentence: BriefSentence) -> BriefSentence:
    """Returns the sentence with any citations in its text moved among its sources, to be checked with the others."""
    inline = [int(number) for group in _CITATION.findall(sentence.text) for number in group.split(",")]
    text = " ".join(_CITATION.sub("", sentence.text).split())
    return BriefSentence(text=text, sources=sorted({*sentence.sources, *inline}))
