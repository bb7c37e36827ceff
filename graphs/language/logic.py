"""Signals about the reasoning. They come from counting, not reading, and are worded that way."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby

from graphs.language.memo import once_per_text
from graphs.language.repetition import repeated
from graphs.language.screening import is_english
from graphs.language.text import content_words
from graphs.review import Comment
from storage.documents import Document, Sentence, Span
from storage.library.embeddings import NoEmbeddings, Vectors, embed

OFF_THE_QUESTION = "Off the question"
# Cosines between sentence vectors. `python -m benchmarks.marks_signals` measures what they catch.
ON_QUESTION = 0.25
ON_QUESTION_BY_WORDS = 0.15  # enough, if the essay also uses half of the question's words
PARAGRAPH_ADRIFT = 0.12
PASSAGE_WORDS = 50  # how much of a paragraph is compared
SHORTEST_PARAGRAPH = 25
LONGEST_HEADING = 15
SHORTEST_REPEAT = 7
SHORTEST_ARGUMENT = 200
# A question such as "Write about a day you remember" leaves the subject to the writer.
OPEN_QUESTION = re.compile(
    r"\b(?:of your (?:own )?(?:choice|choosing)|any (?:topic|subject)|(?:choose|pick|select) (?:a|an|one)\b"
    r"|a time (?:when|that|you)"
    r"|(?:write|tell) (?:a|an) (?:\w+ )?(?:story|narrative)|free writ)",
    re.IGNORECASE,
)
TASK_WORDS = frozenset(
    content_words("write essay words discuss explain answer question least paragraphs draft assignment")
)
ARGUES = re.compile(
    r"\b(?:should(?:n't)?|ought|(?:dis)?agree|argu(?:e|ment\w*)|persua\w+|in my opinion)\b", re.IGNORECASE
)
OTHER_SIDE = re.compile(
    r"\b(?:however|although|though|whereas|nevertheless|nonetheless|despite|admittedly|granted|yet|other (?:hand|side)"
    r"|contrary|contrast|counter\w*|critic\w*|oppon\w*|oppos\w*|object(?:ion\w*|ors?| that)|s[kc]eptic\w*"
    r"|drawbacks?|downsides?"
    r"|disadvantages?|cons|it is true|of course|to be (?:sure|fair)|even (?:if|so)|"
    r"(?:supporters|defenders|proponents|advocates)"
    r"|(?:some|others?|many|people|one|you|they|who)(?: \w+){0,3} "
    r"(?:say|argue|think|believe|claim|feel|worry|fear|disagree))\b"
    r"|(?:^|[.!?] )(?:but|while|still)\b",
    re.IGNORECASE | re.MULTILINE,
)


def logic_signals(document: Document, question: str = "") -> list[Comment]:
    signals = list(_repetition(document))
    if document.body_sentences and is_english(document):
        with suppress(NoEmbeddings):  # which the review's notes then say
            signals += _drift(document, question)
        signals += _one_sided(document, question)
    return sorted(signals, key=lambda comment: comment.start)


def off_question(document: Document, question: str) -> bool:
    """True only when no part of the essay is near the question. Other languages cannot be compared."""
    asked = set(content_words(question)) - TASK_WORDS
    if not asked or OPEN_QUESTION.search(question) or not document.body_sentences or not is_english(document):
        return False
    nearest = max(_nearness(document, paragraph, question) for paragraph in _paragraphs(document))
    echoed = len(asked & set(content_words(document.text))) >= len(asked) / 2
    return nearest < (ON_QUESTION_BY_WORDS if echoed else ON_QUESTION)


def _repetition(document: Document) -> Iterator[Comment]:
    again = [(s, first) for s, first in repeated(document).items() if len(document.quote(s).split()) >= SHORTEST_REPEAT]
    # One echo, as of the thesis in the conclusion, is usually meant.
    if len(again) > 1 or any(sentence.paragraph == first.paragraph for sentence, first in again):
        message = "This repeats an earlier sentence almost word for word. Check that it adds something, or cut it."
        yield _signal(document, "Repetition", message, [sentence for sentence, _ in again])


def _drift(document: Document, question: str) -> Iterator[Comment]:
    paragraphs = [p for p in _paragraphs(document) if len(_passage(document, p).split()) >= SHORTEST_PARAGRAPH]
    if off_question(document, question):
        message = "This essay seems to be about something other than the question. Check that you sent the right one."
        yield _signal(document, OFF_THE_QUESTION, message, (paragraphs or [document.body_sentences])[0][:1])
    elif question.strip() and len(paragraphs) > 2 and not OPEN_QUESTION.search(question):
        vectors, asked = [_vector(_passage(document, p)) for p in paragraphs], set(content_words(question))
        whole = sum(vectors[1:], vectors[0])
        adrift = [
            paragraph[0]
            for paragraph, vector in zip(paragraphs, vectors, strict=True)
            if _nearness(document, paragraph, question) < PARAGRAPH_ADRIFT
            and vector @ (whole - vector) / (len(vectors) - 1) < PARAGRAPH_ADRIFT
            and not asked & set(content_words(" ".join(map(document.quote, paragraph))))
        ]
        if adrift:
            message = "The paragraph that starts here may have drifted from the question. Check that you show the link."
            yield _signal(document, "Paragraph off the question", message, adrift)


def _one_sided(document: Document, question: str) -> Iterator[Comment]:
    stated = [s for paragraph in _paragraphs(document) if not _is_heading(document, paragraph) for s in paragraph]
    claims = [s for s in stated if ARGUES.search(text := document.quote(s)) and not text.endswith("?")]
    title = document.text[: stated[0].start] if stated else ""
    argues = len(claims) >= (1 if ARGUES.search(f"{question} {title}") else 3)
    if argues and document.words >= SHORTEST_ARGUMENT and not OTHER_SIDE.search(document.text):
        message = (
            "I found none of the words that usually bring in another view, such as “however” or “some argue”. "
            "What would someone who disagrees with this say, and how would you answer?"
        )
        yield _signal(document, "No counter-argument", message, claims[:1])


def _paragraphs(document: Document) -> list[list[Sentence]]:
    return [list(group) for _, group in groupby(document.body_sentences, key=lambda sentence: sentence.paragraph)]


def _is_heading(document: Document, paragraph: list[Sentence]) -> bool:
    return len(paragraph) == 1 and len(document.quote(paragraph[0]).split()) <= LONGEST_HEADING


def _passage(document: Document, paragraph: list[Sentence]) -> str:
    return " ".join(document.text[paragraph[0].start : paragraph[-1].end].split()[:PASSAGE_WORDS])


def _nearness(document: Document, paragraph: list[Sentence], question: str) -> float:
    return float(_vector(_passage(document, paragraph)) @ _vector(question))


@once_per_text(1024)
def _vector(text: str) -> Vectors:
    vector: Vectors = embed([text])[0]
    return vector


def _signal(document: Document, topic: str, message: str, places: Sequence[Span]) -> Comment:
    first, *others = places
    return Comment(
        start=first.start,
        end=first.end,
        kind="logic",
        topic=topic,
        quote=document.quote(first),
        message=message,
        repeats=[Span(start=other.start, end=other.end) for other in others],
    )
