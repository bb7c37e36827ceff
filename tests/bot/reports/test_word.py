import io
import zipfile

from docx import Document as WordFile
from docx.oxml.ns import qn
from hypothesis import given
from hypothesis import strategies as st

from bot.reports.shown import Shown
from bot.reports.word import word_file
from graphs.claims import Claim, Evidence
from graphs.review import Comment, Mark, Point, Review
from storage.documents import Span, from_text

ESSAY = from_text("🙂 Trees is good & cheap. They cool a street by ten degrees.\n\nRoots is a <small> worry.")


def place(words):
    start = ESSAY.text.index(words)
    return {"start": start, "end": start + len(words)}


def comment(words, message, **more):
    return Comment(**place(words), kind="language", topic="Agreement", quote=words, message=message, **more)


REVIEW = Review(
    status="degraded",
    max=10,
    marks=[
        Mark(
            name="Grammar",
            score=3.5,
            max=5,
            weight=5,
            source="measured",
            low=2.75,
            high=4.25,
            reason="Some slips.",
            sentences=[1],
            flag="FLAGGED",
        ),
        Mark(name="Evidence", score=None, max=5, weight=5, reason="This needs a model."),
    ],
    summary="You like trees.",
    strengths=[Point(text="A clear claim.", quote="cheap", place=Span(**place("cheap")))],
    next_steps=[Point(title="Say why", text="Check each verb.", quote="worry", place=Span(**place("worry")))],
    doubts=[Comment(**place("They cool a street by ten degrees."), kind="fact", topic="No", quote="", message="")],
    comments=[
        comment("Trees is", "Use “are”.", repeats=[Span(**place("Roots is"))]),
        comment("is good", "Say how."),
        comment("degrees.\n\nRoots", "Link these."),
    ],
    claims=[
        Claim(
            **place("They cool a street by ten degrees."),
            claim="Trees cool by ten degrees",
            sentence=2,
            verdict="refuted",
            evidence=[
                Evidence(
                    id="1", quote="by two degrees", source="Street Trees", page=4, url='https://example.com/a?b="c"&d'
                )
            ],
        )
    ],
    notes=["Logic went unchecked."],
    suspicion="SUSPECTED",
)


def opened(review=REVIEW, **options):
    return WordFile(io.BytesIO(word_file(Shown(review, ESSAY, **options))))


def margin(file):
    """Each comment's words in the essay, and its text."""
    covered, active = {}, set()
    for element in file.element.body.iter():
        if element.tag == qn("w:commentRangeStart"):
            active.add(int(element.get(qn("w:id"))))
        elif element.tag == qn("w:commentRangeEnd"):
            active.remove(int(element.get(qn("w:id"))))
        elif element.tag == qn("w:t"):
            covered.update({number: covered.get(number, "") + (element.text or "") for number in active})
    assert not active
    return {covered.get(note.comment_id, ""): note.text for note in file.comments}


def everything(**options):
    with zipfile.ZipFile(io.BytesIO(word_file(Shown(REVIEW, ESSAY, **options)))) as archive:
        return (archive.read("word/document.xml") + archive.read("word/comments.xml")).decode()


def test_each_comment_is_on_its_words_even_where_they_overlap():
    notes = margin(opened())
    false = "They cool a street by ten degrees."
    assert list(notes) == ["Trees is", "is good", "cheap", false, "degrees.Roots", "Roots is", "worry"]
    assert (notes["cheap"], notes["worry"]) == ("A clear claim.", "Say why: Check each verb.")
    assert notes["Trees is"] == "Agreement: Use “are”."
    assert "“by two degrees” (Street Trees, page 4)" in notes["They cool a street by ten degrees."]
    assert 'https://example.com/a?b="c"&amp;d' in everything()


def test_it_opens_with_the_letter_and_ends_with_marks_that_are_not_scaled_up():
    text = "\n".join(paragraph.text for paragraph in opened(standing="Provisional").paragraphs)
    letter = ("You like trees.", "1. Say why", "Written by AI")
    marks = ("Subtotal: 3.5 / 5", "Provisional", "(an estimate", "Evidence: no mark")
    places = [text.index(part) for part in (*letter, ESSAY.quote(ESSAY.paragraphs[0]), *marks)]

    assert places == sorted(places)
    assert "2.75" not in text


def test_held_marks_and_teachers_notes_appear_nowhere():
    assert not [part for part in ("FLAGGED", "SUSPECTED") if part in everything()]
    held = everything(marks=False)
    assert not [part for part in ("3.5", "2.75", " / ", "Some slips", "needs a model") if part in held]
    assert all(part in held for part in ("Use “are”", "Check each verb", "Logic went unchecked"))


@given(st.text(st.characters() | st.sampled_from(list("\0\x0b\ufffe<&"))), st.integers(-5, 99), st.integers(-5, 99))
def test_no_text_or_span_can_break_the_file_or_change_the_essay(text, start, end):
    note = Comment(start=start, end=end, kind="logic", topic=text, quote=text, message=text)
    file = opened(
        REVIEW.model_copy(
            update={"comments": [note], "claims": [], "doubts": [], "strengths": [], "next_steps": [], "notes": [text]}
        ),
        title=text,
    )
    assert len(margin(file)) == 1
    assert "\n\n".join(p.text for p in file.paragraphs if p.style.name == "Essay") == ESSAY.text
