"""The language, logic and rubric branches. Each measures what it can, then adds what the model finds."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from langgraph.runtime import Runtime
from pydantic import BaseModel

from graphs.clients.model import ModelSession
from graphs.clients.model_errors import ModelError
from graphs.essay.changes import carried, changed_sentences, same_topic
from graphs.essay.describe import describe_comments, describe_question
from graphs.essay.grounding import Grounds
from graphs.essay.state import Earlier, EssayContext, EssayState, Findings, submission_of
from graphs.essay.topics import ARGUED, JUDGED, LESSONS
from graphs.language import is_english, language_comments
from graphs.marking.examples import measures_of
from graphs.prompts import essay_material, prompt
from graphs.review import Comment
from graphs.rubrics import Rubric, read_rubrics
from graphs.rubrics.builtin import DEFAULT
from storage.documents import Document, Span
from storage.errors import Refused
from storage.records.files import File, load_document

MOST_NOTES = 15
LONGEST_TOPIC = 40


class Note(BaseModel):
    sentence: int
    words: str
    topic: str
    message: str


class LanguageNotes(BaseModel):
    notes: list[Note]
    resolved: list[int] = []


class LogicNotes(BaseModel):
    summary: str
    notes: list[Note]
    resolved: list[int] = []
    instructions_to_grader: list[int] = []
    disclosures: list[int] = []


def language(state: EssayState, runtime: Runtime[EssayContext]) -> EssayState:
    context, spelling = runtime.context, submission_of(state).spelling
    essay, earlier = context.essay(state), _read_by_model(context.earlier)
    english = is_english(essay)
    known = language_comments(essay, spelling) if english else []
    scope = "Check every sentence."
    changed = [sentence.number for sentence in essay.sentences]
    if earlier:
        standing = carried(earlier, essay, "language")
        known += [old for old in standing if not any(_repeats(old, measured) for measured in known)]
        changed = changed_sentences(earlier.document, essay)
        scope = prompt("graphs.essay", "language_again", changed=str(changed)).strip()
    task = prompt(
        "graphs.essay",
        "language",
        scope=scope,
        spelling=spelling,
        known=describe_comments(essay, known),
        topics="; ".join([*LESSONS, *JUDGED]),
    )
    try:
        reply = context.session.ask(LanguageNotes, task, essay_material(essay)) if changed else LanguageNotes(notes=[])
    except ModelError as error:
        return {"language": Findings(comments=known, skipped=not english, failure=error.failure).model_dump()}
    mended = [
        comment
        for number, comment in enumerate(known, 1)
        if number in reply.resolved and comment.source == "model" and essay.sentence_at(comment.start).number in changed
    ]
    known = [comment for comment in known if comment not in mended]
    found = _located([note for note in reply.notes if note.sentence in changed], essay, "language")
    found = [new for new in found if not essay.is_quoted(new.start) and not any(_repeats(new, old) for old in known)]
    return {"language": Findings(comments=known + _grouped(found), mended=mended, read_by_model=True).model_dump()}


def logic(state: EssayState, runtime: Runtime[EssayContext]) -> EssayState:
    context, question = runtime.context, submission_of(state).question
    essay, earlier = context.essay(state), context.earlier
    standing = carried(earlier, essay, "logic") if earlier else []
    task = prompt(
        "graphs.essay",
        "logic",
        question=describe_question(question),
        earlier=describe_comments(essay, standing),
        topics=", ".join(ARGUED),
    )
    try:
        reply = context.session.ask(LogicNotes, task, essay_material(essay))
    except ModelError as error:
        return {"logic": Findings(comments=standing, skipped=True, failure=error.failure).model_dump()}
    mended = [comment for number, comment in enumerate(standing, 1) if number in reply.resolved]
    standing = [comment for comment in standing if comment not in mended]
    found = _located(reply.notes, essay, "logic", question)
    found = [new for new in found if not any(_repeats(new, old) for old in standing)]
    findings = Findings(
        comments=found + standing,
        summary=reply.summary,
        mended=mended,
        instructions=[number for number in reply.instructions_to_grader if essay.sentence(number)],
        disclosures=[number for number in reply.disclosures if essay.sentence(number)],
        read_by_model=True,
    )
    return {"logic": findings.model_dump()}


def rubric(state: EssayState, runtime: Runtime[EssayContext]) -> EssayState:
    session, submission = runtime.context.session, submission_of(state)
    chosen = submission.rubric or (_read(submission.rubric_file, session) if submission.rubric_file else DEFAULT)
    measures = measures_of(load_document(session.db, submission.document_id))
    return {"rubric": chosen.model_dump(), "measures": measures.model_dump() if measures else None}


def _read(file_id: str, session: ModelSession) -> Rubric:
    file = session.db.get(File, file_id)
    first, *others = read_rubrics(file.name, file.data, session)
    if others:
        raise Refused(f"{file.name} holds {len(others) + 1} rubrics. Save the one you want as its own file.")
    return first


def _read_by_model(earlier: Earlier | None) -> Earlier | None:
    return earlier if earlier and earlier.review.read_by_model else None


def _repeats(new: Comment, old: Comment) -> bool:
    """A language note on the very same words is one fault under another name. A sentence can have two of logic."""
    return any(
        new.overlaps(place)
        and (same_topic(new, old) or (new.kind == "language" and (new.start, new.end) == (place.start, place.end)))
        for place in (old, *old.repeats)
    )


def _located(notes: Sequence[Note], essay: Document, kind: Literal["language", "logic"], *also: str) -> list[Comment]:
    """Turn sentence numbers into quotations, and drop every note that the essay does not bear out."""
    grounds, comments = Grounds(essay, also), []
    for note in notes[:MOST_NOTES]:
        span, topic = _find(note, essay), note.topic.strip().capitalize()[:LONGEST_TOPIC]
        if span and not any(grounds.fault(text, advice=True) for text in (note.message, topic)):
            place = {"start": span.start, "end": span.end, "quote": essay.quote(span)}
            comments.append(Comment(**place, kind=kind, topic=topic, message=note.message, source="model"))
    return list({(c.start, c.end, c.topic): c for c in comments}.values())


def _find(note: Note, essay: Document) -> Span | None:
    sentence = essay.sentence(note.sentence)
    if sentence is None or not essay.quote(sentence).strip():
        return None
    if not note.words.strip():
        return sentence
    # Models straighten curly quotes and fold white space.
    pattern = re.sub("['’‘\"“”]", "['’‘\"“”]", r"\s+".join(map(re.escape, note.words.split())))
    for candidate in (rf"(?<!\w){pattern}(?!\w)", pattern):  # the second is for scripts with no spaces
        if match := re.compile(candidate, re.IGNORECASE).search(essay.text, sentence.start, sentence.end):
            return Span(start=match.start(), end=match.end())
    return None


def _grouped(comments: Iterable[Comment]) -> list[Comment]:
    groups: dict[tuple[str, str], list[Comment]] = {}
    for comment in comments:
        groups.setdefault((comment.topic, comment.quote.casefold()), []).append(comment)
    return [
        first.model_copy(update={"repeats": [Span(start=c.start, end=c.end) for c in rest]})
        for first, *rest in groups.values()
    ]
