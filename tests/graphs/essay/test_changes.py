"""What a second draft is told became of each comment. "Resolved" means mended."""

import pytest

from graphs.essay.changes import compare
from graphs.essay.state import Earlier
from graphs.language.fault import Topic
from storage.documents import from_text
from tests.support.ferry import CROWD, FERRY, HARBOUR, SLOPE, logic_notes

TICKETS = "Young students gets a cheaper ticket there. "


def edited(edits):
    text = FERRY
    for old, new in edits.items():
        assert old in text
        text = text.replace(old, new)
    return text


def fates(run, first, edits):
    """The topics under each heading, but for those that are still open."""
    text = edited(edits)
    changes = compare(Earlier(from_text(FERRY), first), from_text(text), run(text, earlier=(FERRY, first)))
    return {
        label: [c.topic for c in group] for label, group in changes.groups.items() if group and label != "Still open"
    }


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ({"students gets": "students get"}, {"Resolved": ["Subject and verb"]}),
        ({"students gets": "students getting"}, {"No longer found": ["Subject and verb"]}),
        ({TICKETS: ""}, {"Removed": ["Subject and verb"]}),
        ({"definately ": ""}, {"No longer found": ["Spelling"]}),
        ({"definately": "definatly"}, {}),
        ({"closes it, every": "closes it, we lose a lot. Every"}, {}),
        ({"ticket there. My": "ticket there, as the bus is slow and often late, and that is why my"}, {}),
        (
            {"a eyesore": "an eyesore", "must stay": "must stay a hour"},
            {"Resolved": [Topic.ARTICLE], "New": [Topic.ARTICLE]},
        ),
    ],
    ids=["mended", "changed", "deleted", "word cut", "still wrong", "split", "joined", "same word elsewhere"],
)
def test_a_measured_fault(measured, edits, expected):
    assert fates(measured, measured(FERRY), edits) == expected


@pytest.mark.parametrize(
    ("edits", "second", "expected"),
    [
        (
            {"definately": "definitely", "a eyesore": "an eyesore"},
            logic_notes(),
            {"Resolved": ["Spelling", Topic.ARTICLE]},
        ),
        ({"will die": "may suffer"}, logic_notes(), {}),
        ({"will die": "may suffer"}, logic_notes(resolved=[1]), {"Resolved": ["Fallacy"]}),
        ({"agrees": "here agrees"}, logic_notes({**CROWD, "topic": "Missing evidence", "message": "Who?"}), {}),
        ({"agrees": "here agrees"}, logic_notes({**CROWD, "topic": "No source", "message": "Who?"}, resolved=[2]), {}),
        ({"agrees": "here agrees"}, logic_notes({**CROWD, "topic": "Flow"}), {"New": ["Flow"]}),
        (
            {"Everybody agrees that the bridge is a eyesore. ": ""},
            logic_notes(),
            {"Removed": ["Unsupported claim", Topic.ARTICLE]},
        ),
    ],
    ids=["typos", "reworded", "mended", "renamed", "resolved and renamed", "another fault", "deleted"],
)
def test_a_fault_of_argument_stays_until_the_model_says_it_is_mended(review, model, edits, second, expected):
    model.on("LogicNotes", logic_notes(SLOPE, CROWD), second)

    assert fates(review, review(FERRY), edits) == expected


@pytest.mark.parametrize(("resolved", "expected"), [([], {}), ([1, 4], {"Resolved": ["Word choice"]})])
def test_the_model_can_close_its_own_comment_on_words_that_stay(review, model, resolved, expected):
    note = {"sentence": 8, "words": "rides it", "topic": "Word choice", "message": "Say what she rides."}
    model.on("LanguageNotes", {"notes": [note]}, {"notes": [], "resolved": resolved})

    assert fates(review, review(FERRY), {"My neighbour": "My neighbour loves the boat and"}) == expected


@pytest.mark.parametrize(
    ("figure", "label"), [("400", "Resolved"), ("eight hundred", "Not checked again"), ("800", "")]
)
def test_a_false_claim_is_resolved_only_when_checked_and_supported(review, library, figure, label):
    library.add_file("harbour.md", HARBOUR.encode(), owner="T1")

    assert fates(review, review(FERRY), {"900": figure}) == (
        {label: ["Claim contradicted by a source"]} if label else {}
    )
