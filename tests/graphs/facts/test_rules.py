import pytest

from graphs.facts import Research, citation_faults
from graphs.facts.figures import invented
from tests.graphs.facts.essays import FALSE, TRUE, UNKNOWN, check, verdicts
from tests.support.readings import shelve


def test_with_no_model_there_is_a_near_passage_and_no_verdict(no_model, stocked, web, tavily):
    research = Research(no_model, stocked, web)
    report = check(f"{TRUE} {FALSE} {UNKNOWN}", research)
    assert verdicts(report) == ["unverified"] * 3
    assert [(len(claim.evidence), claim.differs) for claim in report.claims] == [(1, False), (1, True), (0, False)]
    assert report.claims[1].reason.startswith("You wrote 1899, and this passage has 1889.")
    assert not any(citation_faults(claim, research) for claim in report.claims)
    assert (report.failure, tavily.requests) == ("", [])


def test_with_nothing_to_check_against_nothing_is_spent(session, library, model_server):
    report = check(FALSE, Research(session, library))
    assert (verdicts(report), model_server.calls) == (["unverified"], [])
    assert "library is empty" in report.notes[0]


@pytest.mark.parametrize(
    ("sentence", "is_claim"),
    [
        ("Studies have shown that sleep improves memory.", True),
        ("World War I ended in November 1918.", True),
        ("I was 12 when my family moved house.", False),
        ("Schools should start at 9 in the morning.", False),
        ("Was the tower really finished in 1889?", False),
        ("Homework is a waste of time (Smith, 2019).", False),
        ("There are 3 reasons for this change.", False),
        ("English 101 Essay Draft 2 March 2024", False),
        ("COVID-19 was a very hard time for everyone.", False),
    ],
)
def test_opinions_and_stories_are_not_claims(no_model, library, sentence, is_claim):
    assert bool(check(sentence, Research(no_model, library)).claims) == is_claim


@pytest.mark.parametrize(
    ("source", "claim", "differs"),
    [
        ("Water covers 71% of the Earth's surface.", "Water covers 17 percent of the Earth's surface.", True),
        ("Water covers 71% of the Earth's surface.", "Water covers 70 per cent of the Earth's surface.", False),
        ("Water covers 71% of the Earth's surface.", "Water covers more than 55% of the Earth's surface.", False),
        ("Water covers 71% of the Earth's surface.", "Land covers 29% of the Earth's surface.", False),
        ("The Berlin Wall fell on 9 November 1989.", "The Berlin Wall fell on October 9, 1989.", True),
        ("The Berlin Wall fell on 9 November 1989.", "The Berlin Wall fell on November 9th, 1989.", False),
        ("The Berlin Wall fell in 1989.", "The Berlin Wall was built in 1961.", False),
        ("The Berlin Wall fell in 1989.", "The Berlin Wall did not fall in 1979.", False),
        ("The Berlin Wall fell in 1989.", "The Berlin Wall fell in 1989 (Jones, 2004).", False),
        ("The city has 2,100,000 residents.", "The city has 2.1 million residents.", False),
        ("The city has 2,100,000 residents.", "The city has 21 million residents.", True),
        ("The city had 50,000 residents in 1900.", "The city had 90,000 residents in 1950.", False),
        ("The river is between 40 and 60 metres wide.", "The river is 45 metres wide.", False),
        ("Mount Everest is 8,849 metres high.", "Mount Everest is 29,032 feet high.", False),
        ("Mount Everest is 8,849 metres high.", "Mount Everest is 19,000 feet high.", True),
        ("The census counted 700 farms in Devon.", "The census counted 1,000 farms in Devon.", True),
        ("The census counted 700 farms in Devon.", "The census counted 1000 farms in Devon.", True),
        ("The flu killed between 20 million and 50 million people.", "The flu killed 33 million people.", False),
        ("A hen's egg hatches in 19 to 22 days.", "A hen's egg hatches in 45 days.", True),
        ("A hen's egg hatches in three weeks.", "A hen's egg hatches in 45 days.", True),
        ("Nurses in Wales work 8 hours a day.", "Nurses in Wales work 40 hours a week.", False),
        ("The herd shrank from 900 cows to 740 cows.", "The herd shrank by 160 cows.", False),
        ("The herd shrank from 900 cows to 740 cows.", "The herd shrank by 810 cows.", True),
        ("The herd shrank from 900 cows to 740 cows.", "The herd shrank from 740 cows to 900 cows.", True),
        ("The herd shrank by 160 cows.", "The herd shrank from 900 to 740 cows.", False),
        ("The herd shrank by 160 cows.", "The herd shrank by 610 cows.", True),
        ("The herd shrank to 740 cows.", "The herd shrank by 160 cows.", False),
        ("The rent of a farm rose by £600.", "The rent of a farm rose by £50 a month.", False),
        ("The ferry carries 600 cars daily.", "The ferry carries 950 cars a day.", True),
        ("The Forth rail bridge was completed in 1890.", "The Forth rail bridge was begun in 1882.", False),
        ("The Forth rail bridge was completed in 1890.", "The Forth rail bridge was finished in 1809.", True),
        ("The Paris peace treaty was ratified in 1784.", "In 1783 the Paris peace treaty was signed.", False),
        ("Apollo 11 landed on the Moon in 1969.", "Apollo 17 landed on the Moon in 1972.", False),
        ("The First World War ended in 1918.", "The Second World War ended in 1945.", False),
    ],
)
def test_a_figure_is_pointed_out_only_when_it_differs_on_the_same_fact(no_model, library, source, claim, differs):
    shelve(library, "Reader", source)
    assert check(claim, Research(no_model, library)).claims[0].differs == differs


@pytest.mark.parametrize(
    ("claim", "reason"),
    [
        ("The Tay bridge cost £350,000 to build (Lee, 2004).", "The reading says the same, in the same words."),
        ("The Tay bridge cost £350k to build.", "The figures agree."),
        ("The Tay bridge carries 55 trains a day.", "The figures agree."),
        ("The Tay bridge carries 95 trains a day.", "You wrote 95, and this passage has 40 to 60. Yours is outside"),
        ("The Tay bridge was painted gold in 1901.", "This is the nearest passage"),
    ],
)
def test_a_reading_that_says_the_same_is_said_to(no_model, library, claim, reason):
    facts = ["cost £350,000 to build", "carries 40 to 60 trains a day"]
    myth = "It is a myth that the Tay bridge was painted gold in 1901."
    shelve(library, "Bridges", " ".join([*(f"The Tay bridge {fact}." for fact in facts), myth]))
    [checked] = check(claim, Research(no_model, library)).claims

    assert checked.reason.startswith(reason)
    assert (checked.verdict, checked.matches) == ("unverified", reason.startswith("The "))


def test_a_figure_may_be_respelled_but_not_invented():
    assert invented("It has 2.1 million, or “nearly all.”", "Nearly all of its 2,100,000 people") == []
    assert invented("It has 3 million, or “most”.", "Nearly all of its 2,100,000 people") == ["3 million", "“most”"]


def test_a_claim_with_no_match_is_not_said_to_be_far_from_the_readings(no_model, library):
    shelve(library, "Piers", "The pier opened in 1901. It cost £40,000.")
    [claim] = check("The pier cost £90,000 when it was new.", Research(no_model, library)).claims
    assert claim.reason.startswith("It was not checked, because I could not match it")
