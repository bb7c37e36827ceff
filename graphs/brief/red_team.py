"""Checking a draft: its citations in code, then each sentence against the passages that it cites."""

from collections.abc import Sequence

from langgraph.runtime import Runtime
from pydantic import BaseModel

from graphs.brief.state import BriefContext, BriefDraft, BriefSentence, BriefState, part, passages_of
from graphs.brief.writer import model_failed
from graphs.facts.figures import invented
from graphs.facts.research import listed
from graphs.gate import GateState, Issue, close_round
from graphs.model import Asker, ModelError
from graphs.prompts import prompt, tagged
from storage.library import Passage

INCOMPLETE = 0.15  # taken from the score of a brief that leaves out part of the answer
LONGEST_REMARK = 300


class SentenceCheck(BaseModel):
    sentence: int
    problem: str
    supported: bool


class BriefAudit(BaseModel):
    checks: list[SentenceCheck]
    answers_question: bool
    missing: str


def red_team(state: BriefState, runtime: Runtime[BriefContext]) -> GateState:
    asker, passages = runtime.context.research.asker, passages_of(state)
    sentences = dict(enumerate(BriefDraft.model_validate(state["draft"]).sentences, 1))
    faults = {number: fault for number, s in sentences.items() if (fault := _citation_fault(s, passages))}
    issues = [_blocking("citation", number, fault) for number, fault in faults.items()]
    if cited := {number: sentence for number, sentence in sentences.items() if number not in faults}:
        try:
            issues += _audit(state["question"], cited, passages, asker)
        except ModelError as error:
            return model_failed(error)
    if not sentences:
        issues.append(Issue(kind="empty", message="The draft has no sentences.", blocking=True))
    unsound = sum(issue.blocking for issue in issues)
    score = max(1 - unsound / max(len(sentences), 1) - INCOMPLETE * (len(issues) - unsound), 0)
    return close_round(state, runtime.context.policy, asker.lap(), draft=state["draft"], score=score, issues=issues)


def _citation_fault(sentence: BriefSentence, passages: Sequence[Passage]) -> str:
    if not sentence.sources:
        return "cites no passage."
    if unknown := [number for number in sentence.sources if not 1 <= number <= len(passages)]:
        return f"cites passage {unknown[0]}, which does not exist."
    grounds = " ".join(f"{passages[number - 1].source} {passages[number - 1].text}" for number in sentence.sources)
    if made_up := invented(sentence.text, grounds):
        return f"has {made_up[0][:LONGEST_REMARK]}, which is not in the passages that it cites."
    return ""


def _audit(question: str, sentences: dict[int, BriefSentence], passages: list[Passage], asker: Asker) -> list[Issue]:
    lines = (f"Sentence {n} (cites {', '.join(f'[{c}]' for c in s.sources)}): {s.text}" for n, s in sentences.items())
    values = {"question": tagged("question", question), "brief": tagged("brief", "\n".join(lines))}
    audit = asker.ask(BriefAudit, prompt("graphs.brief", "red_team", **values), listed(passages))
    doubts = {check.sentence: check.problem[:LONGEST_REMARK] for check in audit.checks if not check.supported}
    checked = {check.sentence for check in audit.checks}
    issues = []
    for number in sentences:
        if number in doubts:
            issues.append(_blocking("unsupported", number, f"is not supported by what it cites. {doubts[number]}"))
        elif number not in checked:
            issues.append(_blocking("unchecked", number, "was not confirmed against its sources."))
    if not audit.answers_question:
        message = f"Part of the answer is missing. {audit.missing[:LONGEST_REMARK]}"
        issues.append(Issue(kind="incomplete", message=message.strip()))
    return issues


def _blocking(kind: str, number: int, fault: str) -> Issue:
    return Issue(kind=kind, part=part(number), message=f"Sentence {number} {fault}".strip(), blocking=True)
