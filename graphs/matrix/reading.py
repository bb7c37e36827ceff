"""Having the model answer a row's questions. It points at sentences, and code quotes them and checks the figures."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from pydantic import BaseModel

from graphs.clients.model import ModelSession
from graphs.clients.model_errors import ContextTooSmall
from graphs.matrix.columns import Column
from graphs.matrix.figures import unquoted_figures
from graphs.matrix.result import NOT_REPORTED, Cell
from graphs.matrix.source_paper import SourcePaper, length
from graphs.prompts import numbered, prompt, tagged
from storage.documents import Sentence

PACKAGE = "graphs.matrix"
# Characters of the paper: in the first call for each question, in any call, and the least that is worth a call.
FOR_A_QUESTION, MOST, LEAST = 12_000, 72_000, 3_000
MOST_SENTENCES = 6  # or any figure could be found somewhere in the quotation


class CellAnswer(BaseModel):
    number: int
    sentences: list[int]
    answer: str


class CellAnswers(BaseModel):
    cells: list[CellAnswer]


def read_cells(session: ModelSession, source: SourcePaper, columns: Sequence[Column]) -> Iterator[Cell]:
    """Yields each cell as it is settled, and none for an answer that fails its check twice. Raises `ModelError`.

    The likeliest passages are read first. A cell says "not reported" only once all the rest has been read too.
    """
    unanswered, unread, room = list(columns), source.sentences, MOST
    while unanswered and unread:
        is_first = len(unread) == len(source.sentences)
        part = source.likeliest(unanswered, min(FOR_A_QUESTION * len(unanswered), room)) if is_first else []
        part = part or _opening(unread, room)
        try:
            cells = _ask(session, source, part, unanswered)
        except ContextTooSmall:
            if (room := min(room, length(part)) // 2) < LEAST:
                raise
            continue
        yield from (cell for cell in cells.values() if cell.answer != NOT_REPORTED)
        unanswered = [column for column, cell in cells.items() if cell.answer == NOT_REPORTED]
        read = set(part)
        unread = [sentence for sentence in unread if sentence not in read]
    yield from (Cell(column=c.heading, question=c.question, answer=NOT_REPORTED) for c in unanswered)


def _opening(sentences: Sequence[Sentence], room: int) -> list[Sentence]:
    """Returns as many of the first sentences as fit, and at least one."""
    fitting = sum(used <= room for used in accumulate(sentence.end - sentence.start for sentence in sentences))
    return list(sentences[: max(fitting, 1)])


def _ask(session: ModelSession, source: SourcePaper, part: list[Sentence], columns: list[Column]) -> dict[Column, Cell]:
    """Returns the cells from one part that pass their check. Those that fail it are asked for once more."""
    shown = {sentence.number: sentence for sentence in source.in_context(part)}
    paper = tagged("paper", f"{source.document.title}\n\n{numbered(source.document, shown.values())}".strip())
    cells: dict[Column, Cell] = {}
    notes = ""
    for _ in range(2):
        questions = tagged("questions", "\n".join(f"Q{n}. {column.question}" for n, column in enumerate(columns, 1)))
        task = f"{questions}\n\n{prompt(PACKAGE, 'cells', most=MOST_SENTENCES)}\n\n{notes}".strip()
        answers = {answer.number: answer for answer in session.ask(CellAnswers, task, paper).cells}
        checked = {column: _checked(column, answers.get(n), source, shown) for n, column in enumerate(columns, 1)}
        cells |= {column: cell for column, cell in checked.items() if isinstance(cell, Cell)}
        if not (columns := [column for column in columns if column not in cells]):
            break
        faults = "\n".join(f"Q{n}. {checked[column]}" for n, column in enumerate(columns, 1))
        notes = prompt(PACKAGE, "again", faults=tagged("faults", faults))
    return cells


def _checked(column: Column, reply: CellAnswer | None, source: SourcePaper, shown: dict[int, Sentence]) -> Cell | str:
    """Returns an answer as a cell, or says what is wrong with it."""
    if reply is None:
        return "There was no entry for it."
    answer = " ".join(reply.answer.split())
    if answer.casefold().rstrip(".") in ("", NOT_REPORTED):
        return Cell(column=column.heading, question=column.question, answer=NOT_REPORTED)
    passages = source.quote([shown[number] for number in reply.sentences if number in shown][:MOST_SENTENCES])
    if not passages:
        return f"“{answer}” points at no sentence."
    if missing := unquoted_figures(answer, "\n".join(passage.text for passage in passages)):
        return f"“{answer}” has figures that are not in sentences {reply.sentences[:MOST_SENTENCES]}: {missing}."
    return Cell(column=column.heading, question=column.question, answer=answer, passages=passages)
