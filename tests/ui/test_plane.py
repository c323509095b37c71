"""The latent plane on Explore and Decode, as the browser is sent it."""

import json

import numpy as np
import pytest
from plotly.colors import hex_to_rgb

from catlab.maps.colours import group_name
from catlab.table.reading import load_table
from catlab.vae.saving import dump_model
from catlab.vae.settings import VAESettings
from catlab.vae.training.loop import train
from catlab.workspace.examples import EXAMPLES
from catlab.workspace.runs import Run
from tests.ui.map_page import MapPage

PENGUINS = EXAMPLES["penguins"].frame
TABLE = load_table(PENGUINS)


@pytest.fixture(scope="module")
def flat_model():
    """The standard preset stretches its embedding's axes, which the plane must undo."""
    return train(TABLE, VAESettings(latent_size=2, epochs=10))[0]


@pytest.fixture
def run(workspace, flat_model):
    workspace.choose_example("penguins")
    entry = workspace.apply_model(workspace.table_ref(), dump_model(flat_model))
    return Run(workspace.store, entry.job)


@pytest.fixture
def explore(run, open_page, monkeypatch):
    return lambda **link: MapPage(open_page("explore", **link), monkeypatch)


def shape_named(page, name):
    [shape] = [each for each in page.figure["layout"]["shapes"] if each.get("name") == name]
    corners = np.array([[shape["x0"], shape["y0"]], [shape["x1"], shape["y1"]]])
    return corners.mean(axis=0), np.ptp(corners, axis=0) / 2


def test_it_opens_on_the_plane_with_each_level_painted_in_its_points_colour(explore):
    page = explore()
    assert "Latent plane, coloured by species" in page.words
    assert "merchant" not in page.words
    [weights] = [
        each.proto for each in page.app.get("bidi_component") if "steps" in each.proto.json
    ]
    columns = json.loads(json.loads(weights.json)["steps"])["columns"]
    [levels] = [each["texts"] for each in columns if each["name"] == "species"]
    painted = dict(zip(levels, page.figure["paint"]["colours"], strict=True))
    for trace in page.legend:
        assert tuple(painted[trace["name"]]) == hex_to_rgb(trace["marker"]["color"])


def test_a_chosen_row_shows_its_posterior_and_reconstruction(explore, flat_model):
    page, batch = explore(), flat_model.inputs.encode(TABLE)
    page.act({"row": 200})
    centre, radii = shape_named(page, "σ")
    assert centre == pytest.approx(flat_model.mean(batch)[200], abs=1e-5)
    assert radii**2 == pytest.approx(np.exp(flat_model.log_variance(batch)[200]), rel=1e-3)
    assert [page.trace("chosen row")[axis][0] for axis in "xy"] == pytest.approx(centre, abs=1e-5)
    assert "of 3 levels came back" in page.words


def test_an_interpolation_is_a_straight_line_by_clicks_or_by_a_link(explore, flat_model):
    page, mu = explore(), flat_model.mean(flat_model.inputs.encode(TABLE))
    page.act({"row": 0})
    page.press("Interpolate from this row")
    page.act({"row": 300})
    linked = explore(**{"from": "5", "row": "160", "colour": "island"})
    for each, ends in [(page, [0, 300]), (linked, [5, 160])]:
        path = np.transpose([each.trace("path")[axis] for axis in "xy"])
        np.testing.assert_allclose(path, np.linspace(*mu[ends], len(path)), atol=1e-5)
    assert linked.figure["paint"]["column"] == "island"
    assert set(linked.app.query_params) == {"run"}


def test_a_bad_link_says_why_and_still_shows_the_plane(explore):
    page = explore(colour="height", row="999", view="pca3")
    for words in ('"height" is not one of', "numbered from 0 to 343", "Latent plane, coloured"):
        assert words in page.words


@pytest.mark.parametrize(
    ("column", "level", "name"),
    [
        ("merchant_category_id", "307", "category 307"),
        ("Zip Code", "02139", "Zip 02139"),
        ("grade", "B", "grade: B"),
        ("paid", "1", "paid: 1"),
        ("city_id", "Bergen", "Bergen"),
    ],
)
def test_no_group_is_called_by_a_bare_code(column, level, name):
    assert group_name(column, level) == name
