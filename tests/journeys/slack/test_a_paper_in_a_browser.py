"""A paper and a question about it, on the sandbox's page."""

import re

from playwright.sync_api import expect

from graphs.paper.answers import UNANSWERED
from tests.support import files
from tests.support.browser import browser, needs_chromium, press, send
from tests.support.studies import TRIAL


@needs_chromium
def test_send_a_paper_ask_about_it_and_explore_it(unaided, sandbox, tmp_path):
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
        expect(thread.get_by_text("These passages come nearest")).to_have_count(2)
        expect(thread).not_to_contain_text(UNANSWERED)  # which only a model can judge

        expect(thread).to_contain_text("Key terms")
        press(page, "#thread", "Explore")
        with page.expect_download() as download:
            thread.get_by_role("link", name="graph.html").click()
        download.value.save_as(tmp_path / "graph.html")
        page.context.set_offline(True)
        page.goto((tmp_path / "graph.html").as_uri())
        page.get_by_label("Search the names").fill("sleep")
        page.locator("#panel button").first.click()
        expect(page.locator("blockquote").first).to_contain_text(re.compile(r"[Ss]leep.*\(p\.\s1\)"))
