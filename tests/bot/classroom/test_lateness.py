"""One calculation of lateness, for work from Slack and from an LMS."""

import pytest

from bot.classroom.assignment_settings import AssignmentSettings, due_from
from bot.classroom.lateness import days_late
from storage.records.classwork import Draft, Lateness

ZONE, HOUR = "Europe/London", 3600
DUE, NEXT_NOON, NEXT_DAY, A_WEEK_ON = (
    due_from(f"2026-10-{day}", time, ZONE) for day, time in ((24, "23:59"), (25, "11:59"), (25, "23:59"), (31, "23:59"))
)  # the clocks go back on the 25th


@pytest.mark.parametrize(
    ("days", "known", "due", "extension", "expected"),
    [
        (None, {}, DUE, None, 3),
        (None, {}, DUE, NEXT_DAY, 2),
        (3, {"seconds": 51 * HOUR}, DUE, None, 3),
        (3, {"seconds": 51 * HOUR}, DUE, NEXT_NOON, 2),
        (3, {"seconds": 70 * HOUR}, DUE, NEXT_NOON, 3),
        (3, {"seconds": 51 * HOUR}, DUE, A_WEEK_ON, 0),
        (3, {"seconds": 51 * HOUR}, None, NEXT_DAY, None),
        (3, {}, DUE, NEXT_DAY, 2),  # as an earlier release stored it
        (0, {}, None, NEXT_DAY, 0),
        (1, {"unknown": True}, DUE, None, None),
        (1, {"unknown": True}, DUE, A_WEEK_ON, None),
        (1, {"unknown": True, "given": 4}, DUE, NEXT_DAY, 3),
        (1, {"unknown": True, "given": 4}, None, NEXT_DAY, None),
        (1, {"unknown": True, "given": 2, "given_under": NEXT_DAY}, None, NEXT_DAY, 2),
        (1, {"unknown": True, "given": 0, "given_under": NEXT_DAY}, DUE, None, None),
        (3, {"seconds": 51 * HOUR, "due": DUE}, NEXT_DAY, None, 2),  # the class's date has moved since
        (3, {"seconds": 51 * HOUR, "due": NEXT_DAY}, DUE, None, 4),
        (3, {"seconds": 51 * HOUR, "due": DUE}, A_WEEK_ON, NEXT_DAY, 0),
        (3, {"seconds": 51 * HOUR, "due": DUE}, None, None, 0),
        (0, {"due": A_WEEK_ON}, DUE, None, 0),
        (1, {"unknown": True, "given": 4, "given_due": DUE}, NEXT_DAY, None, 3),
        (1, {"unknown": True, "given": 4, "given_due": NEXT_DAY}, DUE, None, 5),
        (1, {"unknown": True, "given": 0, "given_due": A_WEEK_ON}, DUE, None, 0),
        (0, {"given": 9, "given_moved_to": NEXT_DAY}, DUE, NEXT_DAY, 9),  # the LMS's extension was off already
        (0, {"given": 9, "given_moved_to": NEXT_DAY}, DUE, A_WEEK_ON, 3),
        (3, {"seconds": 51 * HOUR, "moved_to": NEXT_NOON}, NEXT_DAY, None, 2),
    ],
)
def test_an_extension_comes_off_the_days_and_what_is_unknown_stays_so(days, known, due, extension, expected):
    names = dict.fromkeys(("id", "owner", "work_id", "assignment_id", "title", "document_id", "run_id"), "")
    draft = Draft(**names, number=1, file_ids=[], sent_at=DUE + 51 * HOUR, days_late=days, lateness=Lateness(**known))

    assert days_late(draft, AssignmentSettings(due=due, time_zone=ZONE), extension) == expected
