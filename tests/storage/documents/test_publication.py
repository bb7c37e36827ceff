import pytest

from storage.documents import ESSAY, PAPER, from_text, publication_of, read
from tests.support.files import pdf_line, pdf_pages

TITLE = "Tides and the timing of seal births"
PROSE = "Grey seals give birth on the shore, where a spring tide can carry a pup away."


def paper(foot="", limits=PAPER, byline="Ana de la Cruz and Tom Roy", **properties):
    """A first page on which the journal's name is larger than the title."""
    lines = [pdf_line("SHORE NOTES", 72, 700, 24), pdf_line(TITLE, 72, 660, 16), pdf_line(byline, 72, 630, 10)]
    body = "".join(pdf_line(PROSE, 72, 580 - 12 * n) for n in range(8))
    data = pdf_pages("".join(lines) + body + pdf_line(foot, 72, 30, 8), body + pdf_line(foot, 72, 30, 8))
    info = "".join(f"/{name}({value})" for name, value in properties.items())
    data = data.replace(b"/Root 1 0 R", b"/Root 1 0 R/Info 99 0 R").replace(b"startxref", b"")
    return read("a.pdf", data.replace(b"xref\n", f"99 0 obj\n<<{info}>>\nendobj\nxref\n".encode()), limits)


def test_a_journals_name_is_no_title_and_its_foot_gives_the_year_and_doi():
    found = publication_of(paper("Shore Notes | https://doi.org/10.5555/sn.2019.4 May 3, 2021"))
    assert (found.title, found.authors) == (TITLE, ["Ana de la Cruz", "Tom Roy"])
    assert found.byline == "de la Cruz and Roy 2021, doi:10.5555/sn.2019.4"


def test_the_files_properties_count_only_where_the_page_bears_them_out():
    right = paper(byline="Ana Cruz Tom Roy Li Wu", Title=TITLE, Author="Cruz, Ana; Roy, Tom; Wu, Li")
    assert (right.title, publication_of(right).authors) == (TITLE, ["Ana Cruz", "Tom Roy", "Li Wu"])
    wrong = paper("Shore Notes doi:10.5555/1", byline="", Title="Microsoft Word - final draft 2", Author="Office User")
    assert (wrong.title, publication_of(wrong).authors) == (TITLE, None)


def test_an_essay_keeps_no_name_from_its_file():
    assert "Sam Lee" in paper(Author="Sam Lee").model_dump_json()
    assert "Sam Lee" not in paper(limits=ESSAY, Author="Sam Lee").model_dump_json()


@pytest.mark.parametrize(
    ("byline", "authors"),
    [
        ("Ana Cruz1,2*, Tom J. Roy³ & Li Wu†", ["Ana Cruz", "Tom J. Roy", "Li Wu"]),
        ("Ana Cruz, MD, PhD; Tom Roy, MSc", ["Ana Cruz", "Tom Roy"]),
        ("Ana Cruz\n\nUniversity of Leith\n\nana@example.org\n\nTom Roy", ["Ana Cruz", "Tom Roy"]),
        ("By Ana Cruz", ["Ana Cruz"]),
        ("A Randomised Trial\n\nAna Cruz and Tom Roy", ["Ana Cruz", "Tom Roy"]),
        ("Grey Seals", None),
        ("Materials and Methods", None),
    ],
)
def test_the_authors_are_the_names_under_the_title(byline, authors):
    assert publication_of(from_text(f"{TITLE}\n\n{byline}\n\nAbstract\n\n{PROSE}")).authors == authors


@pytest.mark.parametrize(
    ("notice", "year", "doi"),
    [
        ("Received: 2 May 2019 / Published online: 4 January 2020\n\n© 2019 The Authors", 2020, None),
        ("Shore Notes (2018) 4:12 DOI 10.5555/S0140(18)3-X.", 2018, "10.5555/S0140(18)3-X"),
        ("arXiv:2103.00001v2 [q-bio.PE] 7 Jun 2021", 2021, None),
        ("Counts were published in 1998, and we use the copy that is held at doi:10.5555/data.", None, None),
        ("Data availability: https://doi.org/10.5555/data", None, None),
    ],
)
def test_the_year_and_doi_are_the_works_own_or_none(notice, year, doi):
    found = publication_of(from_text(f"{TITLE}\n\n{PROSE}\n\n{notice}"))
    assert (found.year, found.doi) == (year, doi)
