from playwright.sync_api import expect

from bot.reports.explorer import explorer
from tests.support.browser import browser, needs_chromium
from tests.support.paper_replies import PAPER_TEXT

MARKUP = "</script><!-- <img src=x> $data (&amp;"


@needs_chromium
def test_search_filter_and_click_through_to_sentences_that_stay_text(run, no_model, tmp_path):
    done = run(PAPER_TEXT.replace("on the BirdQA dataset,", f"on the BirdQA dataset {MARKUP},"), no_model)
    file = tmp_path / "graph.html"
    file.write_bytes(explorer(done.paper.model_copy(update={"title": MARKUP}), done.document))
    with browser(None) as page:
        faults, requests, panel = [], [], page.locator("#panel")
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(file.as_uri())
        expect(page.locator("h1")).to_have_text(MARKUP)

        page.get_by_label("Dataset").uncheck()
        expect(panel).not_to_contain_text("BirdQA")
        page.get_by_label("Search the names").fill("bm 25")
        expect(panel.get_by_role("button")).to_have_text(["BM25"])
        page.locator("#graph").click(position=page.evaluate("graph.$('[label = \"BM25\"]').renderedPosition()"))
        expect(panel).to_contain_text("BM25 is a ranking method that counts the words of each passage. (p. 1)")
        link = "graph.$('[label = \"Kestrel\"]').edgesWith('[label = \"BM25\"]')"
        page.locator("#graph").click(position=page.evaluate(f"{link}[0].renderedMidpoint()"))
        expect(panel.locator("h2")).to_have_text("Kestrel → named with → BM25")
        expect(panel.locator("blockquote")).to_contain_text(MARKUP)
        assert (faults, requests, page.locator("img").count()) == ([], [file.as_uri()], 0)
