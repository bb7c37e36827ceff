"""The marking form: the essay, each criterion's levels, and the comments."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from bot.classroom.margin import as_lines
from bot.classroom.marks import Margin, comment_key
from bot.features.marking.ids import MarkingForm
from bot.features.marking.views import whole_essay
from bot.features.reviews.views import SOURCES
from bot.slack import inputs
from bot.slack.blocks import DIVIDER, Block, modal, section, sections
from bot.slack.markup import bold, md, short
from graphs.review import Comment, Mark, Review
from graphs.rubrics import Criterion
from storage.documents import Document
from storage.records import digest

MARK, LEVEL = "mark {}", "level {}"  # a criterion's fields, by its place in the rubric
_MOST_READ = 25  # comments shown in full; the list to drop from has up to 100


@dataclass(frozen=True)
class Marker:
    """What the form shows."""

    review: Review  # with the marks as they stand
    comment: str = ""
    essay: Document | None = None
    heading: object = ""
    bots: Review | None = None  # the bot's own marks and comments
    margin: Margin = field(default_factory=Margin)
    question: str = ""  # that the comment is to answer
    can_count: bool = False  # another draft counts
    counts: bool = False
    has_next: bool = False
    blind: bool = False  # nothing of the bot's marks or comments is shown


def marking_form(marker: Marker, typed: Mapping[str, Any] | None = None, version: str = "") -> Block:
    """Return the marking form, with any earlier entries that `typed` holds by label.

    Slack keeps what a field holds until its id changes, which `version` makes it do.
    """
    typed = typed or {}
    blocks = [
        section(marker.heading),
        *(whole_essay(marker.essay) if marker.essay else []),
        DIVIDER,
        *(block for number in range(len(marker.review.marks)) for block in _criterion(marker, number, typed)),
        *_comments(marker, typed),
        _note(marker, typed),
        _counts(marker, typed) if marker.can_count else None,
    ]
    for block in filter(None, blocks):
        if "element" in block:
            block["element"]["action_id"] += version + inputs.CARRIED * (block["label"]["text"] in typed)
    return inputs.form(
        MarkingForm.EDIT, "Mark the essay", "Save and next" if marker.has_next else "Save and approve", *blocks
    )


def unsaved(reason: object, typed: Mapping[str, Any]) -> Block:
    """Return a window with what a teacher typed, for when there is no form to put it back in."""
    return modal("Nothing was saved", section(reason), *sections([bold("You had typed"), *as_typed(typed)]))


def as_typed(typed: Mapping[str, Any]) -> list[str]:
    said = {label: f"{value:g}" if isinstance(value, float) else value for label, value in typed.items()}
    return [f"{label}: {value}" for label, value in said.items() if value and isinstance(value, str)]


def option_of(comment: Comment) -> str:
    return digest(comment_key(comment))[:12]


def _criterion(marker: Marker, number: int, typed: Mapping[str, Any]) -> Iterator[Block]:
    """Yield a criterion's fields. The rubric's lowest level is no floor: a teacher may give nothing."""
    mark, rubric = marker.review.marks[number], marker.review.rubric
    criterion = next((c for c in rubric.criteria if c.name == mark.name), None) if rubric else None
    said = "" if marker.blind else _bots_view(marker.bots.marks[number] if marker.bots else mark)
    levels = _levels(criterion) if criterion and len(criterion.levels) > 1 else {}
    if levels:
        label = f"{short(mark.name, 190)}: level"
        yield inputs.field(LEVEL.format(number), label, inputs.choice(levels, typed.get(label)), said)
    score = typed.get(short(mark.name, 200), None if marker.blind else mark.score)
    hint = f"Out of {mark.max:g}. {'Pick a level above, or type the points.' if levels else said}"
    yield inputs.field(MARK.format(number), mark.name, inputs.number(score and min(score, mark.max), 0, mark.max), hint)


def _levels(criterion: Criterion) -> dict[str, str]:
    """Return each level's label, by its points."""
    return {
        f"{level.points:g}": f"{level.points:g}  {': '.join(filter(None, (level.name, level.description)))}"
        for level in criterion.levels
    }


def _bots_view(mark: Mark) -> str:
    given = "I gave no mark." if mark.score is None else f"I gave {mark.score:g} ({SOURCES[mark.source or 'model']})."
    return " ".join(filter(None, (given, mark.flag and f"⚑ {mark.flag}", mark.reason)))


def _comments(marker: Marker, typed: Mapping[str, Any]) -> Iterator[Block | None]:
    if marker.bots is None:
        return
    if not marker.blind and (comments := marker.bots.all_comments):
        yield from _listed(comments)
        options = {option_of(c): f"{n}. {c.topic}: “{short(c.quote, 45)}”" for n, c in enumerate(comments, 1)}
        dropped = [option_of(comment) for comment in comments if comment_key(comment) in marker.margin.dropped]
        label = "Comments to drop"
        yield inputs.field("dropped", label, inputs.choices(options, typed.get(label, dropped) or ()))
    label, hint = "Your own comments", 'One a line, such as: "words from the essay" What you want to say about them.'
    own = inputs.text(typed.get(label, as_lines(marker.margin.added)) or "", multiline=True)
    yield inputs.field("own", label, own, hint)


def _listed(comments: Sequence[Comment]) -> Iterator[Block | None]:
    said = (
        md("{}. {} “{}” {}", number, bold(comment.topic, 40), short(comment.quote, 50), short(comment.message, 140))
        for number, comment in enumerate(comments[:_MOST_READ], 1)
    )
    return sections([bold("My comments"), *said])


def _note(marker: Marker, typed: Mapping[str, Any]) -> Block:
    asked = marker.question
    note = inputs.text(typed.get("Comment", "" if asked else marker.comment) or "", multiline=True, limit=2000)
    hint = f"This answers their question: “{short(asked, 250)}”" if asked else "The student will see it."
    return inputs.field("note", "Comment", note, hint, required=bool(asked))


def _counts(marker: Marker, typed: Mapping[str, Any]) -> Block:
    label = "Draft that counts"
    ticked = typed.get(label, ["yes"] * marker.counts) or ()
    return inputs.field(
        "counts", label, inputs.choices({"yes": "Make this the draft that counts"}, ticked, "checkboxes")
    )
