"""Rubrics that are written out, and tables with merged cells."""

import pytest
from docx import Document as WordFile
from openpyxl import Workbook

from graphs.rubrics import as_text, read_rubrics, reads_as_rubric
from storage.errors import Refused
from tests.support.files import docx, pdf, photo, rtf, saved

EXPECTED = [
    ("Thesis", 10, [(10, "Takes a side"), (6, "Hints at one"), (0, "Has none")]),
    ("Use of sources", 5, [(5, "Cites each claim"), (2, "Cites a few")]),
]


def written(heading, level, between="\n", names=("Strong", "Fair", "Weak"), before="", after=""):
    parts = [
        heading.format(name=name, top=top, n=n)
        + between.join(level.format(p=p, words=words, label=names[at]) for at, (p, words) in enumerate(levels))
        + after.format(top=top)
        for n, (name, top, levels) in enumerate(EXPECTED, 1)
    ]
    return before + "\n\n".join(parts)


def across(head, cell):
    return "\n".join(
        f"### {name}\n\nWhat the reader should find.\n\n|{'|'.join(head.format(p=p) for p, _ in levels)}|\n"
        f"|{'-|' * len(levels)}\n|{'|'.join(cell.format(p=p, words=words) for p, words in levels)}|\n"
        for name, _, levels in EXPECTED
    )


def small_tables_in_word():
    file = WordFile()
    file.add_heading("Essay", 0)
    for name, _, levels in EXPECTED:
        file.add_heading(name, 2)
        file.add_paragraph("Look for this")
        rows = [("Score", "Descriptor"), *levels]
        for row, cells in zip(file.add_table(len(rows), 2).rows, rows, strict=True):
            row.cells[0].text, row.cells[1].text = map(str, cells)
    return saved(file)


PLAIN = written("{name} ({top} points)\n", "{p} – {words}", before="Essay rubric\n")
FORMS = {
    "slashes.md": written("## {name} (/{top})\n", "{p} — {words}", before="# Essay (/15)\n") + "\n\n**Total: /15**",
    "out-of.txt": written("{name} ___/{top}\n", "{p} pts: {words}") + "\nTotal ___/15",
    "bold.md": written("**{name}** – {top} marks\n", "* **{label} ({p}):** {words}"),
    "unmarked.txt": written("{name}\n", "{p} = {words}", before="Year 9 essay\nName:\n\n"),
    "numbered.txt": written("{n}. {name}: {top} points\n", "   {label} ({p} points) - {words}"),
    "own-names.txt": written("{name}:\n", "{label} ({p}): {words}", names=("Gold", "Silver", "Bronze")),
    "name-words-points.txt": written("{name}\n", "{label}: {words} ({p})"),
    "one-line.txt": written("{name} ({top} points): ", "{p} = {words}", "; "),
    "subheadings.md": written("## {name}\n", "### {label} ({p} points)\n{words}"),
    "levels.txt": written("{name}\nWeight: {top}\n", "Level {p}: {words}"),
    "tabs.txt": written("{name}\nPoints\tDescription\n", "{p}\t{words}"),
    "small.md": written("## {name} ({top} points)\n\n|Points|Looks like|\n|-|-|\n", "|{p}|{words}|"),
    "small-named.md": written("**{name}**\n\n|Level|Description|Points|\n|-|-|-|\n", "|{label}|{words}|{p}|"),
    "small-across.md": across("{p} points", "{words}"),
    "small-html.md": written("## {name}\n<table>\n", "<tr><td>{p}</td><td>{words}</td></tr>", after="\n</table>"),
    "small.docx": small_tables_in_word(),
    "small.rtf": rtf(written("{name}\\par ", "\\trowd {p}\\cell {words}\\cell\\row ")),
    "points-above.txt": written("{name}\n", "{p} points\n{words}"),
    "in-a-cell.csv": written('{name},"', "{p}: {words}", before="Criterion,Ratings,Pts\n", after='",{top}'),
    "moodle.csv": "criterion,level,level_description,score\n"
    + "".join(f"{name},{n},{words},{p}\n" for name, _, levels in EXPECTED for n, (p, words) in enumerate(levels)),
    "plain.docx": docx(PLAIN),
    "plain.pdf": pdf(PLAIN),
    "windows.txt": PLAIN.replace("\n", "\r\n").encode("cp1252"),
}  # fmt: skip


@pytest.fixture
def read(no_model):
    def read(data, name="rubric.txt"):
        (rubric,) = read_rubrics(name, data.encode() if isinstance(data, str) else data, no_model)
        return rubric

    return read


def outline(rubric):
    return [(c.name, c.weight, [(v.points, v.description or v.name) for v in c.levels]) for c in rubric.criteria]


@pytest.mark.parametrize("name", FORMS)
def test_each_way_of_writing_it_out_is_the_same_rubric(name, read):
    rubric = read(FORMS[name], name)
    assert (outline(rubric), rubric.notes) == (EXPECTED, [])


@pytest.mark.parametrize(
    "level",
    ["SCORE OF {}: It is {}.", "A score of {} means that it is {}.", "Score Point {}\nIt is {}.", "{}. It is {}."],
)
def test_a_holistic_guide_is_one_criterion(level, read):
    levels = [level.format(*pair) for pair in [(4, "vivid; and apt"), (3, "sound"), (2, "thin"), (1, "lost")]]
    rubric = read("\n\n".join(["Scoring guide", "Give it one score, from 1 to 4.", *levels]))
    assert [(c.name, [level.points for level in c.levels]) for c in rubric.criteria] == [("Overall", [4, 3, 2, 1])]
    assert rubric.title == "Scoring guide"
    assert rubric.criteria[0].levels[0].description.endswith("is vivid; and apt.")


def test_bands_keep_their_ranges(read):
    (criterion,) = read("Band 2 (6-10 marks): Sound.\nBand 1 (0-5 marks): Thin.").criteria
    assert [(v.name, v.min_points, v.points) for v in criterion.levels] == [("Band 2", 6, 10), ("Band 1", 0, 5)]


def test_a_list_of_weights_is_not_taken_for_levels(read):
    rubric = read("Essay rubric\nThesis (50%): a clear claim\nSources (30%): cited\nStyle (20%): plain")
    assert [(c.name, c.weight) for c in rubric.criteria] == [("Thesis", 50), ("Sources", 30), ("Style", 20)]


@pytest.mark.parametrize(
    "text",
    [
        "Thesis\n4: Clear\n2: Vague\n4: Apt\n2: Flat",
        "Trees help towns.\n\n1. They cool streets.\n2. They clean the air.\n3. They cost little.",
        "Essay\n(50%) Argument\n(30%) Sources\n(20%) Style",
        "A history\n1914: The war begins.\n1918: It ends.",
        f"{PLAIN}\nTotal: 20",
        "Thesis (10 points)\nStyle (10 points)\nIt is marked out of 30.",
        "## The war\n- 1914: It begins\n- 1918: It ends",
        f"{PLAIN}\nHand it in on Friday.",
        f"{PLAIN}\nGrade scale\nA: 13-15\nB: 10-12",
        "Word limit (800)\nThesis (10 points)\nStyle (5 points)",
        "Thesis (10 points)\nEvidence\nStyle (5 points)",
        "Thesis (10 points)\nSunny (10): Clear\nCloudy (4): Vague",
        "Thesis: takes a side and\nholds to it. (3 pts)\nStyle: is plain and\nnever dull. (2 pts)",
        "Criteria\t\tRatings\t\tPts\nThesis\t\tTakes a side,\n\t\tand holds it.\t\t2 pts\nStyle\t\tPlain.\t\t2 pts",
        "Write a story, of 3 pages, by May.\nUse a plain font, size 12, please.\nGive it a title, a plot, an end.",
        written("{name}\n", "{words}\n{p}points"),
        written("# {name}\n", "- {words} ({p} pts)"),
        written("{name}: ", "{label} ({p}): {words}", "; "),
    ],
)
def test_what_is_doubtful_is_left_to_the_model(text, read):
    with pytest.raises(Refused, match=r"(?s)needs a model.*type it in this form"):
        read(text)


def test_the_refusal_names_the_line_and_gives_an_example_that_works(read):
    with pytest.raises(Refused, match=r"where “Hand it in on Friday\.” belongs") as refusal:
        read(f"{PLAIN}\nHand it in on Friday.")
    assert read(str(refusal.value).partition("form:")[2]).max == 100


def test_questions_under_a_criterion_describe_it(read):
    rubric = read(
        "THESIS — 12 pts\n\t1. Does it take a side, and\n\t   hold it?\nSTYLE — 8 pts\n\tIs it plain?\nTotal: 20"
    )
    assert [(c.weight, c.description) for c in rubric.criteria] == [
        (12, "Does it take a side, and hold it?"),
        (8, "Is it plain?"),
    ]


GRID = "Criterion,4,2\nThesis,Clear,Vague\n"


@pytest.mark.parametrize(
    ("name", "text", "note"),
    [
        ("r.txt", f"{PLAIN}\n\nCover sheet\n0: Attached", "“Cover sheet” was left out: it is worth no points."),
        ("r.txt", f"{PLAIN}\n2 points off for each day late", "each day late” was left out: bonuses and penalties"),
        ("r.csv", f"{GRID}Style,,\nVoice,Bold,Flat", "“Style” was left out: its row has nothing else in it."),
        ("r.md", "Essay\n\n||4|2|\n|-|-|-|\n|Thesis|a|b|\n\nNeatness (2 points)", "it is outside the table."),
    ],
)
def test_what_is_left_out_is_named(name, text, note, read):
    rubric = read(text, name)
    assert len(rubric.notes) == 1
    assert note in as_text(rubric)
    assert read(as_text(rubric)).version == rubric.version


ESSAY = "Trees cool a street and clean its air, and they cost a town very little. " * 10


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        ("sheet.csv", GRID.encode(), True),
        ("two.docx", FORMS["small.docx"], True),
        ("two.pdf", FORMS["plain.pdf"], True),
        ("rubric.txt", ESSAY.encode(), False),
        ("both.docx", docx(f"{ESSAY}\n{PLAIN}"), False),
        ("data.csv", b"Elms,12\nOaks,30\nLimes,4", False),
        ("page.jpg", photo(), False),
        ("broken.docx", b"PK", False),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_rubric_is_told_from_an_essay(name, data, expected):
    assert reads_as_rubric(name, data) == expected


def merged(rows, *ranges):
    book = Workbook()
    for row in rows:
        book.active.append(row.split("|"))
    for cells in ranges:
        book.active.merge_cells(cells)
    return saved(book)


MERGED = {
    "name.xlsx": merged(["Criterion|4|2", "Thesis|Clear|Vague", "|and bold|", "Style|Apt|Flat"], "A2:A3"),
    "group.xlsx": merged(["Category|Criterion|4|2", "All|Thesis|Clear and bold|Vague", "|Style|Apt|Flat"], "A2:A3"),
    "subskill.xlsx": merged(["Area|Indicator|4|2", "All|Thesis|Clear and bold|Vague", "|Style|Apt|Flat"], "A2:A3"),
    "both.xlsx": merged(
        ["Strand|Criterion|Levels|", "||4|2", "All|Thesis|Clear|Vague", "||and bold|", "|Style|Apt|Flat"],
        *("A1:A2", "B1:B2", "C1:D1", "A3:A5", "B3:B4"),
    ),
    "spans.md": "<table><tr><th>Category<th>Criterion<th>4<th>2<tr><td rowspan=3>All<td rowspan=2>Thesis<td>Clear"
    "<td rowspan=2>Vague<tr><td>and bold<tr><td>Style<td>Apt<td>Flat</table>",
}


@pytest.mark.parametrize("name", MERGED)
def test_merged_cells(name, read):
    assert outline(read(MERGED[name], name)) == [
        ("Thesis", 4, [(4, "Clear and bold"), (2, "Vague")]),
        ("Style", 4, [(4, "Apt"), (2, "Flat")]),
    ]


def test_empty_columns_are_nothing_but_a_vast_table_is_refused(no_model):
    (rubric,) = read_rubrics("a.csv", GRID.replace("\n", "," * 16_000 + "\n").encode(), no_model)
    assert [criterion.name for criterion in rubric.criteria] == ["Thesis"]
    with pytest.raises(Refused, match="over the limit of 10,000 cells"):
        read_rubrics("a.csv", (GRID + "," * 16_000 + "x").encode(), no_model)
