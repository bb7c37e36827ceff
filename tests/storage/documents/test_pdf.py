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


def raised(words, mark, x=72, y=700, size=10):
    """Courier is 0.6 em wide."""
    return pdf_line(words, x, y, size) + pdf_line(mark, x + 0.6 * size * len(words), y + 4, 7)


def note(number, words, y):
    return pdf_line(number, 72, y + 3, 6) + pdf_line(words, 78, y, 8)


ENTRIES = [
    "Achebe, Tom. Runoff on Slopes. Ouse Books, 2020.",
    "Day, Jo. Birds of the Low Farms. Tarn Press, 2021.",
    "van Dyk, Els. Old Hedges. https://example.org/old",
    "Oakes, Rhiannon. What Hedges Hold. Avon UP, 2018.",
]


def test_an_entry_that_fills_its_line_does_not_swallow_the_next():
    pages = column("Hedges last.", "", "Works Cited", *ENTRIES[:3], y=200), column(ENTRIES[3])
    assert text_of(*pages).split("\n\n")[2:] == ENTRIES


def test_in_a_hanging_list_a_line_at_the_margin_starts_an_entry():
    first, rest = "Pryce, Jo. Why it is that bats steer by the line", "of a hedge. Avon Press, 2009."
    page = column("Hedges last.", "", "Works Cited", ENTRIES[0], first) + pdf_line(rest, 102, 640)
    assert text_of(page).split("\n\n")[2:] == [ENTRIES[0], f"{first} {rest}"]


def test_a_plain_heading_after_a_full_line_starts_the_list():
    lines = ["Hedges last for many years, and so do their birds.", "Works Cited", ENTRIES[0]]
    assert text_of(column(*lines)).split("\n\n") == lines


def test_in_a_flush_list_an_entry_still_runs_on():
    lines = [
        "Achebe, Tom. Runoff on the Slopes of the North in",
        "Winter, with Maps and Tables of the Year 1990.",
        "Ouse, 2020.",
    ]
    assert text_of(column("Hedges last.", "", "Works Cited", *lines)).split("\n\n")[2:] == [" ".join(lines)]


def test_notes_on_sources_keep_their_numbers_and_are_no_running_foot():
    full = "{}, Hedges (Leeds: Tarn Press, 2018), 41."
    pages = [
        raised(f"{tree} last for many years in a hedge, and so do the birds that nest in them.", str(n))
        + raised("They shelter beetles of many kinds, which feed the birds all through the year.", str(n + 1), y=660)
        + note(str(n), full.format(author), 86)
        + note(str(n + 1), f"Ibid., {n}7.", 76)
        for n, tree, author in ((1, "Elms", "Jo Day"), (3, "Oaks", "Al Roy"))
    ]
    document = read("a.pdf", pdf_pages(*pages))
    assert [document.quote(span) for span in document.notes] == [
        f"¹ {full.format('Jo Day')}",
        "² Ibid., 17.",
        f"³ {full.format('Al Roy')}",
        "⁴ Ibid., 37.",
    ]
    assert "in them.³" in document.text


@pytest.mark.parametrize(("words", "kept"), [("Hedges last,", "Hedges last,²,³"), ("We ran BERT", "We ran BERT")])
def test_raised_citations_of_a_numbered_list_stay_unless_they_would_change_a_name(words, kept):
    page = raised(words, "2,3") + column("References", "1. Day J. Hedges. Field. 2018;1:2-9.", y=650)
    assert text_of(page).split("\n\n")[0] == kept


@pytest.mark.parametrize(("x", "charge", "shown"), [(136.2, "2-", "²⁻"), (132, "2-", "²⁻"), (136.2, "-", "⁻")])
def test_an_index_and_a_charge_stay_in_their_line(x, charge, shown):
    ion = pdf_line("We saw HPO", 72, 700) + pdf_line("4", 132, 697, 7) + pdf_line(charge, x, 704, 7)
    assert text_of(ion + pdf_line("in the pond.", 152, 700)) == f"We saw HPO₄{shown} in the pond."


def test_an_isotopes_mass_is_no_notes_mark():
    page = pdf_line("In peat,", 72, 700) + pdf_line("14", 126, 704, 7) + pdf_line("C decays.", 134.4, 700)
    assert text_of(page) == "In peat, ¹⁴C decays."


def test_figures_that_are_raised_in_their_font_are_raised():
    glyph = "600 0 0 {0} 500 {1} d1 0 {0} 500 {2} re f"
    shapes = {"x": (0, 500), "1": (0, 700), "0": (0, 700), "6": (400, 750)}
    drawn = [glyph.format(low, high, high - low) for low, high in shapes.values()]
    page = "BT /F 10 Tf 72 700 Td (xx 106 xx) Tj ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 4 0 R>>>>/Contents 5 0 R>>",
        "<</Type/Font/Subtype/Type3/FontBBox[0 0 600 750]/FontMatrix[.001 0 0 .001 0 0]/FirstChar 32/LastChar 120"
        f"/Widths[{'600 ' * 89}]/Encoding<</Differences[48/zero/one 54/six 120/x]>>"
        "/CharProcs<</x 6 0 R/one 7 0 R/zero 8 0 R/six 9 0 R>>>>",
        *(f"<</Length {len(stream)}>>stream\n{stream}\nendstream" for stream in (page, *drawn)),
    ]
    body = "".join(f"{n} 0 obj\n{one}\nendobj\n" for n, one in enumerate(objects, 1))
    assert read("a.pdf", f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>".encode()).text == "xx 10⁶ xx"


@needs_shared
def test_a_published_paper_has_its_title_pages_and_references():
    paper = read("a.pdf", (DATA / "papers" / "s2orc_acl2020.pdf").read_bytes(), PAPER)
    assert paper.title.startswith("S2ORC: ")
    assert len(paper.pages) == 15
    assert [paper.page_at(offset) for offset in (paper.references_start, paper.references_end)] == [9, 13]
