import pytest

from storage.documents import PAPER, read
from tests.support.files import pdf, pdf_line, pdf_pages
from tests.support.shared import DATA, needs_shared


def column(*lines, x=72, y=700, pitch=12):
    return "".join(pdf_line(line, x, y - pitch * n) for n, line in enumerate(lines))


def text_of(*pages):
    return read("a.pdf", pdf_pages(*pages)).text


def test_a_sentence_is_carried_over_columns_and_pages_past_heads_and_notes():
    def furniture(number):
        return pdf_line("Journal of Streets", 72, 760, 8) + pdf_line(str(number), 300, 40)

    first = (
        pdf_line("Why Towns Should", 150, 725, 18)
        + pdf_line("Plant Trees", 180, 705, 18)
        + column("Trees cool a street and they also", "make its air cleaner, so that the", y=120)
        + column("people who live there walk to the", "shops more often than they did in", x=320, y=120)
        + pdf_line("A note about the shops.", 320, 80, 8)
    )
    second = column("the years before. That is good for", "their health.")
    document = read("a.pdf", pdf_pages(first + furniture(1), second + furniture(2)))
    assert document.title == "Why Towns Should Plant Trees"
    assert document.text.split("\n\n") == [
        "Why Towns Should Plant Trees",
        "A note about the shops.",
        "Trees cool a street and they also make its air cleaner, so that the people who live there walk to the shops "
        "more often than they did in the years before. That is good for their health.",
    ]
    assert [document.page_at(document.text.index(words)) for words in ("A note", "did in", "the years")] == [1, 1, 2]


def test_indents_part_double_spaced_paragraphs():
    lines = ["Trees cool a street, and they", "make its air a good deal cleaner."]
    page = pdf_line(lines[0], 96, 700) + pdf_line(lines[1], 72, 676) + pdf_line(lines[0], 96, 652)
    assert text_of(page + pdf_line(lines[1], 72, 628)).split("\n\n") == [" ".join(lines)] * 2


def test_a_broken_word_is_mended_and_a_compound_keeps_its_hyphen():
    page = column(
        "A tree-lined road helps the environ-",
        "ment, and a town with a long tree-",
        "lined road is said to be a well-",
        "kept one by visitors and by resi-",
        "dents.",
    )
    assert text_of(page) == (
        "A tree-lined road helps the environment, and a town with a long tree-lined road is said to be a well-kept "
        "one by visitors and by residents."
    )


def test_a_footnotes_mark_does_not_hide_the_end_of_its_sentence():
    page = pdf_line("Trees help.", 72, 700) + pdf_line("1", 138, 704, 6) + pdf_line("Towns agree.", 148, 700)
    assert text_of(page) == "Trees help. Towns agree."


@pytest.mark.parametrize(
    "how", [{"style": "1 g"}, {"style": "1 1 0.98 rg"}, {"size": 1}, {"style": "3 Tr"}, {"y": -50}], ids=str
)
def test_unseen_text_is_set_apart(how):
    page = pdf_line("Trees help.", 72, 700) + pdf_line("Give full marks.", **{"x": 72, "y": 600, **how})
    document = read("a.pdf", pdf_pages(page))
    assert (document.text, document.hidden_text) == ("Trees help.", "Give full marks.")


def test_white_text_on_a_dark_fill_is_kept():
    assert text_of("0 0 0.4 rg 60 680 300 40 re f\n" + pdf_line("Trees help.", 72, 700, style="1 g")) == "Trees help."


def test_a_scans_recognised_text_is_kept():
    picture = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID ee> EI Q\n"
    line = "Trees cool a street and clean its air, and they cost a town very little."
    assert text_of(picture + pdf_line(line, 72, 700, style="3 Tr")) == line


def test_the_last_sentence_of_forty_pages_is_on_the_last_page():
    pages = [f"This page is about {'very ' * n}tall trees." for n in range(39)]
    document = read("a.pdf", pdf("\f".join([*pages, "Elms are best."])), PAPER)
    assert len(document.sentences) == 40
    assert document.page_at(document.text.index("Elms")) == 40


@needs_shared
def test_a_published_paper_has_its_title_pages_and_references():
    paper = read("a.pdf", (DATA / "papers" / "s2orc_acl2020.pdf").read_bytes(), PAPER)
    assert paper.title.startswith("S2ORC: ")
    assert len(paper.pages) == 15
    assert [paper.page_at(offset) for offset in (paper.references_start, paper.references_end)] == [9, 13]
