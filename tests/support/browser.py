"""The sandbox's page in Chromium."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

needs_chromium = pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")


@contextmanager
def browser(url):
    """Not a fixture, since `app.settle` cannot be called under Playwright's event loop."""
    with sync_playwright() as playwright:
        expect.set_options(timeout=30_000)
        yield playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(base_url=url)


def send(page, composer, text, file=None):
    if file:
        upload = {"name": "mine.txt", "mimeType": "text/plain", "buffer": file.encode()}
        page.locator(f"{composer} input[type=file]").set_input_files(upload)
    page.locator(f"{composer} textarea").fill(text)
    page.locator(f"{composer} textarea").press("Enter")


def press(page, where, label):
    """Press a button, or choose it from the desk's menu."""
    place = page.locator(where)
    button = place.get_by_role("button", name=label, exact=True).last
    menu = place.get_by_label("More…").filter(has=page.get_by_role("option", name=label, exact=True))
    button.or_(menu).first.wait_for()
    if button.count():
        button.click()
    else:
        menu.select_option(label=label)
