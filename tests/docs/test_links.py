"""Every link between the pages leads to a file and a heading, and the index leads to every page."""

import re
from itertools import pairwise
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
INDEX = ROOT / "docs" / "README.md"
MANUAL = sorted((ROOT / "docs").rglob("*.md"))


def blocks(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them from the headings."""
    titles = [text.content for opening, text in pairwise(blocks(page)) if opening.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    """The file and the anchor of each link or image that stays in the project."""
    for block in blocks(page):
        for part in block.children or ():
            if (target := part.attrGet("href") or part.attrGet("src")) and not (url := urlsplit(target)).scheme:
                yield (page.parent / url.path).resolve() if url.path else page, url.fragment


def broken_links(page):
    return [
        (file, anchor) for file, anchor in links(page) if not file.exists() or (anchor and anchor not in anchors(file))
    ]


@pytest.mark.parametrize("page", [ROOT / "README.md", *MANUAL], ids=lambda page: str(page.relative_to(ROOT)))
def test_links_resolve(page):
    assert broken_links(page) == []


def test_the_index_lists_every_page():
    assert set(MANUAL) - {file for file, _ in links(INDEX)} == {INDEX}


def test_a_broken_link_is_found(tmp_path):
    page = tmp_path.resolve() / "page.md"
    page.write_text("# The `first` one\n\n| [a](#the-first-one) | [b](#second) |\n|---|---|\n\n![c](gone.png)\n")
    assert broken_links(page) == [(page, "second"), (page.with_name("gone.png"), "")]
