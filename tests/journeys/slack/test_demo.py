"""`rubricate demo` with no key: every step of its guide, in a browser."""

import csv

from playwright.sync_api import expect

from tests.support.browser import browser, needs_chromium, press, send
from tests.support.demo import begin, demo_in, mark, mark_five, saved
from tests.support.essay_replies import GOOD_ESSAY


@needs_chromium
def test_every_step_of_the_guide(tmp_path):
    with demo_in(tmp_path) as address, browser(address) as page:
        thread, messages, form = (page.locator(part) for part in ("#thread", "#messages", "#modal"))
        page.goto("")
        expect(page.locator("#guide")).to_contain_text("A scripted server plays the model for these examples alone")
        expect(page.locator("#guide-steps details")).to_have_count(5)
        for shown in ("An example, written by a model", "8 and 10 hours", "Review of draft 2"):
            expect(thread).to_contain_text(shown)
        page.get_by_role("button", name="Student Three", exact=True).click()
        expect(thread).to_contain_text("some families")

        essay = begin(page, "Be a student")
        expect(messages).to_be_empty()
        page.locator("#composer input[type=file]").set_input_files(essay)
        send(page, "#composer", "")
        expect(thread).to_contain_text("Total: 13.5")

        begin(page, "Mark five")
        press(page, "#home", "See shared wording")
        expect(form).to_contain_text("shared with @Student Five")
        page.locator("#modal-close").click()
        mark_five(page)
        page.locator("#tab-messages").click()
        expect(messages).to_contain_text("I have moved the provisional grades")

        begin(page, "Decide a case")
        expect(messages).to_contain_text("The quality loop ran out")
        press(page, "#messages", "Edit")
        mark(page, 4)
        expect(messages).to_contain_text("Marked by")

        paper = begin(page, "Ask about a paper")
        expect(thread).to_contain_text("Total")
        send(page, "#composer", "/paper")
        form.get_by_label("Papers").set_input_files(paper)
        page.locator("#modal-submit").click()
        expect(thread).to_contain_text("29 minutes longer")
        expect(thread.locator("img.preview")).to_have_js_property("complete", True)
        thread.evaluate("list => list.scrollTop = 0")
        send(page, "#thread-composer", "How was sleep measured?")
        expect(thread.locator("article").last).to_contain_text("wrist actigraph")
        expect(thread.locator("article").last).to_be_in_viewport()

        gradebook = begin(page, "Fill a gradebook")
        press(page, "#home", "Canvas or Moodle")
        form.get_by_label("Grade sheet").set_input_files(gradebook)
        page.locator("#modal-submit").click()
        page.locator("#tab-messages").click()
        sheet = saved(page, page.locator(".message a[download$='.csv']").last)["buffer"].decode("utf-8-sig")
        marks = {row[0]: float(row[-1]) for row in csv.reader(sheet.splitlines()) if row[1].isdigit()}
        assert marks.pop("Six, Student") == 100 and sorted(marks.values()) == [50, 50, 50, 75, 75]

        page.goto("/?as=USTUDENT1")
        send(page, "#thread-composer", "", GOOD_ESSAY)
        expect(thread).to_contain_text("proofreading and source checks only")
        expect(thread).not_to_contain_text("failed")
