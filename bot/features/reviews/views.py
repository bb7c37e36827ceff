"""A review, short enough to read on a phone."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.features.library.views import source_of
from bot.features.reviews.ids import ReviewAction, ReviewForm
from bot.reports.claims import AGREED, FINDINGS, best_evidence, by_urgency, finding_of, repeats
from bot.reports.shown import Shown, ShownMark
from bot.slack import inputs
from bot.slack.blocks import Block, Message, actions, button, context, header, message, section, sections
from bot.slack.ids import SharedAction
from bot.slack.markup import Markup, bold, bullets, count, joined, lines, md, person, quoted, short
from bot.slack.rounds import rounds, still_open
from graphs.claims import Claim
from graphs.essay.answers import Answer
from graphs.essay.changes import Changes
from graphs.facts.nearest import deciding_words
from graphs.review import Comment, Point, Review
from storage.documents import Document

MOST_COMMENTS, MOST_CLAIMS, MOST_NAMED = 5, 3, 3
_SCREEN = 2600  # characters of mrkdwn
_MARKS_ROOM = 1400  # characters, for all the reasons and next levels together
AROUND = 45  # characters quoted on each side of a faulted word
SOURCES = {"measured": "estimate", "model": "model's mark", "calibrated": "calibrated", "teacher": "teacher's mark"}
VERDICTS = {verdict: FINDINGS[verdict].label for verdict in ("refuted", "disputed", "supported", "unverified")}
LOOKING = "A teacher is looking at this review. No mark is final until they decide, and I will tell you here."


class _Room(NamedTuple):
    """How many of each the thread shows. The Word file has them all."""

    strengths: int
    steps: int
    comments: int
    claims: int


_ROOMS = (_Room(3, 3, MOST_COMMENTS, MOST_CLAIMS), _Room(1, 3, 4, MOST_CLAIMS), _Room(1, 3, 3, 2), _Room(1, 2, 3, 1))


def review_message(shown: Shown, run_id: str, *, lead: object = "", can_ask: bool = True) -> Message:
    review = shown.review
    ask = button("Ask a teacher", ReviewAction.ASK_TEACHER, run_id) if can_ask else None
    retry = button("Try again", SharedAction.RERUN, run_id) if review.can_retry else None
    return message(
        shown.title, section(lead), rounds(review.rounds), header(shown.title), *body(shown), actions(ask, retry)
    )


def marks_message(shown: Shown, run_id: str, lead: object) -> Message:
    return message(
        lead, section(lead), *marks(shown), actions(button("Ask a teacher", ReviewAction.ASK_TEACHER, run_id))
    )


def looked_up(comments: Sequence[Comment], essay: Document) -> Message:
    lead = f"I have looked up your sources, and {count(len(comments), 'entry needs', 'entries need')} checking."
    return message(lead, *sections([lead, *(_comment(comment, essay) for comment in comments)]))


def with_a_teacher(review: Review, lead: object) -> Message:
    return message(LOOKING, section(lead), rounds(review.rounds), section(LOOKING))


def body(shown: Shown, flags: bool = False) -> Iterator[Block | None]:
    """As much as fits one screen. Marks, a teacher's words and what went unchecked are never left out."""
    layouts = (list(_laid_out(shown, flags, room)) for room in _ROOMS)
    fitting = next((blocks for blocks in layouts if _length(blocks) <= _SCREEN), None)
    yield from fitting or _laid_out(shown, flags, _ROOMS[-1])


def _laid_out(shown: Shown, flags: bool, room: _Room) -> Iterator[Block | None]:
    comments, strengths = _chosen(shown.comments, room.comments), shown.strengths[: room.strengths]
    steps = shown.steps[: room.steps]
    yield _changes(shown.since) if shown.since else None
    yield from marks(shown, flags)
    yield context(lines(*shown.review.notes))
    yield _points("Strengths", strengths, shown.essay)
    yield _points("Next steps", steps, shown.essay, comments)
    yield from sections([bold("Comments"), *(_comment(c, shown.essay) for c in comments)] if comments else [])
    yield from _claims(shown.claims, bool(shown.review.fact_search.notes), room)
    rest = {
        "comment": len(shown.comments) - len(comments),
        "next step": len(shown.steps) - len(steps),
        "strength": len(shown.strengths) - len(strengths),
    }
    more = ", ".join(count(number, f"more {noun}") for noun, number in rest.items() if number)
    yield context(more and f"In the Word file: {more}.")
    yield still_open(shown.open_issues)


def _length(blocks: Sequence[Block | None]) -> int:
    return sum(len(text["text"]) for block in blocks if block for text in block.get("elements") or [block["text"]])


def marks(shown: Shown, flags: bool = False) -> Iterator[Block | None]:
    if not shown.marks:
        yield section(shown.caption)
        return
    room = min(_MARKS_ROOM // max(len(shown.criteria), 1), 260)
    yield from sections([_total(shown.review), *_marks(shown.criteria, room, flags)])
    estimated = any(criterion.mark.source == "measured" for criterion in shown.criteria)
    yield context(
        joined(" ", [shown.caption, estimated and "Estimates come from measuring the writing, not reading it."])
    )
    yield section(shown.from_teacher and lines(md("*From your teacher*"), shown.from_teacher))


def approved_by(teacher: str) -> Markup:
    return md("Approved by {}.", person(teacher))


def question_form() -> Block:
    question = inputs.field("note", "Your question", inputs.text(multiline=True, limit=1500), required=True)
    return inputs.form(
        ReviewForm.ASK_TEACHER, "Ask a teacher", "Ask", question, context("They will see your essay and its review.")
    )


def answer(reply: Answer) -> Message:
    return message(reply.text, section(reply.text), section(joined("\n\n", map(quoted, reply.quotes))))


def _total(review: Review) -> Markup:
    if not review.marked:
        return md("*No marks yet*")
    if review.total is not None:
        return md("*Total: {} / {}*", f"{review.total:g}", f"{review.max:g}")
    so_far = f"{review.subtotal:g} / {review.subtotal_max:g}"
    return md("*Subtotal: {}* on {} of {} criteria", so_far, len(review.marked), len(review.marks))


def _marks(criteria: Sequence[ShownMark], room: int, flags: bool) -> Iterator[Markup]:
    """Criteria that have no mark, for the same reason, share a line."""
    unmarked: dict[str, list[Markup]] = {}
    for criterion in criteria:
        if criterion.mark.score is None:
            unmarked.setdefault(criterion.mark.reason, []).append(bold(criterion.mark.name, 60))
        else:
            yield _mark(criterion, room, flags)
    for reason, names in unmarked.items():
        yield md("• {}: no mark. {}", joined(", ", names), short(reason, room))


def _mark(criterion: ShownMark, room: int, flags: bool) -> Markup:
    mark = criterion.mark
    score, level = f"{mark.score:g} / {mark.max:g}", criterion.level and f", {short(criterion.level, 60)}."
    spread = ", likely {:g}–{:g}".format(*criterion.range) if criterion.range else ""
    head = md("• {}: {} _({})_{}", bold(mark.name, 60), score, f"{SOURCES[mark.source or 'model']}{spread}", level)
    asks = short(criterion.asks, room // 2)
    aim = asks and md("_For {}:_ {}", short(criterion.aim, 30), asks)
    flag = flags and criterion.flag and f"⚑ {short(criterion.flag, room)}"
    return joined(" ", [head, short(mark.reason, room - len(asks)), aim, flag])


def _points(title: str, points: Sequence[Point], essay: Document, below: Sequence[Comment] = ()) -> Block | None:
    """A point says where to look, unless a comment below quotes that sentence under the same topic."""

    def line(point: Point) -> str:
        first = next(filter(None, map(essay.sentence, point.sentences)), None)
        again = any(
            point.text.startswith(c.topic) and essay.sentence_at(c.start).number in point.sentences for c in below
        )
        return short(point.text, 300) + (f" See “{short(essay.quote(first), 36)}”" if first and not again else "")

    return section(lines(bold(title), bullets(map(line, points)))) if points else None


def _chosen(comments: Sequence[Comment], most: int) -> list[Comment]:
    """A teacher's, then the most important, with room kept for the language when the argument would fill the list."""
    own = [c for c in comments if c.source == "teacher"][:MOST_COMMENTS]
    language = [c for c in comments if c.source != "teacher" and c.kind == "language"]
    argument = [c for c in comments if c.source != "teacher" and c.kind != "language"]
    room = max(most - len(own), 0)
    return own + [*argument[: room - len(language[: (room - 1) // 2])], *language][:room]


def _comment(comment: Comment, essay: Document) -> Markup:
    topic, room = ("From your teacher", 600) if comment.source == "teacher" else (comment.topic, 260)
    room = 480 if comment.kind == "source" else room  # it may hold a reading's own words
    times = f" ({len(comment.repeats) + 1} times)" if comment.repeats else ""
    said = md("• {}{}: {}", bold(topic), times, short(comment.message, room))
    return lines(said, quoted(_in_context(comment, essay)))


def _in_context(comment: Comment, essay: Document) -> Markup | str:
    """A faulted word alone is hard to find, so a few of its neighbours are quoted too."""
    sentence = essay.sentence_at(comment.start)
    if len(comment.quote) > 2 * AROUND or comment.end > sentence.end:
        return short(comment.quote, 2 * AROUND)
    start, end = max(sentence.start, comment.start - AROUND), min(sentence.end, comment.end + AROUND)
    before, after = essay.text[start : comment.start], essay.text[comment.end : end]
    before = "…" + before.split(" ", 1)[-1] if start > sentence.start else before
    after = after.rsplit(" ", 1)[0] + "…" if end < sentence.end else after
    return before + comment.quote + after


def _claims(claims: Sequence[Claim], explained: bool, room: _Room) -> Iterator[Block | None]:
    """The claims in doubt, or else one that is unsettled or, if there is room to spare, borne out."""
    counts, most = Counter(map(finding_of, claims)), room.claims
    doubted = sum(number for name, number in counts.items() if FINDINGS[name].in_doubt)
    shown = [c for c in by_urgency(claims)[: min(doubted or 1, most)] if c.evidence or not explained]
    shown = [c for c in shown if room == _ROOMS[0] or finding_of(c) not in AGREED]
    tally = ", ".join(f"{counts[name]} {finding.counted}" for name, finding in FINDINGS.items() if counts[name])
    more = [md("_{} more in doubt: see the Word file._", doubted - most)] if doubted > most else []
    yield from sections([md("*Fact checks:* {}.", tally), *map(_claim, shown), *more] if claims else [])


def _claim(claim: Claim) -> Markup:
    evidence, label = best_evidence(claim), bold(FINDINGS[finding_of(claim)].label)
    stated = deciding_words(claim.claim, " ".join(item.quote for item in evidence), 160)
    if evidence and repeats(claim, evidence[0]):
        return md("• {}: {} {} ({})", label, stated, claim.reason, source_of(evidence[0]))
    return lines(
        md("• {}: {} {}", label, stated, short(claim.reason, 160)),
        *(quoted(md("“{}” ({})", deciding_words(item.quote, claim.claim, 240), source_of(item))) for item in evidence),
    )


def _changes(changes: Changes) -> Block | None:
    moved = [f"{short(m.name, 40)} {m.before:g} → {m.after:g}" for m in changes.movement if m.before != m.after]
    same = [short(m.name, 40) for m in changes.movement if m.before == m.after]
    movement = [moved and f"Marks: {', '.join(moved)}", same and f"Unchanged: {', '.join(same)}"]
    listed = [f"{label} ({len(group)}){_some(group)}" for label, group in changes.groups.items()]
    return section(lines(bold("Since your last draft"), bullets([*movement, *listed])))


def _some(comments: Sequence[Comment]) -> str:
    named = "; ".join(f"“{short(c.quote, 30)}” ({c.topic.lower()})" for c in comments[:MOST_NAMED])
    return f": {named}{'; …' * (len(comments) > MOST_NAMED)}" if comments else ""
