"""The check on each draft of the review: first by code, then by the model."""

from collections.abc import Iterator, Sequence
from typing import cast

from langgraph.runtime import Runtime
from pydantic import BaseModel

from graphs.clients.model_errors import ModelError
from graphs.essay.briefing import class_briefing, essay_briefing, numbered_criteria
from graphs.essay.grounding import Grounds
from graphs.essay.review_parts import (
    CHOICE,
    PASSAGES,
    WHOLE,
    describe_draft,
    label_in,
    parts_of,
    points_of,
    unanswered,
    what_changed,
)
from graphs.essay.state import Draft, EssayContext, EssayState, rubric_of, submission_of
from graphs.facts import citation_faults
from graphs.gate import Issue, Round, close_round, rounds_of
from graphs.marking.examples import anchors
from graphs.marking.levels import names_a_level
from graphs.prompts import prompt
from graphs.rubrics import Rubric
from storage.documents import Document

BLOCKING_COST, MINOR_COST = 0.25, 0.06
MOST_OBJECTIONS = 40
_CHOICE_KINDS = ("missing", "order")
_WORDING_KINDS = ("fit", "vague", "unkind", "rewrite", "wrong", "guidance")
_CLAIM_KINDS = ("factual", "citation", "wrong")


class Objection(BaseModel):
    part: str
    kind: str
    message: str
    blocking: bool


class Critique(BaseModel):
    main_fault: str = ""  # asked for first, so that the critic forms its own view
    step: int = 1  # the letter's change that answers it, or 0
    objections: list[Objection]


def check(state: EssayState, runtime: Runtime[EssayContext]) -> EssayState:
    context, draft, failure = runtime.context, Draft.model_validate(state["draft"]), state.get("failure", "")
    essay, rubric = context.essay(state), rubric_of(state)
    issues = [
        Issue(kind="citation", part=f"claim {number}", message=fault, blocking=True)
        for number, claim in enumerate(draft.claims, 1)
        for fault in citation_faults(claim, context.research)
    ]
    judged = False
    if draft.by_model:
        material, guided = essay_briefing(state, context), submission_of(state).guidance.has_orders
        grounds = _grounds(state, context, draft, material)
        issues += [] if submission_of(state).feedback_only else _mark_faults(draft, rubric)
        issues += [] if guided else _no_change_given(draft, rubric)  # a teacher may have asked for praise alone
        issues += _text_faults(draft, essay, rubric, grounds)
        try:
            issues += _objections(state, context, draft, material)
            judged = True
        except ModelError as error:
            failure = error.failure
    changed = []
    for last in rounds_of(state)[-1:]:
        changed = what_changed(Draft.model_validate(last.draft), draft)
        if last.loop == state.get("loop", 0):
            issues += _left_over(last, draft, issues, judged)
    issues = list(dict.fromkeys(issues))
    closed = close_round(
        state,
        context.policy,
        context.session.lap(),
        draft=state["draft"],
        score=quality(issues) if judged else None,
        issues=issues,
        changed=changed,
        mend_minor=True,
    )
    return cast(EssayState, {**closed, "failure": failure})


def quality(issues: Sequence[Issue]) -> float:
    return max(0, 1 - sum(BLOCKING_COST if issue.blocking else MINOR_COST for issue in issues))


def _left_over(last: Round, draft: Draft, found: Sequence[Issue], judged: bool) -> list[Issue]:
    """The last round's issues whose parts have not changed.

    One no longer blocks once the model has read the part again without objecting.
    """
    faulted = {issue.part for issue in found}
    return [
        issue.model_copy(update={"blocking": issue.blocking and not judged})
        for issue in unanswered(last.issues, Draft.model_validate(last.draft), draft)
        if not (judged and issue.part in faulted)
    ]


def _mark_faults(draft: Draft, rubric: Rubric) -> Iterator[Issue]:
    criteria, marks = numbered_criteria(rubric), {mark.criterion: mark for mark in draft.marks}
    for number in sorted({*criteria, *marks}):
        criterion, mark, part = criteria.get(number), marks.get(number), f"mark {number}"
        if criterion is None:
            yield Issue(kind="coverage", part=part, message="The rubric has no such criterion.", blocking=True)
        elif mark is None:
            yield Issue(kind="coverage", part=part, message=f"{criterion.name} has not been marked.", blocking=True)
        elif mark.score is not None and not criterion.min <= mark.score <= criterion.max:
            message = f"The score for {criterion.name} must be from {criterion.min:g} to {criterion.max:g}."
            yield Issue(kind="range", part=part, message=message, blocking=True)
        elif mark.score is not None and not mark.sentences:
            yield Issue(kind="vague", part=part, message="Give the numbers of the sentences behind this mark.")


def _no_change_given(draft: Draft, rubric: Rubric) -> list[Issue]:
    """Return an objection to a letter that asks for no change, though the essay is short of full marks."""
    criteria = numbered_criteria(rubric)
    marks = [mark for mark in draft.marks if mark.criterion in criteria]
    if draft.next_steps or all(m.score is None or m.score >= criteria[m.criterion].max for m in marks):
        return []
    return [Issue(kind="coverage", part=CHOICE, message="Give the student a change to make.")]


def _text_faults(draft: Draft, essay: Document, rubric: Rubric, grounds: Grounds) -> Iterator[Issue]:
    for part, (text, sentences) in _wording(draft).items():
        if missing := [number for number in sentences if essay.sentence(number) is None]:
            message = f"There is no sentence {missing[0]}: the essay has {len(essay.sentences)}."
            yield Issue(kind="sentence", part=part, message=message, blocking=True)
        if fault := grounds.fault(text, advice=part.startswith(("step", "pattern"))):
            yield Issue(kind=fault.kind, part=part, message=fault.remedy, blocking=True)
        elif not part.startswith("mark") and names_a_level(text, rubric) and not names_a_level(essay.text, rubric):
            yield Issue(kind="marks", part=part, message="This names a level. Marks stand apart.", blocking=True)


def _wording(draft: Draft) -> dict[str, tuple[str, list[int]]]:
    """Everything that the writer wrote, by part, with the sentences that it points at."""
    return {
        **{name: (text, []) for name in PASSAGES if (text := getattr(draft, name))},
        **{part: (f"{p.title}\n{p.text}", p.sentences) for part, p in points_of(draft).items()},
        **{f"mark {mark.criterion}": (mark.reason, mark.sentences) for mark in draft.marks},
    }


def _grounds(state: EssayState, context: EssayContext, draft: Draft, material: str) -> Grounds:
    evidence = (text for claim in draft.claims for e in claim.evidence for text in (e.quote, e.source, e.url))
    submission = submission_of(state)
    examples = anchors(context.session, rubric_of(state), submission.standard)
    return Grounds(
        context.essay(state),
        class_briefing(state, context),
        material,
        *evidence,
        *context.voice(state),
        others=examples,
    )


def _buried_main_fault(critique: Critique, draft: Draft) -> Iterator[Objection]:
    """Objects if the critic's own main fault is in no change, or only in the third.

    A critic often sees that, and then lets it pass as a matter of taste.
    """
    has_objected = any(objection.kind.strip().lower() in _CHOICE_KINDS for objection in critique.objections)
    if critique.main_fault and draft.next_steps and critique.step not in (1, 2) and not has_objected:
        said = f"Lead with this fault, if it is indeed the greatest: {critique.main_fault}"
        yield Objection(part="letter", kind="order" if critique.step else "missing", message=said, blocking=False)


def _objections(state: EssayState, context: EssayContext, draft: Draft, material: str) -> Iterator[Issue]:
    """Has the model read the letter as the student will. Raises `ModelError`."""
    rubric, guided = rubric_of(state), submission_of(state).guidance.has_orders
    instructions = [prompt("graphs.essay", name) for name in ("critique", *["critique_guided"] * guided)]
    shared = class_briefing(state, context, *instructions)
    critique = context.session.ask(Critique, describe_draft(draft, rubric), material, shared=shared)
    objections = [*critique.objections, *_buried_main_fault(critique, draft)]
    for objection in sorted(objections, key=lambda o: not o.blocking)[:MOST_OBJECTIONS]:
        part, kind = label_in(objection.part, draft, rubric), objection.kind.strip().lower()
        if kind in _CHOICE_KINDS:
            part = CHOICE
        elif kind not in (kinds := _CLAIM_KINDS if part.startswith("claim") else _WORDING_KINDS):
            kind = kinds[0]
        if part == WHOLE or parts_of(draft)[part]:
            yield Issue(kind=kind, part=part, message=objection.message, blocking=objection.blocking)
