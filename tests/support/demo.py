"""`rubricate demo` in a process of its own, and a visitor who follows its guide."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.support.browser import press
from tests.support.processes import ROOT

CRITERIA = ("Thesis", "Evidence", "Other views", "Language")
# As `unhurried`: Slack's three seconds are for the benchmarks to judge.
_MAIN = """
from bot.cli import main
from bot.sandbox import delivery
from bot.sandbox.api import views
delivery.ACK_SECONDS = views.TRIGGER_SECONDS = 30
main()
"""


@contextmanager
def demo_in(folder):
    """The page's address, once the class is ready. It has no key, whatever this shell has."""
    env = {name: value for name, value in os.environ.items() if not name.startswith(("OPENAI_", "TAVILY_"))}
    command, env = [sys.executable, "-c", _MAIN, "demo", "--port", "0"], env | {"PYTHONPATH": str(ROOT)}
    with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            ready = next(line for line in process.stdout if "The demo workspace is at" in line)
            yield re.search(r"is at (\S+)", ready)[1]
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 0
        finally:
            process.kill()


def begin(page, title):
    """Go where a step of the guide leads. Returns the file that it offers, if any."""
    step = page.locator("#guide-steps details", has=page.get_by_text(title, exact=True))
    if step.get_attribute("open") is None:
        step.locator("summary").click()
    with page.expect_response(lambda response: "/page/state" in response.url):
        step.get_by_role("button").click()
    return saved(page, step.get_by_role("link")) if step.get_by_role("link").count() else None


def saved(page, link):
    with page.expect_download() as download:
        link.click()
    name, data = download.value.suggested_filename, download.value.path().read_bytes()
    return {"name": name, "mimeType": "text/plain", "buffer": data}


def mark(page, points):
    for criterion in CRITERIA:
        page.locator("#modal").get_by_label(criterion, exact=True).fill(str(points))
    page.locator("#modal-submit").click()


def mark_five(page):
    press(page, "#home", "Mark five blind")
    for points, to_come in zip((2, 3, 2, 3, 2), (" 4 more", " 3 more", " 2 more", " 1 more", ""), strict=True):
        expect(page.locator("#modal")).to_contain_text(re.compile(rf"my marks are hidden\.{to_come}(?! \d)"))
        mark(page, points)
    expect(page.locator("#modal-title")).to_have_text("Your marks are saved")
    page.locator("#modal-close").click()
