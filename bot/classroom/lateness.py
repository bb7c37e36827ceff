"""How late a draft is: the time from its student's own deadline to when it was sent, in days or parts of one."""

from datetime import datetime
from zoneinfo import ZoneInfo

from bot.classroom.assignment_settings import AssignmentSettings, days_begun
from storage.records.classwork import Draft
from storage.records.messages import DAY

MOST_DAYS = 999
HOW_TO_COUNT = "Days or parts of one, after any extension. 0 is on time."


def days_late(draft: Draft, settings: AssignmentSettings, extension: float | None) -> int | None:
    """Return the days by which a draft is late, or None if it was late and only a teacher can say by how much.

    Slack says when work was sent. An LMS, or a teacher, says how long after some deadline that was.
    """
    if draft.days_late is None:
        return settings.extended(extension).days_late(draft.sent_at)
    known, deadline = draft.lateness, _deadline(settings.due, extension)
    is_cut_short = _deadline(deadline, known.given_moved_to) < _deadline(settings.due, known.given_under)
    if known.given is not None and not is_cut_short:
        then = _deadline(known.given_due or settings.due, known.given_under)
        if (moved := _moved(then, deadline, known.given_moved_to, settings)) is not None:
            return known.given and days_begun(_at_least(known.given) - moved)
    if not draft.days_late:
        return None if known.given else 0
    then = known.due or settings.due or 0
    then = min(then, known.moved_to or then)  # the LMS counts from its own deadline, even if this one is later
    if known.unknown or (moved := _moved(then, deadline, known.moved_to, settings)) is None:
        return None
    return days_begun((_at_least(draft.days_late) if known.seconds is None else known.seconds) - moved)


def how_late(days: int | None) -> str:
    return "late" if days is None else f"{days} day{'s' * (days > 1)} late" if days else "on time"


def _at_least(days: int) -> float:
    """Return the fewest seconds by which work is so many days late."""
    return (days - 1) * DAY


def _deadline(due: float | None, extension: float | None) -> float:
    """Return a student's own deadline, or 0 if they have none."""
    return max(due or 0, extension or 0)


def _moved(old: float, new: float, in_the_lms: float | None, settings: AssignmentSettings) -> float | None:
    """Return how much later one deadline is than another, or None if there was none to count from.

    Time that the LMS has given is off already. It goes by the class's clock, so that a day is a day when the clocks
    change.
    """
    if in_the_lms and (new or not old):
        old, new = max(old, in_the_lms), max(new, in_the_lms)
    if old == new:
        return 0
    if not old:
        return None
    if not new:  # with the deadline taken away, nothing is late
        return MOST_DAYS * DAY
    zone = ZoneInfo(settings.time_zone)
    return (datetime.fromtimestamp(new, zone) - datetime.fromtimestamp(old, zone)).total_seconds()
