"""Setting an assignment from the sheet that a teacher already has."""

import io

import docx

from bot.classroom.assignment_settings import rubric_of, settings_of
from storage.records.classwork import assignment_named
from tests.support.terminal import objects

AIMS = ["The place I come from", "Describe one place so that a stranger could find it.", "Write 600-800 words."]
ADVICE = [f"Advice {n}: {'look again at what you walk past every day, ' * 6}and note it." for n in range(20)]
LAYOUT = {"title": AIMS[0], "length": "600-800 words", "min_words": 600, "max_words": 800}
LEVELS = {"strong": "Vivid", "good": "Clear", "developing": "Thin", "beginning": "Absent"}
DRAFT = {"criteria": [{"name": name, "description": "", "share": 50, **LEVELS} for name in ("Detail", "Route")]}


def sheet(*lines, rubric=()):
    file, saved = docx.Document(), io.BytesIO()
    for line in lines:
        file.add_paragraph(line)
    if rubric:
        for row, texts in zip(file.add_table(len(rubric), 2).rows, rubric, strict=True):
            row.cells[0].text, row.cells[1].text = texts
    file.save(saved)
    return "Essay_2.docx", saved.getvalue()


def give(school, file, **form):
    school.teacher.command("/assignment", channel="CCLASS")
    assert school.teacher.submit({"Assignment sheet": [file], **form}) == {}
    return school.teacher.messages()[-1]


def test_a_long_sheet_reaches_the_class_whole_with_a_drafted_rubric_and_survives_an_edit(school):
    teacher, student, school.title = school.teacher, school.student, AIMS[0]
    school.model.on("SheetLayout", LAYOUT)
    school.model.on("DraftedRubric", DRAFT)

    preview = give(school, sheet(*AIMS, *ADVICE))
    assert all(said in preview.text for said in (AIMS[1], "600–800 words", "a draft that AI wrote", "Detail"))
    teacher.click(preview, "Confirm and announce")
    question = settings_of(assignment_named(school.db, AIMS[0])).question
    school.edit(Drafts="2")
    assert settings_of(assignment_named(school.db, AIMS[0])).question == question
    school.edit(Question="Describe a street.")

    student.click(student.wait_for(AIMS[0], "CCLASS"), "Read it all")
    assert "Describe a street." in student.form.text and ADVICE[-1] in student.form.text
    assert not rubric_of(assignment_named(school.db, AIMS[0])).drafted


def test_what_the_teacher_types_wins_over_the_sheet_and_its_rubric_is_no_part_of_the_question(school):
    school.model.on("SheetLayout", LAYOUT | {"rubric": [{"first": 4, "last": 9}]})
    file = sheet(*AIMS, rubric=[("Criterion", "Points"), ("Detail", "6"), ("Route", "4")])

    previews = [give(school, file), give(school, file, **{"Most words": "900"})]

    first, second = (settings_of(assignment_named(school.db, title)) for title in (AIMS[0], f"{AIMS[0]} (2)"))
    assert [first.max_words, second.min_words, second.max_words] == [800, None, 900]
    assert [line for line in first.question.splitlines() if line] == AIMS
    assert all("as I read it" in preview.text and "out of 10" in preview.text for preview in previews)


def test_with_no_model_the_sheet_is_the_question_and_a_bad_one_loses_nothing_that_was_typed(unaided):
    teacher = unaided.teacher
    teacher.command("/assignment", channel="CCLASS")
    assert "or your assignment sheet" in teacher.submit({"Title": "Places"})["question"]

    preview = give(unaided, sheet(*AIMS))
    assert all(said in preview.text for said in ("Essay 2", AIMS[2], "No model read", "a built-in one stands in"))

    refusal = give(unaided, ("empty.txt", b" "), Title="Places", Drafts="5")
    assert "could not read the sheet" in refusal.text and refusal.buttons == ["Edit details"]
    assert settings_of(assignment_named(unaided.db, "Places")).drafts == 5


def test_a_terminal_reads_a_sheet_and_drafts_no_rubric_over_the_teachers_own(rubricate, model, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    monkeypatch.setenv("RUBRICATE_MODEL", "scripted")
    model.on("SheetLayout", LAYOUT)
    model.on("DraftedRubric", DRAFT)
    (tmp_path / "sheet.txt").write_text("\n".join(AIMS))
    (tmp_path / "own.csv").write_text("Criterion,Points\nVoice,6\nShape,4\n")
    add = ("assignment", "add", "Places", "--json")

    _, out, errors = rubricate(*add, "--sheet", "sheet.txt")
    [added] = objects(out)
    assert (added["criteria"], added["drafted"], added["max_words"]) == (["Detail", "Route"], True, 800)
    assert added["question"] == "\n".join(AIMS) and "a draft that AI wrote" in errors and "## Detail" in errors

    rubricate(*add, "--rubric", "own.csv")
    [again] = objects(rubricate(*add, "--sheet", "sheet.txt")[1])
    assert (again["criteria"], again["drafted"]) == (["Voice", "Shape"], False)


def test_a_rubric_that_waits_to_be_confirmed_is_the_one_that_is_listed_kept_and_copied(school):
    teacher = school.teacher
    school.model.on("SheetLayout", LAYOUT)
    school.model.on("DraftedRubric", DRAFT)
    teacher.click(school.propose(), "Edit details")

    assert teacher.submit({"Assignment sheet": [sheet(*AIMS)]}) == {}
    assert "Other views" in teacher.messages()[-1].text and "the present one stays" in teacher.messages()[-1].text
    assert "out of 16" in teacher.command("/assignment", "list")
    teacher.click(teacher.last_private_message(), "Import marks")
    assert "Confirm the rubric" in teacher.last_private_notice()
    teacher.command("/assignment", f"copy {AIMS[0]}")
    assert teacher.submit({"Title": "Again"}) == {}
    assert "Other views" in teacher.wait_for("This is a copy").text
