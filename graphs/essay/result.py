"""The review that a finished or paused graph stands for."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import TypeVar

from graphs.claims import Claim, FactReport
from graphs.essay import source_checks
from graphs.essay.grounding import Grounds
from graphs.essay.marks import marks_of, sentences_of
from graphs.essay.omit_disclosures import Spared
from graphs.essay.priority import ranked
from graphs.essay.review_parts import WHOLE, subject_of, unanswered
from graphs.essay.screening import suspicion_about
from graphs.essay.state import Draft, EssayContext, EssayState, findings_of, rubric_of, submission_of
from graphs.essay.synthesizer import MOST_POINTS
from graphs.essay.topics import HABITS
from graphs.gate import Issue, Round, best, rounds_of
from graphs.language import off_question
from graphs.marking.examples import marker_of
from graphs.review import STRONGEST, Comment, Mark, Point, Review
from storage.documents import Document
from storage.library.embeddings import probe_embeddings
from storage.records.files import load_document

T = TypeVar("T")

STRONG = 0.7  # the share of a criterion's marks from which an estimate is worth praising
DOUBTS = {"refuted": "Claim contradicted by a source", "disputed": "Claim disputed by sources"}
MATTERS_OF_JUDGEMENT = ("fit", "vague", "wrong")  # parts blocked for these stay in, when a teacher is to decide


def review_of(state: EssayState, context: EssayContext, paused: bool) -> Review:
    """The best round, with its blocked parts left out and its marks calibrated."""
    submission, rubric, rounds = submission_of(state), rubric_of(state), rounds_of(state)
    essay = load_document(context.session.db, submission.document_id)
    kept = best(rounds)
    draft = Draft.model_validate(kept.draft)
    issues = [_fit_to_show(issue, Grounds(essay), subject_of(issue, draft, rubric)) for issue in _against(kept, rounds)]
    for_a_teacher = MATTERS_OF_JUDGEMENT if paused or state.get("decision") else ()
    blocked = {issue.part for issue in issues if issue.blocking and issue.kind not in for_a_teacher}
    if WHOLE in blocked:
        draft = Draft(comments=[c for c in draft.comments if c.source == "measured"], claims=draft.claims)
        blocked = {part for part in blocked if part.startswith("claim")}
    comments = [c for c in _sound(draft.comments, "comment", blocked) if c.message and c.quote == essay.quote(c)]
    spared = Spared(essay, state)
    comments = list(spared.comments(comments))
    claims = [claim for claim in _sound(draft.claims, "claim", blocked) if claim.claim and not spared.covers(claim)]
    facts = FactReport.model_validate(state["facts"])
    marks = [spared.mark(mark) for mark in marks_of(state, context, draft, blocked, essay, comments)]
    language, logic = findings_of(state)
    failure = state.get("failure") or language.failure or logic.failure or facts.failure
    sound = kept.passed and not any(issue.blocking for issue in issues)
    whole = sound and not failure and all(mark.score is not None for mark in marks)
    return Review(
        status="escalated" if paused else "passed" if whole else "degraded",
        marks=marks,
        max=submission.out_of or rubric.max,
        strengths=spared.points(_sound(draft.strengths, "strength", blocked)) if draft.by_model else _strengths(marks),
        next_steps=spared.points(_sound(draft.next_steps, "step", blocked))
        or _next_steps(essay, ranked(comments, marks, rubric)),
        comments=[*comments, *spared.comments(source_checks.comments_of(state))],
        claims=claims,
        doubts=[_doubt(essay, claim) for claim in claims if claim.verdict in DOUBTS or claim.differs],
        notes=list(_notes(state, context, essay, failure)) + facts.notes,
        rounds=[r.model_copy(update={"draft": {}}) for r in rounds],
        open_issues=[issue for issue in issues if not spared.is_quoted_in(f"{issue.subject} {issue.message}")],
        can_retry=bool(failure),
        suspicion=state["suspicion"] or suspicion_about(essay, [essay.sentences[n - 1] for n in logic.instructions]),
        concern=spared.disclosures,
        rubric=rubric,
        marker=marker_of(context.session.model),
        measures=state["measures"],
        read_by_model=language.read_by_model and logic.read_by_model,
        mended=language.mended + logic.mended,
        fact_search=facts.model_copy(update={"claims": []}),
    )


def _sound(parts: Sequence[T], name: str, blocked: Collection[str]) -> list[T]:
    return [part for number, part in enumerate(parts, 1) if f"{name} {number}" not in blocked]


def _against(kept: Round, rounds: Sequence[Round]) -> list[Issue]:
    """Its own issues, and what later rounds found in the parts that they share with it."""
    draft, issues = Draft.model_validate(kept.draft), {(i.kind, i.part, i.message): i for i in kept.issues}
    for later in rounds[kept.number :]:
        known = {(issue.kind, issue.part, issue.blocking) for issue in issues.values()}
        for issue in unanswered(later.issues, Draft.model_validate(later.draft), draft):
            if not known & {(issue.kind, issue.part, issue.blocking), (issue.kind, issue.part, True)}:
                issues[issue.kind, issue.part, issue.message] = issue
    return list(issues.values())


def _fit_to_show(issue: Issue, grounds: Grounds, subject: str) -> Issue:
    """The red team's words are a model's too, and can quote what is not there."""
    fault = grounds.fault(issue.message, advice=True)
    message = "" if fault and fault[0] != "marks" else issue.message
    return issue.model_copy(update={"message": message, "subject": subject})


def _strengths(marks: Sequence[Mark]) -> list[Point]:
    shares = {mark.name: mark.score / mark.max for mark in marks if mark.score and mark.max}
    strong = sorted((name for name, share in shares.items() if share >= STRONG), key=shares.__getitem__, reverse=True)
    return [Point(text=f"{STRONGEST}: {', '.join(strong[:MOST_POINTS])}.")] if strong else []


def _next_steps(essay: Document, comments: Sequence[Comment]) -> list[Point]:
    """With no model: the habit that mends each of the first few faults. Their comments say the rest."""
    counts = Counter(c.topic for c in comments for _ in (c, *c.repeats) if c.topic in HABITS)
    return [
        Point(
            text=f"{topic}{f' ({places} places)' * (places > 1)}: {HABITS[topic]}",
            sentences=sentences_of(essay, [c for c in comments if c.topic == topic]),
        )
        for topic, places in list(counts.items())[:MOST_POINTS]
    ]


def _doubt(essay: Document, claim: Claim) -> Comment:
    return Comment(
        start=claim.start,
        end=claim.end,
        kind="fact",
        topic=DOUBTS.get(claim.verdict, "Number differs from a source"),
        quote=essay.quote(claim),
        message=claim.reason,
        source="measured" if claim.differs else "model",
    )


def _notes(state: EssayState, context: EssayContext, essay: Document, failure: str) -> Iterator[str]:
    submission = submission_of(state)
    if state["measures"] is None:
        yield "This essay does not seem to be in English, so the checks that work only in English were left out."
    elif submission.question and (unusable := probe_embeddings()):
        context.session.note(unusable)
        yield f"Whether this essay keeps to the question was not checked, because {unusable.cause}."
    elif off_question(essay, submission.question):
        yield "This essay seems to be off the question. Check that it answers what was asked."
    if submission.min_words and essay.words < submission.min_words:
        yield f"At {essay.words:,} words, this is under the minimum of {submission.min_words:,}."
    if submission.max_words and essay.words > submission.max_words:
        yield f"At {essay.words:,} words, this is over the limit of {submission.max_words:,}."
    if failure:
        yield f"Part of this review was made without the language model, because {failure}."
    elif context.session.model is None:
        yield "No language model is set up, so this review rests on measures alone. Nobody has judged your argument."
