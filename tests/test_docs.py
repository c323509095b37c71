"""The manual's programs run, its links lead somewhere, and the reference is complete."""

import doctest
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest

import catlab
from catlab.cli import main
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


def blocks(page, *languages):
    fenced = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), flags=re.M | re.S)
    return [text for language, text in fenced if language in languages]


def commands(page):
    """The page's calls of catlab, but for the server and the export, which have their own tests."""
    return [
        command
        for language, prompt in [("sh", ""), ("console", r"\$ ")]
        for text in blocks(page, language)
        for command in re.findall(rf"^{prompt}catlab (.*)", text.replace("\\\n", ""), flags=re.M)
        if not command.startswith(("serve", "lesson"))
    ]


@pytest.fixture
def reader(tmp_path, monkeypatch, capsys):
    """A folder with the files that the manual mentions, and the names that it takes as given."""
    monkeypatch.chdir(tmp_path)
    main(["sample", "-o", "merchants.csv", "--rows", "300", "--transactions", "purchases.csv"])
    merchants, purchases = pd.read_csv("merchants.csv"), pd.read_csv("purchases.csv").head(1500)
    purchases["shop_name"], purchases["paid"] = purchases["merchant_id"], purchases.index % 2
    new_merchants = merchants.head(3).assign(merchant_id=["a", "b", "c"])
    penguins = pd.read_csv(ROOT / "catlab/table/data/penguins.csv")
    tables = {"purchases": purchases, "sales": purchases, "tomorrow": purchases.head(50)}
    tables |= {"merchants": merchants, "new_merchants": new_merchants, "penguins": penguins}
    for name, table in tables.items():
        table.to_csv(f"{name}.csv", index=False)
    Path("orders.csv").write_text(blocks(ROOT / "docs/tables.md", "")[0])
    return tables | {"catlab": catlab, "pd": pd, "VAEEmbedder": catlab.VAEEmbedder}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if blocks(page, "python", "pycon") or commands(page)],
    ids=lambda page: page.name,
)
def test_the_programs_run(page, reader):
    for text in blocks(page, "python", "pycon"):
        if "vae." in text and "vae =" not in text and "vae" not in reader:
            reader["vae"] = catlab.VAEEmbedder(preset="deep", epochs=2).fit("penguins.csv")
        typed = [each.source for each in doctest.DocTestParser().get_examples(text)]
        exec("".join(typed) or text, reader)
    for command in commands(page):
        if command.startswith("sample"):
            command += " --rows 300"
        assert main(shlex.split(command, comments=True)) == 0, command
