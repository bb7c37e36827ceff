"""Any edits, typed or made in a teacher's Word copy, are what the student's letter then says."""

from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.classroom.marks import Margin, as_given
from bot.reports.editing import Editable, Edits
from bot.reports.edits_made import edits_made
from bot.reports.shown import Shown
from bot.reports.terminal import review_lines
from bot.reports.word_copy import Origin, read_back, teachers_copy
from graphs.review import Comment, Mark, Point, Review
from storage.documents import ESSAY as LIMITS
from storage.documents import from_text, marked_copy
from tests.support.marking_in_word import InWord

ESSAY = from_text("Trees is good. They cool a street.\n\nRoots lift paths. Leaves block drains. We should plant more.")


def comment(words, kind, message):
    start = ESSAY.text.index(words)
    return Comment(start=start, end=start + len(words), kind=kind, topic="Look", quote=words, message=message)


def point(on, text):
    return Point.of([on], ESSAY).model_copy(update={"text": text, "title": ""})


SLIP, GAP = comment("Trees is", "language", "Egret slip."), comment("Roots lift paths.", "logic", "Cheetah note.")
REVIEW = Review(
    status="passed",
    max=4,
    marks=[Mark(name="Thesis", score=3, max=4, weight=4, source="model", reason="Ibis reason.")],
    summary="Aardvark summary.",
    strengths=[point(comment("cool", "praise", ""), "Badger strength.")],
    next_steps=[point(GAP, "Cheetah change."), point(comment("plant more", "logic", ""), "Dingo change.")],
    proofreading=[point(SLIP, "Egret pattern.")],
    closing="Ferret closing.",
    comments=[SLIP, GAP, comment("drains", "logic", "Gecko note.")],
)
GIVEN = Editable(REVIEW, ESSAY, as_given(REVIEW), Margin())
_words = st.text("aZ9é“'<&*=لم🙂 ", max_size=8).map(lambda text: " ".join(f"Mine {text} end.".split()))
# Each saving says, for each of the first parts that the letter then has, whether it is kept, dropped or reworded.
savings = st.lists(st.lists(st.none() | st.just("") | _words, min_size=6, max_size=6), min_size=1, max_size=3)


def saved(editable, edits):
    return replace(editable, margin=Margin.model_validate_json(editable.edited(edits).model_dump_json()))


def through_word(editable, parts, tracked):
    file = InWord(teachers_copy(editable, "A copy", "", Origin("run", 1, 1, "check")))
    for label, text in parts.items():
        file.type(label, text, tracked)
    return read_back(marked_copy.parse("copy.docx", file.saved(), LIMITS), editable).edits


@given(savings)
def test_each_saving_changes_only_what_was_typed(savings):
    editable, dropped = GIVEN, set()
    for typed in savings:
        pairs = list(zip(editable.parts, typed, strict=False))
        wanted = [part.text if text is None else text for part, text in pairs]
        dropped |= {part.point.place.start for part, text in pairs if text == "" and part.point}
        editable = saved(editable, Edits({part.label: text for part, text in pairs if text is not None}))

        assert [part.text for part in editable.parts if part.text] == list(filter(None, wanted))
        letter = "\n".join(review_lines(Shown(editable.review, ESSAY)))
        assert all(text in letter and (f"✎ {text}" in letter) == text.startswith("Mine") for text in wanted if text)
        assert not any(part.text in letter for part in GIVEN.parts if part.text not in wanted)
        assert all((each.message in letter) == (each.start not in dropped) for each in REVIEW.comments)


@settings(max_examples=8)
@given(savings, st.booleans())
def test_word_saves_what_the_form_would(savings, tracked):
    editable = GIVEN
    for typed in savings:
        parts = {part.label: text for part, text in zip(editable.parts, typed, strict=False) if text is not None}
        by_word, editable = saved(editable, through_word(editable, parts, tracked)), saved(editable, Edits(parts))

        assert by_word.review == editable.review and not any(edits_made(by_word, editable))


def test_a_new_title_alone_leaves_the_bots_text_as_the_bots():
    titled = REVIEW.next_steps[0].model_copy(update={"title": "Look again"})
    editable = replace(GIVEN, bots=REVIEW.model_copy(update={"next_steps": [titled]}))

    editable = saved(editable, Edits({"Change 1": "Prove it\nCheetah change."}))

    letter = "\n".join(review_lines(Shown(editable.review, ESSAY)))
    assert "✎ Prove it" in letter and "Cheetah change." in letter and "✎ Cheetah" not in letter
