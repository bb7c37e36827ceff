"""The class's deadline in Moodle, from which its worksheet counts lateness. None of its files gives the date."""

from collections.abc import Mapping, Sequence

from bot.classroom.assignment_settings import AssignmentSettings
from bot.lms.last_import import Reported
from storage.records.classwork import Draft, Lateness


def lateness_of(
    said: Mapping[str, Reported], drafts: Sequence[Draft], settings: AssignmentSettings
) -> dict[str, Lateness]:
    """Return, by id, what is known of the lateness of the drafts that one import tells of. `drafts` are the class's.

    A draft that has had a figure before shows where the deadline is now, and a first figure is counted from there.
    With no such draft it is today's due date, unless either may have moved. If it is in doubt, so are the days.
    """
    before = {draft.id: draft.lateness for draft in drafts}
    now = {draft_id: each.laid_over(before[draft_id], settings) for draft_id, each in said.items()}
    timed = [draft_id for draft_id, each in said.items() if each.seconds is not None and not each.extension]
    showing = [now[draft_id] for draft_id in timed if before[draft_id].seconds is not None]
    if showing:
        in_doubt = len({each.moved_to or each.due or settings.due for each in showing}) > 1
    else:
        in_doubt = any(_may_have_moved(was, now.get(draft_id, was), settings) for draft_id, was in before.items())
    shown = showing[0] if showing else Lateness()
    first = {"seconds": None, "unknown": True} if in_doubt else {"due": shown.due, "moved_to": shown.moved_to}
    return now | {each: now[each].model_copy(update=first) for each in timed if before[each].seconds is None}


def _may_have_moved(was: Lateness, now: Lateness, settings: AssignmentSettings) -> bool:
    """Say whether a draft tells of a due date that has changed since its import, here or in the LMS."""
    is_less_late = now.moved_to or (was.seconds and now.seconds is None)
    return now.due not in (None, settings.due) or bool(is_less_late and not now.extension)
