"""`rubricate demo` with no key: every step of its guide, in a browser."""

from playwright.sync_api import expect

from tests.support.browser import browser, needs_chromium, press, send
from tests.support.demo import begin, close_forms, demo_in, hand_in
from tests.support.essay_replies import GOOD_ESSAY


@needs_chromium
def test_every_step_of_the_guide(tmp_path):
    with demo_in(tmp_path) as address, browser(address) as page:
        thread, messages, form = (page.locator(part) for part in ("#thread", "#messages", "#modal"))
        page.goto("")
        expect(page.locator("#guide")).to_contain_text("Recorded replies play the model, for these steps alone")
        expect(page.locator("#guide-steps details")).to_have_count(7)

        begin(page, "Read a letter")
        for shown in ("An example, written by a model", "8 and 10 hours"):
            expect(thread).to_contain_text(shown)

        hand_in(page, "Send a better draft", "#thread-composer")
        expect(thread).to_contain_text("This draft is much easier to trust")

        _, words = begin(page, "Correct a letter")
        press(page, "#home", "Open a student's work")
        form.get_by_label("Student").select_option(label="Student Six")
        page.locator("#modal-submit").click()
        press(page, "#modal", "Edit")
        form.get_by_label("Summary").fill(words)
        page.locator("#modal-submit").click()
        expect(form).to_contain_text("Saved @Student Six")
        close_forms(page)

        begin(page, "Learn from the edits")
        press(page, "#messages", "Learn from my edits")
        press(page, "#messages", "Accept or change")
        page.locator("#modal-submit").click()
        expect(messages).to_contain_text("New reviews follow it")

        hand_in(page, "See the next letter follow", "#composer")
        expect(thread).to_contain_text("What shows that students would learn more at nine?")

        begin(page, "See what to reteach")
        press(page, "#home", "What to reteach")
        expect(form).to_contain_text("I am reading the class's reviews")
        close_forms(page)
        page.locator("#tab-messages").click()
        expect(messages).to_contain_text("From 6 reviews, one for each student, with your edits. Grouped by AI.")
        expect(messages).not_to_contain_text("No language model")

        papers, question = begin(page, "Compare papers")
        send(page, "#composer", "/paper")
        form.get_by_label("Papers").set_input_files(papers)
        page.locator("#modal-submit").click()
        expect(thread).to_contain_text("Literature matrix of")
        send(page, "#thread-composer", question)
        expect(thread).to_contain_text("A regional education fund")
        expect(thread).to_contain_text("An Invented Survey: not reported")

        page.goto("/?as=USTUDENT1")
        send(page, "#thread-composer", "", GOOD_ESSAY)
        expect(thread).to_contain_text("proofreading and source checks only")
        expect(thread).not_to_contain_text("failed")
