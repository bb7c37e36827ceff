"""Five blind marks put a class on its teacher's scale."""

import re

import pytest
from playwright.sync_api import expect

from storage.documents import read
from tests.support.browser import browser, needs_chromium
from tests.support.classroom import TITLE, announce, grades, hand_in
from tests.support.essay_replies import synthesis

CRITERIA = ("Thesis", "Evidence", "Other views", "Language")
ON_MY_SCALE = "Show marks once they are on my scale, or approved"
A_MARK = re.compile(r"\d / \d|Total|pass mark of")


def essay(number):
    return (
        f"Schools should start later in the morning. In my year, {number} pupils fall asleep in the first lesson. "
        "They would learn more if they had slept, and their teachers would not have to say everything twice. "
        "Some parents fear for their journey to work, but a breakfast club would let them leave as early as ever."
    )


def generous(prompt):
    """From 2.6 to 3.7 of 4, by the number in the essay."""
    return synthesis((int(re.search(r"(\d+) pupils", prompt)[1]) - 4) / 30)(prompt)


def teachers_mark(text):
    """One level under the model's."""
    return round((int(re.search(r"(\d+) pupils", text)[1]) - 4) / 10, 1)


def total_in(message):
    return float(re.search(r"Total: ([\d.]+)", message.text)[1])


@needs_chromium
def test_twelve_hand_in_five_are_marked_blind_and_the_other_seven_move(workspace, model, app, sandbox):
    model.on("Synthesis", generous)
    teacher, students = workspace.teacher, {n: workspace.add_student(f"Writer {n}") for n in range(20, 32)}
    announcement = announce(workspace, Marks=ON_MY_SCALE)
    threads = {n: hand_in(student, announcement, essay(n)) for n, student in students.items()}
    app.settle()
    for n, student in students.items():
        file = threads[n].wait_for_file(".docx")
        assert "Change next" in threads[n].text and "marks held" in student.open_home().text
        assert not A_MARK.search(student.everything_seen()) and not A_MARK.search(read(file.name, file.data).text)
    assert [m.buttons for m in teacher.messages("CTEACHERS")] == [["Mark five blind"]]
    assert "Waiting for you: 12" in teacher.open_home().text and "Spread" not in teacher.open_home().text
    asked, marked = len(model.prompts("Synthesis")), []

    with browser(sandbox.url) as page:
        form = page.locator("#modal")
        page.goto("/?as=UTEACHER1&tab=home")
        page.locator("#home").get_by_role("button", name="Mark five blind").click()
        for to_come in (" 4 more", " 3 more", " 2 more", " 1 more", ""):
            expect(form).to_contain_text(re.compile(f"my marks are hidden.{to_come}(?! \\d)"))
            text = form.inner_text()
            marked.append(int(re.search(r"(\d+) pupils", text)[1]))
            assert "I gave" not in text and "My comments" not in text
            for criterion in CRITERIA:
                field = form.get_by_role("spinbutton", name=criterion)
                expect(field).to_have_value("")
                field.fill(str(teachers_mark(text)))
            page.locator("#modal-submit").click()
        expect(form).to_contain_text("Your marks are saved")
        page.goto("/?as=UTEACHER1&channel=DTEACHER1")
        expect(page.locator("#messages")).to_contain_text("I was 4 above you on average")
        page.goto(f"/?as={students[20].id}&tab=home")
        expect(page.locator("#home")).to_contain_text(re.compile(r"Draft 1: 6\.\d / 16, provisional"))
    app.settle()

    assert sorted(marked) == [21, 23, 25, 28, 30] and len(model.prompts("Synthesis")) == asked
    (report,) = [m.text for m in teacher.messages() if "Your marks and mine" in m.text]
    assert "you 6.8, me 10.8, out of 16" in report and "of 7 students" in report and "Expect my total" in report
    rows = grades(workspace)
    for n in students.keys() - marked:
        total = total_in(threads[n].wait_for("on their scale"))
        assert total == pytest.approx(4 * teachers_mark(essay(n)), abs=0.8)
        assert (float(rows[f"Writer {n}"]["Total"]), rows[f"Writer {n}"]["Status"]) == (total, "Provisional")
    home = teacher.open_home()
    assert "Nothing is waiting" in home.text and "Spread" in home.text and "I marked 5 of your essays" in home.text


def test_imported_marks_do_as_well_and_a_new_model_is_matched_to_them_again(workspace, model, app):
    model.on("Synthesis", generous)
    teacher, announcement = workspace.teacher, announce(workspace, Marks=ON_MY_SCALE)
    thread = hand_in(workspace.student, announcement, essay(26))
    assert "once I have learned how your teacher marks" in thread.text
    sheet = "text,total\n" + "".join(f'"{essay(n)}",{4 * teachers_mark(essay(n))}\n' for n in (21, 23, 25, 28, 30))
    teacher.click(teacher.wait_for(f"{TITLE} is saved"), "Import earlier marks")
    teacher.submit({"Sheet of marks": [("marks.csv", sheet.encode())]})
    assert total_in(thread.wait_for("on their scale")) == pytest.approx(8.8, abs=0.4)
    app.settle()

    model.on("Synthesis", lambda prompt: synthesis((teachers_mark(prompt) - 1.5) / 3)(prompt))
    app.start(model, RUBRICATE_MODEL="harsher")
    other = hand_in(workspace.classmate, announcement, essay(27))
    assert "Total" not in other.wait_for("Review of draft 1").text
    assert total_in(other.wait_for("on their scale")) == pytest.approx(9.2, abs=0.4)
    app.settle()
    assert thread.text.count("Total") == 1
