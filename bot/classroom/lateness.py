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
    known = draft.lateness
    if known.given is not None and (moved := _moved(settings, known.given_under, extension)) is not None:
        return days_begun(_at_least(known.given) - moved)
    if not draft.days_late:
        return None if known.given else 0
    if known.unknown or (moved := _moved(settings, None, extension)) is None:
        return None
    return days_begun((_at_least(draft.days_late) if known.seconds is None else known.seconds) - moved)


def how_late(days: int | None) -> str:
    return "late" if days is None else f"{days} day{'s' * (days > 1)} late" if days else "on time"


def _at_least(days: int) -> float:
    """Return the fewest seconds by which work is so many days late."""
    return (days - 1) * DAY


def _moved(settings: AssignmentSettings, before: float | None, now: float | None) -> float | None:
    """Return how much later one extension puts the deadline than another, or None if that is unknown or is earlier.

    It goes by the class's clock, so that a day is a day when the clocks change.
    """
    if before == now:
        return 0
    old, new = (max(each or 0, settings.due or 0) for each in (before, now))
    if not old or new < old:
        return None
    zone = ZoneInfo(settings.time_zone)
    return (datetime.fromtimestamp(new, zone) - datetime.fromtimestamp(old, zone)).total_seconds()
