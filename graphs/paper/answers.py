"""Answering a question from one paper: search first, and read all of it before saying that it has no answer."""

from collections.abc import Callable, Iterator, Sequence

from pydantic import BaseModel

from graphs.brief.result import Brief
from graphs.brief.state import BriefSentence
from graphs.clients.model import ModelSession
from graphs.clients.model_errors import ContextTooSmall, ModelError
from graphs.paper.questions import SHOWN, Inquiry, PaperPassage
from graphs.prompts import prompt, tagged
from storage.library import Passage

UNANSWERED = "The paper does not seem to answer this."
_READ = 6  # passages that an answer is written from
_ROOM = 10_000  # characters that they may take, so that a small model can hold them
_PART = 100_000  # characters of the paper in one call, until the model says that it holds fewer
_SMALLEST_PART = 2000

Writer = Callable[[Sequence[Passage]], Brief]  # gives a checked answer from these passages alone


class Answer(BaseModel, frozen=True):
    """A paper's answer. `[n]` in it, and n in a sentence's sources, is `passages[n - 1]`."""

    question: str
    answered: bool | None = None  # None when no model judged it
    answer: str | None = None  # a model's, once checked; or that the paper has none
    sentences: list[BriefSentence] = []
    passages: list[PaperPassage] = []
    left_open: str = ""
    notes: list[str] = []


class AnsweringPassages(BaseModel):
    passages: list[int]


def nearest_passages(inquiry: Inquiry, question: str, notes: Sequence[str] = ()) -> Answer:
    """Returns the nearest passages, with no claim that they answer or that they do not."""
    return Answer(question=question, passages=inquiry.search(question), notes=list(notes))


def written_answer(inquiry: Inquiry, question: str, session: ModelSession, write: Writer) -> Answer:
    """Returns a model's checked answer. If the search's passages leave anything open, it reads the whole paper."""

    def answer_from(passages: Sequence[PaperPassage]) -> tuple[Answer, Brief]:
        title = inquiry.document.title or "the paper"
        brief = write([Passage(id=str(at), text=passage.whole, source=title) for at, passage in enumerate(passages)])
        return _as_answer(brief, passages, inquiry), brief

    found = _fitting(inquiry.search(question, _READ))
    first, brief = answer_from(found)
    if brief.can_retry or (first.answered and not first.left_open):
        return first
    try:
        chosen = _read_whole(inquiry.passages(), question, session)
    except ModelError as error:
        note = f"The rest of the paper could not be read, because {error}."
        return _noting(first, note) if first.answered else nearest_passages(inquiry, question, [note])
    if first.answered and {passage.start for passage in chosen} <= {passage.start for passage in found}:
        return first
    if not chosen:
        return Answer(question=question, answered=False, answer=UNANSWERED)
    cited = first.passages[: len(brief.sources)] if first.answered else []
    second, _ = answer_from(_fitting(list({passage.start: passage for passage in [*cited, *chosen]}.values())))
    if second.answered or not first.answered:
        return second
    return _noting(first, "Other passages may hold the rest, but no checked answer could be written from them.")


def _as_answer(brief: Brief, passages: Sequence[PaperPassage], inquiry: Inquiry) -> Answer:
    question = brief.question
    if brief.answered is False:
        return Answer(question=question, answered=False, answer=UNANSWERED)
    if brief.quoted:
        nearest = [inquiry.pointing_at(passage, question) for passage in passages[:SHOWN]]
        notes = [*brief.notes[: brief.can_retry], "No checked answer could be written."]
        return Answer(question=question, passages=nearest, notes=notes)
    cited = [
        inquiry.pointing_at(passages[int(source.id)], " ".join(s.text for s in brief.sentences if number in s.sources))
        for number, source in enumerate(brief.sources, 1)
    ]
    starts = {passage.start for passage in cited}
    others = [inquiry.pointing_at(passage, question) for passage in passages if passage.start not in starts]
    return Answer(
        question=question,
        answered=True,
        answer=brief.text.removeprefix(brief.left_open).strip(),
        sentences=brief.sentences,
        passages=[*cited, *others][: max(len(cited), SHOWN)],
        left_open=brief.left_open,
        notes=brief.notes,
    )


def _read_whole(
    passages: Sequence[PaperPassage], question: str, session: ModelSession, room: int = _PART
) -> list[PaperPassage]:
    """Returns the passages that the model finds to answer, each part's best first. Raises `ModelError`."""
    task = prompt("graphs.paper", "read_whole", question=tagged("question", question))
    ranked: list[tuple[int, PaperPassage]] = []
    parts = list(_parts(passages, room))
    for at, part in enumerate(parts):
        text = "\n\n".join(f"[{number}] {passage.whole}" for number, passage in enumerate(part, 1))
        try:
            numbers = session.ask(AnsweringPassages, task, tagged("paper", text)).passages
        except ContextTooSmall:
            if len(part) == 1 or len(text) < _SMALLEST_PART:
                raise
            rest = [passage for later in parts[at:] for passage in later]
            ranked += enumerate(_read_whole(rest, question, session, len(text) // 3))
            break
        ranked += enumerate(part[number - 1] for number in dict.fromkeys(numbers) if 1 <= number <= len(part))
    return [passage for _, passage in sorted(ranked, key=lambda entry: entry[0])][:_READ]


def _parts(passages: Sequence[PaperPassage], room: int) -> Iterator[list[PaperPassage]]:
    """Yields the passages in runs of at most so many characters. A longer passage stands alone."""
    part: list[PaperPassage] = []
    left = room
    for passage in passages:
        if part and len(passage.whole) > left:
            yield part
            part, left = [], room
        part.append(passage)
        left -= len(passage.whole)
    if part:
        yield part


def _fitting(passages: Sequence[PaperPassage]) -> list[PaperPassage]:
    return next(_parts(passages, _ROOM), [])


def _noting(answer: Answer, note: str) -> Answer:
    return answer.model_copy(update={"notes": [*answer.notes, note]})
