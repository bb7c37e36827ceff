"""A review as plain text."""

from collections.abc import Iterator

from bot.classroom.draft_grade import DraftGrade
from bot.reports.claims import cited, finding_of
from bot.reports.issues import round_lines
from bot.reports.letter import Entry, Section
from bot.reports.shown import Shown, ShownMark
from graphs.claims import Claim
from graphs.review import Comment
from storage.records import Database
from storage.records.files import load_document
from storage.records.runs import Run


def review_lines(shown: Shown) -> Iterator[str]:
    """Yields the letter, then the marks, then every comment and what only teachers are shown."""
    review = shown.review
    yield f"{shown.title}: {shown.essay.words:,} words{f', {review.status}' * shown.marks}"
    at_risk = [f"“{found.quote}”" + " (this may be fiction)" * found.may_be_fiction for found in review.concern]
    yield from _part("The writer may be at risk of harm. Nobody has been told", at_risk)
    yield from letter_lines(shown)
    yield from _part("From your teacher", [shown.from_teacher])
    yield from _part(
        shown.marks_heading, [shown.total if shown.marks else "", *map(_mark, shown.criteria), shown.caption]
    )
    yield from _part("Comments", [_comment(comment, shown) for comment in shown.comments])
    yield from _part("Other fact checks", [_claim(claim) for claim in shown.other_claims])
    yield from _part("Notes", [*shown.notes, *shown.warnings, *(criterion.flag for criterion in shown.criteria)])
    still_open = [f"Still open. {line}" for line in shown.open_issues]
    yield from _part("The bot's check of its own feedback (not a mark)", [*round_lines(review.rounds), *still_open])


def letter_lines(shown: Shown) -> Iterator[str]:
    """Yield the letter alone, down to the line that says who wrote it."""
    yield from (f"\n{paragraph}" for paragraph in shown.opening)
    for section in shown.sections:
        yield from _part(section.heading, [_entry(section, n, entry) for n, entry in enumerate(section.entries, 1)])
    yield "\n" + "\n".join(filter(None, (shown.closing, shown.signature)))


def edited_feedback(db: Database, draft_grade: DraftGrade) -> str:
    """Return the letter and the reasons as text for a sheet, if a teacher has changed them, and otherwise nothing."""
    if not (draft_grade.margin.words or draft_grade.margin.reasons):
        return ""
    run = db.get(Run, draft_grade.draft.run_id)
    shown = Shown(draft_grade.review(run), load_document(db, run.document_id))
    reasons = [f"{each.mark.name}: {each.reason}" for each in shown.criteria if each.reason]
    own = [_comment(comment, shown) for comment in shown.teachers_comments]
    after = [*_part("Notes", shown.notes), *_part("Reasons for the marks", reasons), *_part("Comments", own)]
    return "\n".join([*letter_lines(shown), *after]).strip()


def _part(title: str, entries: list[str]) -> list[str]:
    said = [f"  {entry}".replace("\n", "\n     ") for entry in dict.fromkeys(entries) if entry]
    return [f"\n{title}", *said] if said else []


def _entry(section: Section, number: int, entry: Entry) -> str:
    title = " ".join(filter(None, (entry.title, entry.aside and f"({entry.aside})")))
    lines = filter(None, (title, entry.quote and f"> {entry.quote}", entry.text, *map(cited, entry.evidence)))
    return (f"{number}. " if section.numbered else "-  ") + "\n".join(lines)


def _mark(criterion: ShownMark) -> str:
    return criterion.line + (f"\nFor {criterion.aim}: {criterion.asks}" if criterion.asks else "")


def _comment(comment: Comment, shown: Shown) -> str:
    topic = "Your teacher" if comment.source == "teacher" else comment.topic
    times = f" ({len(comment.places)} times)" if comment.repeats else ""
    sentence = shown.essay.sentence_at(comment.start).number
    return f"[{sentence}] “{comment.excerpt(70)}” {topic}{times}: {comment.message}"


def _claim(claim: Claim) -> str:
    sources = (f"{cited(item)} {item.url}".rstrip() for item in claim.evidence)
    return "\n".join([f"{finding_of(claim)}: {claim.claim} {claim.reason}", *sources])
