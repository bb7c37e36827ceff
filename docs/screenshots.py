"""Takes the manual's pictures from the demo, in Chromium: `.venv/bin/python -m docs.screenshots`."""

from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import expect

from tests.support.browser import browser
from tests.support.demo import begin, demo_in, mark_five

DOCS = Path(__file__).parent


def main() -> None:
    with TemporaryDirectory() as folder, demo_in(folder) as address, browser(address) as page:
        page.set_viewport_size({"width": 1440, "height": 860})
        page.goto("")
        review = page.locator("#thread article", has_text="Review of draft 1")
        review.evaluate("review => review.scrollIntoView()")
        page.screenshot(path=DOCS / "review.png")

        page.set_viewport_size({"width": 1240, "height": 760})
        begin(page, "Decide a case")
        case = page.locator("#messages article", has_text="The quality loop ran out")
        case.screenshot(path=DOCS / "case.png")

        begin(page, "Mark five")
        expect(page.locator("#home")).to_contain_text("Mark five blind")
        page.locator("main").screenshot(path=DOCS / "desk.png")

        mark_five(page)
        page.locator("#tab-messages").click()
        page.locator("#messages article", has_text="Your marks and mine").screenshot(path=DOCS / "five.png")


if __name__ == "__main__":
    main()
