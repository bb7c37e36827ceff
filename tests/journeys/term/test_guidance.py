"""A teacher's standing guidance: given in their own words, or learned from their edits."""

import pytest
from sqlalchemy import select

from bot.demo.fact_replies import inside
from bot.features.guidance.ids import GuidanceJob
from bot.features.wiring import HANDLERS
from storage.records.classwork import assignment_named
from storage.records.guidance import VoiceComment
from tests.journeys.term.test_courses import set_up
from tests.journeys.term.test_lms import send
from tests.support.app import environment
from tests.support.essay_replies import APPROVAL, ESSAY, EXAMPLES, PROPOSED, SUMMARY, script_escalation, synthesis
from tests.support.school import TITLE, draft

BLUNT = "Be blunt. No grammar on first drafts."
READ_FIRST = {"Feedback": "Hold feedback until a teacher has read it"}
STEPS = ("LanguageNotes", "LogicNotes", "Synthesis", "Critique")
OWN = ["So what? Okapis would want to know.", "Well argued, Ines.", "Cut to the chase, like a gecko."]
OF_A_STUDENT = ["Praise work like that of Ines.", f"Cut openings like “{' '.join(ESSAY.split()[8:14])}”."]
DISCLOSURE = "My uncle hits me every night, and I am scared to go home."
REWRITTEN = "This is the letter under guidance."


def last_prompts(school):
    return [school.model.prompts(step)[-1] for step in STEPS]


def set_course_guidance(school, text):
    school.teacher.command("/course", channel="CCLASS")
    assert school.teacher.submit({"Name": "English", "Guidance": text}) == {}


def enrol(school, how_many=3):
    return [school.add_student(name) for name in ["Ines Soto", "Kofi Mensah", "Lena Vogt", "Omar Aziz"][:how_many]]


def edit_three(school, students, **form):
    """Each student hands in, and the teacher rewrites the summaries of the first three."""
    school.announce(**form)
    for number, student in enumerate(students, 1):
        school.hand_in(student, draft(number))
    for student, words in zip(students, OWN, strict=False):
        school.mark(student, Summary=words)


def learn(school, **form):
    school.press("Learn from my edits")
    school.teacher.click(school.teacher.wait_for("I propose this"), "Accept or change")
    assert school.teacher.submit(form) == {}


def test_guidance_reaches_every_step_and_answer_with_the_number_of_the_draft(school):
    set_course_guidance(school, "Write for okapis.")
    school.announce(Guidance=BLUNT)
    for number in (1, 2):
        school.student.reply(school.hand_in(school.student, draft(number)), "Is my opening clear?")

        for prompt in (*last_prompts(school), school.model.prompts("ReviewAnswer")[-1]):
            assert inside(prompt, "assignment_guidance") == BLUNT and "Write for okapis." in prompt
            assert f"This is the student's draft {number}." in prompt

    school.teacher.click(school.propose("Unannounced"), "Try a sample essay")
    school.teacher.submit({"Essay": [("sample.txt", draft(4).encode())]})
    assert "Write for okapis." in last_prompts(school)[0] and BLUNT not in last_prompts(school)[0]


def test_guidance_reaches_a_sample_an_import_a_copy_and_the_terminal(school, rubricate, monkeypatch):
    school.teacher.click(preview := school.propose(Guidance=BLUNT), "Try a sample essay")
    school.teacher.submit({"Essay": [("sample.txt", ESSAY.encode())]})
    school.teacher.click(preview, "Confirm and announce")
    send(school, {"leesam_101_901_essay.txt": draft(2)})
    school.teacher.command("/assignment", f"copy {TITLE}")
    school.teacher.submit({"Title": "Next year"})
    for name, value in environment(school.sandbox, school.bot.settings.data_dir, school.model).items():
        monkeypatch.setenv(name, value)

    assert rubricate("review", EXAMPLES / "city-trees.txt", "--assignment", "Next year")[0] == 0
    assert [BLUNT in prompt for prompt in school.model.prompts("Synthesis")] == [True] * 3

    for option, stored in ((["--guidance", "Be kind."], "Be kind."), ([], "Be kind."), (["--guidance", ""], "")):
        assert rubricate("assignment", "add", "Next year", *option)[0] == 0
        assert assignment_named(school.db, "Next year").settings["guidance"] == stored
    assert "the most is 3,000" in rubricate("assignment", "add", "Long", "--guidance", "a" * 3001)[2]


def test_guidance_from_a_terminal_leaves_a_rubric_that_waits_in_slack(school, rubricate, monkeypatch):
    preview = school.propose()
    for name, value in environment(school.sandbox, school.bot.settings.data_dir, school.model).items():
        monkeypatch.setenv(name, value)

    assert rubricate("assignment", "add", TITLE, "--guidance", BLUNT)[0] == 0
    assert assignment_named(school.db, TITLE).proposed
    school.teacher.click(preview, "Confirm and announce")
    assert school.teacher.wait_for(TITLE, "CCLASS")


def test_with_no_model_a_teacher_is_told_that_guidance_needs_one(unaided, rubricate):
    assert "Guidance needs a language model" in unaided.propose(Guidance=BLUNT).text
    set_course_guidance(unaided, BLUNT)
    assert "Guidance needs a language model" in unaided.teacher.wait_for("English is saved").text
    assert "Guidance needs a language model" in rubricate("assignment", "add", "Sleep", "--guidance", BLUNT)[2]


@pytest.mark.parametrize("keep", [True, False])
def test_send_back_keeps_its_guidance_for_the_class_only_if_asked(school, keep):
    school.announce(Guidance="Be kind.")
    school.hand_in(school.student)
    school.open(school.student, "Send back")
    school.teacher.submit({"Guidance": BLUNT, "Other essays": ["Keep this guidance for the whole class"] * keep})
    school.hand_in(school.classmate, draft(2))

    assert inside(last_prompts(school)[2], "assignment_guidance") == "Be kind." + f"\n{BLUNT}" * keep


def test_a_send_back_that_is_refused_keeps_no_guidance(school):
    school.announce()
    school.hand_in(school.student)
    school.open(school.student, "Send back")
    school.hand_in(school.student, draft(2))
    school.teacher.submit({"Guidance": BLUNT, "Other essays": ["Keep this guidance for the whole class"]})

    assert school.teacher.form.title == "Nothing was saved" and school.work(school.student).settings.guidance == ""


def test_nothing_is_learned_until_the_teacher_accepts_it_in_their_own_words(school):
    teacher = school.teacher
    edit_three(school, enrol(school))
    for _ in range(2):
        teacher.click(teacher.wait_for("You have edited the feedback on 3 essays"), "Learn from my edits")
    school.hand_in(school.student, draft(6))

    [asked] = school.model.prompts("ProposedGuidance")
    assert OWN[0] in asked and OWN[2] in asked and f"Assistant: {SUMMARY}" in asked and "Ines" not in asked
    assert not any("guidance" in prompt or "Okapis" in prompt for prompt in last_prompts(school))

    school.press("Accept or change")
    assert [words in str(teacher.form.blocks) for words in OWN] == [True, False, True]
    teacher.submit({"Line 1": "Ask what each number proves.", "Line 2": "", "Sound like these": [f"2. {OWN[0]}"]})
    school.hand_in(school.classmate, draft(7))

    written = last_prompts(school)[2]
    assert inside(written, "assignment_guidance") == "Ask what each number proves."
    assert inside(written, "teachers_comments") == f"- {OWN[0]}"
    assert not {"Learn from my edits", "Accept or change"} & set(teacher.open_home().buttons)
    teacher.click(teacher.wait_for("I propose this"), "Accept or change")
    assert "has been answered" in teacher.last_private_notice()

    school.press("Guidance")
    assert OWN[0] in str(teacher.form.blocks)
    teacher.submit({"Guidance": "", "Sound like these": []})
    school.hand_in(school.classmate, draft(8))
    assert not any("guidance" in prompt or "Okapis" in prompt for prompt in last_prompts(school))


def test_one_button_rewrites_once_the_letters_that_nobody_has_seen_or_edited(school):
    *edited, approved, held = students = [*enrol(school, 4), school.student]
    edit_three(school, students, **READ_FIRST)
    school.mark(approved, **{"mark 0": 1})
    assert "You have edited 3 reviews" in school.teacher.open_home().text
    before = {student: school.work(student).counting.draft.run_id for student in (*edited, approved)}
    learn(school)
    school.model.on("Synthesis", synthesis(summary=REWRITTEN))
    for _ in range(2):
        school.teacher.click(school.teacher.wait_for("I have added 2 lines"), "Rewrite 1 held letter")

    assert sum(PROPOSED[0] in prompt for prompt in school.model.prompts("Synthesis")) == 1
    assert school.teacher.everything_seen().count("I have rewritten 1 held letter") == 1
    assert {student: school.work(student).counting.draft.run_id for student in before} == before
    assert school.work(approved).counting.marks[0].score == 1 and REWRITTEN not in held.everything_seen()
    assert not [label for label in school.teacher.open_home().buttons if "Rewrite" in label]

    school.press("Release held feedback")
    assert REWRITTEN in held.everything_seen() and SUMMARY not in held.everything_seen()


@pytest.mark.parametrize("while_it_runs", [True, False])
def test_a_letter_that_is_released_before_its_rewrite_ends_stays_as_it_was_read(school, monkeypatch, while_it_runs):
    school.announce(**READ_FIRST)
    thread = school.hand_in(school.student)
    school.edit(Guidance=BLUNT)
    held, rewrite = school.work(school.student).counting.draft, HANDLERS[GuidanceJob.REWRITE_LETTER]

    def released(then):
        return lambda *arguments: school.db.change(held, feedback_held=False) or then(*arguments)

    if while_it_runs:
        school.model.on("Synthesis", released(synthesis(summary=REWRITTEN)))
    else:
        monkeypatch.setitem(HANDLERS, GuidanceJob.REWRITE_LETTER, released(rewrite))
    school.press("Rewrite 1 held letter")

    assert school.work(school.student).counting.draft.run_id == held.run_id and REWRITTEN not in thread.text
    assert len(school.model.prompts("Synthesis")) == 1 + while_it_runs
    assert school.teacher.wait_for("I left 1 letter alone")


def test_nothing_crosses_to_another_course_or_outlives_its_students_work(school, rubricate, monkeypatch):
    ines, *_ = students = enrol(school)
    biology = set_up(school, school.teacher, "Biology", [school.student, *students], Guidance="Write for okapis.")
    history = set_up(school, school.teacher, "History", [school.classmate])
    edit_three(school, students, channel=biology.channel)
    school.model.on("ProposedGuidance", {"lines": [*PROPOSED, *OF_A_STUDENT], "voice": [1, 2, 3]})
    learn(school)
    assert school.work(ines).settings.guidance.splitlines() == PROPOSED
    school.student.dm(files=[("essay.txt", draft(5).encode())])
    assert "Write for okapis." in last_prompts(school)[2] and "gecko" in last_prompts(school)[2]
    so_far = len(school.model.prompts("Synthesis"))

    school.classmate.dm(files=[("practice.txt", draft(6).encode())])
    school.announce("Sources", channel=history.channel)
    school.hand_in(school.classmate, draft(7))
    for name, value in environment(school.sandbox, school.bot.settings.data_dir, school.model).items():
        monkeypatch.setenv(name, value)
    assert rubricate("review", EXAMPLES / "city-trees.txt", "--course", "History")[0] == 0

    later = school.model.prompts("Synthesis")[so_far:]
    assert len(later) == 3 and not any("guidance" in prompt or "gecko" in prompt for prompt in later)

    assert [comment.text for comment in school.db.all(select(VoiceComment))] == [OWN[2], OWN[0]]
    ines.command("/essay", "forget")
    ines.submit()
    school.teacher.click(school.teacher.wait_for("asks to have their work deleted", biology.cases), "Delete it")

    assert [comment.text for comment in school.db.all(select(VoiceComment))] == [OWN[2]]
    assert not any(b"Okapis" in file.read_bytes() for file in school.bot.settings.data_dir.rglob("*.sqlite*"))


def test_nothing_is_learned_from_a_student_who_disclosed_harm_beside_their_essay(school):
    edit_three(school, students := enrol(school))
    school.hand_in(students[0], f"{draft(5)}\n\n{DISCLOSURE}")
    school.mark(students[0], Summary="I am sorry about things at home.")
    school.press("Learn from my edits")

    [prompt] = school.model.prompts("ProposedGuidance")
    assert OWN[2] in prompt and "things at home" not in prompt and OWN[0] not in prompt


def test_nothing_is_learned_from_work_that_outlasts_its_students_concern(school):
    ines, *_ = students = enrol(school)
    edit_three(school, students)
    ines.dm(DISCLOSURE)
    school.teacher.click(school.teacher.wait_for(DISCLOSURE), "I have followed this up")
    ines.command("/essay", "forget")
    ines.submit()
    school.press("Learn from my edits")

    [prompt] = school.model.prompts("ProposedGuidance")
    assert OWN[2] in prompt and OWN[0] not in prompt


def test_a_comment_that_quotes_a_draft_that_was_not_edited_is_not_proposed(school):
    ines, *_ = students = enrol(school)
    edit_three(school, students)
    school.hand_in(school.student, f"{draft(4)}\n\nThe barn owls on our farm hunt long after midnight.")
    school.mark(ines, Summary="Try a line like “the barn owls on our farm”.")
    school.press("Learn from my edits")
    school.press("Accept or change")

    assert OWN[2] in str(school.teacher.form.blocks) and "barn owls" not in str(school.teacher.form.blocks)


@pytest.mark.parametrize("form", ["Guidance", "the assignment's"])
def test_lines_that_a_colleague_accepts_survive_a_form_that_was_open(school, form):
    edit_three(school, enrol(school), Guidance="Be kind.")
    other = school.other_teacher
    other.click(other.open_home(), form) if form == "Guidance" else other.command("/assignment", f"edit {TITLE}")
    learn(school)

    assert other.submit({"Guidance": "Be brief."}) == {}
    assert school.work(school.student).settings.guidance.splitlines() == ["Be brief.", *PROPOSED]


def test_a_colleagues_change_to_a_courses_guidance_survives_a_form_that_was_open(school):
    both = school.teacher, school.other_teacher
    school.teacher.command("/course", channel="CCLASS")
    school.teacher.submit({"Name": "English", "Teachers": [each.id for each in both], "Guidance": "Be kind.\nBe slow."})
    for teacher in both:
        teacher.command("/course", "list")
        teacher.click(teacher.wait_for("English"), "Edit")
    for teacher, text in zip(both, ["Be kind.\nBe bold.", "Be kind.\nBe slow.\nBe brief."], strict=True):
        assert teacher.submit({"Guidance": text}) == {}

    [course] = school.bot.services.courses.all()
    assert course.guidance == "Be kind.\nBe brief.\nBe bold."


def test_a_comment_on_deleted_work_is_gone_from_a_classmates_paused_review(school):
    edit_three(school, students := enrol(school))
    learn(school)
    script_escalation(school.model)
    school.hand_in(school.classmate, draft(9))
    school.open(students[0], "Export or delete their data", "Delete it")
    assert not any(b"Okapis" in file.read_bytes() for file in school.bot.settings.data_dir.rglob("*.sqlite*"))

    school.model.on("Critique", APPROVAL)
    school.teacher.click(school.teacher.wait_for("The quality loop ran out", "CTEACHERS"), "Send back")
    school.teacher.submit({"Guidance": BLUNT})

    written = last_prompts(school)[2]
    assert BLUNT in written and inside(written, "teachers_comments") == f"- {OWN[2]}"


@pytest.mark.parametrize("is_accepted_first", [True, False])
def test_a_comment_is_not_used_once_its_student_has_raised_a_concern(school, is_accepted_first):
    edit_three(school, students := enrol(school))
    school.press("Learn from my edits")
    school.press("Accept or change")
    steps = [lambda: students[0].dm(DISCLOSURE), lambda: school.teacher.submit({})]
    for step in reversed(steps) if is_accepted_first else steps:
        step()
    school.hand_in(school.classmate, draft(9))

    assert inside(last_prompts(school)[2], "teachers_comments") == f"- {OWN[2]}"


def test_a_teacher_is_told_what_was_added_and_not_what_they_ticked(school):
    edit_three(school, students := enrol(school), Guidance="Be kind.")
    school.press("Learn from my edits")
    school.press("Accept or change")
    school.open(students[0], "Export or delete their data", "Delete it", teacher=school.other_teacher)
    school.teacher.submit({"Line 1": "Be kind."})

    assert school.teacher.wait_for("I have added 1 line and 1 comment to")


def test_a_proposal_with_nothing_left_in_it_opens_no_form(school):
    edit_three(school, students := enrol(school))
    school.model.on("ProposedGuidance", {"lines": [], "voice": [2]})
    school.press("Learn from my edits")
    school.open(students[0], "Export or delete their data", "Delete it", teacher=school.other_teacher)
    school.teacher.click(school.teacher.wait_for("I propose this"), "Accept or change")

    assert not school.teacher.has_form and "Nothing is left" in school.teacher.last_private_notice()
