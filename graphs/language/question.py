"""Whether an essay seems to be about something other than its question."""

import re
from itertools import groupby

from graphs.language.screening import is_english
from graphs.language.text import content_words
from storage.documents import Document
from storage.library.embeddings import embed

# Cosines between sentence vectors. `python -m benchmarks.marks_signals` measures what they catch.
ON_QUESTION = 0.25
ON_QUESTION_BY_WORDS = 0.15  # enough, if the essay also uses half of the question's words
PASSAGE_WORDS = 50  # how much of a paragraph is compared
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


def off_question(document: Document, question: str) -> bool:
    """Whether no paragraph of an English essay is near the question in meaning.

    This is a flag for the teacher and never a word to the student, because a fitting answer to an open question can
    share nothing with it.
    """
    asked = set(content_words(question)) - TASK_WORDS
    if not asked or OPEN_QUESTION.search(question) or not document.body_sentences or not is_english(document):
        return False
    paragraphs = [list(group) for _, group in groupby(document.body_sentences, key=lambda sentence: sentence.paragraph)]
    openings = [" ".join(document.text[p[0].start : p[-1].end].split()[:PASSAGE_WORDS]) for p in paragraphs]
    vectors = embed([question, *openings])
    nearest = float(max(vectors[1:] @ vectors[0]))
    echoed = len(asked & set(content_words(document.text))) >= len(asked) / 2
    return nearest < (ON_QUESTION_BY_WORDS if echoed else ON_QUESTION)
