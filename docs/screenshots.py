"""Takes the manual's pictures from the demo, in Chromium: `.venv/bin/python -m docs.screenshots`."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, expect

from bot.demo.examples import HANDED_IN
from bot.demo.playback import Playback
from docs.record_demo import running
from tests.support.browser import browser, press
from tests.support.demo import begin, close_forms, demo_in

DOCS = Path(__file__).parent
CRITERIA = ("Thesis", "Evidence", "Other views", "Language")


def letter(page: Page) -> None:
    page.goto("")
    review = page.locator("#thread article", has_text="Review of draft 1")
    review.evaluate("review => review.scrollIntoView()")
    page.screenshot(path=DOCS / "review.png")


def case(page: Page) -> None:
    question = "Why is Other views so low? I do answer people who call us lazy."
    begin(page, "Read a letter")
    press(page, "#thread", "Ask a teacher")
    page.locator("#modal").get_by_label("Your question").fill(question)
    page.locator("#modal-submit").click()
    expect(page.locator("#modal").get_by_label("Your question")).to_be_hidden()
    page.goto("/?as=UTEACHER1&channel=CTEACHERS&thread=none")
    card = page.locator("#messages article", has_text=question)
    card.evaluate("card => card.scrollIntoView()")
    page.screenshot(path=DOCS / "case.png", clip=card.bounding_box() | {"height": 245})  # the whole letter follows


def desk(page: Page) -> None:
    page.goto("/?as=UTEACHER1&channel=DTEACHER1&tab=home")
    expect(page.locator("#home")).to_contain_text("Mark five blind")
    page.locator("main").screenshot(path=DOCS / "desk.png")


def five(page: Page) -> None:
    page.set_viewport_size({"width": 1100, "height": 1000})
    form = page.locator("#modal")
    press(page, "#home", "Mark five blind")
    for to_come in (" 4 more", " 3 more", " 2 more", " 1 more", ""):
        expect(form).to_contain_text(re.compile(rf"my marks are hidden\.{to_come}(?! \d)"))
        points = 3 if "The Cost at Home" in form.inner_text() else 2  # a teacher who is stricter than the model
        for criterion in CRITERIA:
            form.get_by_label(criterion, exact=True).fill(str(points))
        page.locator("#modal-submit").click()
    expect(page.locator("#modal-title")).to_have_text("Your marks are saved")
    close_forms(page)
    page.locator("#tab-messages").click()
    page.locator("#messages article", has_text="Your marks and mine").screenshot(path=DOCS / "five.png")


def main() -> None:
    with TemporaryDirectory() as folder, demo_in(folder) as address, browser(address) as page:
        page.set_viewport_size({"width": 1440, "height": 860})
        letter(page)
        page.set_viewport_size({"width": 1340, "height": 760})
        case(page)

    # The guide's class has too few unmarked essays to mark five. Here none is corrected, and a sixth student copies.
    with running(Playback()) as (sandbox, term), browser(sandbox.url) as page:
        term.set_work()
        term.hand_in(HANDED_IN | {"Student Two": HANDED_IN["Student Six"]})
        page.set_viewport_size({"width": 1100, "height": 660})
        desk(page)
        five(page)


if __name__ == "__main__":
    main()
