"""What a teacher typed into the marking form, as changes to the review's words."""

import re

from bot.actions.field_error import FieldError
from bot.classroom.margin import read_comments
from bot.classroom.marks import Margin, OwnComment, comment_key
from bot.features.marking.form_views import PART, REASON, option_of, own_comments_shown
from bot.reports.editing import Editable, Edits, reworded
from bot.slack.router import Act
from graphs.review import Comment
from storage.errors import Refused

_REWORDING = re.compile(r"comment\s*(\d{1,4})\b[\s:.,–—-]*([^\s:.,–—-].*)", re.IGNORECASE)


def margin_from(act: Act, editable: Editable) -> Margin:
    """Return the margin that the form's entries make. Only fields that were changed are read: the rest may be cut."""
    typed = act.touched
    parts = {p.label: typed[name] or "" for p in editable.parts if (name := PART.format(p.label)) in typed}
    reasons = {
        m.criterion: typed[name] or "" for n, m in enumerate(editable.marks) if (name := REASON.format(n)) in typed
    }
    ticked = {comment_key(c) for c in editable.comments if option_of(c) in (typed.get("dropped") or ())}
    try:
        comments, added = _own_comments(act, editable) if "own" in typed else ({}, None)
    except Refused as refusal:
        raise FieldError("own", str(refusal)) from None
    try:
        return editable.edited(Edits(parts, reasons, comments, ticked if "dropped" in typed else None, added))
    except Refused as refusal:
        raise FieldError(PART.format(max(parts, key=lambda label: len(parts[label]))), str(refusal)) from None


def _own_comments(act: Act, editable: Editable) -> tuple[dict[str, Comment], list[OwnComment]]:
    """Return the bot's comments that the lines reword, by key, and all of the teacher's own."""
    listed, comments, others = editable.comments if "dropped" in act.inputs else [], {}, []
    for line in map(str.strip, (act.inputs["own"] or "").splitlines()):
        if (found := _REWORDING.fullmatch(line)) is None:
            others.append(line)
        elif 1 <= int(found[1]) <= len(listed):
            comment = listed[int(found[1]) - 1]
            comments[comment_key(comment)] = reworded(comment, found[2])
        else:
            raise Refused(f"There is no comment {found[1]} in the list above.")
    shown = own_comments_shown(editable.margin)
    return comments, [*read_comments(others, editable.essay, shown), *editable.margin.added[len(shown) :]]
