"""The library and briefs."""

import math
from collections.abc import Iterator, Sequence

from bot.features.library.ids import LibraryAction, LibraryForm
from bot.slack import inputs
from bot.slack.blocks import Block, Message, actions, button, context, message, section, sections
from bot.slack.ids import SharedAction
from bot.slack.markup import Markup, bold, count, joined, lines, link, md, quoted, short
from bot.slack.rounds import open_issues, rounds
from graphs.brief.result import Brief
from graphs.claims import Evidence
from storage.library import Passage, Source

MOST_LISTED = 40
_REPLACES = "One with the name of a file that was added here replaces it. To replace an assignment's, edit that."
LIBRARY_HELP = md(
    "`/library search WORDS` looks through the readings, and `/library list` names them. Teachers can use `/library` "
    "to add files, `/library add` with an arXiv id or a Wikipedia link, and `/library remove TITLE`."
)


def library_form() -> Block:
    return inputs.form(
        LibraryForm.LIBRARY,
        "Add readings",
        "Add",
        inputs.field("files", "Files", inputs.files(), _REPLACES),
        inputs.field("links", "Links", inputs.text(multiline=True), "arXiv ids or Wikipedia links, one a line."),
    )


def added(source: Source, replaced: str = "", known: bool = False) -> object:
    title, size = bold(source.title), count(source.passages, "passage")
    if known:
        return md("That is already in the library, as {}.", title)
    if replaced:
        return md(
            "Replaced “{}” with {} ({}), which has the same file name or link.", short(replaced, 100), title, size
        )
    return md("Added {} to the library ({}).", title, size)


def readings(sources: Sequence[Source], can_remove: bool, page: int = 1) -> Message:
    """List one page of readings. The first page has the latest."""
    pages = math.ceil(len(sources) / MOST_LISTED)
    page = max(min(page, pages), 1)
    end = len(sources) - (page - 1) * MOST_LISTED
    rows = [
        section(
            md(
                "{} ({})",
                link(source.url, source.title),
                joined("; ", [source.short, count(source.passages, "passage")]),
            ),
            button("Remove", LibraryAction.REMOVE_READING, source.id, confirm=f"Remove {source.title}?")
            if can_remove
            else None,
        )
        for source in sources[max(end - MOST_LISTED, 0) : end]
    ]
    title = f"The library has {count(len(sources), 'reading')}." + f" This is page {page} of {pages}." * (pages > 1)
    older = page < pages and md("Type `/library list {}` for older ones.", page + 1)
    return message(title, section(title), *rows, context(older))


def passages(query: str, found: Sequence[Passage]) -> Message:
    title = md("The nearest passages to “{}”:" if found else "The library has nothing on “{}”.", short(query, 150))
    rows = (section(lines(quoted(passage.text, 900), source_of(Evidence.of(passage, "")))) for passage in found)
    return message(title, section(title), *rows)


def brief_message(brief: Brief, run_id: str, lead: object = "") -> Message:
    retry = button("Try again", SharedAction.RERUN, run_id) if brief.can_retry else None
    return message(f"Brief: {brief.question}", section(lead), *brief_body(brief, for_teacher=False), actions(retry))


def brief_body(brief: Brief, for_teacher: bool) -> Iterator[Block | None]:
    yield rounds(brief.rounds, "brief")
    yield from sections(
        brief.text.split("\n\n") if brief.quoted else brief.text.split(" "), "\n\n" if brief.quoted else " "
    )
    room = 3000 // max(len(brief.sources), 1)
    cited = [
        lines(md("[{}] {}", number, source_of(source)), not brief.quoted and quoted(source.quote, min(room, 400)))
        for number, source in enumerate(brief.sources, 1)
    ]
    yield from sections([bold("Sources"), *cited] if cited else [])
    yield context(lines(*brief.notes))
    yield open_issues(brief.open_issues, in_full=for_teacher)


def source_of(evidence: Evidence) -> Markup:
    return md("{}{}", link(evidence.url, evidence.source), f", p. {evidence.page}" if evidence.page else "")
