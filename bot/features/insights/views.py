"""What to reteach, as a teacher sees it in Slack."""

from collections.abc import Iterator, Sequence

from bot.features.insights.ids import InsightsAction
from bot.features.insights.payloads import SentTheme
from bot.features.marking.ids import MarkingAction
from bot.reports.insights import NOTHING_SHARED, Insights
from bot.slack.blocks import DIVIDER, Block, Message, button, context, header, message, modal, section, sections
from bot.slack.markup import bold, count, lines, md, person, quoted, short
from graphs.insights.excerpts import LONGEST
from storage.records.classwork import Draft

_MOST_ROWS = 90  # a form holds 100 blocks


def what_to_reteach(insights: Insights, request_id: str) -> Message:
    grouping, title = insights.grouping, f"What to reteach: {insights.title}"
    writer = "student or group" if insights.in_groups else "student"
    source = f"From {count(insights.essays, 'review')}, one for each {writer}, with your edits."
    return message(
        title,
        header(title),
        context(f"{source} {grouping.note or 'Grouped by AI.'}"),
        *(_themes(insights, request_id) if grouping.themes else [section(NOTHING_SHARED)]),
    )


def about_the_files(insights: Insights) -> str:
    return "The Word page is for showing in class. Read its excerpts first." if insights.grouping.themes else ""


def students_of(theme: SentTheme, drafts: Sequence[Draft]) -> Block:
    """Return the students who have a theme's fault, each with what their review said and a way to their work."""
    rows = (
        section(
            lines(person(draft.owner), short(theme.notes[draft.id], 300)),
            button("Open", MarkingAction.OPEN_DRAFT, draft.id),
        )
        for draft in drafts[:_MOST_ROWS]
    )
    rest = [person(draft.owner) for draft in drafts[_MOST_ROWS:]]
    heading = section(md("{}\n{}", bold(theme.title), count(len(drafts), "hand-in")))
    return modal("Who needs this", heading, DIVIDER, *rows, *sections(["Also:", *rest] if rest else [], " "))


def _themes(insights: Insights, request_id: str) -> Iterator[Block | None]:
    for index, theme in enumerate(insights.grouping.themes):
        heading = lines(bold(f"{index + 1}. {theme.title}"), insights.how_many(theme))
        yield DIVIDER
        yield section(heading, button("See who", InsightsAction.OPEN_THEME, request_id, index))
        yield from (section(quoted(words, LONGEST)) for words in theme.excerpts)
        yield section(md("_In the lesson:_ {}", short(theme.advice, 800)))
