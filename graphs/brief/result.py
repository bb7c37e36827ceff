"""A run's state as the brief that a reader sees."""

from typing import Any, Literal

from pydantic import BaseModel

from graphs.brief.state import UNANSWERED, BriefDraft, BriefSentence, BriefState, part, passages_of
from graphs.facts import Evidence
from graphs.gate import Issue, Round, best, rounds_of
from storage.documents import one_line
from storage.library import Passage

QUOTED = 3  # passages shown when there is no written answer
NO_EVIDENCE = "Could not verify: no source that was searched answers this question, so there is no brief."

Status = Literal["passed", "degraded", "escalated", "no_evidence"]


class Brief(BaseModel, frozen=True):
    """A cited answer. `[n]` in the text, and n in a sentence's sources, is `sources[n - 1]`."""

    question: str
    text: str
    sentences: list[BriefSentence] = []
    sources: list[Evidence] = []
    status: Status
    answered: bool | None = True  # false when the sources hold none of the answer, and None if no model judged that
    left_open: str = ""  # what they do not answer; the text opens with it
    quoted: bool = False  # each sentence is a whole passage, in quotation marks
    rounds: list[Round] = []
    loop: int = 0  # which loop a teacher's decision answers
    open_issues: list[Issue] = []
    notes: list[str] = []
    can_retry: bool = False  # the model or a search failed, so another try could give more


def brief_of(state: BriefState) -> Brief:
    """Returns the best round of a finished or paused run, without the sentences that failed their check."""
    passages, rounds = passages_of(state), rounds_of(state)
    failures = [cause for cause in (state.get("failure"), state.get("search_failure")) if cause]
    notes = [f"This is less than a full answer, because {' and '.join(failures)}."] if failures else []
    if not passages:
        notes = [f"The search was not complete, because {' and '.join(failures)}."] if failures else []
        return Brief(
            question=state["question"],
            text=NO_EVIDENCE,
            status="no_evidence",
            answered=False,
            notes=notes,
            can_retry=bool(failures),
        )
    kept = best(rounds) if rounds else None
    sentences = _sentences_that_passed(kept) if kept else []
    if quoted := not sentences:
        sentences = [
            BriefSentence(text=f"“{one_line(p.text)}”", sources=[n]) for n, p in enumerate(passages[:QUOTED], 1)
        ]
        why = "No checked answer could be written" if rounds or state.get("failure") else "No language model is set up"
        notes.append(f"{why}, so these are the nearest passages, quoted.")
    elif kept and any(issue.blocking and issue.part for issue in kept.issues):
        notes.append("Sentences that failed the check against their sources were left out.")
    if state.get("stop") == "guard":
        notes.append("This run has reached its limit of attempts, time or tokens, so it cannot be revised again.")
    sentences, sources = _renumbered(sentences, passages)
    answered = False if kept and kept.draft.get("hopeless") else None if quoted else True
    left_open = _left_open(kept.draft) if kept and answered is not None else ""
    body = ("\n\n" if quoted else " ").join(f"{s.text} {''.join(f'[{n}]' for n in s.sources)}" for s in sentences)
    return Brief(
        question=state["question"],
        text=f"{left_open}\n\n{body}".lstrip(),
        answered=answered,
        left_open=left_open,
        sentences=sentences,
        sources=sources,
        status=_status(state),
        quoted=quoted,
        rounds=rounds,
        loop=state.get("loop", 0),
        open_issues=kept.issues if kept else [],
        notes=notes,
        can_retry=bool(failures),
    )


def _left_open(draft: dict[str, Any]) -> str:
    if draft.get("hopeless"):
        return "The sources do not answer this question. This is the nearest."
    if asked := draft.get("left_open"):
        return f"This is a part answer. It leaves open: “{asked}”."
    return "This is a part answer." if draft.get("in_part") else ""


def _status(state: BriefState) -> Status:
    """Returns how the loop ended. What a teacher then decided is in the records."""
    if state.get("step") == "escalate" or state.get("decision"):
        return "escalated"
    return "passed" if state.get("stop") == "passed" else "degraded"


def _sentences_that_passed(kept: Round) -> list[BriefSentence]:
    if any(issue.kind == UNANSWERED for issue in kept.issues) and not kept.draft.get("hopeless"):
        return []  # the passages hold an answer that it missed, so they serve better
    blocked = {issue.part for issue in kept.issues if issue.blocking}
    sentences = BriefDraft.model_validate(kept.draft).sentences
    return [sentence for number, sentence in enumerate(sentences, 1) if part(number) not in blocked]


def _renumbered(sentences: list[BriefSentence], passages: list[Passage]) -> tuple[list[BriefSentence], list[Evidence]]:
    """Returns the sentences and just the passages that they cite, numbered in the order in which they are cited."""
    order = list(dict.fromkeys(number for sentence in sentences for number in sentence.sources))
    return (
        [BriefSentence(text=s.text, sources=sorted(order.index(n) + 1 for n in s.sources)) for s in sentences],
        [Evidence.of(passages[number - 1], passages[number - 1].text) for number in order],
    )
