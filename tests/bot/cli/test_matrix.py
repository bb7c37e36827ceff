"""`rubricate matrix`, its sheet and its references."""

import csv
import io
from pathlib import Path

import bibtexparser
import openpyxl
import pytest
import rispy

from bot.reports.matrix_files import matrix_csv, matrix_xlsx
from bot.reports.references import bibtex, ris
from graphs.matrix.result import Cell, Quotation, Row
from storage.documents import Publication
from tests.support.paper_replies import PAPER_TEXT, script_paper
from tests.support.studies import TRIAL
from tests.support.terminal import objects

SIGNED = TRIAL.replace(
    "Abstract", "Ana de la Cruz and Tom Berg\n\n© 2021 The Authors\n\ndoi:10.5555/walk_1\n\nAbstract"
)


@pytest.fixture
def papers(rubricate):
    for name, text in {"walks.txt": SIGNED, "broken.pdf": "%PDF-1.4 nothing", "birds.txt": PAPER_TEXT}.items():
        Path(name).write_text(text)
    return "walks.txt", "broken.pdf", "birds.txt"


def test_each_paper_has_a_line_and_a_row_and_a_bad_one_costs_only_its_own(rubricate, papers, model, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    script_paper(model)
    code, out, _ = rubricate("matrix", *papers, "--ask", "Was there an actigraph?", "--json", "--out", "review.xlsx")
    walks, broken, birds = objects(out)
    assert (code, broken["cells"], birds["cells"][5]["answer"]) == (2, [], "not reported")
    assert "broken.pdf" in broken["error"] and "wrist actigraph" in walks["cells"][5]["passages"][0]["text"]

    full, alone = openpyxl.load_workbook("review.xlsx")
    header, first, second, third = full.values
    assert header[:7] == ("Citation", "Question", "Design", "Sample", "Findings", "Limits", "Was there an actigraph?")
    assert first[0] == "de la Cruz and Berg 2021\n\nEvening Walks and Sleep in Older Adults\n\ndoi:10.5555/walk_1"
    sentence = "Sleep was recorded with a wrist actigraph, worn for seven nights before and after the programme."
    assert (first[6], alone["G2"].value) == (f"{sentence} (p. 1)\n\n“{sentence}” (p. 1)", f"{sentence} (p. 1)")
    assert (second[6], second[7], third[6]) == ("not read", broken["error"], "not reported")
    assert [entry.key for entry in bibtexparser.parse_file("review.references.bib").entries][:1] == ["delacruz2021"]
    assert Path("review.references.ris").read_text().startswith("TY  - GEN\nTI  - Evening Walks")


def test_with_no_model_it_prints_the_nearest_passages_and_a_wrong_out_is_refused_first(rubricate, papers):
    code, out, _ = rubricate("matrix", "walks.txt", "--out", "sheets")
    assert code == 0 and "Findings\n    Nearest passage (p. 1)\n    > “Walkers slept 24 minutes" in out
    assert openpyxl.load_workbook("sheets/matrix.xlsx").sheetnames == ["Matrix"]
    assert rubricate("matrix", "walks.txt", "--out", "birds.txt")[:2] == (2, "")


def test_cells_stay_text():
    quotation = Quotation(start=0, end=1, page=2, text="=A1 <b>\x07")
    cells = [Cell(column="=B1", question="=B1", answer="=SUM(1)", passages=[quotation])]
    rows = [Row(title="=cmd()", file="a", cells=cells), Row(title="+1", file="b", error="@no")]
    sheets = openpyxl.load_workbook(io.BytesIO(matrix_xlsx(rows)))
    assert {cell.data_type for sheet in sheets for row in sheet.rows for cell in row if cell.value} == {"s"}
    assert sheets.active["B2"].value.startswith("=SUM(1) (p. 2)\n\n“=A1 <b>")
    written = list(csv.reader(io.StringIO(matrix_csv(rows).decode("utf-8-sig"))))
    assert not [text for row in written for text in row if text.startswith(("=", "+", "@"))]


def test_references_survive_odd_characters_and_share_no_key():
    work = Publication(
        title="50% of {costs & $5\nER  - x", authors=["Zoë van Dijk", "Li Wei"], year=2020, doi="10.1/a_b"
    )
    library = bibtexparser.parse_string(bibtex([work, work, Publication(title="检索")]).decode())
    assert ([entry.key for entry in library.entries], library.failed_blocks) == (
        ["vandijk2020", "vandijk2020-2", "paper"],
        [],
    )
    assert library.entries[0]["author"] == r"van Dijk, Zo\"e and Wei, Li"
    assert r"50\% of" in library.entries[0]["title"] and library.entries[0]["doi"] == "10.1/a_b"
    [record] = rispy.loads(ris([work]).decode())
    assert (record["title"], record["authors"][0]) == ("50% of {costs & $5 ER - x", "van Dijk, Zoë")
