"""The parts of a review, written out for a prompt."""

from collections.abc import Sequence

from graphs.claims import Claim
from graphs.essay.state import Draft
from graphs.gate import Issue
from graphs.prompts import tagged
from graphs.review import Comment
from graphs.rubrics import Criterion, Rubric
from storage.documents import Document

MOST_COMMENTS = 60
LONGEST_QUOTE = 80
NONE = "(none)"


def describe_question(question: str) -> str:
    return tagged("question", question) if question else "No question was set, so judge the essay on its own topic."


def describe_guidance(guidance: str) -> str:
    return f"The teacher sent an earlier review back with this guidance. Follow it:\n{guidance}" if guidance else ""


def judged(rubric: Rubric) -> dict[int, Criterion]:
    """The criteria that an essay can show, by the number that the model knows them by."""
    return {number: criterion for number, criterion in enumerate(rubric.criteria, 1) if not criterion.teacher_only}


def describe_rubric(rubric: Rubric) -> str:
    lines = []
    for number, criterion in judged(rubric).items():
        scale = f"{criterion.min:g} to {criterion.max:g}"
        lines.append(f"Criterion {number}: {criterion.name} (score {scale}). {criterion.description}".strip())
        for level in criterion.levels:
            points = f"{level.points:g}" if level.min_points is None else f"{level.min_points:g}-{level.points:g}"
            lines.append(f"  {points}: {' - '.join(filter(None, (level.name, level.description)))}")
    return tagged("rubric", "\n".join(lines))


def describe_comments(essay: Document, comments: Sequence[Comment]) -> str:
    """A model's comments are never cut from the list, since the red team has to read each one."""
    lines = [
        f"comment {number} (sentence {essay.sentence_at(c.start).number}, {c.topic}"
        f"{f', {len(c.repeats) + 1} times' if c.repeats else ''}) “{c.quote[:LONGEST_QUOTE]}”: {c.message}"
        for number, c in enumerate(comments, 1)
        if c.message and (number <= MOST_COMMENTS or c.source == "model")
    ]
    return "\n".join(lines) or NONE


def describe_claims(claims: Sequence[Claim]) -> str:
    lines = []
    for number, claim in enumerate(claims, 1):
        if not claim.claim:  # withdrawn
            continue
        lines.append(f"claim {number} (sentence {claim.sentence}, {claim.verdict}): {claim.claim}")
        if claim.verdict != "unverified":
            lines += [f"  evidence from {item.source}: “{item.quote}”" for item in claim.evidence]
    return "\n".join(lines) or NONE


def describe_draft(essay: Document, rubric: Rubric, draft: Draft) -> str:
    names = {number: criterion.name for number, criterion in judged(rubric).items()}
    lines = [
        f"mark {m.criterion} ({names.get(m.criterion, 'no such criterion')}, "
        f"{'no score' if m.score is None else f'score {m.score:g}'}, sentences {m.sentences}): {m.reason}"
        for m in draft.marks
    ]
    for name, points in (("strength", draft.strengths), ("step", draft.next_steps)):
        lines += [f"{name} {n} (sentences {point.sentences}): {point.text}" for n, point in enumerate(points, 1)]
    lines += [describe_comments(essay, draft.comments), describe_claims(draft.claims)]
    return tagged("review", "\n".join(line for line in lines if line != NONE))


def describe_issues(issues: Sequence[Issue]) -> str:
    lines = (f"- {i.part} ({i.kind}, {'must fix' if i.blocking else 'minor'}): {i.message}" for i in issues)
    return "\n".join(lines) or NONE
