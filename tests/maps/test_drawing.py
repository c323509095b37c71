import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from sklearn.datasets import make_blobs

from catlab.maps.charts import Overlay, hover_facts, map_figure, small_map
from catlab.maps.colours import group_names
from catlab.maps.detail import MAX_POINTS, Window, drawn_rows
from catlab.table.columns.colours import OTHER, Groups
from catlab.table.columns.facets import LevelFacet
from tests.support import read

RNG = np.random.default_rng(0)


def test_zooming_in_draws_the_rows_that_the_sample_left_out():
    places, entries = RNG.random((100_000, 2)), np.zeros(100_000, int)
    earlier = []
    for side in (1, 0.5, 0.3):
        in_view = Window(0, side, 0, side).holds(places)
        rows = drawn_rows(in_view, entries)
        assert {row for row in earlier if in_view[row]} <= set(rows)
        assert in_view[rows].sum() == min(in_view.sum(), MAX_POINTS)
        earlier = rows
    assert in_view.sum() < MAX_POINTS


def test_a_picked_level_and_a_small_region_are_drawn_however_rare():
    entries, marked = np.full(300_000, OTHER), np.zeros(300_000, bool)
    entries[[5, 299_998]], marked[77] = 0, True
    assert {5, 77, 299_998} <= set(drawn_rows(np.ones(300_000, bool), entries, marked))
    entries[:100_000], marked = 0, np.arange(300_000) >= 100_000
    assert 299_998 in drawn_rows(np.ones(300_000, bool), entries, marked)


def test_groups_are_named_where_they_are_and_mixed_ones_are_not():
    centres = [(x, y) for x in range(4) for y in range(3)]
    places, blob = make_blobs(2_000, centers=centres, cluster_std=0.08, random_state=0)
    names = [f"level {number}" for number in range(12)]
    figure = map_figure(places, Groups("c", blob, names), None, Overlay())
    labels = {each["text"]: (each["x"], each["y"]) for each in figure["layout"]["annotations"]}
    np.testing.assert_allclose([labels[f"<b>{name}</b>"] for name in names], centres, atol=0.3)
    assert len({each["bordercolor"] for each in figure["layout"]["annotations"]}) == 12
    mixed = map_figure(places, Groups("c", RNG.permutation(blob), names), None, Overlay())
    assert len(mixed["layout"]["annotations"]) <= 2


LEVELS = np.repeat([f"level {number}" for number in range(20)], range(21, 1, -1))


def legend(picked=(), **overlay):
    colours = LevelFacet.of("c", pd.Categorical(LEVELS)).colours(picked)
    traces = map_figure(RNG.random((len(LEVELS), 2)), colours, None, Overlay(**overlay))["data"]
    return {each["name"]: each["marker"]["color"] for each in traces if each["showlegend"]}


def test_the_ten_largest_levels_are_coloured_and_counted_over_the_grey_rest():
    largest = [f"level {number} ({21 - number})" for number in range(10)]
    assert list(legend()) == ["<i>all others</i> (65)", *largest]
    assert len(set(legend().values())) == 11
    assert legend(window=Window(0, 0.01, 0, 0.01)) == legend()
    assert list(legend(marked=LEVELS == "level 1", hidden=[2])) == largest[1:3]


def test_a_level_keeps_its_colour_and_shares_it_with_no_other():
    usual = legend()["level 4 (17)"]
    assert legend(marked=LEVELS == "level 4") == {"level 4 (17)": usual}
    picked = legend([f"level {number}" for number in (*range(19, 9, -1), 4, 9)])
    assert picked["level 4 (17)"] == usual
    assert len(set(picked.values())) == len(picked) == 13


def test_long_levels_that_begin_alike_stay_apart():
    ends = ["Internal Medicine", "Internal Medicine|Cardiology", "Family Medicine", "Surgery"]
    names = [f"Allopathic & Osteopathic Physicians|{end}" for end in ends]
    names += ["x" * 50 + digit + "y" * 50 for digit in "12"]
    short = group_names(Groups("c", np.arange(6), names))
    assert len(set(short)) == 6
    assert max(map(len, short)) <= 30
    assert short[2].endswith("Family Medicine")


def test_hover_facts_hold_each_value_once_and_short():
    table = read(f"c,k\n{'x' * 99},1\n,1\n{'x' * 99},1\n")
    facts = hover_facts(table, np.array([2, 1, 0]), table.facet("c").colours())
    assert facts["names"] == ["row 2", "row 1", "row 0"]
    assert facts["lines"][0] == {"title": "c", "values": [None, "x" * 59 + "…"], "picks": [1, 0, 1]}


@pytest.mark.parametrize("axes", [2, 3])
@pytest.mark.parametrize("name", ["city_id", "category_2", "avg_sales_lag3", "merchant_id"])
def test_plotly_accepts_the_figures_and_each_row_is_drawn_once(merchants, vectors, name, axes):
    places, colours = vectors[:, :axes], merchants.facet(name).colours()
    marked, outline = places[:, 0] > 0, [[0, 0], [1, 0], [1, 1]]
    overlay = Overlay(None, 800, (), marked, [outline], 3, [4, 5], [6], places[7])
    figure = map_figure(places, colours, merchants, overlay)
    go.Figure(figure)
    assert {each.type for each in go.Figure(small_map(places[:, :2], colours)).data} == {"scatter"}
    coloured = [row for each in figure["data"] if "meta" in each for row in each["customdata"]]
    assert sorted(coloured) == np.flatnonzero(marked).tolist()
    assert figure["data"][0]["customdata"] == np.flatnonzero(~marked).tolist()
