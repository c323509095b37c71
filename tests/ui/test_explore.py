import codecs
import time
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from benchmarks.server import wait_for
from catlab.maps.choices import REGIONS, SEGMENTS
from catlab.maps.jobs import TSNEJob
from catlab.table.reading import load_table
from catlab.table.synthetic import synthetic_merchants
from catlab.vae.saving import dump_model
from catlab.vae.settings import VAESettings
from catlab.vae.training.loop import train
from tests.support import ROOT
from tests.ui.map_page import MapPage

SHOPS = synthetic_merchants(600)
CATEGORY = "merchant_category_id"


def films():
    rng = np.random.default_rng(0)
    kinds, words = ["Action", "Comedy", "Drama", "Horror"], ["Night", "River", "Amélie", "Storm"]
    return pd.DataFrame(
        {
            "title": [f"The {rng.choice(words)} of Part {number}" for number in range(120)],
            "genres": ["|".join(rng.choice(kinds, 1 + n % 2, replace=False)) for n in range(120)],
            "shelf": rng.choice(["other", "top", "low"], 120),
            "y": rng.normal(size=120).round(3),
            "seen": pd.date_range("2020-01-01 18:30", periods=120).astype("str"),
        }
    )


FILMS, FILM_ROLES = films(), {"title": "text", "genres": "tags"}


@pytest.fixture(scope="module")
def film_model():
    return train(load_table(FILMS, roles=FILM_ROLES), VAESettings(epochs=3, latent_size=8))[0]


@pytest.fixture
def add_run(workspace):
    def add_run(frame, model, roles=None):
        workspace.upload("main", "table.csv", frame.to_csv(index=False).encode())
        workspace.set_roles("main", roles or {})
        entry = workspace.apply_model(workspace.table_ref(), dump_model(model))
        workspace.remember(f"explore.{entry.job}", {"view": "pca"})
        return entry

    return add_run


@pytest.fixture
def refresh(open_page, monkeypatch):
    return lambda **link: MapPage(open_page("explore", **link), monkeypatch)


@pytest.fixture
def page(add_run, refresh, model):
    add_run(SHOPS, model)
    return refresh()


@pytest.fixture
def film_page(add_run, refresh, film_model):
    add_run(FILMS, film_model, FILM_ROLES)
    return refresh()


def finish(page, workspace, kind):
    wait_for(lambda: not workspace.status(workspace.entries(kind)[0]).is_live)
    page.app.run()


def rows_where(mask):
    return set(np.flatnonzero(mask).tolist())


def test_the_map_shows_just_what_is_selected(page):
    x, y = page.places()[["x", "y"]].to_numpy().T
    page.box(0, 99, 0, 99)
    page.box(-99, 0, -99, 0, add=True)
    page.set("Colour by", "city_id")
    assert page.lit == rows_where(x * y > 0)
    assert len(page.figure["layout"]["shapes"]) == 2
    page.set("View", "lda")
    assert "was told" in page.words
    assert page.lit == rows_where(x * y > 0)
    assert not page.figure["layout"]["shapes"]
    page.set("View", "pca")
    page.box(0, 99, 0, 99)
    assert page.lit == rows_where((x > 0) & (y > 0))
    page.open("panel", "Region")
    page.press("Clear")
    assert (len(page.lit), page.figure["layout"]["shapes"]) == (600, [])


def test_a_box_leaves_out_the_levels_hidden_in_the_legend(page):
    page.set("Colour by", CATEGORY)
    [kept] = [trace for trace in page.legend if trace["meta"] == 1]
    hidden = [trace["meta"] for trace in page.legend if trace["meta"] != 1]
    everything = [[-99, -99], [99, -99], [99, 99], [-99, 99]]
    page.act({"hidden": hidden}, {"outline": everything, "add": False})
    found = pd.read_csv(page.download("Download these rows"))
    wanted = SHOPS[SHOPS[CATEGORY].astype(str) == kept["name"].removeprefix("category ")]
    assert found["merchant_id"].tolist() == wanted["merchant_id"].tolist()
    page.set("Colour by", "city_id")
    assert all(trace["visible"] is True for trace in page.legend)


@pytest.mark.parametrize("hides_first", [True, False])
@pytest.mark.parametrize("how", ["box", "filter"])
def test_the_region_is_the_lit_rows_in_whatever_order_they_were_chosen(page, how, hides_first):
    page.set("Colour by", "most_recent_sales_range")
    hide = {"hidden": [next(each["meta"] for each in page.legend if each["name"].endswith("C"))]}
    if hides_first:
        page.act(hide)
    if how == "box":
        page.box(0, 99, -99, 99)
        chosen = page.places()["x"] > 0
    else:
        page.set("Filter on", ["category_4"])
        page.set("category_4 is any of", ["N"])
        chosen = SHOPS["category_4"] == "N"
    if not hides_first:
        page.act(hide)
    page.open("panel", "Region")
    wanted = chosen & (SHOPS["most_recent_sales_range"] != "C")
    assert page.lit == rows_where(wanted)
    found = pd.read_parquet(page.download("As Parquet"))
    assert found["merchant_id"].tolist() == SHOPS["merchant_id"][wanted].tolist()


def test_a_region_in_parquet_is_exact(add_run, refresh, film_model):
    add_run(FILMS.assign(phone="+44 20"), film_model, FILM_ROLES)
    page = refresh()
    page.box(-99, 99, -99, 99)
    assert set(pd.read_parquet(page.download("As Parquet"))["phone"]) == {"+44 20"}


def test_choices_that_no_row_meets_get_a_sentence(film_page, workspace, refresh):
    film_page.set("Filter on", ["y"])
    film_page.set("y from", 9.0)
    assert "No row is left" in film_page.words
    film_page.set("y to", 1.0)
    assert 'The filter on "y" ends before it starts' in film_page.words
    [entry] = workspace.entries("train")
    workspace.remember(f"explore.{entry.job}", {"colour": "shelf", "picked": {"shelf": ["attic"]}})
    assert '"shelf" has no level "attic"' in refresh().words


def test_the_only_row_can_be_edited(add_run, refresh, model):
    add_run(SHOPS[:1], model)
    page = refresh(row="0")
    assert "only row" in page.words
    page.open("panel", "What if")
    page.set("Columns to edit", ["numerical_1"])
    page.open("panel", "What if")
    page.set("numerical_1", "99")
    page.open("panel", "What if")
    assert "It moves" in page.words
    page.press("Zoom to it")


def test_a_small_map_enlarges_and_its_colour_carries_to_other_pages(page, open_page):
    small = page.other_figures
    assert {trace["type"] for each in small for trace in each["data"]} == {"scatter"}
    name, before = page.app.button("enlarge.2").label, page.widget("Colour by").value
    page.press(name)
    assert page.widget("Colour by").value == name != before
    training = open_page("train")
    assert training.selectbox("colour").value == name
    training.selectbox("colour").select("state_id").run()
    page.app.run()
    assert page.widget("Colour by").value == "state_id"


def test_the_user_chooses_what_names_a_row(page):
    page.set("Name a row by", "city_id")
    hover = page.figure["hover"]
    row = SHOPS.iloc[hover["rows"][0]]
    assert hover["names"][0] == f"{row['city_id']} ({row['merchant_id']})"


def test_a_click_on_a_level_lists_its_nearest_and_the_download_has_their_means(
    page, refresh, vectors
):
    page = refresh(by=CATEGORY)
    assert page.widget("Colour by").value == "subsector_id"
    page.act({"row": 0})
    assert f"category {SHOPS[CATEGORY].mode()[0]} has" in page.words
    assert page.words.count("similarity") == 5
    found = pd.read_parquet(page.download("Levels as Parquet")).set_index(CATEGORY)
    means = pd.DataFrame(vectors[:600]).groupby(SHOPS[CATEGORY].astype(str)).mean()
    np.testing.assert_allclose(found.drop(columns="rows"), means.loc[found.index], atol=1e-4)


def test_grouping_trains_again_and_says_what_it_cost(workspace, refresh):
    workspace.upload("main", "shops.csv", SHOPS.to_csv(index=False).encode())
    first = workspace.train(workspace.table_ref(), VAESettings(epochs=5, latent_size=2))
    wait_for(lambda: not workspace.status(first).is_live)
    page = refresh(colour=CATEGORY)
    page.press("Group by this column")
    finish(page, workspace, "train")
    assert page.widget("Run").value != first.job
    assert f"{CATEGORY} ×3" in page.widget("Run").options[0]
    assert "The other columns went from" in page.words


def test_an_action_counts_once_and_only_on_its_own_map(page):
    page.act({"row": 5})
    page.act({"row": 6, "number": 1}, {"row": 7, "map": "another"})
    assert page.trace("chosen row")["customdata"] == [5]


def test_filters_on_every_kind_of_column(film_page):
    page, wanted = film_page, pd.Series(True, FILMS.index)
    page.set("Filter on", ["genres", "shelf", "y", "seen", "title"])
    for label, value, holds in [
        ("genres is any of", ["Drama", "Action"], FILMS["genres"].str.contains("Drama|Action")),
        ("shelf is any of", ["other", "top"], FILMS["shelf"] != "low"),
        ("y from", -0.5, FILMS["y"] >= -0.5),
        ("seen to", date(2020, 4, 1), FILMS["seen"] < "2020-04-02"),
        ("title contains", "amelie", FILMS["title"].str.contains("Amélie")),
    ]:
        page.set(label, value)
        wanted &= holds
        assert page.lit == rows_where(wanted) != set()
    found = pd.read_csv(page.download("Download these rows"))
    pd.testing.assert_frame_equal(found, FILMS[wanted].reset_index(drop=True))


def test_choices_are_kept_per_run(page, workspace, add_run, refresh, film_model):
    def shown(page):
        return page.data["figure"], page.data["camera"], page.widget("Colour by").options[:2]

    [first] = workspace.entries("train")
    page.box(0, 99, -99, 99)
    page.widget("Name").set_value("East")
    page.press("Keep")
    page.set("Colour by", REGIONS)
    page.set("Filter on", ["category_4"])
    page.set("category_4 is any of", ["N"])
    page.act({"row": 9}, {"window": [-1, 2, -1, 1]}, {"camera": {"eye": {"x": 1, "y": 2, "z": 0}}})
    before = shown(page)
    assert page.window == [-1, 2, -1, 1]
    assert page.trace("East")["customdata"]
    assert shown(refresh()) == before

    add_run(FILMS, film_model, FILM_ROLES)
    page.act({"pixels": page.data["pixels"]})
    assert shown(page) == before  # a run that ends meanwhile does not take over
    assert "Run 2 is ready too" in page.words
    assert shown(refresh(**page.app.query_params)) == before  # nor at a reload
    page.set("Run", workspace.entries("train")[0].job)
    assert (len(page.lit), page.trace("chosen row")) == (len(FILMS), None)
    page.set("Run", first.job)
    assert shown(page) == before


def keep_region(page, name, *box):
    page.box(*box)
    page.widget("Name").set_value(name)
    page.press("Keep")


def test_two_tabs_keep_their_own_views_and_lose_no_region(page, refresh):
    second = refresh()
    keep_region(page, "East", 0, 99, -99, 99)
    second.act({"window": [-1, 2, -1, 1]})
    page.act({"row": 3})
    assert page.window != second.window == [-1, 2, -1, 1]

    keep_region(page, "North", -99, 99, 0, 99)
    keep_region(second, "West", -99, 0, -99, 99)
    second.box(-99, 99, -99, 0)
    keep_region(page, "Taken", -1, 1, -1, 1)
    second.widget("Name").set_value("Taken")
    second.press("Keep")
    assert "A region has this name already" in second.words

    reloaded = refresh()
    reloaded.open("panel", "Region")
    assert all(f"{name} :gray[" in reloaded.words for name in ("East", "North", "West", "Taken"))
    assert (reloaded.window, reloaded.trace("chosen row")["customdata"]) == (second.window, [3])


@pytest.mark.parametrize("name_by_then", ["", "East"])
def test_a_double_click_on_keep_keeps_once(page, name_by_then):
    keep_region(page, "East", 0, 99, -99, 99)
    page.widget("Name").set_value(name_by_then)
    page.press("Keep")
    assert not page.app.error
    assert page.words.count("East") == 1


def test_a_date_before_1970_filters_without_the_systems_timestamps(film_page, workspace):
    film_page.set("Filter on", ["seen"])
    film_page.set("seen from", date(1912, 4, 15))
    assert film_page.widget("seen from").value == date(1912, 4, 15)
    assert len(film_page.lit) == len(FILMS)
    assert not [
        path for path in ROOT.glob("catlab/**/*.py") if "fromtimestamp" in path.read_text("utf-8")
    ]


def test_labels_hold_no_escapes_and_downloads_name_the_table_and_run(page):
    page.set("Filter on", ["city_id", "avg_sales_lag3"])
    labels = [each.label for kind in ("multiselect", "number_input") for each in page.app.get(kind)]
    assert {"city_id is any of", "avg_sales_lag3 from"} <= set(labels)
    page.open("export")
    assert page.download("Embedding as CSV").read().startswith(codecs.BOM_UTF8 + b"merchant_id,")
    assert "table_run_1_embedding.csv" in page.file_names
    assert all(name.startswith("table_run_1_") for name in page.file_names)


def test_search_chooses_again_after_a_click_and_can_zoom(page, vectors):
    whole = page.window
    page.search(SHOPS["merchant_id"][123])
    page.act({"row": 4})
    page.press("Find")
    nearest = np.argsort(cdist(vectors[[123]], vectors)[0])[:11]
    assert page.trace("neighbours")["customdata"] == nearest[1:].tolist()
    assert page.table("distance")["merchant_id"].tolist() == SHOPS["merchant_id"][nearest].tolist()
    assert page.window == whole
    page.press("Zoom to it")
    (left, right, bottom, top), chosen = page.window, page.trace("chosen row")
    assert left < chosen["x"][0] < right < left + 0.7 * (whole[1] - whole[0])
    assert bottom < chosen["y"][0] < top
    page.search("nothing like it")
    assert "No row contains" in page.words


def test_tags_and_titles(film_page):
    page = film_page
    assert {trace["name"] for trace in page.legend} == {"Action", "Comedy", "Drama", "Horror"}
    assert FILMS["genres"][page.trace("Drama")["customdata"]].str.contains("Drama").all()
    page.search("amelie horror")
    wanted = FILMS["title"].str.contains("Amélie") & FILMS["genres"].str.contains("Horror")
    assert set(page.trace("matches")["customdata"]) == rows_where(wanted)
    [row], hover = page.trace("chosen row")["customdata"], page.figure["hover"]
    at, line = hover["rows"].index(row), hover["lines"][0]
    assert (hover["names"][at], line["title"]) == (FILMS["title"][row], "genres")
    assert line["values"][line["picks"][at]] == FILMS["genres"][row]
    share = FILMS["genres"][page.trace("neighbours")["customdata"]].str.contains("Horror").mean()
    assert page.table("all rows").set_index("value")["neighbours"]["Horror"] == share

    before = page.trace("neighbours")["customdata"]
    page.open("panel", "What if")
    page.set("genres", "Drama|Action|Comedy")
    assert page.trace("neighbours")["customdata"] != before
    page.press("Select all")
    assert page.lit == rows_where(wanted)
    page.press("Clear")
    page.set("Colour by", "title")
    assert set(page.trace("river")["customdata"]) == rows_where(
        FILMS["title"].str.contains("River")
    )


def test_pca_shows_while_t_sne_forms_and_a_stopped_one_is_usable(page, workspace, monkeypatch):
    def until_stopped(vectors, plan, watch):
        # As if the server's vectors were rounded otherwise, so that it finds other duplicates.
        monkeypatch.setattr(
            "catlab.maps.tsne.plan_tsne", lambda *_: replace(plan, rows=plan.rows[3:])
        )
        while True:
            watch(0.5, vectors[plan.rows, :2])
            time.sleep(0.05)

    monkeypatch.setattr("catlab.maps.jobs.fit_tsne", until_stopped)
    page.set("Exaggeration", 4.0)
    [job] = workspace.entries("tsne")
    assert workspace.spec(job, TSNEJob).settings.exaggeration == 4
    wait_for(lambda: workspace.progress(job))
    page.app.run()
    forming = page.other_figures[-4]
    assert len(forming["data"]) == len(page.legend)
    assert "PCA, coloured by" in page.words
    page.press("Stop")
    finish(page, workspace, "tsne")
    assert "t-SNE was stopped early" in page.words
    assert "t-SNE, coloured by" in page.words


def test_what_if_moves_a_row_on_t_sne(page, workspace):
    page.set("View", "tsne")
    finish(page, workspace, "tsne")
    places = page.places()[["x", "y"]].to_numpy()

    page.act({"row": 3})
    before = page.trace("neighbours")["customdata"]
    far = SHOPS.astype("str").iloc[cdist(places[[3]], places).argmax()]
    names = [CATEGORY, "subsector_id", "city_id", "state_id", "most_recent_sales_range"]
    names += [name for name in SHOPS if name.startswith(("avg_", "numerical_"))]
    page.open("panel", "What if")
    page.set("Columns to edit", names)
    for name in names:
        page.open("panel", "What if")
        page.set(name, far[name])
    for panel in ("Neighbours", "Region", "What if"):
        page.open("panel", panel)
    rings, cross = page.trace("neighbours")["customdata"], page.trace("what if")
    apart = cdist([[cross["x"][0], cross["y"][0]]], places)[0]
    assert rings != before
    assert apart[rings].min() < apart[3] / 2
    assert page.widget(CATEGORY).value == far[CATEGORY]
    for panel in ("Neighbours", "What if"):
        page.open("panel", panel)
        assert page.table("distance")["merchant_id"][1:].tolist() == list(
            SHOPS["merchant_id"][rings]
        )
        assert page.table("distance")[CATEGORY][0] == far[CATEGORY]
    page.press("Reset")
    assert (page.trace("neighbours")["customdata"], page.trace("what if")) == (before, None)
    assert page.widget(CATEGORY).value == str(SHOPS[CATEGORY][3])


def test_a_table_too_small_for_t_sne_opens_on_pca(add_run, refresh, model, workspace):
    workspace.remember(f"explore.{add_run(SHOPS[:3], model).job}", {"view": "tsne"})
    page = refresh()
    assert "t-SNE needs at least 4 different rows" in page.words
    assert len(page.lit) == 3
    page.set("View", "lda")
    assert "two of its groups need" in page.words
    assert not page.app.error


def test_exports_keep_the_users_names_and_types(film_page):
    page = film_page
    page.set("View", "pca3")
    found = page.places()
    assert list(found) == [*FILMS, "map_x", "map_y", "map_z"]
    assert found["y"].tolist() == FILMS["y"].tolist()
    assert found["seen"].dtype.kind == "M"
    drama = page.trace("Drama")
    np.testing.assert_allclose(found["map_z"][drama["customdata"]], drama["z"], atol=1e-6)
    page.set("Colour by", "shelf")
    page.set("Colour only these", ["other"])
    assert [trace["name"] for trace in page.legend] == ["<i>all others</i>", "other"]
    assert set(page.trace("other")["customdata"]) == rows_where(FILMS["shelf"] == "other")


def test_segments_are_kept_named_and_usable(page, workspace, refresh):
    page.open("panel", "Segments")
    page.press("Find segments")
    finish(page, workspace, "segments")
    page.open("panel", "Segments")
    page.set("How many", 12)
    finish(page, workspace, "segments")

    page = refresh()
    page.open("panel", "Segments")
    assert page.widget("How many").value == 12
    assert len({trace["name"] for trace in page.legend}) == 12
    page.app.text_input("segment.2.name").set_value("Corner shops").run()
    page.set("Filter on", [SEGMENTS])
    page.set("Segments is any of", ["2"])

    page = refresh()
    page.open("panel", "Segments")
    found = pd.read_csv(page.download("Each row's segment"))
    assert set(found["name"][found["segment"] == 2]) == {"Corner shops"}
    assert page.lit == set(page.trace("2. Corner shops")["customdata"])
    assert page.lit == rows_where(found["segment"] == 2)
    assert b"Corner shops" in page.download("Report").read()


def test_segment_names_last_for_that_many_segments(page, workspace):
    def ask_for(number):
        page.open("panel", "Segments")
        page.set("How many", number)
        finish(page, workspace, "segments")
        return [trace["name"] for trace in page.legend]

    page.open("panel", "Segments")
    page.press("Find segments")
    finish(page, workspace, "segments")
    suggested = len(page.legend)
    page.open("panel", "Segments")
    page.set("Name", "Mine")
    for number, is_named in [(suggested, True), (suggested + 1, False), (0, True)]:
        assert any(name.endswith("Mine") for name in ask_for(number)) == is_named
