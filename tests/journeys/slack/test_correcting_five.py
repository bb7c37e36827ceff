"""A teacher corrects five reviews and the rest follow, on the sandbox's page."""

import re

from playwright.sync_api import expect

from tests.journeys.term.test_from_a_sheet import AIMS, DRAFT, LAYOUT, sheet
from tests.support.browser import browser, needs_chromium, press, send
from tests.support.essay_replies import PROPOSED, SUMMARY, synthesis
from tests.support.insights_replies import ADVICE, script_insights
from tests.support.school import draft

NAMES = ("Ines Soto", "Kofi Mensah", "Lena Vogt", "Omar Aziz", "Pia Roy", "Rui Costa", "Sana Malik")
OWN = ("So what?", "Say why it matters.", "Cut to the chase.", "Who would disagree?", "Prove it.")
REWORDED, REWRITTEN = "Ask what each number proves.", "Good start. So what does your figure prove?"
THEME = "Never meets a reader who disagrees"


@needs_chromium
def test_set_from_a_sheet_hold_edit_five_accept_rewrite_release_and_reteach(workspace, sandbox, model):
    students, threads = [workspace.add_student(name) for name in NAMES], []
    model.on("SheetLayout", LAYOUT)
    model.on("DraftedRubric", DRAFT)
    model.on("Synthesis", lambda prompt: synthesis(summary=REWRITTEN if REWORDED in prompt else SUMMARY)(prompt))
    script_insights(model, **{THEME: "Face the other side"})
    with browser(sandbox.url) as page:
        form, home, messages, save = map(page.locator, ("#modal", "#home", "#messages", "#modal-submit"))

        page.goto("/?as=UTEACHER1&channel=CCLASS")
        send(page, "#composer", "/assignment")
        name, data = sheet(*AIMS)
        form.get_by_label("Assignment sheet").set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})
        form.get_by_label("Feedback", exact=True).select_option("Hold feedback until a teacher has read it")
        save.click()
        page.locator("[data-channel=DTEACHER1]").click()
        press(page, "#messages", "Confirm and announce")
        for number, student in enumerate(students, 1):
            student.click(student.wait_for(AIMS[0], "CCLASS"), "Submit")
            threads.append(student.wait_for("here: reply in this thread").thread)
            student.reply(threads[-1], files=[("essay.txt", draft(number).encode())])
        for thread in threads:
            thread.wait_for("It will come in this thread")

        page.goto("/?as=UTEACHER1&tab=home")
        press(page, "#home", "Read the next review")
        expect(form).to_contain_text("History")
        press(page, "#modal", "Edit")
        for words in OWN:
            expect(form.get_by_label("Summary")).to_have_value(SUMMARY)
            form.get_by_label("Summary").fill(words)
            save.click()
        expect(form.get_by_label("Summary")).to_have_value(SUMMARY)
        page.locator("#modal-close").click()

        expect(home).to_contain_text("You have edited 5 reviews")
        press(page, "#home", "Learn from my edits")
        page.locator("#modal-close").click()
        press(page, "#home", "Accept or change")
        expect(form.get_by_label("Line 1")).to_have_value(PROPOSED[0])
        form.get_by_label("Line 1").fill(REWORDED)
        save.click()

        press(page, "#home", "Rewrite 2 held letters")
        page.locator("#confirm-yes").click()
        workspace.teacher.wait_for("I have rewritten 2 held letters")
        expect(home).not_to_contain_text(re.compile("I am rewriting|older than your guidance"))
        assert not any(SUMMARY in thread.text or REWRITTEN in thread.text for thread in threads)
        press(page, "#home", "Release held feedback")
        page.locator("#confirm-yes").click()
        for thread in threads:
            thread.wait_for("Review of draft 1")

        press(page, "#home", "What to reteach")
        page.locator("#modal-close").click()
        page.locator("#tab-messages").click()
        for words in (THEME, "7 of 7", ADVICE, ".docx"):
            expect(messages).to_contain_text(words)
        expect(messages).not_to_contain_text("I could not")

    read = [words for thread in threads for words in (*OWN, REWRITTEN, SUMMARY) if words in thread.text]
    assert sorted(read) == sorted([*OWN, REWRITTEN, REWRITTEN])
