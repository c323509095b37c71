"""What one page makes of the work done on another, and of real tables."""

import re

import pandas as pd

from catlab.maps.lookup import search
from catlab.table.reading import load_table
from tests.support import shared
from tests.ui.map_page import MapPage
from tests.ui.test_train import FRAME, press, said, upload
from tests.workspace.support import QUICK, ended


def test_the_map_stays_with_its_run_when_another_table_is_loaded(workspace, open_page, monkeypatch):
    workspace.upload("main", "good.csv", b"a,b\nx,1\ny,2\nx,5\n")
    ended(workspace, workspace.train(workspace.table_ref(), QUICK))
    workspace.upload("main", "later.csv", b"a,b\nx,1\ny,2\nz,6\n")
    words = MapPage(open_page("explore"), monkeypatch).words
    assert "t-SNE needs at least 4 different rows" in words
    assert "3 rows of good.csv" in words
    assert "Another table, later.csv, has been loaded since" in words


def test_check_uses_the_masked_run_and_lists_the_tables_own_cells(
    workspace, open_page, monkeypatch
):
    upload(workspace, FRAME, "shops.csv")
    app = open_page("train")
    next(each for each in app.selectbox if each.label == "Preset").set_value("masked").run()
    next(each for each in app.number_input if each.label.startswith("Epochs")).set_value(4)
    press(app, "Train")
    ended(workspace, workspace.entries("train")[0])
    assert re.search(r"Trained in .*epoch\S* [1-4]\.", said(app.run().markdown))

    page = MapPage(open_page("clean"), monkeypatch)
    page.open("part", "Check")
    assert "with your current masked run" in page.words
    page.app.session_state["part"] = "Check"
    page.press("Check the table")
    ended(workspace, workspace.entries("repair")[0])
    page.open("part", "Check")
    assert "the likeliest mistake first" in page.words
    odd = pd.read_csv(page.download("Download the suspects"), dtype={"value": "str"})
    cells = FRAME.astype("str")
    assert len(odd) > 0
    assert odd["surprise"].is_monotonic_decreasing
    assert odd["merchant_id"].tolist() == cells["merchant_id"][odd["row"]].tolist()
    assert odd["value"].tolist() == [
        cells.at[cell] for cell in zip(odd["row"], odd["column"], strict=True)
    ]


def test_merging_the_surveys_spellings_lowers_its_levels(workspace, open_page):
    workspace.upload("main", "survey.csv", shared("data/midwest_survey.csv").read_bytes())
    app = open_page("data")
    press(app, "Merge all")
    counts = re.search(r"(\d+) levels\W+down from (\d+)", said(app.markdown).replace(",", ""))
    after, before = map(int, counts.groups())
    assert after < 0.8 * before


def test_a_film_is_found_by_its_title_without_the_year():
    films = load_table(shared("data/movielens_movies.csv"))
    assert films["title"].cells[search(films, "toy story 2").rows[0]] == "Toy Story 2 (1999)"
