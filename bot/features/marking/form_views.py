"""The marking form: the essay, the letter, each criterion's mark and reason, and the comments."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from bot.classroom.margin import as_line
from bot.classroom.marks import Margin, OwnComment, comment_key
from bot.features.marking.ids import MarkingForm
from bot.features.marking.views import whole_essay
from bot.features.reviews.views import SOURCES
from bot.reports.editing import LONGEST_PART, LONGEST_REASON, Editable
from bot.slack import inputs
from bot.slack.blocks import DIVIDER, VIEW_BLOCKS, VIEW_CHARACTERS, Block, modal, section, sections
from bot.slack.markup import bold, joined, md, short
from graphs.review import Comment, Mark
from graphs.rubrics import Criterion
from storage.records import digest

MARK, LEVEL, REASON = "mark {}", "level {}", "reason {}"  # a criterion's fields, by its place in the rubric
PART = "letter {}"  # by its label
READ_BEFORE = "read before"
_MOST_LISTED = 100  # comments, which is as many as a menu takes
_BLOCKS_FOR_MARKS = 66  # of a form's hundred
_FEWEST_IN_A_BLOCK = 1400  # characters of an essay
_HOW_TO_EDIT = "Change any words. An entry that you empty is dropped, with its comments in the margin."


@dataclass(frozen=True)
class Marker:
    """What the form shows."""

    editable: Editable
    comment: str = ""
    heading: object = ""
    question: str = ""  # that the comment is to answer
    can_count: bool = False  # another draft counts
    counts: bool = False
    has_next: bool = False
    blind: bool = False  # nothing of the bot's marks, letter or comments is shown
    exported: bool = False  # but the teacher may have read the marks in a sheet


def marking_form(marker: Marker, typed: Mapping[str, Any] | None = None, version: str = "") -> Block:
    """Return the marking form, with any earlier entries that `typed` holds by label.

    Slack keeps what a field holds until its id changes, which `version` makes it do. The essay gets the room that the
    fields leave.
    """
    typed, marks = typed or {}, range(len(marker.editable.marks))
    fields = [
        DIVIDER,
        _read_before() if marker.exported else None,
        *([] if marker.blind else _letter(marker.editable, typed)),
        *(block for number in marks for block in _criterion(marker, number, typed)),
        *_comments(marker, typed),
        _note(marker, typed),
        _counts(marker, typed) if marker.can_count else None,
    ]
    for block in filter(None, fields):
        if "element" in block:
            block["element"]["action_id"] += version + inputs.CARRIED * (block["label"]["text"] in typed)
    used = len(json.dumps([marker.heading, fields], ensure_ascii=False))
    room = min(VIEW_CHARACTERS - used, (VIEW_BLOCKS - len(fields) - 5) * _FEWEST_IN_A_BLOCK)
    essay = whole_essay(marker.editable.essay, max(room, 0))
    submit = "Save and next" if marker.has_next else "Save and approve"
    return inputs.form(MarkingForm.EDIT, "Mark the essay", submit, section(marker.heading), *essay, *fields)


def own_comments_shown(margin: Margin) -> list[OwnComment]:
    """Return the first of a teacher's comments, as many as their field holds. Word lets them write more."""
    lengths = accumulate(len(as_line(comment)) + 1 for comment in margin.added)
    return margin.added[: sum(length <= inputs.LONGEST_INPUT for length in lengths)]


def unsaved(reason: object, typed: Mapping[str, Any]) -> Block:
    """Return a window with what a teacher typed, for when there is no form to put it back in."""
    return modal("Nothing was saved", section(reason), *sections([bold("You had typed"), *as_typed(typed)]))


def as_typed(typed: Mapping[str, Any]) -> list[str]:
    said = {label: f"{value:g}" if isinstance(value, float) else value for label, value in typed.items()}
    return [f"{label}: {value}" for label, value in said.items() if value and isinstance(value, str)]


def option_of(comment: Comment) -> str:
    return digest(comment_key(comment))[:12]


def _read_before() -> Block:
    hint = "They were in an export. If you have, your marks stand, but do not count as blind."
    answers = inputs.choice({"no": "No", "yes": "Yes"})
    return inputs.field(READ_BEFORE, "Have you read my marks for this essay?", answers, hint, required=True)


def _letter(editable: Editable, typed: Mapping[str, Any]) -> Iterator[Block | None]:
    """Yield a field for each part of the letter, holding the words that the student will get."""
    yield section(md("*The letter*\n{}", _HOW_TO_EDIT))
    for part in editable.parts:
        text = inputs.text(typed.get(part.label, part.text) or "", multiline=True, limit=LONGEST_PART)
        titled = "The first line is its title." if part.point and part.point.title else ""
        hint = " ".join(filter(None, (titled, part.about)))
        yield inputs.field(PART.format(part.label), part.label, text, hint)
    yield DIVIDER


def _criterion(marker: Marker, number: int, typed: Mapping[str, Any]) -> Iterator[Block]:
    """Yield a criterion's fields. The rubric's lowest level is no floor: a teacher may give nothing.

    A rubric with too many criteria for a form loses its menus of levels, and then its reasons.
    """
    editable, rubric = marker.editable, marker.editable.review.rubric
    mark, most_fields = editable.marks[number], _BLOCKS_FOR_MARKS // len(editable.marks)
    criterion = next((c for c in rubric.criteria if c.name == mark.name), None) if rubric else None
    said = "" if marker.blind else _bots_view(editable.bots.marks[number])
    levels = _levels(criterion) if criterion and len(criterion.levels) > 1 and most_fields > 2 else {}
    if levels:
        label = f"{short(mark.name, 190)}: level"
        yield inputs.field(LEVEL.format(number), label, inputs.choice(levels, typed.get(label)), said)
    score = typed.get(short(mark.name, 200), None if marker.blind else mark.score)
    hint = f"Out of {mark.max:g}. {'Pick a level above, or type the points.' if levels else said}"
    yield inputs.field(MARK.format(number), mark.name, inputs.number(score and min(score, mark.max), 0, mark.max), hint)
    if not marker.blind and most_fields > 1:
        label, reason = f"{short(mark.name, 190)}: reason", editable.reasons[mark.criterion]
        is_the_bots = reason and mark.criterion not in editable.margin.reasons
        hint = "This reason is mine. It is dropped if you change the mark and not the reason." if is_the_bots else ""
        text = inputs.text(typed.get(label, reason) or "", multiline=True, limit=LONGEST_REASON)
        yield inputs.field(REASON.format(number), label, text, hint)


def _levels(criterion: Criterion) -> dict[str, str]:
    """Return each level's label, by its points."""
    return {
        f"{level.points:g}": f"{level.points:g}  {': '.join(filter(None, (level.name, level.description)))}"
        for level in criterion.levels
    }


def _bots_view(mark: Mark) -> str:
    given = "I gave no mark." if mark.score is None else f"I gave {mark.score:g} ({SOURCES[mark.source or 'model']})."
    return " ".join(filter(None, (given, mark.flag and f"⚑ {mark.flag}")))


def _comments(marker: Marker, typed: Mapping[str, Any]) -> Iterator[Block | None]:
    margin, comments = marker.editable.margin, [] if marker.blind else marker.editable.comments[:_MOST_LISTED]
    if comments:
        yield from _listed(comments)
        options = {option_of(c): f"{n}. {c.topic}: “{short(c.quote, 45)}”" for n, c in enumerate(comments, 1)}
        dropped = [option_of(comment) for comment in comments if comment_key(comment) in margin.dropped]
        label = "Comments to drop"
        yield inputs.field("dropped", label, inputs.choices(options, typed.get(label, dropped) or ()))
    label, shown = "Your own comments", own_comments_shown(margin)
    hint = (
        'One a line, such as: "words from the essay" Your comment. Or: Paragraph 3: your comment.',
        comments and "To reword one of mine: Comment 2: your words.",
        shown != margin.added and f"{len(margin.added) - len(shown)} more are kept, and can be changed in Word.",
    )
    own = inputs.text(typed.get(label, "\n".join(map(as_line, shown))) or "", multiline=True)
    yield inputs.field("own", label, own, joined(" ", hint))


def _listed(comments: Sequence[Comment]) -> Iterator[Block | None]:
    said = (
        md("{}. {} “{}” {}", number, bold(comment.topic, 40), short(comment.quote, 50), comment.message)
        for number, comment in enumerate(comments, 1)
    )
    return sections([bold("My comments"), *said])


def _note(marker: Marker, typed: Mapping[str, Any]) -> Block:
    asked = marker.question
    note = inputs.text(typed.get("Comment", marker.comment) or "", multiline=True, limit=2000)
    hint = f"Add your answer to their question: “{short(asked, 250)}”" if asked else "The student will see it."
    return inputs.field("note", "Comment", note, hint, required=bool(asked))


def _counts(marker: Marker, typed: Mapping[str, Any]) -> Block:
    label = "Draft that counts"
    ticked = typed.get(label, ["yes"] * marker.counts) or ()
    return inputs.field(
        "counts", label, inputs.choices({"yes": "Make this the draft that counts"}, ticked, "checkboxes")
    )
