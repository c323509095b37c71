import numpy as np
import plotly.graph_objects as go
import pytest
from sklearn.datasets import make_blobs

from catlab.maps.charts import Overlay, forming_map, hover_facts, map_figure
from catlab.maps.detail import MAX_POINTS, Window, drawn_rows
from catlab.table.columns.colours import OTHER, Groups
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
    centres = [(x, y) for x in range(5) for y in range(4)]
    places, blob = make_blobs(2_000, centers=centres, cluster_std=0.08, random_state=0)
    names = [f"level {number}" for number in range(20)]
    figure = map_figure(places, Groups("c", blob, names), None, Overlay())
    labels = {each["text"]: (each["x"], each["y"]) for each in figure["layout"]["annotations"]}
    np.testing.assert_allclose([labels[f"<b>{name}</b>"] for name in names], centres, atol=0.3)
    assert len({each["bordercolor"] for each in figure["layout"]["annotations"]}) == 20
    mixed = map_figure(places, Groups("c", RNG.permutation(blob), names), None, Overlay())
    assert len(mixed["layout"]["annotations"]) <= 2


def test_the_legend_lists_the_levels_that_pass_a_filter():
    codes = np.arange(40) % 20
    colours = Groups("c", np.where(codes == 19, OTHER, codes), [f"level {n}" for n in range(19)])

    def legend(**overlay):
        traces = map_figure(RNG.random((40, 2)), colours, None, Overlay(**overlay))["data"]
        return [each["name"] for each in traces if each["showlegend"]]

    passing = np.isin(codes, [1, 4, 15, 16])
    assert legend(marked=passing) == ["<i>2 smaller levels</i>", "level 1", "level 4"]
    assert legend(marked=codes == 1, hidden=[2]) == ["level 1", "level 2"]
    assert len(legend(window=Window(0, 0.01, 0, 0.01))) == 14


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
    go.Figure(forming_map(places[:, :2], np.arange(len(places)), colours, 200))
    coloured = [row for each in figure["data"] if "meta" in each for row in each["customdata"]]
    assert sorted(coloured) == np.flatnonzero(marked).tolist()
    assert figure["data"][0]["customdata"] == np.flatnonzero(~marked).tolist()
