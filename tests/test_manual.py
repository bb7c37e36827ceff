"""The manual's links lead somewhere, and its examples run."""

import re
import shlex
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
PAGES = [README, ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
RUN_UNTIL_STOPPED = ("demo", "serve")  # these have journeys of their own


def parsed(page):
    return MarkdownIt().enable("table").parse(page.read_text())


def anchors(page):
    """Each heading as GitHub names it in an address."""
    tokens = parsed(page)
    headings = [tokens[n + 1].content for n, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The links and pictures of a page that stay within the repository."""
    inline = (child for token in parsed(page) for child in token.children or [])
    found = [child.attrs.get("href") or child.attrs.get("src") for child in inline]
    found += re.findall(r'(?:src|href)="(.*?)"', page.read_text())
    return [link for link in found if link and not urlsplit(link).scheme]


def broken_links(page):
    def leads_somewhere(link):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors(target))

    return [link for link in links(page) if not leads_somewhere(link)]


def examples(page, language):
    return [token.content for token in parsed(page) if token.type == "fence" and token.info == language]


@pytest.fixture
def beside_the_examples(rubricate, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")


def test_every_link_and_anchor_leads_somewhere():
    assert [f"{page.name}: {link}" for page in PAGES for link in broken_links(page)] == []


def test_a_missing_page_anchor_or_picture_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text('# 1. A `name`\n\n[a](#1-a-name) [b](page.md#other) [c](gone.md)\n\n<img src="gone.png">')

    assert broken_links(page) == ["page.md#other", "gone.md", "gone.png"]


def test_the_readme_links_to_every_page():
    linked = {ROOT / link.partition("#")[0] for link in links(README)}

    assert set(ROOT.glob("docs/*.md")) - linked == set()


@pytest.mark.parametrize("page", ["README.md", "docs/commands.md"])
def test_the_commands_in_the_examples_run(page, rubricate, beside_the_examples):
    lines = [shlex.split(line, comments=True) for block in examples(ROOT / page, "sh") for line in block.splitlines()]
    commands = [words[1:] for words in lines if words and Path(words[0]).name == "rubricate"]
    commands = [command for command in commands if command[0] not in RUN_UNTIL_STOPPED]
    targets = {words[1] for words in lines if words[:1] == ["make"]}

    assert targets <= set(re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE))
    assert commands
    for command in commands:
        code, _, errors = rubricate(*command)
        assert code == 0, (command, errors)


def test_the_examples_of_the_api_run(model, monkeypatch, capsys, beside_the_examples):
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    names = {}
    for example in examples(ROOT / "docs/api.md", "python"):
        exec(example, names)

    assert "Thesis 3.25 4.0" in capsys.readouterr().out
    assert [review.total is not None for review in names["reviews"]] == [True, True]
