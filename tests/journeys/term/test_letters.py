"""A student's letter, their questions about it, and the choices that shape them."""

from bot.demo.fact_replies import inside
from graphs.review import Heading
from tests.support.essay_replies import ESSAY, EXAMPLES, QUESTION, synthesis
from tests.support.school import draft, word_text

READING = [("Sleep.md", (EXAMPLES / "reading.md").read_bytes())]
IN_SPANISH = ["Conserva", "Cambia", "Revisa tus fuentes", "Al corregir", "Todo está en el archivo."]
IN_SPANISH += ["Escrito por IA", "Tu docente califica.", "Escrito por IA, salvo donde hay ✎."]


def test_a_student_chooses_the_language_of_their_own_feedback_on_home(school):
    student = school.student
    school.model.on("TranslatedSynthesis", synthesis(headings=IN_SPANISH))
    school.announce()
    student.choose(student.open_home(), "Español")
    thread, classmates = school.hand_in(student), school.hand_in(school.classmate, draft(2))
    student.reply(thread, "¿Qué cambio primero?")

    for said in (thread.text, word_text(thread.wait_for_file("review.docx").data)):
        assert "Escrito por IA Tu docente califica." in said and Heading.CHANGE not in said
    assert Heading.CHANGE in classmates.text and "is in Spanish" in school.model.prompts("ReviewAnswer")[0]

    student.choose(student.open_home(), "English")
    assert Heading.CHANGE in school.hand_in(student, draft(3)).wait_for("Review of draft 2").text


def test_a_teacher_turns_fact_checks_off_for_an_assignment(school):
    school.announce(Readings=READING, **{"Fact checks": "Do not check facts"})
    assert "8 and 10" not in school.hand_in(school.student).text and school.model.prompts("EssayClaims") == []

    school.edit(**{"Fact checks": "Check the facts that an essay leans on"})
    assert "8 and 10" in school.hand_in(school.classmate).text


def test_a_question_is_answered_with_the_readings_the_question_and_the_earlier_turns(school):
    school.announce(Readings=READING)
    thread = school.hand_in(school.student)
    school.student.reply(thread, "Is my opening clear?")
    school.student.reply(thread, "Which facts about Seattle from the reading should I use?")
    school.settle()
    first, second = school.model.prompts("ReviewAnswer")

    assert "earlier_turns" not in first and QUESTION in second and "34 minutes" in inside(second, "readings")
    assert inside(second, "earlier_turns").startswith("Student: Is my opening clear?\nYou: Your main claims")


def test_with_no_model_thanks_and_a_question_about_drafts_each_get_a_fitting_reply(unaided):
    unaided.announce()
    thread = unaided.hand_in(unaided.student, ESSAY)
    unaided.student.reply(thread, "thanks!")
    unaided.student.reply(thread, "how many drafts do I have left?")

    assert thread.wait_for("You are welcome.").buttons == []
    assert thread.wait_for("You have used 1 of 3 drafts, so you have 2 left.").buttons == ["Ask a teacher"]


def test_a_false_figure_that_a_teacher_drops_leaves_the_letter(school):
    school.announce(Readings=READING)
    thread = school.hand_in(school.student)
    form = school.open(school.student, "Edit")
    [comments] = (block["element"]["options"] for block in form.blocks if block.get("block_id") == "dropped")
    [doubt] = (option["text"]["text"] for option in comments if "otherwise" in option["text"]["text"])
    school.teacher.submit({"Comments to drop": [doubt]})

    assert "8 and 10" in thread.wait_for("Provisional").text
    assert "8 and 10" not in thread.wait_for("has marked this review").text


def test_a_translated_letter_for_feedback_only_promises_no_marks_though_its_language_has_no_full_stop(school):
    school.model.on("TranslatedSynthesis", synthesis(headings=IN_SPANISH))
    school.announce(Marks="No marks: feedback only")
    school.student.choose(school.student.open_home(), "Español")
    said = school.hand_in(school.student).text
    assert "Escrito por IA" in said and "califica" not in said
