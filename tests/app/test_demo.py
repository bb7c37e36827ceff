"""`rubricate demo`, used in a browser by a teacher and a student."""

import os
import re
import signal
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.support.browser import browser, needs_chromium, press, send
from tests.support.essay_replies import ESSAY, EXAMPLES, QUESTION
from tests.support.processes import ROOT

pytestmark = needs_chromium


@pytest.fixture
def demo(tmp_path):
    """What it has printed, up to the page's address."""
    command, env = [sys.executable, "-m", "bot", "demo", "--port", "0"], os.environ | {"PYTHONPATH": str(ROOT)}
    with subprocess.Popen(command, cwd=tmp_path, env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            printed = ""
            while "The demo workspace is at" not in printed and (line := process.stdout.readline()):
                printed += line
            yield printed
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 0
        finally:
            process.kill()


@pytest.fixture
def page(demo):
    with browser(re.search(r"is at (\S+)", demo)[1]) as page:
        page.goto("")
        yield page


def test_the_demo_from_the_example_to_an_approved_assignment(demo, page):
    thread, form = page.locator("#thread"), page.locator("#modal")
    assert "Next steps" in demo and "later-start - review.docx" in demo
    expect(thread).to_contain_text("Your review")

    page.locator("[data-user=UTEACHER1]").click()
    page.locator("[data-channel=CCLASS]").click()
    send(page, "#composer", "/assignment")
    form.get_by_label("Title").fill("Sleep")
    form.get_by_label("Question").fill(QUESTION)
    form.get_by_label("Rubric file").set_input_files(EXAMPLES / "rubric.csv")
    page.locator("#modal-submit").click()
    page.locator("[data-channel=DTEACHER1]").click()
    press(page, "#messages", "Confirm and announce")
    expect(page.locator("#messages")).to_contain_text("Sleep is saved")

    page.locator("[data-user=USTUDENT2]").click()
    page.locator("[data-channel=DSTUDENT2]").click()
    send(page, "#composer", "Here is mine.", ESSAY)
    expect(thread).to_contain_text("Draft 1 of 3 for Sleep")
    press(page, "#thread", "Ask a teacher")
    form.get_by_label("Your question").fill("Is my thesis clear?")
    page.locator("#modal-submit").click()
    expect(thread).to_contain_text("A teacher is looking")

    page.locator("[data-user=UTEACHER1]").click()
    page.locator("[data-channel=CTEACHERS]").click()
    press(page, "#messages", "Edit")
    for criterion in ("Thesis", "Evidence", "Other views", "Language"):
        form.get_by_label(criterion, exact=True).fill("3")
    form.get_by_label("Comment", exact=True).fill("Yes, it is.")
    page.locator("#modal-submit").click()
    expect(page.locator("#messages")).to_contain_text("Marked by")

    page.locator("[data-user=USTUDENT2]").click()
    page.locator("[data-channel=DSTUDENT2]").click()
    page.locator("#tab-home").click()
    expect(page.locator("#home")).to_contain_text("Draft 1: 12 / 16, approved")
