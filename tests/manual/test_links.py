"""The manual's links, anchors and pictures lead somewhere."""

import re

import pytest

from tests.real_site import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page):
    """The ids that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.+)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def local_links(page):
    """The file and the anchor of each link or picture that stays in the repository."""
    for address in re.findall(r"\]\((?!https?://)([^)]+)\)", prose(page)):
        path, _, anchor = address.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_pictures_resolve(page):
    for file, anchor in local_links(page):
        assert file.exists()
        assert not anchor or anchor in anchors(file), file.name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_pictures_have_alt_text(page):
    assert "![]" not in prose(page)


def test_every_page_and_picture_is_linked():
    linked = {file for page in PAGES for file, _ in local_links(page)}
    files = {*(ROOT / "docs").rglob("*.md"), *(ROOT / "docs").rglob("*.png")}
    assert files - linked == set()
