import pandas as pd
import pytest

from catlab.clean.jobs import SUSPECTS
from catlab.workspace.clean import Corrections, clean_job
from tests.ui.map_page import MapPage
from tests.ui.test_train import said
from tests.workspace.support import ended


@pytest.fixture
def part(workspace, open_page):
    def part(name):
        workspace.remember("clean", {"tab": name})
        return open_page("clean")

    return part


@pytest.mark.parametrize(
    ("name", "text", "answer"),
    [
        ("Fill", "a,b\n" + "x,1\ny,2\n" * 20, "no blanks"),
        ("Fill", "a,b\nx,1\ny,\nx,3\n", "too few to learn"),
        ("Fill", "a\n" + "x\ny\n?\n" * 20, "only column"),
    ],
    ids=["no blanks", "few rows", "one column"],
)
def test_what_cannot_be_done_gets_a_plain_answer(workspace, part, name, text, answer):
    workspace.upload("main", "table.csv", text.encode())
    app = part(name)
    assert answer in said([*app.info, *app.error])
    assert not workspace.entries("repair")


def small_file(age="999", town="Bergne", stray="4o"):
    rows = [f"{20 + 2 * row}; {'Bergen' if row % 4 else 'Oslo'}" for row in range(24)]
    rows[1], rows[2], rows[3] = f"{age}; Bergen", f"33; {town}", f"{stray}; Bergen"
    return "\r\n".join(["Members", "", "age;town", *rows]).encode()


def test_suspects_are_filtered_accepted_and_written_into_the_file(workspace, part, monkeypatch):
    workspace.upload("main", "members.csv", small_file())
    page = MapPage(part("Check"), monkeypatch)
    page.press("Check the table")
    ended(workspace, job := workspace.entries("repair")[0])
    page.open("part")
    assert "Only the checks that need no model were run. The table has 24 rows" in page.words
    assert sorted(page.table("line")["line"]) == [5, 6, 7]

    page.set("Kind of mistake", "spelling")
    page.press("Accept all shown")
    assert page.download("Download the cleaned table").read() == small_file(town="Bergen")

    page.set("Kind of mistake", "all")
    page.press("Accept all shown")
    review = Corrections(workspace, job.job)
    review.decide({review.found.query("value == '4o'").index[0]: {"suggestion": "41"}})
    page = MapPage(part("Check"), monkeypatch)  # as after a refresh
    page.open("part")
    assert page.download("Download the cleaned table").read() == small_file("", "Bergen", "41")
    log = pd.read_csv(page.download("Download the log of changes"), dtype=str).fillna("")
    assert log[["line", "old", "new"]].to_numpy().tolist() == [
        ["5", "999", ""],
        ["6", "Bergne", "Bergen"],
        ["7", "4o", "41"],
    ]
    page.press("Reject all shown")
    assert "0 corrections" in page.words


def test_the_list_of_an_earlier_release_opens_and_can_be_made_again(workspace, part, monkeypatch):
    workspace.upload("main", "members.csv", small_file())
    old = {"row": [0], "column": "age", "value": "20", "suggestion": "30", "surprise": 2.5}
    files = {SUSPECTS: pd.DataFrame(old | {"against": "town"}).to_parquet()}
    workspace.keep(ref := workspace.table_ref())
    workspace.add_finished(clean_job(workspace, ref), ref.name, False, files)
    page = MapPage(part("Check"), monkeypatch)
    assert page.table("line")["surprise"].tolist() == [2.5]
    page.press("Check again")
    ended(workspace, workspace.entries("repair")[0])
    page.open("part")
    assert len(page.table("line")) == 3


def test_one_table_has_the_corrections_and_the_fills_whatever_the_roles(
    workspace, part, monkeypatch
):
    rows = [f"{20 + row};{'Bergen;=1+1' if row % 2 else 'Oslo;2'}" for row in range(80)]
    rows[1], rows[3], rows[5] = "21;Bergne;=1+1", "23;Bergen;", ";Bergen;=1+1"
    workspace.upload("main", "members.csv", "\n".join(["age;town;note", *rows]).encode())

    def checked():
        MapPage(part("Check"), monkeypatch).press("Check the table")
        ended(workspace, workspace.entries("repair")[0])
        return MapPage(part("Check"), monkeypatch)

    checked().press("Accept all shown")
    workspace.set_roles("main", {"town": "ignored"})
    checked()
    for name in "Check", "Fill":
        page = MapPage(part(name), monkeypatch)
        page.open("part")
        lines = page.download("Download the cleaned table").read().decode().splitlines()
        assert (lines[2], lines[4][:10]) == ("21;Bergen;=1+1", "23;Bergen;")
        assert lines[4][10:] in ("'=1+1", "2")
    log = pd.read_csv(page.download("Download the log of changes"))
    assert log[["line", "kind"]].to_numpy().tolist() == [
        [3, "spelling"],
        [5, "filled"],
        [7, "filled"],
    ]
    low, high = map(int, log["reason"][2].removeprefix("the VAE's guess: ").split(" to "))
    assert low < int(log["new"][2]) < high
