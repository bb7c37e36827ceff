import io
import zipfile

from docx import Document as WordFile
from docx.oxml.ns import qn
from hypothesis import given
from hypothesis import strategies as st

from bot.reports.word import marked_up_essay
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
    strengths=[Point(text="A clear claim.", sentences=[2])],
    next_steps=[Point(text="Check each verb.")],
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
    return WordFile(io.BytesIO(marked_up_essay(ESSAY, review, **{"title": "Draft 1", **options})))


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
    with zipfile.ZipFile(io.BytesIO(marked_up_essay(ESSAY, REVIEW, title="Draft 1", **options))) as archive:
        return (archive.read("word/document.xml") + archive.read("word/comments.xml")).decode()


def test_each_comment_is_on_its_words_even_where_they_overlap():
    notes = margin(opened())
    assert list(notes) == ["Trees is", "is good", "They cool a street by ten degrees.", "degrees.Roots", "Roots is"]
    assert notes["Trees is"] == "Agreement: Use “are”."
    assert "“by two degrees” (Street Trees, page 4)" in notes["They cool a street by ten degrees."]
    assert "https://example.com/a?b=%22c%22&amp;d" in everything()


def test_marks_say_where_they_came_from_and_a_subtotal_is_not_scaled_up():
    text = "\n".join(paragraph.text for paragraph in opened(standing="Provisional").paragraphs)
    for part in (
        "Subtotal: 3.5 out of 5",
        "An estimate",
        "2.75 to 4.25",
        "Evidence: no mark\nThis needs",
        "Provisional",
    ):
        assert part in text


def test_held_marks_and_teachers_notes_appear_nowhere():
    assert not [part for part in ("FLAGGED", "SUSPECTED") if part in everything()]
    held = everything(show_marks=False)
    assert not [part for part in ("3.5", "2.75", "out of", "Some slips", "needs a model") if part in held]
    assert all(part in held for part in ("Use “are”", "Check each verb", "Logic went unchecked"))


@given(st.text(st.characters() | st.sampled_from(list("\0\x0b\ufffe<&"))), st.integers(-5, 99), st.integers(-5, 99))
def test_no_text_or_span_can_break_the_file_or_change_the_essay(text, start, end):
    note = Comment(start=start, end=end, kind="logic", topic=text, quote=text, message=text)
    file = opened(REVIEW.model_copy(update={"comments": [note], "claims": [], "notes": [text]}), title=text)
    assert len(margin(file)) == 1
    assert "\n\n".join(p.text for p in file.paragraphs if p.style.name == "Essay") == ESSAY.text
