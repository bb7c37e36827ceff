"""What a teacher's edits change in a review, in words, for them to check before it is saved."""

from collections.abc import Iterator

from bot.reports.editing import Editable, Part, differs
from graphs.review import Comment, excerpt

_SHOWN = 200  # characters of a text


def edits_made(before: Editable, after: Editable) -> Iterator[str]:
    """Yield a line for each difference that the student would see."""
    for old, new in zip(before.marks, after.marks, strict=True):
        if old.score != new.score:
            yield f"{old.name}: {_figure(old.score)} → {_figure(new.score)}"
        if differs(before.reasons[old.criterion], reason := after.reasons[old.criterion]):
            yield f"Reason for {old.name}: {excerpt(reason, _SHOWN)}" if reason else f"Reason for {old.name}: dropped"
    fresh = [part for part in after.parts if part.text and not any(_is_same(part, old) for old in before.parts)]
    for part in before.parts:
        if part.text and not any(_is_same(part, new) for new in after.parts) and _place(part) not in map(_place, fresh):
            yield f"Dropped from the letter: {excerpt(part.text, 80)}"
    yield from (f"{part.label}: {excerpt(part.text, _SHOWN)}" for part in fresh)
    yield from _comments(before.review.all_comments, after.review.all_comments)


def _figure(score: float | None) -> str:
    return "no mark" if score is None else f"{score:g}"


def _is_same(part: Part, other: Part) -> bool:
    return _place(part) == _place(other) and not differs(part.text, other.text)


def _place(part: Part) -> object:
    """Return what tells a part from the others whatever its words are. Its label changes as others are dropped."""
    return part.field, part.point and part.point.place


def _comments(before: list[Comment], after: list[Comment]) -> Iterator[str]:
    gone = [comment for comment in before if comment not in after]
    for new in (comment for comment in after if comment not in before):
        old = next((c for c in gone if (c.start, c.end, c.topic) == (new.start, new.end, new.topic)), None)
        gone = [comment for comment in gone if comment is not old]
        if old is None or old.message != new.message:
            yield f"{'Reworded' if old else 'New'} comment on “{new.excerpt(40)}”: {excerpt(new.message, _SHOWN)}"
        if old and old.repeats != new.repeats:
            yield f"The comment on “{new.excerpt(40)}” is now in {len(new.places)} of its {len(old.places)} places"
    yield from (f"Dropped the comment on “{old.excerpt(40)}”: {excerpt(old.message, 80)}" for old in gone)
