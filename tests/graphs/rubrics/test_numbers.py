"""Numbers that are not what they seem: counts, open bands, and the points of a group."""

import pytest

from graphs.rubrics import as_text, read_rubrics
from storage.errors import Refused


@pytest.fixture
def read(no_model):
    def read(text):
        name = "r.md" if "#" in text or "|" in text else "r.csv" if "," in text else "r.txt"
        (rubric,) = read_rubrics(name, text.encode(), no_model)
        assert read_rubrics("r.md", as_text(rubric).encode(), no_model)[0].version == rubric.version
        return rubric

    return read


def weights(rubric):
    return {c.name: c.weight for c in rubric.criteria}


def bands(rubric):
    return [(level.min_points, level.points) for level in rubric.criteria[0].levels]


@pytest.mark.parametrize(
    "text",
    [
        "Criterion,Good (3),Fair (2),Poor (1)\nCommas,Rare slips (0-1),Some (2-4),Many (5-9)",
        "Criterion,1,2,3\nCommas,Many (8),Some (4),Rare slips (1)",
        "Score,Commas,Voice\n3,Rare slips (0-1),a\n2,Some (2-4),b\n1,Many (5-9),c",
        "Criterion,3,2,1\nQuotes,Many (6+),Some (3-5),Few (0-2)",
        "Criterion,3,2,1\nWords,Full (700-900),Short (400-699),Thin (0-399)\nVoice,a,b,c",
        "Criterion,Good (3),Fair (2),Poor (1)\nQuotes,Many (6-8),Some (3-5),Few (0-2)\nMaps,All (4),Two (2),One (1)",
    ],
)
def test_counts_in_cells_are_not_points(text, read):
    rubric = read(text)
    assert bands(rubric) == [(None, 3), (None, 2), (None, 1)]
    assert rubric.criteria[0].levels[0].description.endswith(")")
    assert "look like counts" in rubric.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "Criterion,Good (2),Poor (1)\nThesis,Clear (9 pts),Vague (3 pts)\nVoice,a,b",
        "Criterion,Good (2),Poor (1)\nThesis (9),Clear (9),Vague (3)\nVoice,a,b",
        "Criterion,Level 2,Level 1\nThesis,Clear (9),Vague (3)\nVoice,Bold (5),Flat (1)",
    ],
)
def test_a_rows_own_points_come_first_where_they_are_plainly_points(text, read):
    rubric = read(text)
    assert (bands(rubric), rubric.notes) == ([(None, 9), (None, 3)], [])


@pytest.mark.parametrize("level", ["{}: {}", "{}: Seen. {}", "Level {0} ({0}): {1}"])
def test_a_count_in_a_written_level_is_no_second_level(level, read):
    rubric = read("Commas (3 marks)\n" + listed(level, [(3, "Rare slips (0-1)"), (1, "Many (5+)")]))
    assert bands(rubric) == [(None, 3), (None, 1)]


def test_counts_with_no_points_to_fall_back_on_are_refused(read):
    with pytest.raises(Refused, match="“Weak” has a higher number than “Strong”"):
        read("Criterion,Strong,Weak\nCommas,Rare slips (0-1),Many (2-9)")


BANDED = [
    "Criterion,{},55-74,{}\nVoice,a,b,c",
    "Criterion,A ({}),B (55-74),F ({})\nVoice,a,b,c",
    "Criterion,Top {},Sound 55-74,Fail {}\nVoice,a,b,c",
    "Criterion,Good,Fair,Poor\nVoice,Bold ({}),Plain (55-74),Flat ({})",
    "Grade,Marks,Descriptor\nA,{},Bold\nB,55-74,Plain\nF,{},Flat",
    "Voice\n{}: Bold\n55-74: Plain\n{}: Flat",
    "Voice\nGold ({}): Bold\nSilver (55-74): Plain\nBronze ({}): Flat",
]


@pytest.mark.parametrize("form", BANDED)
@pytest.mark.parametrize(
    "ends",
    [
        ("75+", "<55"),
        ("75% and above", "below 55%"),
        ("≥ 75", "54 or less"),
        ("over 74", "up to 54"),
        ("75%+", "Below 55"),
    ],
)
def test_an_open_band_is_a_range(form, ends, read):
    rubric = read(form.format(*ends))
    assert bands(rubric) == [(75, 100), (55, 74), (0, 54)]
    assert all(level.name.isalpha() for level in rubric.criteria[0].levels if level.name)
    assert rubric.notes == ["The band from 75 up has no top, so it was taken to end at 100."]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Voice (30 marks)\n24+: Bold\n12-23: Plain\nunder 12: Flat", [(24, 30), (12, 23), (0, 11)]),
        ("Criterion,9+,7-8,<7\nVoice,a,b,c", [(9, 10), (7, 8), (0, 6)]),
        ("Voice\n80%+: Bold\n60%+: Plain\nunder 60%: Flat", [(80, 100), (60, 79), (0, 59)]),
        ("Criterion,Above 3,Meets 2,Below 1\nVoice,a,b,c", [(None, 3), (None, 2), (None, 1)]),
    ],
)
def test_the_other_levels_show_where_a_band_ends(text, expected, read):
    assert bands(read(text)) == expected


def test_what_a_criterion_is_worth_up_to_is_no_band(read):
    rubric = read("Thesis (up to 9)\nVoice up to 6 points\nCommas - up to 4 points")
    assert weights(rubric) == {"Thesis": 9, "Voice": 6, "Commas": 4}


GROUPED = [("Ideas", 70), ("Claim", 45), ("Proof", 25), ("Prose", 30), ("Commas", 10), ("Voice", 20)]


def listed(form, rows=GROUPED):
    return "".join(form.format(*row) + "\n" for row in rows)


@pytest.mark.parametrize(
    "text",
    [
        "Criterion,Marks\n" + listed("{},{}") + "Total,100",
        "Criterion,Marks\n" + listed("{},{}"),
        "|Criterion|Marks|\n|-|-|\n" + listed("|{}|{}|") + "\nTotal: 100",
        listed("{}: {} marks") + "Total: 100",
        listed("## {} ({} marks)") + "## Total (100 marks)",
        listed("### {} ({} marks)").replace("# Ideas", " Ideas").replace("# Prose", " Prose"),
    ],
)
def test_a_groups_heading_is_no_criterion(text, read):
    rubric = read(text)
    assert weights(rubric) == {"Claim": 45, "Proof": 25, "Commas": 10, "Voice": 20}
    assert rubric.notes == [f"“{name}” was left out: it heads the criteria under it." for name in ("Ideas", "Prose")]


@pytest.mark.parametrize(
    ("rows", "worth", "note"),
    [
        ("Ideas,30\nCommas,15\nVoice,15", 60, "“Ideas” counted towards"),
        ("Ideas,50\nCommas,25\nVoice,25", 100, ""),
        ("Ideas,30\nCommas,15\nVoice,15\nTotal,60", 60, ""),
        ("Ideas,30\nCommas,15\nVoice,15\nTotal,75", 60, "given as 75, but the criteria add up to 60"),
        ("Ideas,30\nCommas,15\nVoice,15\nForm,8\nTitle,4\nFont,4\nTotal,68", 68, "“Form” was left out"),
        ("Ideas,30\nCommas,15\nVoice,15\nForm,8\nTitle,4\nFont,4", 76, "“Ideas” and “Form” counted"),
        ("1 Ideas,30\n1.1 Claim,15\n1.2 Proof,15\n2 Voice,8", 38, "“1 Ideas” was left out"),
    ],
)
def test_a_sum_alone_does_not_make_a_group(rows, worth, note, read):
    rubric = read(f"Criterion,Marks\n{rows}")
    assert (rubric.max, len(rubric.notes)) == (worth, bool(note))
    assert note in "".join(rubric.notes)


def test_a_total_beside_a_table_or_over_its_levels(read):
    assert read("Criterion,4,2\nClaim,a,b\nVoice,a,b\nTotal,8,4").notes == []
    assert "given as 12" in read("|Criterion|4|2|\n|-|-|-|\n|Claim|a|b|\n|Voice|a|b|\n\nTotal: 12").notes[0]


@pytest.mark.parametrize(
    "heading", ["Criterion {}: {} (6 marks)", "Row {}: {} (0-6 points)", "{}: {} (6)", "Part {} (6): {}"]
)
def test_a_criterions_letter_is_not_its_name(heading, read):
    rubric = read(listed(heading + "\n6: Sure\n3: Shaky", [("A", "Punctuation"), ("B", "Organization")]))
    assert [(c.name, c.trait) for c in rubric.criteria] == [
        ("Punctuation", "conventions"),
        ("Organization", "cohesion"),
    ]


def test_a_letter_in_a_table_does_not_hide_the_trait(read):
    rubric = read('Criterion,4,2\n"Criterion A\nOrganization",a,b\nRow B: Style,a,b')
    assert [c.trait for c in rubric.criteria] == ["cohesion", "overall"]


@pytest.mark.parametrize(
    "text",
    [
        "Criterion,Marks\nIdeas,9\n  Claim,4\n  Proof,5\nVoice,3",
        "Ideas (9 marks)\n- Claim (4 marks)\n- Proof (5 marks)\nVoice (3 marks)",
    ],
)
def test_an_indent_shows_a_group(text, read):
    rubric = read(text)
    assert weights(rubric) == {"Claim": 4, "Proof": 5, "Voice": 3}
    assert rubric.notes == ["“Ideas” was left out: it heads the criteria under it."]


@pytest.mark.parametrize(
    "text",
    [
        "Criterion,4,2\nClaim,a,b\nVoice,a,b\nBonus,Has a title,\nTotal,8,",
        "Criterion,Weight,4,2\nClaim,4,a,b\nVoice,4,a,b\nExtra credit: a drawing,+1,a,b",
        "Claim (4 marks)\nVoice (4 marks)\nBonus (2 marks)\nTotal: 8",
        "## Claim\nWeight: 4\n## Voice\nWeight: 4\n## Bonus points\nWeight: 2",
    ],
)
def test_a_bonus_is_left_to_the_teacher(text, read):
    rubric = read(text)
    assert weights(rubric) == {"Claim": 4, "Voice": 4}
    (note,) = rubric.notes
    assert "bonuses and penalties are yours" in note


def test_a_criterion_may_be_about_a_bonus(read):
    assert weights(read("Criterion,4,2\nBonus Army march,a,b")) == {"Bonus Army march": 4}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Criterion,Excellent,Sound,Poor\nClaim,top,b,c", "Excellent 3, Sound 2, Poor 1"),
        (",Beginning,Developing,Proficient\nClaim,c,b,top", "Proficient 3, Developing 2, Beginning 1"),
        ("Criterion,Not yet,Nearly,Got it\nClaim,c,b,top", "Got it 3, Nearly 2, Not yet 1"),
        ("Criterion,C,B,A\nClaim,c,b,top", "A 3, B 2, C 1"),
        ("Grade,Claim,Voice\nA,top,x\nB,b,y\nC,c,z", "A 3, B 2, C 1"),
        ("Criterion,1st,2:1,2:2\nClaim,top,b,c", "1st 3, 2:1 2, 2:2 1"),
        ("Claim\nWeak: c\nFair: b\nStrong: top", "Strong 3, Fair 2, Weak 1"),
    ],
)
def test_levels_with_only_names_get_even_steps(text, names, read):
    rubric = read(text)
    assert [(v.points, v.description) for v in rubric.criteria[0].levels] == [(3, "top"), (2, "b"), (1, "c")]
    assert rubric.notes == [f"The levels have no points, so they were given even steps: {names}."]


def test_a_number_in_a_levels_name_gives_way_to_its_range(read):
    rubric = read("Criterion,2:1 12-14,2.2 9-11,Band 1 0-8\nClaim,a,b,c")
    assert bands(rubric) == [(12, 14), (9, 11), (0, 8)]
    assert [level.name for level in rubric.criteria[0].levels] == ["2:1", "2.2", "Band 1"]


def test_rows_of_totals_above_the_criteria_are_no_levels(read):
    rubric = read(",About,Max points,Earned points\nTotal percent,,100,0\nClaim,Is plain,75,\nVoice,Is bold,25,")
    assert (weights(rubric), rubric.notes) == ({"Claim": 75, "Voice": 25}, [])


@pytest.mark.parametrize("blank", ["____ / 6", "…/6", "out of 6"])
def test_a_blank_before_the_maximum(blank, read):
    assert weights(read(f"Criterion,6,3,Mark\nClaim,a,b,{blank}")) == {"Claim": 6}


def test_points_of_a_criterions_parts_stay_in_its_description(read):
    (ideas, _) = read('Criterion,Marks\n"Ideas:\nA claim (4)\nIts proof (5)",9\nVoice,3').criteria
    assert (ideas.name, ideas.weight, ideas.description) == ("Ideas", 9, "A claim (4) Its proof (5)")


def test_full_width_brackets_and_digits(read):
    assert read("Criterion,Good（６）,Poor（2）\nClaim（40％）,a,b") == read(
        "Criterion,Good (6),Poor (2)\nClaim (40%),a,b"
    )
