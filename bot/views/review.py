"""A review, short enough to read on a phone."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.views import inputs
from bot.views.blocks import Block, Message, actions, button, context, header, message, section, sections
from bot.views.ids import Action, Form
from bot.views.markup import Markup, bold, bullets, count, joined, lines, link, md, person, quoted, short
from bot.views.rounds import open_issues, rounds
from graphs.essay.answers import Answer
from graphs.essay.changes import Changes
from graphs.essay.review import Comment, Mark, Point, Review
from graphs.facts.report import Claim, Evidence
from storage.documents import Document

MOST_COMMENTS, MOST_CLAIMS, MOST_NAMED = 5, 3, 3
AROUND = 45  # characters quoted on each side of a faulted word
SOURCES = {"measured": "estimate", "model": "model's mark", "calibrated": "calibrated", "teacher": "teacher's mark"}
VERDICTS = {"refuted": "Refuted", "disputed": "Disputed", "supported": "Supported", "unverified": "Could not verify"}
HELD = "Your marks are held until a teacher approves them. The comments are yours to use now."
LOOKING = "A teacher is looking at this review. No mark is final until they decide, and I will tell you here."


@dataclass(frozen=True)
class Shown:
    """A review, and how much of it this reader may see."""

    review: Review
    essay: Document
    title: str = "Your review"
    marks: bool = True
    standing: str = ""
    teacher_comment: str = ""
    changes: Changes | None = None
    for_teacher: bool = False


def review_message(shown: Shown, run_id: str, *, lead: object = "", can_ask: bool = True) -> Message:
    review = shown.review
    ask = button("Ask a teacher", Action.ASK_TEACHER, run_id) if can_ask else None
    retry = button("Try again", Action.RERUN, run_id) if review.can_retry else None
    return message(
        shown.title, section(lead), rounds(review.rounds), header(shown.title), *body(shown), actions(ask, retry)
    )


def marks_message(shown: Shown, run_id: str, lead: object) -> Message:
    return message(lead, section(lead), *marks(shown), actions(button("Ask a teacher", Action.ASK_TEACHER, run_id)))


def with_a_teacher(review: Review, lead: object) -> Message:
    return message(LOOKING, section(lead), rounds(review.rounds), section(LOOKING))


def body(shown: Shown, flags: bool = False) -> Iterator[Block | None]:
    review = shown.review
    yield _changes(shown.changes, shown.marks) if shown.changes else None
    yield from marks(shown, flags)
    yield context(lines(*review.notes))
    yield _points("Strengths", review.strengths, shown.essay)
    yield _points("Next steps", review.next_steps, shown.essay)
    yield _comments(review.comments, shown.essay)
    yield _claims(review.claims, explained=bool(review.fact_search.notes))
    if shown.for_teacher or not any(mark.source == "teacher" for mark in review.marks):
        yield open_issues(review.open_issues, in_full=shown.for_teacher)


def marks(shown: Shown, flags: bool = False) -> Iterator[Block | None]:
    review = shown.review
    if not shown.marks:
        yield section(HELD)
        return
    room = min(1500 // len(review.marks), 220)
    yield from sections([_total(review), *(_mark(mark, room, flags) for mark in review.marks)])
    estimated = any(mark.source == "measured" for mark in review.marks)
    yield context(
        joined(" ", [shown.standing, estimated and "Estimates come from measuring the writing, not reading it."])
    )
    yield section(shown.teacher_comment and lines(md("*From your teacher*"), shown.teacher_comment))


def approved_by(teacher: str) -> Markup:
    return md("Approved by {}.", person(teacher))


def question_form() -> Block:
    question = inputs.field("note", "Your question", inputs.text(multiline=True, limit=1500), required=True)
    return inputs.form(
        Form.ASK_TEACHER, "Ask a teacher", "Ask", question, context("They will see your essay and its review.")
    )


def answer(reply: Answer) -> Message:
    return message(reply.text, section(reply.text), section(joined("\n\n", map(quoted, reply.quotes))))


def source_of(evidence: Evidence) -> Markup:
    return md("{}{}", link(evidence.url, evidence.source), f", p. {evidence.page}" if evidence.page else "")


def _total(review: Review) -> Markup:
    if review.total is not None:
        return md("*Total: {} / {}*", f"{review.total:g}", f"{review.max:g}")
    if not review.marked:
        return md("*No marks yet*")
    so_far = f"{review.subtotal:g} / {review.subtotal_max:g}"
    return md("*Subtotal: {}* on {} of {} criteria", so_far, len(review.marked), len(review.marks))


def _mark(mark: Mark, room: int, flags: bool) -> Markup:
    name, reason = bold(mark.name, 60), short(mark.reason, room)
    if mark.score is None:
        return md("• {}: no mark. {}", name, reason)
    spread = (
        f", likely {mark.low:g}–{mark.high:g}" if mark.low is not None and mark.high not in (None, mark.low) else ""
    )
    how = f"{SOURCES[mark.source or 'model']}{spread}"
    flag = flags and mark.flag and f"⚑ {short(mark.flag, room)}"
    return joined(" ", [md("• {}: {} _({})_", name, f"{mark.score:g} / {mark.max:g}", how), reason, flag])


def _points(title: str, points: Sequence[Point], essay: Document) -> Block | None:
    def line(point: Point) -> str:
        first = next(filter(None, map(essay.sentence, point.sentences)), None)
        return short(point.text, 300) + (f" See “{short(essay.quote(first), 36)}”" if first else "")

    return section(lines(bold(title), bullets(map(line, points)))) if points else None


def _comments(comments: Sequence[Comment], essay: Document) -> Block | None:
    """One of each topic comes before a second of any: the argument's first, then the most repeated."""
    seen: Counter[str] = Counter()
    ranked: list[tuple[int, int, Comment]] = []
    for comment in sorted(comments, key=lambda c: (c.kind != "logic", -len(c.repeats))):
        ranked.append((seen[comment.topic] + (comment.kind == "logic" and len(ranked) >= 2), len(ranked), comment))
        seen[comment.topic] += 1
    chosen = sorted((comment for *_, comment in sorted(ranked)[:MOST_COMMENTS]), key=lambda c: c.start)
    rest = len(comments) - len(chosen)
    more = md("_{} in the Word file._", count(rest, "more comment is", "more comments are")) if rest else ""
    return section(lines(bold("Comments"), *(_comment(c, essay) for c in chosen), more)) if comments else None


def _comment(comment: Comment, essay: Document) -> Markup:
    times = f" ({len(comment.repeats) + 1} times)" if comment.repeats else ""
    said = md("• {}{}: {}", bold(comment.topic), times, short(comment.message, 260))
    return lines(said, quoted(_in_context(comment, essay)))


def _in_context(comment: Comment, essay: Document) -> Markup | str:
    """A faulted word alone is hard to find, so a few of its neighbours are quoted too."""
    sentence = essay.sentence_at(comment.start)
    if len(comment.quote) > 2 * AROUND or comment.end > sentence.end:
        return short(comment.quote, 160)
    start, end = max(sentence.start, comment.start - AROUND), min(sentence.end, comment.end + AROUND)
    before, after = essay.text[start : comment.start], essay.text[comment.end : end]
    before = "…" + before.split(" ", 1)[-1] if start > sentence.start else before
    after = after.rsplit(" ", 1)[0] + "…" if end < sentence.end else after
    return before + comment.quote + after


def _claims(claims: Sequence[Claim], explained: bool) -> Block | None:
    """The claims in doubt, and one other to show what a check looks like. The Word file has them all."""
    order = list(VERDICTS)
    ranked = sorted(claims, key=lambda c: (not c.differs, order.index(c.verdict), not c.evidence))
    doubted = sum(c.differs or c.verdict in ("refuted", "disputed") for c in claims)
    shown = [c for c in ranked[: min(doubted + 1, MOST_CLAIMS)] if c.evidence or not explained]
    verdicts = Counter(claim.verdict for claim in sorted(claims, key=lambda c: order.index(c.verdict)))
    tally = ", ".join(f"{number} {verdict}" for verdict, number in verdicts.items())
    return section(lines(md("*Fact checks:* {}.", tally), *map(_claim, shown))) if claims else None


def _claim(claim: Claim) -> Markup:
    verdict = "A number differs" if claim.differs else VERDICTS[claim.verdict]
    return lines(
        md("• {}: {} {}", bold(verdict), short(claim.claim, 160), short(claim.reason, 160)),
        *(quoted(md("“{}” ({})", short(item.quote, 240), source_of(item))) for item in claim.evidence[:1]),
    )


def _changes(changes: Changes, with_marks: bool) -> Block | None:
    moved = [f"{short(m.name, 40)} {m.before:g} → {m.after:g}" for m in changes.movement if m.before != m.after]
    same = [short(m.name, 40) for m in changes.movement if m.before == m.after]
    movement = [moved and f"Marks: {', '.join(moved)}", same and f"Unchanged: {', '.join(same)}"] if with_marks else []
    listed = [f"{label} ({len(group)}){_some(group)}" for label, group in changes.groups.items()]
    return section(lines(bold("Since your last draft"), bullets([*movement, *listed])))


def _some(comments: Sequence[Comment]) -> str:
    named = "; ".join(f"{c.topic.lower()} at “{short(c.quote, 30)}”" for c in comments[:MOST_NAMED])
    return f": {named}{'; …' * (len(comments) > MOST_NAMED)}" if comments else ""
