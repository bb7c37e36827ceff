"""Checking a draft: its citations in code, then each sentence against the passages that it cites."""

from collections.abc import Iterable, Sequence

from langgraph.runtime import Runtime
from pydantic import BaseModel

from graphs.brief.finder import QUESTION_WORD, key_words
from graphs.brief.state import UNANSWERED, BriefContext, BriefDraft, BriefSentence, BriefState, part, passages_of
from graphs.brief.writer import model_failed
from graphs.clients.model import ModelSession
from graphs.clients.model_errors import ModelError
from graphs.facts.figures import invented
from graphs.facts.research import listed
from graphs.gate import GateState, Issue, close_round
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
    left_open: str = ""


def red_team(state: BriefState, runtime: Runtime[BriefContext]) -> GateState:
    session, passages = runtime.context.research.session, passages_of(state)
    sentences = dict(enumerate(BriefDraft.model_validate(state["draft"]).sentences, 1))
    faults = {number: fault for number, s in sentences.items() if (fault := _citation_fault(s, passages))}
    issues = [_blocking("citation", number, fault) for number, fault in faults.items()]
    audit = BriefAudit(checks=[], answers_question=True, missing="")
    if cited := {number: sentence for number, sentence in sentences.items() if number not in faults}:
        try:
            audit = _audit(state["question"], cited, passages, session)
        except ModelError as error:
            return model_failed(error)
    issues += _sentence_issues(audit, cited)
    if not sentences:
        issues.append(Issue(kind="empty", message="The draft has no sentences.", blocking=True))
    score, missing = 1 - len(issues) / max(len(sentences), 1), audit.missing.strip()[:LONGEST_REMARK]
    if not audit.answers_question:
        score = 0
        issues.append(Issue(kind=UNANSWERED, message=f"It holds none of the answer. {missing}".strip(), blocking=True))
    elif missing:
        score = max(score - INCOMPLETE, 0)
        issues.append(Issue(kind="incomplete", message=f"Part of the answer is missing. {missing}"))
    # Neither a revision nor a teacher can get out of the passages what is not in them.
    hopeless = not audit.answers_question and not missing and bool(audit.left_open.strip())
    policy = runtime.context.policy.model_copy(update={"teacher": False} if hopeless else {})
    draft = state["draft"] | {
        "left_open": _as_the_question_words_it(state["question"], audit.left_open),
        "in_part": bool(audit.left_open.strip()),
        "hopeless": hopeless,
    }
    return close_round(state, policy, session.lap(), draft=draft, score=score, issues=issues, can_differ=not hopeless)


def _as_the_question_words_it(question: str, left_open: str) -> str:
    """Returns the part of the question that a checker says is left open.

    A reader is shown the question's own words, and never a checker's unchecked ones.
    """
    held = key_words(left_open) & key_words(question)
    words = [word for word in QUESTION_WORD.finditer(question) if held & key_words(word[0])]
    return question[words[0].start() : words[-1].end()] if words else ""


def _citation_fault(sentence: BriefSentence, passages: Sequence[Passage]) -> str:
    if not sentence.sources:
        return "cites no passage."
    if unknown := [number for number in sentence.sources if not 1 <= number <= len(passages)]:
        return f"cites passage {unknown[0]}, which does not exist."
    grounds = " ".join(f"{passages[number - 1].source} {passages[number - 1].text}" for number in sentence.sources)
    if made_up := invented(sentence.text, grounds):
        return f"has {made_up[0][:LONGEST_REMARK]}, which is not in the passages that it cites."
    return ""


def _audit(
    question: str, sentences: dict[int, BriefSentence], passages: list[Passage], session: ModelSession
) -> BriefAudit:
    lines = (f"Sentence {n} (cites {', '.join(f'[{c}]' for c in s.sources)}): {s.text}" for n, s in sentences.items())
    values = {"question": tagged("question", question), "brief": tagged("brief", "\n".join(lines))}
    return session.ask(BriefAudit, prompt("graphs.brief", "red_team", **values), listed(passages))


def _sentence_issues(audit: BriefAudit, sentences: Iterable[int]) -> list[Issue]:
    doubts = {check.sentence: check.problem[:LONGEST_REMARK] for check in audit.checks if not check.supported}
    checked = {check.sentence for check in audit.checks}
    issues = []
    for number in sentences:
        if number in doubts:
            issues.append(_blocking("unsupported", number, f"is not supported by what it cites. {doubts[number]}"))
        elif number not in checked:
            issues.append(_blocking("unchecked", number, "was not confirmed against its sources."))
    return issues


def _blocking(kind: str, number: int, fault: str) -> Issue:
    return Issue(kind=kind, part=part(number), message=f"Sentence {number} {fault}".strip(), blocking=True)
