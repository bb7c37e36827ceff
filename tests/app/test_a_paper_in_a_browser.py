"""A paper and a question about it, on the sandbox's page."""

from playwright.sync_api import expect

from tests.support import files
from tests.support.browser import browser, needs_chromium, send
from tests.support.studies import TRIAL


@needs_chromium
def test_send_a_paper_and_ask_about_it(unaided, sandbox):
    with browser(sandbox.url) as page:
        page.goto("/?as=USTUDENT1&channel=DSTUDENT1")
        send(page, "#composer", "/paper")
        upload = {"name": "trial.pdf", "mimeType": "application/pdf", "buffer": files.pdf(TRIAL)}
        page.locator("#modal").get_by_label("Papers").set_input_files(upload)
        page.locator("#modal-submit").click()
        page.locator("#messages").get_by_role("button", name="repl").click()
        thread = page.locator("#thread")
        expect(thread).to_contain_text("Walkers slept 24 minutes longer than controls (95% CI 11 to 37). (p. 1)")

        send(page, "#thread-composer", "How was sleep recorded?")
        expect(thread).to_contain_text("Sleep was recorded with a wrist actigraph")
        send(page, "#thread-composer", "What dose of melatonin was given?")
        expect(thread).to_contain_text("The paper does not seem to answer this.")
