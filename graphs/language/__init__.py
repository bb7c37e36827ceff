"""What can be found in an essay in process, with no language model."""

from graphs.language.comments import language_comments
from graphs.language.instructions import instructions_to_grader
from graphs.language.pairs import look_up
from graphs.language.question import off_question
from graphs.language.screening import is_english, require_essay
from graphs.language.spelling import Spelling
from graphs.language.text import without
from storage.documents import from_text
from storage.library.embeddings import probe_embeddings

__all__ = [
    "Spelling",
    "instructions_to_grader",
    "is_english",
    "language_comments",
    "off_question",
    "require_essay",
    "warm_up",
    "without",
]


def warm_up() -> None:
    """Load the dictionary and the embedding model, so that the first student does not wait for them."""
    document = from_text("This sentance is here to load the dictionary and the model.")
    language_comments(document)
    probe_embeddings()
    look_up([("load", "this")])
