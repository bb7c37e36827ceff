"""The analysts of language, of logic and of the rubric. What they find goes to the writer, who chooses among it."""

from collections.abc import Iterator, Sequence

from langgraph.runtime import Runtime
from pydantic import BaseModel

from graphs.clients.model_errors import ModelError
from graphs.essay.briefing import class_briefing, criterion_name, describe_comments, essay_briefing
from graphs.essay.grounding import Grounds, Place
from graphs.essay.state import EssayContext, EssayState, Findings, submission_of
from graphs.essay.topics import JUDGED, LESSONS
from graphs.language import is_english, language_comments
from graphs.marking.examples import measures_of
from graphs.prompts import prompt, tagged
from graphs.review import Comment
from graphs.revisions.changes import carried, changed_sentences
from storage.documents import Document, Span
from storage.records.files import load_document

MOST_NOTES = 12
MOST_CANDIDATES = 60
LONGEST_TOPIC = 60


class LanguageNote(BaseModel):
    topic: str
    places: list[Place]
    message: str


class LanguageNotes(BaseModel):
    dropped: list[int] = []
    notes: list[LanguageNote]


class LogicNote(BaseModel):
    sentence: int
    praise: bool = False
    title: str
    criterion: int = 0
    message: str


class LogicNotes(BaseModel):
    summary: str
    notes: list[LogicNote]
    instructions_to_grader: list[int] = []


def language(state: EssayState, runtime: Runtime[EssayContext]) -> EssayState:
    """Finds the slips of language. The rules' findings are candidates, which the model keeps or drops."""
    context, submission = runtime.context, submission_of(state)
    essay, earlier = context.essay(state), context.earlier
    english = is_english(essay)
    measured = language_comments(essay, submission.spelling) if english else []
    candidates, scope, open_to_notes = measured, "", [sentence.number for sentence in essay.sentences]
    if earlier and earlier.review.read_by_model:
        candidates = [*measured, *(old for old in carried(earlier, essay) if not _overlaps(old, measured))]
        scope, open_to_notes = prompt("graphs.essay", "language_again"), changed_sentences(earlier.document, essay)
    shown = candidates[:MOST_CANDIDATES]
    topics = "; ".join([*LESSONS, *JUDGED])
    instructions = prompt("graphs.essay", "language", scope=scope, spelling=submission.spelling, topics=topics)
    try:
        reply = context.session.ask(
            LanguageNotes,
            tagged("candidates", describe_comments(essay, shown)),
            essay_briefing(state, context, with_readings=False),
            shared=class_briefing(state, context, instructions),
        )
    except ModelError as error:
        return {"language": Findings(comments=candidates, skipped=not english, failure=error.failure).model_dump()}
    kept = [comment for number, comment in enumerate(shown, 1) if number not in reply.dropped]
    for comment in _patterns(reply.notes, essay, open_to_notes):
        # The model's pattern takes the place of a candidate that it covers, so that one slip gets one comment.
        kept = [old for old in kept if not _covers(comment, old)]
        kept += [] if _overlaps(comment, kept) else [comment]
    return {"language": Findings(comments=kept, read_by_model=True).model_dump()}


def logic(state: EssayState, runtime: Runtime[EssayContext]) -> EssayState:
    """Reads the essay for its ideas and its craft. Only a model can, so with none it finds nothing."""
    context = runtime.context
    essay, material = context.essay(state), essay_briefing(state, context)
    try:
        reply = context.session.ask(
            LogicNotes, "", material, shared=class_briefing(state, context, prompt("graphs.essay", "logic"))
        )
    except ModelError as error:
        return {"logic": Findings(skipped=True, failure=error.failure).model_dump()}
    grounds = Grounds(essay, class_briefing(state, context), material)
    comments = [
        Comment(
            **span.model_dump(),
            kind="praise" if note.praise else "logic",
            topic=note.title.strip()[:LONGEST_TOPIC],
            quote=essay.quote(span),
            message=note.message,
            source="model",
            criterion=criterion_name(context.rubric(state), note.criterion),
        )
        for note in reply.notes[:MOST_NOTES]
        if (span := Place(sentence=note.sentence, words="").find(essay)) and grounds.allows(note.title, note.message)
    ]
    findings = Findings(
        comments=list({(comment.start, comment.topic): comment for comment in comments}.values()),
        summary=reply.summary,
        instructions=[number for number in reply.instructions_to_grader if essay.sentence(number)],
        read_by_model=True,
    )
    return {"logic": findings.model_dump()}


def rubric(state: EssayState, runtime: Runtime[EssayContext]) -> EssayState:
    """Settles the rubric, and measures the writing traits that its criteria can be tied to."""
    measures = measures_of(load_document(runtime.context.session.db, submission_of(state).document_id))
    return {
        "rubric": runtime.context.rubric(state).model_dump(),
        "measures": measures.model_dump() if measures else None,
    }


def _patterns(notes: Sequence[LanguageNote], essay: Document, sentences: Sequence[int]) -> Iterator[Comment]:
    """Yields a comment for each note that the essay bears out, with all of its places in these sentences."""
    grounds = Grounds(essay)
    for note in notes[:MOST_NOTES]:
        found = (place.find(essay) for place in note.places if place.sentence in sentences)
        spans = list(dict.fromkeys(span for span in found if span and not essay.is_quoted(span.start)))
        if spans and grounds.allows(note.topic, note.message):
            yield Comment(
                **spans[0].model_dump(),
                kind="language",
                topic=note.topic.strip().capitalize()[:LONGEST_TOPIC],
                quote=essay.quote(spans[0]),
                message=note.message,
                repeats=spans[1:],
                source="model",
            )


def _overlaps(comment: Comment, others: Sequence[Comment]) -> bool:
    return any(comment.overlaps(place) for other in others for place in other.places if _alike(comment, other, place))


def _covers(new: Comment, old: Comment) -> bool:
    return all(any(own.overlaps(place) and _alike(old, new, own) for own in new.places) for place in old.places)


def _alike(comment: Comment, other: Comment, place: Span) -> bool:
    """Whether two comments that overlap are one: they share a topic, or are on the very same words."""
    return comment.topic == other.topic or (comment.start, comment.end) == (place.start, place.end)
