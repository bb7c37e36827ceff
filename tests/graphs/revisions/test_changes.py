"""What a second draft is told became of each slip and fact. "Resolved" means mended."""

import pytest

from graphs.revisions.changes import Earlier, compare
from storage.documents import from_text
from tests.support.essay_replies import slip
from tests.support.ferry import FERRY, HARBOUR
from tests.support.model_server import Failure

TITLE, OPENING, MIDDLE, CLOSE = FERRY.split("\n\n")
RIDES = slip((8, "rides it"), message="Write “takes it”.")


def edited(edits):
    text = FERRY
    for old, new in edits.items():
        assert old in text
        text = text.replace(old, new)
    return text


def changes(run, first, text):
    return compare(Earlier(from_text(FERRY), first), from_text(text), run(text, earlier=(FERRY, first)))


def quotes(comments):
    return [comment.quote for comment in comments]


@pytest.fixture
def harbour(library):
    library.add_file("harbour.md", HARBOUR.encode(), owner="T1")


@pytest.mark.parametrize(
    ("edits", "resolved", "still_open"),
    [
        ({"definately": "definitely"}, ["definately"], None),
        ({"definately ": ""}, [], None),
        ({"definately": "definatly"}, [], "definatly"),
        ({"closes it, every": "closes it, we lose a lot. Every"}, [], "definately"),
        ({"and the town will die. Everybody": "and the town will die, and everybody"}, [], "definately"),
    ],
    ids=["mended", "cut", "still wrong", "split", "joined"],
)
def test_a_slip_is_resolved_only_by_its_correction(measured, edits, resolved, still_open):
    changed = changes(measured, measured(FERRY), edited(edits))

    assert quotes(changed.resolved) == resolved
    assert [quote for quote in quotes(changed.still_open) if quote.startswith("defin")] == [still_open] * bool(
        still_open
    )


def test_words_that_were_changed_and_are_faulted_again_are_still_open(review, model):
    model.on("LanguageNotes", {"notes": [RIDES]}, {"notes": [slip((8, "takes it"), topic="Tone")]})
    changed = changes(review, review(FERRY), edited({"rides it": "takes it"}))

    assert changed.resolved == [] and "takes it" in quotes(changed.still_open)


def test_moved_paragraphs_keep_their_comments_and_their_claims_are_not_checked_again(review, model, harbour):
    model.on("LanguageNotes", {"notes": [RIDES]}, {"notes": [slip((2, "council"))]})
    first, paid, moved = review(FERRY), len(model.calls), "\n\n".join([TITLE, MIDDLE, OPENING, CLOSE])
    second = review(moved, earlier=(FERRY, first))

    assert not {call.schema for call in model.calls[paid:]} & {"EssayClaims", "ClaimVerdicts"}
    assert sorted(quotes(second.all_comments)) != [] and "council" not in quotes(second.comments)
    assert "rides it" in quotes(second.comments) and quotes(second.doubts) == quotes(first.doubts)
    assert all(moved[c.start : c.end] == c.quote for c in second.all_comments)


def test_a_slip_that_nothing_looked_for_is_not_called_resolved(review, model):
    model.on("LanguageNotes", {"notes": [RIDES]})
    first = review(FERRY)
    model.fault = lambda call: Failure(500)

    assert changes(review, first, edited({"rides it": "goes on it"})).resolved == []


@pytest.mark.parametrize(("figure", "resolved"), [("400", True), ("eight hundred", False), ("800", False)])
def test_a_false_claim_is_resolved_only_when_checked_and_supported(review, harbour, figure, resolved):
    assert bool(changes(review, review(FERRY), edited({"900": figure})).resolved) == resolved


def test_with_no_model_a_figure_that_now_agrees_with_the_reading_is_resolved(measured, library):
    library.add_file("log.md", b"The harbour log shows that the ferry carries 400 passengers each weekday.", owner="T1")
    first = measured(FERRY)
    second = measured(edited({"900": "400"}), earlier=(FERRY, first))

    assert quotes(first.doubts) == ["The ferry carries 900 passengers each weekday."]
    assert second.progress == "Since your last draft, you have corrected 1 fact."
