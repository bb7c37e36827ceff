"""The reader of amounts, units and ranges."""

import random

import pytest

from graphs.facts.figures import figures, invented, masked


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("It cost £3.2bn, €40M and $7k.", [("£", 3.2e9, 3.2e9), ("€", 4e7, 4e7), ("$", 7e3, 7e3)]),
        ("It cost 9 million dollars, or $5–10 million.", [("$", 9e6, 9e6), ("$", 5e6, 1e7)]),
        ("A 12m wall kept out 3m visitors.", [("metres", 12, 12), ("visitor", 3e6, 3e6)]),
        ("Some 85 000 birds flew 5km.", [("bird", 85e3, 85e3), ("kilometres", 5, 5)]),
        ("It fed between 2 million and 6 million people.", [("peopl", 2e6, 6e6)]),
        ("It fed 2 to 6 million, or 500 to 2 million.", [("", 2e6, 6e6), ("", 500, 2e6)]),
        ("It takes 30 minutes to 2 hours.", [("hours", 0.5, 2)]),
        ("It holds from 20 sheep to 70 sheep.", [("sheep", 20, 70)]),
        ("Nights are -5 to 3 °C, for 10-20% of days.", [("°C", -5, 3), ("%", 10, 20)]),
        ("It ran 1939–45.", [("year", 1939, 1945)]),
        ("Between 1990 and 2010 prices rose.", [("year", 1990, 2010)]),
        ("It flooded in 1953 and 1978.", [("year", 1953, 1953), ("year", 1978, 1978)]),
        ("It rose from 4% in 1990 to 9%.", [("%", 4, 4), ("year", 1990, 1990), ("%", 9, 9)]),
        ("In 2016 schools asked 2000 young people.", [("year", 2016, 2016), ("young", 2000, 2000)]),
        ("The fire of 1666 burned houses for 1500 years.", [("year", 1666, 1666), ("years", 1500, 1500)]),
        ("It opens at 7:50 on 3 May.", [("clock", 470, 470), ("day", 3, 3), ("month", 5, 5)]),
        ("It lasts twenty-five days, or four to six weeks.", [("days", 25, 25), ("weeks", 4, 6)]),
        ("It fell from 22 to 15 million, and rose from 500 to 2 million.", [("", 15e6, 22e6), ("", 500, 2e6)]),
        ("It cost €4,25 million, or 7,5% of it.", [("€", 4.25e6, 4.25e6), ("%", 7.5, 7.5)]),
        ("One day, two friends saw COVID-19 and a hundred and six feet of rope.", []),
    ],
)
def test_what_is_read(text, read):
    assert [(figure.kind, *figure.ends) for figure in figures(text)] == read


@pytest.mark.parametrize(
    ("one", "other", "agree"),
    [
        ("$1.5bn", "1,500 million dollars", True),
        ("$15M", "$15k", False),
        ("2,000 boats", "1,900 boats", True),
        ("2,000 boats", "1,500 boats", False),
        ("2000 boats", "1,500 boats", False),
        ("2000 boats", "1,950 boats", True),
        ("in 2000", "in 1998", False),
        ("5 km", "3.1 miles", True),
        ("5 km", "500 metres", False),
        ("100 km/h", "62 miles per hour", True),
        ("90 minutes", "1 to 2 hours", True),
        ("56 kg", "30 to 55 kg", True),
        ("75 kg", "30 to 55 kg", False),
        ("13 to 15 hours", "between 7 and 10 hours", False),
        ("9 to 12 hours", "between 7 and 10 hours", True),
        ("over 5 hours", "7 to 10 hours", True),
        ("over 15 hours", "7 to 10 hours", False),
        ("about 30 years", "21 years", False),
        ("rose from 30 to 55 kg", "went from 30 kg to 55", True),
        ("rose from 30 to 55 kg", "went from 55 to 30 kg", False),
        ("rose from 30 to 55 kg", "rose from 30 to 45 kg", False),
        ("rose from 30 to 55 kg", "rose by 25,000 g", True),
        ("rose from 30 to 55 kg", "rose by 40 kg", False),
        ("rose from 30 to 55 kg", "reached 55 kg", True),
        ("grew from 20% to 30%", "grew by 50%", True),
        ("growth ranged from 55 to 30 kg", "growth ranged from 30 to 55 kg", True),
        ("in 1950", "between 1887 and 1889", False),
    ],
)
def test_whether_two_figures_agree(one, other, agree):
    [first], [second] = figures(one), figures(other)

    assert first.comparable(second)
    assert (first.agrees(second), second.agrees(first)) == (agree, agree)


def test_either_end_of_a_range_may_be_repeated_and_no_other():
    grounds = "It held 15 to 22 million people for six months."

    assert invented("At least 15 million, up to 22M, for 6 months or two seasons.", grounds) == []
    assert invented("It held 15 to 30 million for 9 months.", grounds) == ["15 to 30 million", "9 months"]


def test_any_jumble_is_read_in_order_and_agrees_with_itself():
    dice = random.Random(0)
    bits = "$|£|-|–|1|0|07|1990|2.5|1,000|:30|s|th|m|k|bn|%|°C| | | "
    bits += "| to | and |between |from |fell from |six|ten| million| km|May| men"
    for _ in range(2000):
        text = "".join(dice.choices([*bits.split("|"), "9" * 400, "٣", "ſix"], k=8))
        found = figures(text)

        assert all(text[f.start : f.end] == f.text and f.agrees(f) for f in found), text
        assert (invented(text, text), masked(text).count("some")) == ([], len(found)), text
