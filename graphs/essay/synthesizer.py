"""Turning the branches' findings into a draft of the review, and revising it."""

from collections.abc import Collection, Sequence

from langgraph.runtime import Runtime
from pydantic import BaseModel

from graphs.essay import describe
from graphs.essay.examples import anchors
from graphs.essay.review import Comment, Point
from graphs.essay.state import Draft, EssayContext, EssayState, ProposedMark, findings_of, rubric_of, submission_of
from graphs.facts.report import FactReport
from graphs.gate import exhausted, rounds_of
from graphs.model import ModelError
from graphs.prompts import essay_material, prompt, tagged

MOST_POINTS = 3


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
    issues = [issue for issue in rounds[-1].issues if not issue.part.startswith("claim")]
    if not issues and not sent_back:
        return {}
    patch = len(rounds) == 1 and not sent_back
    last = describe.describe_draft(context.essay(state), rubric_of(state), draft)
    task = prompt("graphs.essay", "patch" if patch else "rewrite", draft=last, issues=describe.describe_issues(issues))
    try:
        reply = _ask(state, context, draft, task)
    except ModelError as error:
        # An outage is no case for a teacher, unless one is already waiting for this revision.
        return {"step": "escalate" if sent_back else "finish", "stop": "no_change", "failure": error.failure}
    revised = _patched(draft, reply, {issue.part for issue in issues}) if patch else _rewritten(draft, reply)
    return {"draft": revised.model_dump(), "failure": ""}


def _ask(state: EssayState, context: EssayContext, draft: Draft, task: str) -> Synthesis:
    essay, rubric, submission = context.essay(state), rubric_of(state), submission_of(state)
    examples = anchors(context.asker, rubric, submission.standard)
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
    return context.asker.ask(Synthesis, f"{briefing}\n\n{task}", essay_material(essay))


def _rewritten(draft: Draft, reply: Synthesis) -> Draft:
    return Draft(
        marks=list({mark.criterion: mark for mark in reply.marks}.values()),
        strengths=reply.strengths[:MOST_POINTS],
        next_steps=reply.next_steps[:MOST_POINTS],
        comments=_reworded(draft.comments, reply.reworded),
        claims=draft.claims,
        by_model=True,
    )


def _patched(draft: Draft, reply: Synthesis, faulted: Collection[str]) -> Draft:
    """Take from the reply only what was faulted, so that a patch cannot spoil a sound part."""
    if "review" in faulted:
        faulted = {*faulted, "strength", "step", *(f"mark {mark.criterion}" for mark in reply.marks)}
    kinds = {part.split()[0] for part in faulted}
    sound = [mark for mark in draft.marks if f"mark {mark.criterion}" not in faulted]
    merged = Synthesis(
        marks=sorted(sound + [m for m in reply.marks if f"mark {m.criterion}" in faulted], key=lambda m: m.criterion),
        strengths=reply.strengths if "strength" in kinds else draft.strengths,
        next_steps=reply.next_steps if "step" in kinds else draft.next_steps,
        reworded=[change for change in reply.reworded if f"comment {change.comment}" in faulted],
    )
    return _rewritten(draft, merged)


def _reworded(comments: Sequence[Comment], changes: Sequence[Reworded]) -> list[Comment]:
    """A withdrawn comment stays in the list with no message, so that the others keep their numbers."""
    updates = {change.comment: {"message": change.message.strip(), "source": "model"} for change in changes}
    return [comment.model_copy(update=updates.get(number)) for number, comment in enumerate(comments, 1)]
