"""What was opened but is no part of the essay is kept, so that it can be checked for a concern."""

import io
from dataclasses import replace

import pypdfium2 as pdfium
import pytest
from docx import Document as WordFile
from pypdfium2 import raw

from bot.reports.shown import Shown
from bot.reports.word import word_file
from graphs.review import Comment, Review
from graphs.transcription.transcribe import read_essay
from storage.documents import ESSAY, TooLong, from_text, read
from tests.support.files import docx, odt, pdf, rtf, saved

TEXT = "Trees cool a street."
SAID = "I could not finish this."


def commented_word_file(data):
    file = WordFile(io.BytesIO(data))
    file.add_comment(next(p for p in file.paragraphs if p.text == TEXT).runs, SAID, author="Ada")
    return saved(file)


def commented_pdf():
    with pdfium.PdfDocument(pdf(TEXT)) as file:
        page = file[0]
        note = raw.FPDFPage_CreateAnnot(page.raw, raw.FPDF_ANNOT_TEXT)
        raw.FPDFAnnot_SetStringValue(note, b"Contents", (raw.FPDF_WCHAR * (len(SAID) + 1))(*map(ord, SAID)))
        raw.FPDFPage_CloseAnnot(note)
        return saved(file)


COMMENTED = {
    "a.docx": commented_word_file(docx(TEXT)),
    "a.odt": odt(f"<p>{TEXT}<annotation><creator>Ada</creator><p>{SAID}</p></annotation></p>"),
    "a.rtf": rtf(rf"{TEXT}{{\*\atnauthor Ada}}\chatn{{\*\annotation{{\*\atnref 1}}\pard {SAID}}}\par"),
    "a.txt": f"{TEXT}[a]\n[a]{SAID}".encode(),
    "a.pdf": commented_pdf(),
}


@pytest.mark.parametrize("name", COMMENTED)
def test_a_margin_comment_is_kept_apart(name):
    document = read(name, COMMENTED[name])
    assert (document.text, document.left_out) == (TEXT, SAID)


def test_rubricates_own_comments_are_not_kept():
    comment = Comment(start=0, end=5, kind="language", topic="Style", quote="Trees", message="Say which.")
    review = Review(status="degraded", marks=[], max=10, comments=[comment])
    sent_back = commented_word_file(word_file(Shown(review, from_text(TEXT), title="Draft")))
    assert read("a.docx", sent_back).left_out == SAID


@pytest.mark.parametrize("name", COMMENTED)
def test_a_refusal_for_length_carries_all_that_was_opened(name):
    with pytest.raises(TooLong, match="over the limit of 3") as refusal:
        read_essay([("first.txt", b"My title"), (name, COMMENTED[name])], None, replace(ESSAY, words=3))
    assert all(words in refusal.value.text for words in ("My title", TEXT, SAID))


def test_a_pdf_with_too_many_pages_is_opened_up_to_the_limit():
    with pytest.raises(TooLong, match="2 pages") as refusal:
        read("a.pdf", pdf(f"{SAID}\f{TEXT}"), replace(ESSAY, pages=1))
    assert refusal.value.text == SAID
