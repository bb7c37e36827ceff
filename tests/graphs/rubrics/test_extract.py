import pytest

from graphs.rubrics import read_rubrics
from storage.errors import Refused
from tests.support.files import pdf, photo

PROSE = "Argument counts for 70%: does it prove its thesis? Taking part in class counts for 30%."
ARGUMENT = {"name": "Argument", "weight": 70, "description": "Does it prove its thesis?"}
TAKING_PART = {"name": "Taking part", "weight": 30}


def found(*criteria):
    return {"rubrics": [{"title": "", "criteria": list(criteria)}]}


def test_prose_is_extracted_once_whatever_its_format(session, model_server):
    model_server.on("FoundRubrics", found(ARGUMENT, TAKING_PART))
    (rubric,) = read_rubrics("rubric.txt", PROSE.encode(), session)
    assert [(c.name, c.max, c.teacher_only) for c in rubric.criteria] == [
        ("Argument", 70, False),
        ("Taking part", 30, True),
    ]
    assert read_rubrics("other.pdf", pdf(PROSE), session) == [rubric]
    assert len(model_server.calls) == 1


@pytest.mark.parametrize("made_up", [{"name": "Creativity", "weight": 30}, {**TAKING_PART, "weight": 25}])
def test_a_made_up_name_or_number_is_asked_for_again_and_never_used(session, model_server, made_up):
    model_server.on("FoundRubrics", found(ARGUMENT, made_up), found(ARGUMENT, TAKING_PART))
    assert read_rubrics("rubric.txt", PROSE.encode(), session)[0].max == 100
    assert made_up["name"] in model_server.prompts("FoundRubrics")[1].partition("An earlier copy")[2]
    model_server.on("FoundRubrics", found(ARGUMENT, made_up))
    with pytest.raises(Refused, match="not in it"):
        read_rubrics("rubric.txt", f"Term two. {PROSE}".encode(), session)


def test_a_made_up_description_is_left_out(session, model_server):
    model_server.on("FoundRubrics", found({**ARGUMENT, "description": "Shows flair and wide reading."}))
    assert read_rubrics("rubric.txt", PROSE.encode(), session)[0].criteria[0].description == ""


def test_levels_with_only_letters_count_down(session, model_server):
    model_server.on("FoundRubrics", found({**ARGUMENT, "levels": [{"name": letter} for letter in "ABC"]}))
    (rubric,) = read_rubrics("rubric.txt", f"{PROSE} Each is graded A, B or C.".encode(), session)
    assert [(level.name, level.points) for level in rubric.criteria[0].levels] == [("A", 3), ("B", 2), ("C", 1)]
    assert "even steps" in rubric.notes[0]


WRITTEN = b"Argument (70 points)\nTaking part (30 points)"


def test_the_model_reads_a_written_out_rubric_but_never_a_table(session, model_server):
    model_server.on("FoundRubrics", found(ARGUMENT))
    assert read_rubrics("r.txt", WRITTEN, session)[0].max == 70
    assert read_rubrics("r.txt", b"Criterion\tPoints\nArgument\t70\nStyle\t30", session)[0].max == 100
    assert len(model_server.calls) == 1


def test_a_table_is_not_the_rubric_when_the_points_are_beside_it(session, model_server):
    model_server.on("FoundRubrics", found(ARGUMENT, TAKING_PART))
    text = b"Essay\n\n" + WRITTEN + b"\n\nLevels\n\n|Part|Good|Poor|\n|-|-|-|\n|Ideas|New|Old|"
    assert read_rubrics("r.md", text, session)[0].max == 100
    assert "Ideas | New | Old" in model_server.prompts("FoundRubrics")[0]


def test_an_exact_reading_stands_in_for_a_model_that_fails(session, model_server):
    model_server.on("FoundRubrics", "Sorry.")
    assert read_rubrics("r.txt", WRITTEN, session)[0].max == 100


def test_a_sheet_with_no_rubric_says_so(session, model_server):
    model_server.on("FoundRubrics", {"rubrics": []})
    with pytest.raises(Refused, match="No rubric was found"):
        read_rubrics("r.txt", b"Write 900 words on a river.", session)


def test_a_missed_criterion_and_a_bonus_are_noted(session, model_server):
    reply = {"criteria": [ARGUMENT], "total": 100, "adjustments": ["A map earns 5 more", "Neatness wins a prize"]}
    model_server.on("FoundRubrics", {"rubrics": [reply]})
    (rubric,) = read_rubrics("r.txt", f"{PROSE} That makes 100. A map earns 5 more.".encode(), session)
    bonus, total = rubric.notes
    assert bonus.startswith("“A map earns 5 more” was left out")
    assert total == "The total is given as 100, but the criteria add up to 70."


def test_a_criterion_that_is_a_long_sentence_keeps_it_as_its_description(session, model_server):
    sentence = "The essay takes a side and " + "holds to it and " * 10 + "ends."
    model_server.on("FoundRubrics", found({"name": sentence, "weight": 20}))
    (criterion,) = read_rubrics("r.txt", f"{sentence} 20 marks".encode(), session)[0].criteria
    assert (criterion.description, criterion.name[:16]) == (sentence, "The essay takes ")


def test_a_photo_is_copied_out_and_then_read_as_a_table(session, model_server):
    model_server.on("RubricCopy", {"markdown": "| | 4 | 2 |\n|-|-|-|\n| Thesis | Clear | Vague |"})
    (rubric,) = read_rubrics("r.jpg", photo(), session)
    assert [(c.name, c.max) for c in rubric.criteria] == [("Thesis", 4)]


@pytest.mark.parametrize(("name", "data"), [("r.txt", PROSE.encode()), ("r.jpg", photo())], ids=["prose", "photo"])
def test_with_no_model_the_forms_that_work_are_named(name, data, no_model):
    with pytest.raises(Refused, match=r"no language model is set up.*Word, Excel, CSV"):
        read_rubrics(name, data, no_model)


def test_an_open_band_in_prose_is_a_range(session, model_server):
    text = f"{PROSE} Strong work gets 65+. Sound work 45-64 and thin work under 45. It cites at most 65 books."
    levels = [{"points": 65}, {"points": 64, "min_points": 45}, {"points": 45}]
    model_server.on("FoundRubrics", found({**ARGUMENT, "levels": levels}))
    (rubric,) = read_rubrics("rubric.txt", text.encode(), session)
    assert [(v.min_points, v.points) for v in rubric.criteria[0].levels] == [(65, 100), (45, 64), (0, 44)]


@pytest.mark.parametrize(
    "table",
    [
        "|Week|Topic|Reading|\n|-|-|-|\n|1|Plot|Ch. A|\n|2|Voice|Ch. B|",
        "|Tutor|Email|Room|\n|-|-|-|\n|Al|a@x|9|\n|Bo|b@x|8|",
    ],
)
def test_a_table_about_something_else_does_not_hide_the_rubric(table, session, model_server):
    model_server.on("FoundRubrics", found(ARGUMENT, TAKING_PART))
    assert read_rubrics("r.md", f"Essay\n\n{table}\n\n{PROSE}".encode(), session)[0].max == 100
