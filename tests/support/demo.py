"""`rubricate demo` in a process of its own, and a visitor who follows its guide."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.support.browser import send
from tests.support.processes import ROOT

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
    """Go where a step of the guide leads. Returns the files that it offers, and the words that it gives to copy."""
    step = page.locator("#guide-steps details", has=page.get_by_text(title, exact=True))
    if step.get_attribute("open") is None:
        step.locator("summary").click()
    with page.expect_response(lambda response: "/page/state" in response.url):
        step.get_by_role("button").click()
    files = [saved(page, link) for link in step.get_by_role("link").all()]
    return files, "".join(step.locator("pre").all_inner_texts())


def saved(page, link):
    with page.expect_download() as download:
        link.click()
    name, data = download.value.suggested_filename, download.value.path().read_bytes()
    return {"name": name, "mimeType": "text/plain", "buffer": data}


def hand_in(page, title, composer):
    files, _ = begin(page, title)
    page.locator(f"{composer} input[type=file]").set_input_files(files)
    send(page, composer, "")


def close_forms(page):
    while page.locator("#modal").is_visible():
        shown = page.locator("#modal").text_content()
        page.locator("#modal-close").click()
        expect(page.locator("#modal[open]", has_text=shown)).to_have_count(0)
