import io

import pytest
from openpyxl import Workbook
from openpyxl.styles import Alignment

from storage.documents import read_tables
from storage.documents.csv_text import read_csv


@pytest.mark.parametrize(
    ("text", "rows", "separator"),
    [
        ("Name;Mark\nAsh, Rowan;7,5\n", [["Name", "Mark"], ["Ash, Rowan", "7,5"]], ";"),
        ("Name,Mark\n  Out of,10\n", [["Name", "Mark"], ["  Out of", "10"]], ","),
        ('Name, Note\nAsh, "Good, clear"\n', [["Name", "Note"], ["Ash", "Good, clear"]], ","),
        ("sep=|\nName|Mark,Note\n", [["Name", "Mark,Note"]], "|"),
    ],
)
def test_the_likeliest_split_comes_first(text, rows, separator):
    assert read_csv(text)[0] == (rows, separator)


def test_a_sheet_says_which_of_its_first_cells_are_indented():
    book, saved = Workbook(), io.BytesIO()
    for row in [["Ideas", 20], ["Claim", 10], ["  Proof", 10], [None, 5]]:
        book.active.append(row)
    book.active["A2"].alignment = Alignment(indent=1)
    book.save(saved)
    for name, data in [("a.xlsx", saved.getvalue()), ("a.csv", b"Ideas,20\n Claim,10\n  Proof,10\n,5")]:
        assert read_tables(name, data)[0].indented == ["Claim", "Proof"]
