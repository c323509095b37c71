"""The manual's links lead somewhere, and the reference names every command and public name."""

import re

import pytest

import catlab
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in prose(PAGES[0])] == []


def test_the_reference_names_the_public_surface():
    reference = (ROOT / "docs" / "reference.md").read_text("utf-8")
    commands = [path.stem for path in (ROOT / "catlab/cli/commands").glob("[a-z]*.py")]
    assert [name for name in commands if not re.search(rf"`catlab \[?{name}\b", reference)] == []
    assert [name for name in catlab.__all__ if f"`{name}" not in reference] == []
