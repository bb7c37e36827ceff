"""A paper's digest, and answers to questions about it."""

from collections.abc import Sequence

from bot.reports.digests import NO_DIGEST, by_role, with_page
from bot.slack.blocks import SECTION, Message, context, header, message, section, sections
from bot.slack.markup import Markup, bold, bullets, joined, lines, md, quoted
from graphs.paper.questions import Answer, PaperPassage
from graphs.paper.result import Point

HOW_TO_ASK = "Reply in this thread with a question, and I will find the passages that answer it."
_AROUND = 200  # characters on each side of the nearest sentence, in a passage that is not shown whole


def digest_message(title: str, digest: Sequence[Point]) -> Message:
    roles = [section(lines(bold(label), bullets(map(with_page, points)))) for label, points in by_role(digest)]
    return message(
        f"Digest: {title}",
        header(title),
        *(roles or [section(NO_DIGEST)]),
        context(joined(" ", [roles and "These are the paper's own sentences.", HOW_TO_ASK])),
    )


def answer_message(answer: Answer) -> Message:
    """Return an answer with its passages.

    So that it fits a screen, only the best passage is whole, and only where no answer was written.
    """
    lead = joined(" ", [answer.answer, answer.left_open]) or "These passages come nearest, the best first."
    shown = [
        lines(
            md("[{}] Page {}", n, passage.page), _excerpt(passage, SECTION if n == 1 and not answer.answer else _AROUND)
        )
        for n, passage in enumerate(answer.passages, 1)
    ]
    return message(lead, *sections([lead]), *map(section, shown), context(lines(*answer.notes)))


def _excerpt(passage: PaperPassage, around: int) -> Markup:
    before, sentence, after = (" ".join(part.split()) for part in passage.text.partition(passage.sentence))
    if len(before) > around:
        before = "…" + before[-around:].partition(" ")[2]
    if len(after) > around:
        after = after[:around].rpartition(" ")[0].rstrip(".") + "…"
    return quoted(joined(" ", [before, sentence and bold(sentence, SECTION), after]))
