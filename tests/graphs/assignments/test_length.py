"""Only a number of words that a sheet states outright becomes a limit, whatever the model makes of it."""

import pytest

from graphs.assignments.length import Length, held_to_sheet


@pytest.mark.parametrize(
    ("sheet", "stated", "limits"),
    [
        ("Write 2-3 pages (600-900 words).", "2-3 pages (600-900 words)", (600, 900)),
        ("Spend about 2 hours. Write 600 to 900 words.", "600 to 900 words", (600, 900)),
        ("Write at least 600 words.", "at least 600 words", (600, None)),
        ("Write about 600-900 words.", "600-900 words", (None, None)),
        ("Write roughly 2-3 pages (600-900 words).", "600-900 words", (None, None)),
        ("Write 2-3 pages.", "2-3 pages", (None, None)),
        ("Write a short piece.", "600-900 words", (None, None)),
    ],
)
def test_a_limit_is_held_to_the_sheets_words(sheet, stated, limits):
    length = held_to_sheet(Length(stated=stated, min_words=600, max_words=900), sheet)

    assert (length.min_words, length.max_words) == limits
