"""The writer, who chooses and orders what the student reads, and revises it after the red team's check."""

from collections.abc import Collection, Iterator, Sequence
from typing import cast

from langgraph.runtime import Runtime
from pydantic import BaseModel

from graphs.citations.comments import EXACT
from graphs.claims import Claim, FactReport
from graphs.clients.model_errors import ModelError
from graphs.essay import source_checks
from graphs.essay.briefing import (
    NONE,
    class_briefing,
    criterion_name,
    describe_comments,
    describe_doubts,
    describe_voice,
    essay_briefing,
    numbered_criteria,
)
from graphs.essay.grounding import Place
from graphs.essay.omit_disclosures import Disclosures
from graphs.essay.review_parts import WHOLE, describe_draft, parts_of, unanswered
from graphs.essay.state import Draft, EssayContext, EssayState, ProposedMark, findings_of, rubric_of, submission_of
from graphs.gate import Issue, close_unchanged, exhausted, rounds_of
from graphs.marking.examples import anchors, marking_task
from graphs.prompts import prompt, tagged
from graphs.review import MOST_CHANGES, MOST_KEPT, MOST_PATTERNS, Comment, Heading, Point
from graphs.rubrics import Rubric
from storage.documents import Document

_NO_VERDICT = "My checks disagreed about this, so it has no verdict."
_FIRST_DRAFT = "empty, as this is a first draft."
_A_REVISION = (
    "the letter's opening: up to 50 words on what really got better since the last letter, and where. If little did, "
    "say so kindly. Then let the summary go straight to the main fault that remains, in under 40 words."
)
_NO_MARKS = "This assignment is for feedback only: leave `marks` empty, and speak of no grade."
_AS_GUIDED = "Let the teacher's standing guidance decide what you raise, in what order, and how you say it."


class Strength(Place):
    text: str


class Change(Place):
    title: str
    criterion: int = 0
    why: str
    action: str
    claim: int = 0


class Pattern(BaseModel):
    notes: list[int]
    title: str
    advice: str


class Synthesis(BaseModel):
    progress: str = ""
    summary: str
    keep: list[Strength]
    changes: list[Change]
    also: str = ""
    proofreading: list[Pattern] = []
    closing: str
    dropped: list[int] = []
    marks: list[ProposedMark]


class TranslatedSynthesis(Synthesis):
    headings: list[str] = []


def synthesize(state: EssayState, runtime: Runtime[EssayContext]) -> EssayState:
    """Writes the first draft. Without the model, the draft holds only what the analysts found."""
    language, logic = findings_of(state)
    draft = Draft(comments=logic.comments + language.comments, claims=FactReport.model_validate(state["facts"]).claims)
    try:
        return {"draft": _written(state, runtime.context, draft).model_dump(), "failure": ""}
    except ModelError as error:
        return {"draft": draft.model_dump(), "failure": error.failure}


def revise(state: EssayState, runtime: Runtime[EssayContext]) -> EssayState:
    """Writes the letter again, to answer the last round's issues or a teacher who sent it back."""
    context, rounds, draft = runtime.context, rounds_of(state), Draft.model_validate(state["draft"])
    sent_back = rounds[-1].loop != state.get("loop", 0)
    if sent_back and exhausted(rounds, context.policy):
        return {"step": "escalate", "stop": "guard"}
    issues, faulted = rounds[-1].issues, Draft.model_validate(rounds[-1].draft)
    revised = draft = _without_bad_claims(draft, unanswered(issues, faulted, draft))
    try:
        if draft.by_model or sent_back:
            revised = _written(state, context, draft, _revision_task(rubric_of(state), draft, issues))
    except ModelError as error:
        # An outage is no case for a teacher, unless one is already waiting for this revision.
        return {"step": "escalate" if sent_back else "finish", "stop": "no_change", "failure": error.failure}
    if not sent_back:
        revised = _with_sound_marks(revised, draft, {issue.part for issue in issues}, rubric_of(state))
        if parts_of(revised) == parts_of(faulted):
            return cast(EssayState, close_unchanged(state, context.policy, context.session.lap()))
    return {"draft": revised.model_dump(), "failure": "" if revised.by_model else state.get("failure", "")}


def _written(state: EssayState, context: EssayContext, draft: Draft, revision_task: str = "") -> Draft:
    """Asks the model for a letter and marks, and turns its numbers into quotations. Raises `ModelError`."""
    essay, rubric, submission = context.essay(state), rubric_of(state), submission_of(state)
    sources, disclosures = source_checks.comments_of(state), Disclosures(essay, state)
    found = [c for c in draft.comments if c.message] + [c for c in sources if c.topic not in EXACT]
    found = [c for c in found if disclosures.comments([c])]  # so that these and the notes have the same numbers
    notes = disclosures.comments(found)
    instructions = [
        prompt(
            "graphs.essay",
            "letter",
            progress=_A_REVISION if context.earlier else _FIRST_DRAFT,
            marks=_NO_MARKS
            if submission.feedback_only
            else marking_task(anchors(context.session, rubric, submission.standard)),
        ),
        describe_voice(context.voice(state)),
        _AS_GUIDED if submission.guidance.has_orders else "",
    ]
    tasks = [
        _findings(state, essay, notes, draft.claims, disclosures.comments([c for c in sources if c.topic in EXACT])),
        submission.feedback_language
        and f"In `headings`, give each of these in {submission.feedback_language}, in order: {' | '.join(Heading)}",
        revision_task,
    ]
    schema = TranslatedSynthesis if submission.feedback_language else Synthesis
    reply = context.session.ask(
        schema,
        "\n\n".join(filter(None, tasks)),
        essay_briefing(state, context),
        shared=class_briefing(state, context, *instructions),
    )
    headings = reply.headings if isinstance(reply, TranslatedSynthesis) else []
    patterns = list(_patterns(reply.proofreading, notes, essay))[:MOST_PATTERNS]
    counted = {number for pattern in reply.proofreading[:MOST_PATTERNS] for number in pattern.notes}
    return Draft(
        progress=reply.progress.strip() if context.earlier else "",
        summary=reply.summary.strip(),
        strengths=[_point(kept, kept.text, essay) for kept in reply.keep[:MOST_KEPT]],
        next_steps=[_change(change, essay, rubric, draft.claims) for change in reply.changes[:MOST_CHANGES]],
        proofreading=patterns,
        closing=f"{reply.also.strip()}\n\n{reply.closing.strip()}".strip(),
        headings=dict(zip(Heading, headings, strict=True)) if len(headings) == len(Heading) else {},
        marks=list({mark.criterion: mark for mark in reply.marks if not submission.feedback_only}.values()),
        comments=draft.comments,
        dropped=[note for number, note in enumerate(found, 1) if number in reply.dropped and number not in counted],
        claims=draft.claims,
        by_model=True,
    )


def _findings(
    state: EssayState, essay: Document, notes: Sequence[Comment], claims: Sequence[Claim], exact: Sequence[Comment]
) -> str:
    parts = [f"Their reading: {findings_of(state)[1].summary or NONE}", describe_comments(essay, notes)]
    if doubts := describe_doubts(claims):
        parts.append(
            f"A source contradicts these claims. A false fact that the essay leans on needs a change:\n{doubts}"
        )
    if exact:
        listed = "\n".join(f"{comment.topic}: {comment.message}" for comment in exact)
        parts.append(f"These are printed under your letter, so spend no change on them:\n{listed}")
    return tagged("findings", "\n\n".join(parts))


def _revision_task(rubric: Rubric, draft: Draft, issues: Sequence[Issue]) -> str:
    listed = "\n".join(f"- {i.part} ({i.kind}, {'must fix' if i.blocking else 'minor'}): {i.message}" for i in issues)
    return prompt("graphs.essay", "revise", draft=describe_draft(draft, rubric), issues=listed or NONE)


def _point(place: Place, text: str, essay: Document) -> Point:
    """An entry of the letter, with the essay's words at its place.

    Words that were not copied rightly give way to their whole sentence. A sentence that does not exist is left for the
    red team to object to.
    """
    span = place.find(essay) or Place(sentence=place.sentence, words="").find(essay)
    return Point(text=text.strip(), sentences=[place.sentence], place=span, quote=essay.quote(span) if span else "")


def _change(change: Change, essay: Document, rubric: Rubric, claims: Sequence[Claim]) -> Point:
    claim = next((c for number, c in enumerate(claims, 1) if number == change.claim and c.in_doubt), None)
    place = Place(sentence=claim.sentence, words="") if claim else change
    about = {
        "title": change.title.strip().rstrip("."),
        "criterion": criterion_name(rubric, change.criterion),
        "evidence": claim.best_evidence if claim else [],
    }
    return _point(place, f"{change.why.strip()}\n{change.action.strip()}", essay).model_copy(update=about)


def _patterns(patterns: Sequence[Pattern], notes: Sequence[Comment], essay: Document) -> Iterator[Point]:
    """Yields an entry for each of the model's groups of notes on language, with their places counted by code."""
    slips = {number: note for number, note in enumerate(notes, 1) if note.kind == "language"}
    for pattern in patterns:
        if members := [slips[number] for number in dict.fromkeys(pattern.notes) if number in slips]:
            point = Point.of(members, essay)
            yield point.model_copy(update={"title": pattern.title.strip().rstrip("."), "text": pattern.advice.strip()})


def _with_sound_marks(revised: Draft, last: Draft, faulted: Collection[str], rubric: Rubric) -> Draft:
    """Keeps each mark that nobody objected to, so that mending the letter cannot move it."""
    sound = [mark for mark in last.marks if f"mark {mark.criterion}" not in faulted and WHOLE not in faulted]
    marks = {mark.criterion: mark for mark in [*revised.marks, *sound] if mark.criterion in numbered_criteria(rubric)}
    return revised.model_copy(update={"marks": [marks[number] for number in sorted(marks)]})


def _without_bad_claims(draft: Draft, left: Sequence[Issue]) -> Draft:
    """The draft less the claims and verdicts that still have an issue after their repair.

    An opinion stops being a claim, and a blocked verdict that checking again did not change is not given.
    """
    wrong, blocked = {i.part for i in left if i.kind == "wrong"}, {i.part for i in left if i.blocking}

    def safe(part: str, claim: Claim) -> Claim:
        if part in wrong or (part in blocked and claim.verdict == "unverified"):
            return claim.unverified("").model_copy(update={"claim": ""})
        return claim.unverified(_NO_VERDICT) if part in blocked else claim

    return draft.model_copy(update={"claims": [safe(f"claim {n}", c) for n, c in enumerate(draft.claims, 1)]})
