import itertools

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from scipy.spatial import Delaunay
from scipy.spatial.distance import cdist

from benchmarks.server import wait_for
from catlab.tables.example import synthetic_merchants
from tests.browser.visitor import MAP, Visitor

SHOPS = synthetic_merchants(14_000).drop_duplicates("merchant_id", ignore_index=True)


@pytest.fixture(scope="module")
def address(browser, server):
    """Of a map with more rows than points."""
    with browser.new_page() as page:
        visitor = Visitor(page, f"{server.url}/data")
        visitor.upload(SHOPS.to_csv(index=False).encode())
        visitor.sees(f"{len(SHOPS):,} rows")
        visitor.train()
        return page.url.replace("/train", "/explore")


@pytest.fixture
def visitor(visit, address):
    visitor = visit(address)
    visitor.sees(f"Showing 10,000 of {len(SHOPS):,} rows")
    return visitor


def test_a_lasso_on_the_third_colour_group_gives_the_right_source_rows(visitor):
    visitor.press("Export", "tab")
    everything = pd.read_parquet(visitor.download("Rows with PCA x and y")[1])
    visitor.press("Lasso", "radio")
    third = [trace for trace in visitor.traces() if trace["name"] != "other"][2]
    assert set(SHOPS["merchant_category_id"][third["rows"]].astype(str)) == {third["name"]}

    mouse = visitor.page.mouse
    centre = np.round(visitor.pixel_of(np.median(third["x"]), np.median(third["y"])))
    corners = centre + np.array([(-90, -40), (80, -60), (100, 50), (-50, 70)])
    mouse.move(*corners[0])
    mouse.down()
    for corner in corners[1:]:
        mouse.move(*corner)
        visitor.page.wait_for_timeout(150)
    mouse.up()
    visitor.sees("The region holds")
    found = pd.read_csv(visitor.download("Download these rows")[1])

    origin, unit = np.array(visitor.pixel_of(0, 0)), np.array(visitor.pixel_of(1, 1))
    pixels = origin + everything[["x", "y"]].to_numpy() * (unit - origin)
    surely, possibly = (
        set(
            SHOPS["merchant_id"][
                Delaunay(centre + (corners - centre) * scale).find_simplex(pixels) >= 0
            ]
        )
        for scale in (0.97, 1.03)
    )
    drawn = set(SHOPS["merchant_id"][[row for trace in visitor.traces() for row in trace["rows"]]])
    assert surely <= set(found["merchant_id"]) <= possibly
    assert surely - drawn
    assert surely & set(SHOPS["merchant_id"][third["rows"]])
    source = SHOPS[SHOPS["merchant_id"].isin(found["merchant_id"])].reset_index(drop=True)
    pd.testing.assert_frame_equal(found, source, check_dtype=False)


def test_search_click_and_what_if(visitor):
    def ringed():
        return next(
            (each["rows"] for each in visitor.traces() if each["name"] == "neighbours"), None
        )

    visitor.press("Export", "tab")
    vectors = pd.read_parquet(visitor.download("Embedding as Parquet")[1]).iloc[:, 1:].to_numpy()
    visitor.press("Neighbours", "tab")
    visitor.type("Search by", SHOPS["merchant_id"][123])
    assert wait_for(ringed) == np.argsort(cdist(vectors[[123]], vectors)[0])[1:11].tolist()

    points = pd.concat(pd.DataFrame(trace) for trace in visitor.traces() if trace["rows"])
    top = points.sort_values("y").iloc[-1]
    visitor.page.mouse.move(*visitor.pixel_of(top["x"], top["y"]), steps=3)
    hovered = visitor.page.locator(".hovertext tspan").first.text_content()
    visitor.page.mouse.down()
    visitor.page.mouse.up()
    visitor.sees(f"Chosen: merchant_id {hovered}")

    visitor.press("What if", "tab")
    visitor.type("city", "Atlantis")
    visitor.sees('a new level, such as "Atlantis"')
    expect(visitor.page.locator(f"{MAP} .legendtext").last).to_have_text("what if")


def test_twenty_recolourings_leave_no_blank_chart(visitor):
    names = itertools.cycle(["subsector_id", "city_id", "merchant_category_id"])
    for name in itertools.islice(names, 20):
        visitor.press(name)
        visitor.sees(f"coloured by {name}")
        commonest = str(SHOPS[name].value_counts().index[0])
        expect(visitor.page.locator(f"{MAP} .legendtext").nth(1)).to_have_text(commonest)
        assert wait_for(lambda: visitor.coloured_pixels() > 2_000, 20)


def test_clusters_a_stopped_map_and_two_runs(visitor):
    visitor.press("Clusters", "tab")
    visitor.press("Find clusters and colour by them")
    visitor.sees("coloured by cluster")
    clusters = pd.read_csv(visitor.download("Download each row's cluster")[1])
    assert (len(clusters), clusters["cluster"].nunique()) == (len(SHOPS), 6)

    visitor.press("t-SNE", "radio")
    expect(visitor.page.locator(".st-key-forming canvas")).to_be_visible()
    visitor.press("Stop")
    visitor.sees("this map is unfinished")
    visitor.sees("Fitted on 10,000 of")

    visitor.press("PCA 3-D", "radio")
    visitor.sees("These 3 axes explain")
    visitor.press("PCA", "radio")
    visitor.press("Two runs", "tab")
    visitor.press("Train classic on the same table")
    visitor.sees("Training: epoch")
    visitor.press("Stop")
    visitor.sees("Each loss has its own axis")
    expect(visitor.page.locator('[class*="st-key-loss"]')).to_have_count(2)
