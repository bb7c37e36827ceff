import csv
import io

import pytest
from docx import Document as WordFile

from bot.reports.sheets import xlsx_bytes
from graphs.rubrics import read_rubrics
from storage.errors import Refused
from tests.support.files import rtf, saved
from tests.support.shared import DATA, needs_shared

GRID = [
    ["Criterion", "Weight", "Strong (9.9)", "Fair (5)", "Missing (0)"],
    ['Uses "evidence" <*> 🙂', "60%", "Apt, varied; well cited", "2 sources, at most", "None"],
    ["Café style", "39%", "Clear", "Uneven", "Unclear"],
]


def delimited(rows, separator=",", encoding="utf-8"):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(rows)
    return out.getvalue().encode(encoding)


def in_word(*tables):
    file = WordFile()
    for title, rows in tables:
        file.add_paragraph(title)
        for row, cells in zip(file.add_table(len(rows), len(rows[0])).rows, rows, strict=True):
            for cell, text in zip(row.cells, cells, strict=True):
                cell.text = text
    return saved(file)


@pytest.fixture
def pasted(no_model):
    """The rubrics in cells pasted from a spreadsheet, written here with `|` for a tab and `~` for a line break."""

    def read(*lines):
        rows = [line.replace("~", "\n").split("|") for line in lines]
        return read_rubrics("rubric.txt", delimited(rows, "\t"), no_model)

    return read


def outline(rubric):
    return [(c.name, c.weight, [level.points for level in c.levels]) for c in rubric.criteria]


def test_a_grid_is_read_as_written(no_model):
    (rubric,) = read_rubrics("r.csv", delimited(GRID), no_model)
    assert outline(rubric) == [('Uses "evidence" <*> 🙂', 60, [9.9, 5, 0]), ("Café style", 39, [9.9, 5, 0])]
    assert [(level.name, level.description) for level in rubric.criteria[0].levels] == [
        ("Strong", "Apt, varied; well cited"),
        ("Fair", "2 sources, at most"),
        ("Missing", "None"),
    ]
    assert [criterion.trait for criterion in rubric.criteria] == [None, None]


HEADER, *BODY = GRID
SAVED = {
    "semicolons.csv": delimited([[cell.replace("9.9", "9,9") for cell in row] for row in GRID], ";", "utf-8-sig"),
    "unicode.txt": delimited(GRID, "\t", "utf-16"),
    "titled.csv": delimited([["Year 9, term 2"], ["Teacher:", "Ms Example"], [], HEADER, BODY[0], [""] * 5, BODY[1]]),
    "margin.csv": delimited([["", *row, ""] for row in [*GRID, ["Total", "99%", "", "", ""]]]),
    "down.csv": delimited(zip(*GRID, strict=True)),
    "worst-first.csv": delimited([[*row[:2], *row[:1:-1]] for row in GRID]),
    "two-headers.csv": delimited([[*HEADER[:2], "Strong", "Fair", "Missing"], ["", "", 9.9, 5, 0], *BODY]),
    "reordered.csv": delimited([row[::-1] for row in GRID]),
    "extra.csv": delimited([[*row, more] for row, more in zip(GRID, ["Standard", "W.a", "W.b"], strict=True)]),
    "hint.csv": b"sep=;\r\n" + delimited(GRID, ";"),
    "sheet.xlsx": xlsx_bytes(GRID, "Sheet1"),
    "rich.rtf": rtf("".join("\\trowd " + "".join(f"{cell}\\cell " for cell in row) + "\\row " for row in GRID)),
    "word.docx": in_word(("", GRID)),
    "table.md": "\n".join(f"|{'|'.join(row)}|" for row in [HEADER, ["---"] * 5, *BODY]).encode(),
}


@pytest.mark.parametrize("name", SAVED)
def test_however_it_was_saved_it_is_the_same_rubric(name, no_model):
    assert read_rubrics(name, SAVED[name], no_model) == read_rubrics("r.csv", delimited(GRID), no_model)


THESIS_AND_STYLE = {
    "numbers": ["|4|2", "Thesis|Clear|Vague", "Style|Apt|Flat"],
    "numbered": ["#|Criteria|4 - Good|2 - Poor", "1|Thesis|Clear|Vague", "2|Style|Apt|Flat"],
    "in cells": ["Criteria|Good|Poor", "Thesis|Clear (4 pts)|2: Vague", "Style|4 points - Apt|Flat (2)"],
    "in cells, down": ["|Thesis|Style", "Good|Clear (4)|Apt (4)", "Poor|Vague (2)|Flat (2)"],
    "no header": ["Thesis|Clear (4)|Vague (2)", "Style|Apt (4)|Flat (2)"],
    "down": ["Score|Thesis|Style", "4|Clear|Apt", "2|Vague|Flat"],
    "down, named": ["Level|Points|Thesis|Style", "Good|4|Clear|Apt", "Poor|2|Vague|Flat"],
    "canvas page": [
        "Criteria|Ratings||Pts",
        "Thesis|4 pts~Clear|2 pts~Vague|4 pts",
        "Style|4 pts~Apt|2 pts~Flat|4 pts",
    ],
    "row a level": ["Criterion|Points|Description", "Thesis|4|Clear", "|2|Vague", "Style|4|Apt", "STYLE.|2|Flat"],
    "to fill in": ["Category|Level 4|Level 2|Score|Comments", "Thesis|Clear|Vague||", "Style|Apt|Flat|/4|"],
    "sections": ["|4|2", "CONTENT||", "Thesis|Clear|Vague", "|4|2", "Style|Apt|Flat"],
    "classroom": [
        *["Do not edit this sheet.", "v1.0-s"],
        *["Thesis", "What it claims", "|4|2", "|Good|Poor", "|Clear|Vague", ""],
        *["Style", "|4|2", "|Good|Poor", "|Apt|Flat"],
    ],
    "canvas": [
        "Rubric Name|Criteria Name|Criteria Description" + "|Rating Name|Rating Description|Rating Points" * 3,
        "Essay|Thesis||Good|Clear|4|Poor|Vague|2|||",
        "Essay|Style||Good|Apt|4|Poor|Flat|2",
    ],
    "canvas, no header": ["Thesis||false|4||Clear|2||Vague", "Style||false|4||Apt|2||Flat"],
}


@pytest.mark.parametrize("layout", THESIS_AND_STYLE)
def test_each_layout_is_understood(layout, pasted):
    (rubric,) = pasted(*THESIS_AND_STYLE[layout])
    assert outline(rubric) == [("Thesis", 4, [4, 2]), ("Style", 4, [4, 2])]
    assert [level.description for c in rubric.criteria for level in c.levels] == ["Clear", "Vague", "Apt", "Flat"]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["|Good (3)|Fine (3)|Poor (0)", "Thesis|a|b|c"], [("Thesis", 3, [3, 3, 0])]),
        (["|4|2", "Thesis (30%)|a|b", "Style x2|a|b"], [("Thesis", 30, [4, 2]), ("Style", 8, [4, 2])]),
        (["|Weight|4|2", "Thesis|0,7|a|b", "Style|0,3|a|b"], [("Thesis", 70, [4, 2]), ("Style", 30, [4, 2])]),
        (["Criterion|Description|Points", "Thesis|Clear|10", "Style|Apt|5"], [("Thesis", 10, [10]), ("Style", 5, [5])]),
        (["Thesis|10", "Style|5", "Sources|5"], [("Thesis", 10, [10]), ("Style", 5, [5]), ("Sources", 5, [5])]),
        (["Score|Description", "3|Strong work", "2|Sound work", "1|Thin work"], [("Overall", 3, [3, 2, 1])]),
        (["|4|2", "Style|a|b", "style|c|d"], [("Style", 4, [4, 2]), ("style (2)", 4, [4, 2])]),
        (["|4|2", "Errors|0-1 errors|2-3 errors"], [("Errors", 4, [4, 2])]),
        (["|4|2", "Sources|5|3", "Style|a|b"], [("Sources", 4, [4, 2]), ("Style", 4, [4, 2])]),
        (["|Good|Poor", "Thesis|10|4", "Style|5|1"], [("Thesis", 10, [10, 4]), ("Style", 5, [5, 1])]),
    ],
)
def test_points_and_weights(lines, expected, pasted):
    assert outline(pasted(*lines)[0]) == expected


def test_a_range_keeps_both_ends(pasted):
    (rubric,) = pasted("|Good 8-10|Fair (7,5–4)|0 to 3 points", "Thesis|a|b|c")
    assert [(level.min_points, level.points) for level in rubric.criteria[0].levels] == [(8, 10), (4, 7.5), (0, 3)]


def test_what_an_essay_cannot_show_is_left_to_the_teacher(pasted):
    names = ["Handed in on time", "Participation", "Late Roman history", "Peer-reviewed sources", "Voter participation"]
    (rubric,) = pasted("|4|2", *(f"{name}|a|b" for name in names))
    assert [c.name for c in rubric.criteria if c.teacher_only] == names[:2]


def test_several_rubrics_come_back_titled(pasted, no_model):
    table = ["Criteria|4|2", "Thesis|a|b", "Style|a|b"]
    assert [r.title for r in pasted("Essay", *table, "", "Report", *table)] == ["Essay", "Report"]
    file = in_word(("Details", [["Name", ""], ["Date", ""]]), ("Essay", GRID), ("", GRID))
    assert [r.title for r in read_rubrics("r.docx", file, no_model)] == ["Essay", "Rubric 2"]


def test_a_table_that_goes_on_over_the_page_is_one_rubric(no_model):
    rest = [GRID[0], ["Title", "1%", "Apt", "Dull", "None"]]
    [rubric] = read_rubrics("r.docx", in_word(("Essay", GRID), ("", rest)), no_model)
    assert [criterion.weight for criterion in rubric.criteria] == [60, 39, 1]


def test_levels_that_are_listed_within_a_sentence_are_left_to_the_model(no_model):
    prose = b"Ideas count for 60%: are they new? Style is 40%. Work is fine (80-100), sound (50-79) or thin (0-49)."
    with pytest.raises(Refused, match="needs a model"):
        read_rubrics("r.txt", prose, no_model)


def test_a_faulty_rubric_beside_a_sound_one_is_not_dropped_in_silence(no_model):
    faulty = [["Criteria", "Good (4)", "Poor"], ["Thesis", "a", "b"]]
    with pytest.raises(Refused, match="no points for “Poor”"):
        read_rubrics("r.docx", in_word(("Essay", GRID), ("Report", faulty)), no_model)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["|Good|Poor", "Thesis|a (4)|b"], "“Thesis” has no points for “Poor”"),
        (["|Weight|4|2", "Thesis|lots|a|b"], "weight of “Thesis” is “lots”"),
        (["|Weight|4|2", "Thesis|60%|a|b", "Style||a|b"], "“Style” has no weight"),
        (["|10-Aug|0-3", "Thesis|a|b"], "“10-Aug” looks like points that the spreadsheet made a date"),
        (["|4|-2", "Thesis|a|b"], "below zero"),
        (["|4|2", *(f"Part {n}|a|b" for n in range(26))], "26 criteria, over the limit of 25"),
        (["|" + "|".join(map(str, range(16))), "Thesis" + "|a" * 16], "16 levels, over the limit of 15"),
        (["Name|Email", "A|a@example.com"], "type it in this form"),
    ],
)
def test_a_fault_is_named(lines, cause, pasted):
    with pytest.raises(Refused, match=cause):
        pasted(*lines)


@needs_shared
@pytest.mark.parametrize(
    ("name", "totals"),
    [("canvas-import.csv", [100, 100, 100, 100, 4, 30]), ("canvas-headerless.tsv", [100]), ("ellipse.docx", [35])],
)
def test_the_public_tables(name, totals, no_model):
    assert [r.max for r in read_rubrics(name, (DATA / "rubrics" / name).read_bytes(), no_model)] == totals


@pytest.mark.parametrize(
    "rows",
    [
        [
            "Student Id,Student Name,Voice - Rating,Voice - Points,Voice - Comments",
            "7,Ida Marsh,Good,4,",
            "8,Bo Lim,,,",
        ],
        ["Student,ID,Section,Essay (12)", "Points Possible,,,20", "Ida Marsh,7,A,17"],
        ["Identifier,Full name,Grade,Maximum grade", "Participant 7,Ida Marsh,17,20"],
    ],
)
def test_a_sheet_of_students_marks_is_refused(rows, no_model):
    with pytest.raises(Refused, match="a row for each student"):
        read_rubrics("marks.csv", "\n".join(rows).encode(), no_model)


def test_a_rubric_may_ask_for_the_students_name(pasted):
    [rubric] = pasted("Student name:||ID:|", "Criterion|Good (4)|Fair (2)|Poor (0)", "Voice|Sure|Uneven|Flat")

    assert outline(rubric) == [("Voice", 4, [4, 2, 0])]


@pytest.mark.parametrize(
    "row",
    [
        *("Word limit|2500", "Word count|1,200", "Length|750 words", "Maximum words|300", "Year|2027"),
        *("Page limit|5", "Minimum sources|3", "Number of pages|4-6", "Length|5 pages", "Length (pages)|4", "Pages|3"),
    ],
)
def test_a_number_that_is_no_points_is_left_out_with_a_note(row, pasted):
    [rubric] = pasted("Criterion|Points", "Voice|30", row, "Sources|20")

    assert [(c.name, c.weight) for c in rubric.criteria] == [("Voice", 30), ("Sources", 20)]
    assert "does not look like points" in rubric.notes[0] and row.partition("|")[0] in rubric.notes[0]


def test_a_limit_is_left_out_when_the_points_come_first(pasted):
    [rubric] = pasted("Points|Criterion", "30|Voice", "5|Page limit", "20|Sources")

    assert rubric.max == 50 and "Page limit" in rubric.notes[0]


def test_a_word_limit_is_left_out_beside_a_column_of_descriptions(pasted):
    [rubric] = pasted("Criterion|Description|Points", "Voice|Sure|100", "Sources|Apt|50", "Word limit|At most|800")

    assert rubric.max == 150 and "“800” does not look like points" in rubric.notes[0]


@pytest.mark.parametrize(
    ("rows", "total"),
    [
        (["Voice|30", "Word count|10"], 40),
        (["Voice|300", "Word choice|200"], 500),
        (["Voice|30", "Length|150 pts"], 180),
        (["Voice|30", "Page limit|5 pts"], 35),
        (["Voice|30", "Page limit|5", "Total|35"], 35),
        (["Voice|30", "Limits of the study|5", "Paragraphs are unified|5"], 40),
        (["Outline|20", "Essay|400"], 420),
        (["Voice|30", "View of the death penalty|10"], 40),
    ],
)
def test_points_may_be_many_or_be_given_for_length(rows, total, pasted):
    [rubric] = pasted("Criterion|Points", *rows)

    assert (rubric.max, rubric.notes) == (total, [])


@pytest.mark.parametrize("row", ["Late penalty|-1|-2", "Late penalty|None|A day", "No title page|−1|−2"])
def test_a_row_of_penalties_is_left_out_with_a_note(row, pasted):
    [rubric] = pasted("Criterion|Good (4)|Weak (2)", "Voice|Sure|Flat", "Sources|Apt|Few", row)

    assert outline(rubric) == [("Voice", 4, [4, 2]), ("Sources", 4, [4, 2])]
    assert "penalties are yours to apply" in rubric.notes[0]


def test_a_deduction_never_takes_its_headings_points(pasted):
    with pytest.raises(Refused, match="“-2” under a heading"):
        pasted("Criterion|Good (4)|Weak (2)", "Voice|Sure|Flat", "Handed in|On time|-2")
