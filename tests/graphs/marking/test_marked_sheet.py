import pytest

from bot.reports.sheets import xlsx_bytes
from graphs.marking.marked_sheet import read_marked
from graphs.rubrics import Criterion, Level, Rubric
from storage.errors import Refused
from tests.support.files import docx, photo

RUBRIC = Rubric(criteria=[Criterion(name=name, weight=4, levels=[Level(points=4)]) for name in ("Thesis", "Style")])
FILES = {"a.docx": docx("Trees help."), "scan.jpg": photo()}
ESSAY = "Trees help, a lot; truly.\n\nThey cost little."


def marked(sheet, name="marks.csv"):
    data = sheet.encode() if isinstance(sheet, str) else sheet
    return [(m.document.text, m.marks, m.total) for m in read_marked(name, data, RUBRIC, 10, FILES.__getitem__)]


@pytest.mark.parametrize(
    "sheet",
    [
        f'text,total\n"{ESSAY}",7.5\n',
        f'Term 2 marks;\r\n\r\n Text ;TOTAL (10)\r\n"{ESSAY}";7,5\r\n;\r\nAverage;7,5\r\n'.encode("utf-16"),
        f'Name\tTotal\tText\nA\t75%\t"{ESSAY}"',
        f'text,total\n"{ESSAY}",7.5/10\n',
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(sheet):
    assert marked(sheet) == [(ESSAY, {}, 7.5)]


def test_files_and_criteria_from_excel():
    sheet = xlsx_bytes([["File", "thesis", "Style"], ["a.docx", 0, 3.5], ["a.docx", None, 2]], "Marks")
    assert marked(sheet, "m.xlsx") == [
        ("Trees help.", {"Thesis": 0, "Style": 3.5}, None),
        ("Trees help.", {"Style": 2}, None),
    ]


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("name,total\nA,3", "no column headed “text” or “file”"),
        ("text,Thesis\nTrees help.,3", "no “total” column, and none for “Style”"),
        ("text,total\n", "no essays"),
        ("text,total,Total\nTrees help.,3,4", "2 columns headed “total”"),
        ("text,total\n\nTrees help.,B+", r"Row 3 .*“total” is “B\+”.*from 0 to 10"),
        ("text,total\nTrees help.,11", "Row 2 .*“11”"),
        ("text,total\nTrees help.,4/5", "Row 2 .*“4/5”"),
        ("text,total\nTrees help.,7,5", "Row 2 .*more cells than the header"),
        ("text,total\nTrees help.,", r"no essays with a mark.*\(row 2\)"),
        ("text,Grade,Mine\nTrees help.,7,8.5\nElms die.,8,4", "Which column holds the marks, “Grade” or “Mine”"),
        ("text,total\n,3", "Row 2 .*no essay"),
        ("file,total\nb.docx,3", "Row 2 .*“b.docx” was not found"),
        ("file,total\nscan.jpg,3", "Row 2 .*a photo or a scan"),
    ],
)
def test_a_refusal_names_the_row_and_the_value(sheet, cause):
    with pytest.raises(Refused, match=cause):
        marked(sheet)


def told(sheet):
    notes = []
    essays = read_marked("marks.csv", sheet.encode(), RUBRIC, 10, FILES.__getitem__, notes.append)
    return [essay.marks or essay.total for essay in essays], " ".join(notes)


@pytest.mark.parametrize(
    "sheet",
    [
        *(
            f"text,{heading}\nTrees help.,30"
            for heading in (
                "Total (40)",
                "Total /40",
                "total out of 40",
                "Mark [max 40]",
                "Score (0-40)",
                "Total/40 pts",
            )
        ),
        "text,Total [Total Pts: 40 Score] |9917\nTrees help.,30",
        "name,text,total\nMax points,,40\nMax,Trees help a town in more ways than I can say.,30",
        "Student,text,Essay 1 (5012)\n  Points Possible,,40.00\nA,Trees help.,30",
        "text,Total（40）\nTrees help.,30",
        "```csv\ntext,Total /40\nTrees help.,30\n```\n",
        "Online text,Grade,Maximum grade\nTrees help.,30.00,40.00",
    ],
)
def test_a_sheets_own_maximum_is_heeded_and_said(sheet):
    totals, notes = told(sheet)
    assert totals == [7.5]
    assert "is out of 40, so its marks were scaled to be out of 10." in notes


def test_a_criterions_heading_may_give_its_maximum_or_its_weight():
    assert told("text,Thesis /8,Style (30%)\nTrees help.,6,3")[0] == [{"Thesis": 3, "Style": 3}]


@pytest.mark.parametrize(
    ("heading", "cell"), [("Total (%)", "75"), ("total", "7.5E+00"), ("total", "75e-1"), ("total", "７．５")]
)
def test_percentages_and_exponents(heading, cell):
    assert told(f"text,{heading}\nTrees help.,{cell}")[0] == [7.5]


def test_the_total_by_another_name_is_not_the_school_year():
    assert told("text,Grade,Points\nTrees help.,9,6") == ([6], "“Points” was read as the total.")
    assert told("text,Grade,Thesis,Style\nTrees help.,B+,4,2") == ([{"Thesis": 4, "Style": 2}], "")


def test_grade_is_the_mark_when_no_other_column_could_be():
    assert told("ID,text,Grade\n20417,Trees help.,9")[0] == [9]
    assert told("Seat,text,Grade\n4,Trees help.,7.5")[0] == [7.5]


def test_an_unmarked_essay_is_skipped_and_named():
    assert told("text,total\nTrees help.,6\nElms die.,\nOaks last.,0") == (
        [6, 0],
        "Skipped 1 row with no mark (row 3).",
    )


def test_skipped_rows_are_named():
    assert told("name,text,total\nA,Trees help.,6\nB,,Excused\nC,Elms die.,ex\nD,Oaks last.,N/A\nE,,\nMean,,6") == (
        [6],
        "Skipped 2 excused rows (rows 3, 4). Skipped 2 rows with no mark (rows 5, 6). "
        "Skipped 1 row of totals or averages (row 7).",
    )


@pytest.mark.parametrize(
    "sheet",
    [
        "text,Mark,Total marks\nTrees help.,30,40\nElms die.,0,40",
        "text,Grade,Total\nTrees help.,30,40\nElms die.,0,40",
        "text,Marks awarded,Total\nTrees help.,30,40\nElms die.,0,20",
        *(
            f"{above}\nname,text,total\nA,Trees help.,30\nB,Elms die.,0"
            for above in ("Max marks,40", "Out of,,40", "Points possible: 40", "Essay 2 (out of 40)", "Total marks:,40")
        ),
        "name,text,total\nA,Trees help.,30\nB,Elms die.,0\nOut of,40,",
        "text,Total (Year 9) /40\nTrees help.,30\nElms die.,0",
    ],
)
def test_a_maximum_beside_or_above_the_marks(sheet):
    totals, notes = told(sheet)
    assert totals == [7.5, 0]
    assert "40, so its marks were scaled" in notes


def test_maxima_above_the_criteria():
    assert told("Max,8,16\ntext,Thesis,Style\nTrees help.,6,4")[0] == [{"Thesis": 3, "Style": 1}]
    assert told("Max,8\ntext,Thesis,Style\nTrees help.,6,4")[0] == [{"Thesis": 3, "Style": 4}]


@pytest.mark.parametrize(
    ("sheet", "totals", "note"),
    [
        ("text,Score,Total\nTrees help.,5,7\nElms die.,4,6", [7, 6], "“Score” was ignored"),
        ("text,Score,Total\nTrees help.,81,7\nElms die.,84,7", [7, 7], "“Score” was ignored"),
        ("text,Essay 2,Total" + "\nTrees help.,5,8" * 3, [8, 8, 8], "is 8 for every essay"),
        ("Max,,,20\ntext,total,Name,Quiz\nTrees help.,5,A,9", [5], "so it was not used"),
    ],
)
def test_a_doubt_about_the_total_is_said(sheet, totals, note):
    read, notes = told(sheet)
    assert read == totals
    assert note in notes


def test_a_school_year_does_not_make_the_total_a_maximum():
    assert told("text,Grade,Total\nTrees help.,7,8\nElms die.,7,8") == ([8, 8], "")


@pytest.mark.parametrize(
    "heading", ["Mark (Year 8)", "Total (2019)", "Total (2019/20)", "Score [12 Oct]", "Total (Set 9)"]
)
def test_another_number_in_a_heading_is_no_maximum(heading):
    totals, notes = told(f"text,{heading}\nTrees help.,6")
    assert totals == [6]
    assert "gives no maximum" in notes


def test_a_total_that_sums_the_criteria_is_out_of_their_sum():
    def totals(*rows):
        return [total for *_, total in marked("\n".join(["text,Thesis,Style,total", *rows]))]

    assert totals("Trees help.,4,2,6", "Elms die.,1,1,2") == [7.5, 2.5]
    assert totals("Trees help.,4,2,7.5", "Elms die.,1,1,2") == [7.5, 2]
