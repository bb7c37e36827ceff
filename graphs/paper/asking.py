"""What the model is asked. Calls run side by side, and one that fails costs only its own part."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from langchain_core.runnables.config import ContextThreadPoolExecutor
from pydantic import BaseModel

from graphs.clients.model import ModelSession
from graphs.clients.model_errors import ModelError
from graphs.gate.drive import MAX_BRANCHES
from graphs.paper.descriptions import describing_sentences
from graphs.paper.paper_text import PaperText
from graphs.paper.proposal import Definitions, Extraction
from graphs.paper.result import Entity
from graphs.paper.vocabulary import RELATIONS
from graphs.prompts import prompt, tagged
from storage.documents import Sentence

S = TypeVar("S", bound=BaseModel)

PACKAGE = "graphs.paper"
ENTITIES_A_CALL = 20
_CITED = r"(?:[A-Z][a-zà-ž][\w’'-]*(?: et al\.?| (?:and|&) [A-Z][\w’'-]+)?, )?(?:19|20)\d\d[a-z]?"
_CITATIONS = re.compile(rf" \((?=[A-Z]){_CITED}(?:[;,] {_CITED})*\)| \[\d+(?:[,–-] ?\d+)*\]")
_FIGURES = re.compile(r"(?: [\d.,±%()*+−-]+(?!\S)){3,}")


@dataclass(frozen=True)
class Answers(Generic[S]):
    replies: list[S | None]  # one for each part, in order
    errors: list[str]

    @property
    def received(self) -> list[S]:
        return [reply for reply in self.replies if reply is not None]


def chunks(sentences: Sequence[Sentence], characters: int) -> list[list[Sentence]]:
    """Returns the sentences in runs of at most so many characters. A longer sentence stands alone."""
    runs: list[list[Sentence]] = []
    for sentence in sentences:
        if not runs or sentence.end - runs[-1][0].start > characters:
            runs.append([])
        runs[-1].append(sentence)
    return runs


def retry_notes(attempt: int, hints: Sequence[str]) -> str:
    """Returns what a later attempt adds to its prompt.

    Even with no hints it adds something, or the cache would give the same reply again.
    """
    if attempt == 1:
        return ""
    notes = tagged("notes", "\n".join(f"- {hint}" for hint in hints) or "- It fell short. Read the text again.")
    return prompt(PACKAGE, "hints", attempt=attempt, notes=notes)


def ask_extraction(
    session: ModelSession, paper: PaperText, style: str, characters: int, notes: str | Sequence[str]
) -> Answers[Extraction]:
    """Asks for the entities and relationships of each chunk. `notes` are for every chunk, or one for each."""
    runs, relations = chunks(paper.sentences, characters), ", ".join(reversed(RELATIONS))
    questions = [
        (prompt(PACKAGE, style, relations=relations, hints=note), tagged("paper", _numbered(paper, run)))
        for run, note in zip(runs, [notes] * len(runs) if isinstance(notes, str) else notes, strict=True)
    ]
    return ask_each(session, Extraction, questions)


def _numbered(paper: PaperText, sentences: Sequence[Sentence]) -> str:
    """Returns the sentences behind their numbers, with a mark for each citation, and no thanks, imprint or figures."""
    prose = {sentence.number for sentence in paper.prose}
    texts = ((s.number, paper.document.quote(s)) for s in sentences if s.number in prose or not paper.is_prose(s))
    lines = ((n, _CITATIONS.sub(" [ref]", text) if n in prose else _FIGURES.sub("", text)) for n, text in texts)
    return "\n".join(f"[{number}] {text}" for number, text in lines if any(map(str.isalpha, text)))


def ask_definitions(
    session: ModelSession, paper: PaperText, batches: Sequence[Sequence[Entity]], notes: str
) -> Answers[Definitions]:
    def entry(number: int, entity: Entity) -> str:
        sentences = describing_sentences(entity.mentions, paper, 2)
        return "\n".join([f"[{number}] {entity.name} ({entity.type})", *(f"- {text}" for text in sentences)])

    parts = [tagged("entities", "\n\n".join(entry(*pair) for pair in enumerate(batch, 1))) for batch in batches]
    return ask_each(session, Definitions, [(prompt(PACKAGE, "define", hints=notes), part) for part in parts])


def ask_each(session: ModelSession, schema: type[S], questions: Sequence[tuple[str, str]]) -> Answers[S]:
    """Asks each task, with its material, side by side."""
    errors = set()

    def ask(question: tuple[str, str]) -> S | None:
        try:
            return session.ask(schema, *question)
        except ModelError as error:
            errors.add(str(error))
            return None

    # No more threads than the model has slots: a call checks the run's budget before it waits for one.
    slots = session.model.config.concurrency if session.model else 1
    with ContextThreadPoolExecutor(min(slots, MAX_BRANCHES)) as pool:
        replies = list(pool.map(ask, questions))
    return Answers(replies, sorted(errors))
