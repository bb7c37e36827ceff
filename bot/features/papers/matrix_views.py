"""A literature matrix's messages. The sheet has the quotations, so these give only what can be read at a glance."""

from collections.abc import Iterator, Sequence

from bot.features.papers.ids import PaperAction
from bot.reports.matrix_files import headline
from bot.slack.blocks import Block, Message, actions, button, context, message, notice, section, sections
from bot.slack.markup import bold, count, lines, md, short
from graphs.matrix.result import Row

HOW_TO_ADD = "Reply in this thread with a question, and I will add it as a column. Send a paper here to add a row."


def reading(done: int, total: int) -> Message:
    return notice(f"Filling the literature matrix: {done} of {count(total, 'paper')} read…")


def filled(rows: Sequence[Row], asked: Sequence[str], run_id: str) -> Message:
    """The matrix's size or, after a reply, each paper's answer to what was asked."""
    read = [row for row in rows if not row.error]
    size = count(len(rows), "paper") if len(read) == len(rows) else f"{len(read)} of {len(rows)} papers"
    title = f"Added to the matrix of {size}." if asked else f"Literature matrix of {size}."
    unread = [md("Not read: {}", bold(row.title)) for row in rows if row.error]
    notes = dict.fromkeys(note for row in read for note in row.notes)
    return message(
        title,
        section(md("{} The sheet in this thread has each cell's quotation.", bold(title))),
        *(block for question in asked for block in _column(read, question)),
        context(lines(*unread, *notes, not asked and HOW_TO_ADD)),
        actions(button("Try again", PaperAction.MATRIX_AGAIN, run_id) if any(row.can_retry for row in rows) else None),
    )


def _column(rows: Sequence[Row], question: str) -> Iterator[Block | None]:
    cells = [(row, cell) for row in rows for cell in row.cells if cell.question == question]
    answers = (md("• {}: {}", short(row.short or row.title, 60), short(headline(cell), 400)) for row, cell in cells)
    return sections([bold(question, 200), *answers])
