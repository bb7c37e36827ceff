"""Turning the branches' findings into a draft of the review, and revising it."""

from collections.abc import Collection, Sequence
from typing import cast

from langgraph.runtime import Runtime
from pydantic import BaseModel

from graphs.claims import Claim, FactReport
from graphs.clients.model_errors import ModelError
from graphs.essay import describe
from graphs.essay.grounding import words_of
from graphs.essay.priority import about_language
from graphs.essay.review_parts import WHOLE, parts_of, unanswered
from graphs.essay.state import Draft, EssayContext, EssayState, ProposedMark, findings_of, rubric_of, submission_of
from graphs.gate import Issue, close_unchanged, exhausted, rounds_of
from graphs.marking.examples import anchors
from graphs.prompts import essay_material, prompt, tagged
from graphs.review import Comment, Point

MOST_POINTS = 3
_SAME_POINT = 0.8  # the share of their words from which two points say one thing
_NO_VERDICT = "My checks disagreed about this, so it has no verdict."


class Reworded(BaseModel):
    comment: int
    message: str


class Synthesis(BaseModel):
    marks: list[ProposedMark]
    strengths: list[Point]
    next_steps: list[Point]
    reworded: list[Reworded] = []


def synthesize(state: EssayState, runtime: Runtime[EssayContext]) -> EssayState:
    language, logic = findings_of(state)
    draft = Draft(comments=logic.comments + language.comments, claims=FactReport.model_validate(state["facts"]).claims)
    try:
        reply = _ask(state, runtime.context, draft, prompt("graphs.essay", "first_draft"))
    except ModelError as error:
        return {"draft": draft.model_dump(), "failure": error.failure}
    return {"draft": _rewritten(draft, reply).model_dump(), "failure": ""}


def revise(state: EssayState, runtime: Runtime[EssayContext]) -> EssayState:
    """The first revision patches the faulted parts; later ones, and a teacher's send-back, rewrite."""
    context, rounds, draft = runtime.context, rounds_of(state), Draft.model_validate(state["draft"])
    sent_back = rounds[-1].loop != state.get("loop", 0)
    if sent_back and exhausted(rounds, context.policy):
        return {"step": "escalate", "stop": "guard"}
    last, faulted = rounds[-1], Draft.model_validate(rounds[-1].draft)
    issues = [issue for issue in last.issues if not issue.part.startswith("claim")]
    ways = ["rewrite"] if sent_back or len(rounds) > 1 else ["patch"] if last.passed else ["patch", "rewrite"]
    revised = draft = _without_bad_claims(draft, unanswered(last.issues, faulted, draft))
    try:
        for way in ways if issues or sent_back else []:
            revised = _redrafted(state, context, draft, way, issues)
            revised = _without_false_comments(revised, unanswered(issues, faulted, revised))
            if parts_of(revised) != parts_of(faulted):
                break
    except ModelError as error:
        # An outage is no case for a teacher, unless one is already waiting for this revision.
        return {"step": "escalate" if sent_back else "finish", "stop": "no_change", "failure": error.failure}
    if parts_of(revised) == parts_of(faulted) and not sent_back:
        return cast(EssayState, close_unchanged(state, context.policy, context.session.lap()))
    return {"draft": revised.model_dump(), "failure": "" if revised.by_model else state.get("failure", "")}


def _redrafted(state: EssayState, context: EssayContext, draft: Draft, way: str, issues: Sequence[Issue]) -> Draft:
    last = describe.describe_draft(context.essay(state), rubric_of(state), draft)
    task = prompt("graphs.essay", way, draft=last, issues=describe.describe_issues(issues))
    reply = _ask(state, context, draft, task)
    if way == "rewrite":
        return _rewritten(draft, reply)
    return _patched(draft, reply, {issue.part for issue in issues}, describe.judged(rubric_of(state)))


def _without_bad_claims(draft: Draft, left: Sequence[Issue]) -> Draft:
    """An opinion stops being a claim, and a blocked verdict that checking again did not change is not given."""
    wrong, blocked = {i.part for i in left if i.kind == "wrong"}, {i.part for i in left if i.blocking}

    def safe(part: str, claim: Claim) -> Claim:
        if part in wrong or (part in blocked and claim.verdict == "unverified"):
            return claim.unverified("").model_copy(update={"claim": ""})
        return claim.unverified(_NO_VERDICT) if part in blocked else claim

    return draft.model_copy(update={"claims": [safe(f"claim {n}", c) for n, c in enumerate(draft.claims, 1)]})


def _without_false_comments(draft: Draft, left: Sequence[Issue]) -> Draft:
    """The writer has had its chance to correct them."""
    wrong = {issue.part for issue in left if issue.kind == "wrong"}
    false = [Reworded(comment=n, message="") for n in range(1, len(draft.comments) + 1) if f"comment {n}" in wrong]
    return draft.model_copy(update={"comments": _reworded(draft.comments, false)})


def _ask(state: EssayState, context: EssayContext, draft: Draft, task: str) -> Synthesis:
    essay, rubric, submission = context.essay(state), rubric_of(state), submission_of(state)
    examples = anchors(context.session, rubric, submission.standard)
    briefing = prompt(
        "graphs.essay",
        "synthesize",
        question=describe.describe_question(submission.question),
        rubric=describe.describe_rubric(rubric),
        anchors=prompt("graphs.essay", "anchors", examples=tagged("examples", "\n\n".join(examples)))
        if examples
        else "",
        summary=findings_of(state)[1].summary or describe.NONE,
        comments=describe.describe_comments(essay, draft.comments),
        claims=describe.describe_claims(draft.claims),
        guidance=describe.describe_guidance(state.get("guidance", "")),
    )
    return context.session.ask(Synthesis, f"{briefing}\n\n{task}", essay_material(essay))


def _rewritten(draft: Draft, reply: Synthesis) -> Draft:
    return Draft(
        marks=list({mark.criterion: mark for mark in reply.marks}.values()),
        strengths=_distinct(reply.strengths)[:MOST_POINTS],
        next_steps=sorted(_distinct(reply.next_steps), key=lambda step: about_language(step.text))[:MOST_POINTS],
        comments=_reworded(draft.comments, reply.reworded),
        claims=draft.claims,
        by_model=True,
    )


def _distinct(points: Sequence[Point]) -> list[Point]:
    kept: list[tuple[set[str], Point]] = []
    for point in points:
        words = set(words_of(point.text))
        if not any(len(words & said) >= _SAME_POINT * len(words | said) for said, _ in kept):
            kept.append((words, point))
    return [point for _, point in kept]


def _patched(draft: Draft, reply: Synthesis, faulted: Collection[str], criteria: Collection[int]) -> Draft:
    """Take from the reply only what was faulted, so that a patch cannot spoil a sound part."""

    def open_to_change(part: str) -> bool:
        return part in faulted or WHOLE in faulted

    def points(kind: str, old: list[Point], new: list[Point]) -> list[Point]:
        asked = any(part.startswith((kind, WHOLE)) for part in faulted)
        return new if new and asked else [point for n, point in enumerate(old, 1) if f"{kind} {n}" not in faulted]

    marks = [*draft.marks, *(mark for mark in reply.marks if open_to_change(f"mark {mark.criterion}"))]
    merged = Synthesis(
        marks=sorted((mark for mark in marks if mark.criterion in criteria), key=lambda mark: mark.criterion),
        strengths=points("strength", draft.strengths, reply.strengths),
        next_steps=points("step", draft.next_steps, reply.next_steps),
        reworded=[change for change in reply.reworded if open_to_change(f"comment {change.comment}")],
    )
    return _rewritten(draft, merged)


def _reworded(comments: Sequence[Comment], changes: Sequence[Reworded]) -> list[Comment]:
    """A withdrawn comment stays in the list with no message, so that the others keep their numbers."""
    updates = {change.comment: {"message": change.message.strip(), "source": "model"} for change in changes}
    return [c.model_copy(update=updates.get(number)) if c.message else c for number, c in enumerate(comments, 1)]
