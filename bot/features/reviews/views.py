"""A review's letter and marks, short enough to read on a phone."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate

from bot.features.library.views import source_of
from bot.features.reviews.ids import ReviewAction, ReviewForm
from bot.reports.claims import finding_of
from bot.reports.letter import Entry, Section, entry_for, in_its_language
from bot.reports.shown import Shown, ShownMark
from bot.slack import inputs
from bot.slack.blocks import (
    DIVIDER,
    Block,
    Message,
    actions,
    button,
    context,
    header,
    message,
    section,
    sections,
    table,
)
from bot.slack.ids import SharedAction
from bot.slack.markup import Markup, bold, count, joined, lines, md, person, quoted, short
from bot.slack.rounds import rounds, still_open
from graphs.claims import Claim
from graphs.essay.answers import WELCOME, Answer
from graphs.facts.nearest import deciding_words
from graphs.review import Comment, Heading, Review
from storage.documents import Document

MOST_FROM_A_TEACHER, MOST_OTHER_CLAIMS = 5, 3
_MARKS_ROOM = 1400  # characters, for all the reasons together
_COMMENTS_ROOM = 2000  # characters, for a teacher's comments, of which none is ever cut
SOURCES = {"measured": "estimate", "model": "model's mark", "calibrated": "calibrated", "teacher": "teacher's mark"}
LOOKING = "A teacher is looking at this review. No mark is final until they decide, and I will tell you here."


def review_message(
    shown: Shown, run_id: str, *, lead: object = "", can_ask: bool = True, with_rounds: bool = False
) -> Message:
    """The letter and the marks. The quality loop's rounds are at its foot only if no receipt holds them."""
    retry = button("Try again", SharedAction.RERUN, run_id) if shown.review.can_retry else None
    loop = quality_loop(shown) if with_rounds else []
    return message(
        shown.title,
        section(lead),
        header(shown.title),
        *body(shown),
        *loop,
        actions(_ask_a_teacher(run_id) if can_ask else None, retry),
    )


def marks_message(shown: Shown, run_id: str, lead: object) -> Message:
    return message(lead, section(lead), *marks(shown), actions(_ask_a_teacher(run_id)))


def looked_up(comments: Sequence[Comment], essay: Document) -> Message:
    lead = f"I have looked up your sources, and {count(len(comments), 'entry needs', 'entries need')} checking."
    return message(lead, *sections([lead, *(_entry(entry_for(comment, essay)) for comment in comments)]))


def held(text: object, run_id: str) -> Message:
    """Return what stands in place of a held review. It is built from no part of one."""
    return message(text, section(text), actions(_ask_a_teacher(run_id)))


def with_a_teacher(review: Review, lead: object) -> Message:
    return message(LOOKING, section(lead), section(LOOKING), rounds(review.rounds))


def quality_loop(shown: Shown) -> list[Block | None]:
    return [rounds(shown.review.rounds), still_open(shown.open_issues)]


def body(shown: Shown) -> Iterator[Block | None]:
    """The letter, and under it the marks. No part of the letter is ever cut."""
    yield from map(section, shown.opening)
    for part in shown.sections:
        yield from _section(part)
    yield section(shown.closing)
    in_the_file = shown.comments and in_its_language(Heading.IN_THE_FILE, shown.review)
    yield context(lines(*shown.notes, joined(" ", [in_the_file, shown.signature])))
    yield from _teachers_comments(shown)
    yield DIVIDER
    yield from marks(shown)
    yield from _other_claims(shown.other_claims)


def marks(shown: Shown) -> Iterator[Block | None]:
    """A small table for a student. A teacher also gets each mark's source and range."""
    if not shown.marks:
        yield section(shown.caption)
        return
    if shown.confidential and shown.criteria:
        room = min(_MARKS_ROOM // max(len(shown.criteria), 1), 260)
        yield from sections([bold(shown.total), *(_mark_for_a_teacher(each, room) for each in shown.criteria)])
    else:
        rows = [
            (lines(bold(c.mark.name), short(c.score, 90)), "" if c.by_teacher else short(c.reason, 300))
            for c in shown.criteria
        ]
        if not any(reason for _, reason in rows):
            rows = [(bold(c.mark.name), short(c.score, 90)) for c in shown.criteria]
        yield from table(bold(shown.total), rows)
        yield from sections(md("{}: {}", bold(c.mark.name, 60), c.reason) for c in shown.criteria if c.by_teacher)
    estimated = any(criterion.mark.source == "measured" for criterion in shown.criteria)
    caveat = estimated and "These are estimates, from measuring the writing and not from reading it."
    yield context(joined(" ", [shown.caption, caveat, *(f"⚑ {warning}" for warning in shown.warnings)]))
    yield section(shown.from_teacher and lines(md("*From your teacher*"), shown.from_teacher))


def approved_by(teacher: str) -> Markup:
    return md("Approved by {}.", person(teacher))


def question_form() -> Block:
    question = inputs.field("note", "Your question", inputs.text(multiline=True, limit=1500), required=True)
    return inputs.form(
        ReviewForm.ASK_TEACHER, "Ask a teacher", "Ask", question, context("They will see your essay and its review.")
    )


def answer(reply: Answer, run_id: str, about: str = "") -> Message:
    quotes = section(joined("\n\n", map(quoted, reply.quotes)))
    last = context(about if reply.text != WELCOME else "") if reply.answered else actions(_ask_a_teacher(run_id))
    return message(reply.text, section(reply.text), quotes, last)


def _ask_a_teacher(run_id: str) -> Block:
    return button("Ask a teacher", ReviewAction.ASK_TEACHER, run_id)


def _section(part: Section) -> Iterator[Block | None]:
    """A block for each entry, so that Slack folds none of them away behind "Show more"."""
    for number, entry in enumerate(part.entries, 1):
        yield section(lines(number == 1 and bold(part.heading), _entry(entry, f"{number}. " if part.numbered else "")))


def _entry(entry: Entry, number: str = "") -> Markup:
    title = joined(" ", [entry.title and bold(number + entry.title), entry.aside and f"({short(entry.aside, 100)})"])
    sources = (md("{}: “{}”", source_of(e), deciding_words(e.quote, entry.quote, 240)) for e in entry.evidence)
    text = entry.text if entry.title else number + entry.text
    return lines(title, entry.quote and quoted(entry.quote, len(entry.quote)), text, *sources)


def _teachers_comments(shown: Shown) -> Iterator[Block | None]:
    own = [entry_for(comment, shown.essay) for comment in shown.teachers_comments]
    fitting = sum(length <= _COMMENTS_ROOM for length in accumulate(len(entry.text) for entry in own))
    said = [lines(quoted(entry.quote), entry.text) for entry in own[: min(fitting, MOST_FROM_A_TEACHER)]]
    more = len(own) > len(said) and f"{count(len(own) - len(said), 'more is', 'more are')} in the Word file."
    yield from sections([bold("Your teacher's comments"), *said, more] if own else [])


def _mark_for_a_teacher(criterion: ShownMark, room: int) -> Markup:
    mark = criterion.mark
    spread = ", likely {:g}–{:g}".format(*criterion.range) if criterion.range else ""
    source = mark.score is not None and md("_({})_", f"{SOURCES[mark.source or 'model']}{spread}")
    flag = criterion.flag and f"⚑ {short(criterion.flag, room)}"
    head = md("• {}: {}{}", bold(mark.name, 60), short(criterion.score, 90), "." if mark.score is None else "")
    return joined(" ", [head, source, short(criterion.reason, room), flag])


def _other_claims(claims: Sequence[Claim]) -> Iterator[Block | None]:
    """How the claims that the student is not told of came out, with the first few that could not be verified."""
    tally = ", ".join(f"{finding.lower()}: {number}" for finding, number in Counter(map(finding_of, claims)).items())
    unsettled = [c for c in claims if c.verdict == "unverified" and not (c.matches or c.same_figures)]
    listed = (f"• {short(claim.claim, 160)} {short(claim.reason, 160)}" for claim in unsettled[:MOST_OTHER_CLAIMS])
    yield context(claims and lines(f"Other fact checks, not shown to the student ({tally})", *listed))
