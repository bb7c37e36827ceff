"""The review that a finished or paused graph stands for."""

from collections.abc import Collection, Iterator, Sequence
from typing import TypeVar

from graphs.claims import Claim, FactReport
from graphs.clients.model_errors import NO_MODEL
from graphs.essay import source_checks
from graphs.essay.grounding import Grounds
from graphs.essay.marks import marks_of
from graphs.essay.omit_disclosures import Disclosures
from graphs.essay.review_parts import CHOICE, WHOLE, subject_of, unanswered
from graphs.essay.screening import suspicion_about
from graphs.essay.state import Draft, EssayContext, EssayState, findings_of, rubric_of, submission_of
from graphs.essay.unwritten_letter import letter_from_findings
from graphs.gate import Issue, Round, best, rounds_of
from graphs.language import off_question
from graphs.marking.examples import marker_of
from graphs.review import UNJUDGED, Comment, Letter, Review
from storage.documents import Document
from storage.library.embeddings import probe_embeddings
from storage.records.files import load_document

T = TypeVar("T")

DOUBTS = {"refuted": "A source says otherwise", "disputed": "Sources disagree"}
MATTERS_OF_JUDGEMENT = ("fit", "vague", "wrong")  # parts blocked for these stay in, when a teacher is to decide


def review_of(state: EssayState, context: EssayContext, paused: bool) -> Review:
    """The best round, with its blocked parts left out and its marks calibrated."""
    submission, rubric, rounds = submission_of(state), rubric_of(state), rounds_of(state)
    essay = load_document(context.session.db, submission.document_id)
    kept = best(rounds)
    draft = Draft.model_validate(kept.draft)
    issues = [_fit_to_show(issue, Grounds(essay), subject_of(issue, draft, rubric)) for issue in _against(kept, rounds)]
    for_a_teacher = MATTERS_OF_JUDGEMENT if paused or state.get("decision") else ()
    blocked = {i.part for i in issues if i.blocking and i.kind not in for_a_teacher and i.part != CHOICE}
    if WHOLE in blocked:
        draft = Draft(comments=[c for c in draft.comments if c.source == "measured"], claims=draft.claims)
        blocked = {part for part in blocked if part.startswith("claim")}
    disclosures = Disclosures(essay, state)
    found = [*_sound(draft.comments, "comment", blocked), *source_checks.comments_of(state)]
    comments = disclosures.comments([c for c in found if c.message and c not in draft.dropped and _is_in(c, essay)])
    claims = [claim for claim in _sound(draft.claims, "claim", blocked) if claim.claim and not disclosures.cover(claim)]
    facts = FactReport.model_validate(state["facts"])
    marks = [disclosures.mark(mark) for mark in marks_of(state, context, draft, blocked, essay, comments)]
    language, logic = findings_of(state)
    failure = state.get("failure") or language.failure or logic.failure or facts.failure
    sound = kept.passed and not any(issue.blocking for issue in issues)
    whole = sound and not failure and all(mark.score is not None for mark in marks)
    judged = draft.by_model or logic.read_by_model
    review = Review(
        status="escalated" if paused else "passed" if whole else "degraded",
        marks=marks,
        max=submission.out_of or rubric.max,
        comments=comments,
        claims=claims,
        doubts=[_doubt(essay, claim) for claim in claims if claim.in_doubt],
        notes=[*_notes(state, context, essay, failure, judged), *facts.notes],
        rounds=[r.model_copy(update={"draft": {}}) for r in rounds],
        open_issues=[issue for issue in issues if not disclosures.quoted_in(f"{issue.subject} {issue.message}")],
        can_retry=bool(failure),
        suspicion=state["suspicion"] or suspicion_about(essay, [essay.sentences[n - 1] for n in logic.instructions]),
        concern=disclosures.found,
        rubric=rubric,
        marker=marker_of(context.session.model),
        guidance_version=submission.guidance.version,
        measures=state["measures"],
        read_by_model=language.read_by_model and logic.read_by_model,
        off_question=not judged and _seems_off_question(essay, submission.question, context),
        fact_search=facts.model_copy(update={"claims": []}),
    )
    if draft.by_model:
        return review.model_copy(update=dict(disclosures.letter(_sound_letter(draft, blocked, claims))))
    return review.model_copy(update=dict(letter_from_findings(review, essay, context.earlier)))


def _sound(parts: Sequence[T], name: str, blocked: Collection[str]) -> list[T]:
    return [part for number, part in enumerate(parts, 1) if f"{name} {number}" not in blocked]


def _sound_letter(draft: Draft, blocked: Collection[str], claims: Sequence[Claim]) -> Letter:
    """The draft's letter without its blocked parts, or a change about a claim whose verdict was not given."""
    doubted = {claim.sentence for claim in claims if claim.in_doubt}
    steps = _sound(draft.next_steps, "step", blocked)
    return Letter(
        progress="" if "progress" in blocked else draft.progress,
        summary="" if "summary" in blocked else draft.summary,
        strengths=_sound(draft.strengths, "strength", blocked),
        next_steps=[step for step in steps if not step.evidence or doubted.intersection(step.sentences)],
        proofreading=_sound(draft.proofreading, "pattern", blocked),
        closing="" if "closing" in blocked else draft.closing,
        headings=draft.headings,
    )


def _is_in(comment: Comment, essay: Document) -> bool:
    """Whether the essay has the comment's words. One made on the screened text may span words blanked there."""
    return comment.quote == essay.quote(comment)


def _against(kept: Round, rounds: Sequence[Round]) -> list[Issue]:
    """The kept round's own issues, and what later rounds found in the parts that they share with it."""
    draft, issues = Draft.model_validate(kept.draft), {(i.kind, i.part, i.message): i for i in kept.issues}
    for later in rounds[kept.number :]:
        known = {(issue.kind, issue.part, issue.blocking) for issue in issues.values()}
        for issue in unanswered(later.issues, Draft.model_validate(later.draft), draft):
            if not known & {(issue.kind, issue.part, issue.blocking), (issue.kind, issue.part, True)}:
                issues[issue.kind, issue.part, issue.message] = issue
    return list(issues.values())


def _fit_to_show(issue: Issue, grounds: Grounds, subject: str) -> Issue:
    """Names the issue's subject, and takes away its words if they quote what is not there: they are a model's too."""
    fault = grounds.fault(issue.message, advice=True)
    message = "" if fault and fault.kind != "marks" else issue.message
    return issue.model_copy(update={"message": message, "subject": subject})


def _doubt(essay: Document, claim: Claim) -> Comment:
    return Comment(
        start=claim.start,
        end=claim.end,
        kind="fact",
        topic=DOUBTS.get(claim.verdict, "A number differs from a source"),
        quote=essay.quote(claim),
        message=claim.reason,
        source="measured" if claim.differs else "model",
    )


def _seems_off_question(essay: Document, question: str, context: EssayContext) -> bool:
    if question and (unusable := probe_embeddings()):
        context.session.note(unusable)
        return False
    return off_question(essay, question)


def _notes(state: EssayState, context: EssayContext, essay: Document, failure: str, judged: bool) -> Iterator[str]:
    submission = submission_of(state)
    if not judged and (failure or context.session.model is None):
        cause = failure or NO_MODEL
        yield f"This is proofreading and source checks only, because {cause}. {UNJUDGED}"
    elif failure:
        yield f"Part of this review was made without the language model, because {failure}."
    if state["measures"] is None:
        yield "This essay does not seem to be in English, so the checks that work only in English were left out."
    if submission.min_words and essay.words < submission.min_words:
        yield f"At {essay.words:,} words, this is under the minimum of {submission.min_words:,}."
    if submission.max_words and essay.words > submission.max_words:
        yield f"At {essay.words:,} words, this is over the limit of {submission.max_words:,}."
