"""A paper's digest, and answers to questions about it."""

from collections.abc import Sequence

from bot.reports.digests import NEAREST, NO_DIGEST, by_role, with_page
from bot.slack.blocks import SECTION, Message, context, header, message, section, sections
from bot.slack.markup import Markup, bold, joined, lines, md, quoted
from graphs.paper.answers import Answer
from graphs.paper.questions import PaperPassage
from graphs.paper.result import Point
from storage.documents import Publication

HOW_TO_ASK = "Reply in this thread with a question, and I will find the passages that answer it."
_WHOLE_TABLE = 1500  # characters; of a longer one, only the nearest row is shown
_AROUND = 200  # characters on each side of the nearest sentence, in a passage that is not shown whole


def digest_message(title: str, publication: Publication, digest: Sequence[Point]) -> Message:
    roles = [
        block
        for label, points in by_role(digest)
        for block in sections([bold(label), *(md("• {}", with_page(point)) for point in points)])
    ]
    return message(
        f"Digest: {title}",
        header(title),
        context(publication.byline),
        *(roles or [section(NO_DIGEST)]),
        context(joined(" ", [roles and "These are the paper's own sentences.", HOW_TO_ASK])),
    )


def answer_message(answer: Answer) -> Message:
    """Return an answer with its passages.

    So that it fits a screen, only the best passage is whole, and only where no answer was written.
    """
    lead = joined(" ", [answer.answer, answer.left_open]) or NEAREST
    shown = [
        lines(
            md("[{}] Page {}", n, passage.page), _excerpt(passage, SECTION if n == 1 and not answer.answer else _AROUND)
        )
        for n, passage in enumerate(answer.passages, 1)
    ]
    return message(lead, *sections([lead]), *map(section, shown), context(lines(*answer.notes)))


def _excerpt(passage: PaperPassage, around: int) -> Markup:
    if passage.table_heading:
        rows = [passage.sentence] if around == _AROUND else list(filter(None, passage.text.splitlines()))
        heading = passage.table_heading.splitlines()
        shown = [*heading, *(row for row in rows if row not in " ".join(heading))]
        if sum(map(len, shown)) > _WHOLE_TABLE:
            shown = [*heading, passage.sentence] if passage.sentence not in passage.table_heading else heading
        return lines(*(quoted(bold(line, 600) if line == passage.sentence else line, 600) for line in shown))
    before, sentence, after = (" ".join(part.split()) for part in passage.text.partition(passage.sentence))
    if len(before) > around:
        before = "…" + before[-around:].partition(" ")[2]
    if len(after) > around:
        after = after[:around].rpartition(" ")[0].rstrip(".") + "…"
    return quoted(joined(" ", [before, sentence and bold(sentence, SECTION), after]))
