"""An assignment from its form to its export, on the sandbox's page."""

import csv
import io
from datetime import date, timedelta

from playwright.sync_api import expect

from tests.support.browser import browser, needs_chromium, press, send
from tests.support.classroom import RUBRIC, SHOWN, hand_in
from tests.support.essay_replies import EXAMPLES, PROGRESS, QUESTION
from tests.support.school import draft


@needs_chromium
def test_set_hand_in_revise_mark_extend_rename_and_export(workspace, sandbox):
    third = workspace.add_student("Student Three")
    with browser(sandbox.url) as page:
        form, thread, messages, save = map(page.locator, ("#modal", "#thread", "#messages", "#modal-submit"))

        page.goto("/?as=UTEACHER1&channel=CCLASS")
        send(page, "#composer", "/assignment")
        form.get_by_label("Title").fill("Sleep")
        form.get_by_label("Question").fill(QUESTION)
        form.get_by_label("Due date").fill(str(date.today() - timedelta(days=2)))
        form.get_by_label("Rubric file").set_input_files(EXAMPLES / "rubric.csv")
        form.get_by_label("Marks", exact=True).select_option(SHOWN)
        save.click()
        page.locator("[data-channel=DTEACHER1]").click()
        press(page, "#messages", "Confirm and announce")
        expect(messages).to_contain_text("Sleep is saved")

        page.goto("/?as=USTUDENT1&channel=CCLASS")
        press(page, "#messages", "Submit")
        press(page, "#messages", "Open my thread")
        for number in (1, 2):
            send(page, "#thread-composer", "", draft(number))
            expect(thread).to_contain_text(f"Review of draft {number}")
        expect(thread).to_contain_text(PROGRESS)
        for student in (workspace.classmate, third):
            hand_in(student, student.wait_for("Sleep", "CCLASS"), draft(3))

        page.goto("/?as=UTEACHER1&tab=home")
        expect(page.locator("#home")).to_contain_text("3 of 3 handed in · 3 late")
        press(page, "#home", "Check the next mark")
        expect(form).to_contain_text("History")
        press(page, "#modal", "Edit")
        for level, student in enumerate(("One", "Two", "Three"), 1):
            expect(form).to_contain_text(f"@Student {student} · Sleep")
            expect(save).to_have_text("Save and next" if level < 3 else "Save and approve")
            form.get_by_label("Thesis: level").select_option(str(level))
            save.click()
        expect(form).to_be_hidden()

        press(page, "#home", "Open a student's work")
        form.get_by_label("Student", exact=True).select_option("Student Two")
        save.click()
        press(page, "#modal", "Give an extension")
        form.get_by_label("Due date").fill(str(date.today() + timedelta(days=2)))
        save.click()
        expect(page.locator("#home")).to_contain_text("2 late")

        page.goto("/?as=UTEACHER1&channel=DTEACHER1")
        send(page, "#composer", "/assignment edit Sleep")
        form.get_by_label("Rubric text").fill(RUBRIC[1].decode().replace("\nThesis", "\nMain claim"))
        save.click()
        press(page, "#messages", "Use this rubric")
        expect(messages.get_by_text("Sleep is saved")).to_have_count(2)
        send(page, "#composer", "/grades Sleep")
        with page.expect_download() as download:
            messages.get_by_role("link", name=".csv").click()
        rows = csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig")))

    assert [(row["Name"], row["Main claim"], row["Drafts"], row["Late"], row["Status"]) for row in rows] == [
        ("Student One", "1", "2", "yes", "Approved by Teacher One"),
        ("Student Three", "3", "1", "yes", "Approved by Teacher One"),
        ("Student Two", "2", "1", "no", "Approved by Teacher One"),
    ]
