"""Shared wording, for teachers. It shows what is the same and who had it first, and draws no conclusion."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby

from bot.classroom.assignment_settings import AssignmentSettings
from bot.classroom.shared_wording import Evidence, Passage
from bot.features.home.ids import HomeAction
from bot.features.marking.ids import MarkingAction
from bot.slack.blocks import DIVIDER, Block, actions, button, context, modal, mrkdwn, section
from bot.slack.markup import Markup, bold, clip, count, joined, lines, md, person, short

MOST_LISTED = 60
_MOST_PASSAGES, _MOST_SOURCES = 20, 3
_SIDE = 900  # characters of a passage
_TITLE = "Shared wording"
_CAUTION = "Wording can be shared for good reasons. No mark has changed, and no student is told of another's work."


def on_the_desk(assignment_id: str, section_id: str, flagged: int, up_to_date: bool) -> Block | None:
    waiting = "" if up_to_date else "I am comparing the latest hand-ins with the readings and with each other."
    if not flagged:
        return context(waiting)
    said = f"{count(flagged, 'hand-in shares', 'hand-ins share')} much wording with a reading or with other work."
    return section(lines(said, waiting), button("See shared wording", HomeAction.OVERLAPS, assignment_id, section_id))


def listing(found: Sequence[Evidence], more: int) -> Block:
    rows = (section(lines(person(e.draft.owner), _summary(e)), _compare(e)) for e in found if e.passages)
    rest = more and f"{more} more share less. Open a student's work to see theirs."
    return modal(_TITLE, context(_CAUTION), *rows, context(rest))


def on_a_sheet(found: Evidence | None) -> Block | None:
    if found is None:
        return context("Not yet compared with the readings and other hand-ins. That is done when you open Home.")
    return section(_summary(found), _compare(found)) if found.passages else None


def side_by_side(found: Evidence, settings: AssignmentSettings) -> Block:
    draft, more = found.draft, len(found.passages) - _MOST_PASSAGES
    return modal(
        _TITLE,
        section(md("{} · draft {}\n{}", person(draft.owner), draft.number, _summary(found))),
        context(f"The words that are the same are in bold. {_CAUTION}"),
        actions(
            button("Open this work", MarkingAction.OPEN_DRAFT, draft.id),
            button("All shared wording", HomeAction.OVERLAPS, draft.assignment_id, ""),
        ),
        *(block for passage in found.passages[:_MOST_PASSAGES] for block in _pair(draft.owner, passage, settings)),
        context(more > 0 and f"{count(more, 'shorter passage is', 'shorter passages are')} not shown."),
    )


def _compare(found: Evidence) -> Block:
    return button("Compare", HomeAction.OVERLAP, found.draft.id)


def _summary(found: Evidence) -> Markup:
    sources = list(dict.fromkeys(map(_source, found.passages)))
    if not sources:
        return md("It shares no passage with the readings or with other hand-ins.")
    named = [*sources[:_MOST_SOURCES], len(sources) > _MOST_SOURCES and f"{len(sources) - _MOST_SOURCES} more"]
    return md("{} of its words are in passages shared with {}.", f"{found.overlap.share:.0%}", joined(", ", named))


def _source(passage: Passage) -> Markup:
    return person(passage.other.owner) if passage.other else md("the reading {}", bold(passage.match.source, 60))


def _pair(student: str, passage: Passage, settings: AssignmentSettings) -> Iterator[Block | None]:
    other, page = passage.other, passage.match.page and f"p. {passage.match.page}"
    where = [passage.assignment and bold(passage.assignment, 60), other and f"draft {other.number}", page]
    whose = person(other.owner) if other else bold(passage.match.source, 60)
    withheld = md("_Only the course's staff can read work on another assignment._")
    sides = [
        lines(person(student), _marked(passage.ours, passage.theirs)),
        lines(joined(" · ", [whose, *where]), _marked(passage.theirs, passage.ours) or withheld),
    ]
    yield from (DIVIDER, {"type": "section", "fields": [mrkdwn(clip(side, 2000)) for side in sides]})
    if other and passage.since:
        (early, first), (late, second) = sorted(zip(passage.since, (student, other.owner), strict=True))
        order = "{} handed these words in first, on {}. {} did on {}."
        yield context(md(order, person(first), settings.moment(early), person(second), settings.moment(late)))


def _marked(text: str, other: str) -> Markup:
    words, others = (short(side, _SIDE).split() for side in (text, other))
    ours, theirs = ([re.sub(r"\W", "", word.casefold()) for word in side] for side in (words, others))
    runs = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
    same = {run.a + n for run in runs if run.size > 1 for n in range(run.size)}
    pieces = groupby(enumerate(words), lambda at: at[0] in same)
    texts = ((is_same, " ".join(word for _, word in piece)) for is_same, piece in pieces)
    return joined(" ", (bold(piece, _SIDE) if is_same else piece.replace("*", "∗") for is_same, piece in texts))
