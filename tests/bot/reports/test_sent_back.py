"""The marked-up essay, handed in again."""

import io

import pytest
from docx import Document as WordFile
from docx.enum.style import WD_STYLE_TYPE

from bot.reports.shown import Shown
from bot.reports.word import word_file
from graphs.review import Comment, Mark, Point, Review
from storage.documents import read
from storage.documents.feedback import ESSAY_ENDS
from tests.support import structured
from tests.support.files import docx, pdf, saved

TEXT = "Street trees\n\nA settler once wrote this.\n\nThe trees is all gone.\n\nTowns should plant many more of them."
ESSAY = read("trees.md", TEXT.replace("The trees", "> The trees").encode())
COMMENT = Comment(start=0, end=6, kind="logic", topic="Title", quote="Street", message="Say more.")


def marked_up(comments=(COMMENT,), essay=ESSAY, **more):
    review = Review(
        status="degraded",
        marks=[Mark(name="Thesis", score=3, max=4, weight=4, source="model", reason="It takes a side.")],
        max=4,
        comments=list(comments),
        next_steps=[Point(text="Add a source.", sentences=[2])],
        notes=["Facts were not checked."],
    )
    return word_file(Shown(review, essay, title="Review of trees.docx", standing="Provisional", **more))


@pytest.mark.parametrize("how", [{}, {"comments": []}, {"marks": False}, {"teacher_comment": "Well done."}])
def test_unchanged_it_is_the_same_essay(how):
    assert read("back.docx", marked_up(**how)) == ESSAY


def test_every_kind_of_block_comes_back_as_it_went():
    essay = read("report.docx", structured.report())
    back = read("back.docx", marked_up(essay=essay))
    assert (back.text, back.blocks, back.left_out) == (essay.text, essay.blocks, "")


def test_a_revision_keeps_what_the_student_added():
    file = WordFile(io.BytesIO(marked_up()))
    end = next(p for p in file.paragraphs if p.text == ESSAY_ENDS)
    end.insert_paragraph_before("Conclusion", "heading 1")
    end.insert_paragraph_before("Plant them now.", end.style)
    assert read("back.docx", saved(file)).text == f"{TEXT}\n\nConclusion\n\nPlant them now."


def test_a_copy_that_lost_its_styles_is_the_essay_too():
    lines = "\n".join(p.text for p in WordFile(io.BytesIO(marked_up())).paragraphs)
    assert read("a.docx", docx(lines)).text == read("a.txt", lines.encode()).text == TEXT
    assert read("a.pdf", pdf(lines)).text.split() == TEXT.split()


def test_an_earlier_releases_file_is_read_alike():
    file = WordFile()
    for name in ("Aside", "Essay"):
        file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
    styled = [("Title", "Review"), ("Aside", "Provisional"), ("Essay", "Trees help."), ("Heading 1", "Marks")]
    for style, text in [*styled, ("Normal", "Total: 3")]:
        file.add_paragraph(text, style)
    assert read("back.docx", saved(file)).text == "Trees help."


def test_a_students_own_notes_heading_is_kept():
    file = WordFile()
    file.add_heading("Trees", 0)
    file.add_heading("Notes", 1)
    assert read("a.docx", saved(file)).text == "Trees\n\nNotes"
