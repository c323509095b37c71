"""A saved model gives a row one answer, and says what was new to it."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from catlab.errors import CatlabError
from catlab.table.reading import load_table
from catlab.table.synthetic import synthetic_merchants
from catlab.vae.inputs import fit_inputs
from catlab.vae.saving import dump_model, load_model
from catlab.vae.settings import VAESettings
from catlab.vae.training.loop import train
from tests.support import read

# In each column, some cells alone would be read otherwise than they are among the rest.
CELLS = {
    "grade": ["1", "2", "NA", "A"],
    "zone_code": ["1", "2", "NA", "3", "2.0"],
    "price": ["1.234", "10,5", "2.500", "", "7", "1.250,75", "3"],
    "day": ["01/02/2024", "12/31/2023", "03/04/2024"],
    "lap": ["12:30", "01:02:03", "45:10", "00:29:20", "9:59", "0:10:00"],
    "kit": ["a;b", "b", "c, d", "a; c, d", ""],
    "name": ["Blue Moon Cafe", "blue moon", "Red Lion", "1", "NA", "", "Lion Rouge", "Luna"],
    "region": ["Midwest", "South", "mid-west", "South", "Midwest", "Midwest", "West"],
}
FRAME = pd.DataFrame({name: np.resize(cells, 400) for name, cells in CELLS.items()})
FRAME.loc[[3, 4], "region"] = ["Sout", "Atlantis"]
ROLES = {"price": "numeric", "lap": "numeric", "kit": "tags", "name": "text"}


def as_file(rows):
    return read(rows.to_csv(index=False), separator=",", header_row=1)


@pytest.fixture(scope="module")
def fitted():
    table = as_file(FRAME).with_roles(ROLES).with_merges({"region": {"mid-west": "Midwest"}})
    model, _ = train(table, VAESettings(epochs=2, latent_size=8))
    return load_model(dump_model(model)), model.embed(table)


def reported(inputs, frame):
    found = inputs.novelties(load_table(frame))
    return [(each.column, each.rows, each.what, each.example) for each in found]


@given(st.lists(st.integers(0, 40), min_size=1, max_size=5), st.permutations(list(CELLS)))
def test_any_rows_in_any_order_get_the_vectors_they_get_in_the_whole_table(fitted, rows, columns):
    model, vectors = fitted
    assert len({each.role for each in model.inputs.each}) == 5
    np.testing.assert_allclose(
        model.embed(as_file(FRAME.loc[rows, columns])), vectors[rows], atol=1e-5
    )


def test_merges_are_kept_with_the_model(fitted):
    rows = FRAME.loc[[0, 0]].assign(region=["mid-west", "Midwest"])
    assert reported(fitted[0].inputs, rows) == []
    np.testing.assert_array_equal(*fitted[0].inputs.encode(load_table(rows)).codes)


def test_headers_match_in_any_case_and_most_columns_are_needed(fitted):
    model, vectors = fitted
    shouted = as_file(FRAME.rename(columns=str.upper))
    np.testing.assert_array_equal(model.embed(shouted), vectors)
    assert model.inputs.novelties(shouted) == model.inputs.novelties(as_file(FRAME))
    with pytest.raises(CatlabError, match=r'only 3 of the model\'s 8 columns: it lacks "day"'):
        model.inputs.novelties(as_file(FRAME.iloc[:, :3]))


def test_each_kind_of_surprise_is_counted_with_an_example(fitted):
    rows = FRAME.loc[[0] * 4].assign(
        grade=["Z", "Z", "", "1"],
        price=["on request", "NA", "", "9.999"],
        day=["soon", "07/02/2024", "01/02/2024", "01/02/2024"],
        kit=["a;zip", "zip", "b", "zap;zip"],
        name=["ψψ", "", "Red", "Moon"],
        region=["Atlantis", "Sout", "MIDWESTERN", "Mars"],
    )
    assert reported(fitted[0].inputs, rows.drop(columns="lap")) == [
        ("grade", 2, "a new level", "Z"),
        ("price", 1, "an unreadable number", "on request"),
        ("price", 1, "a number beyond the range of training", "9.999"),
        ("day", 1, "an unreadable date", "soon"),
        ("day", 1, "a date beyond the range of training", "07/02/2024"),
        ("day", 1, "a new month", "07/02/2024"),
        ("lap", 4, "no value, as the table lacks it", ""),
        ("kit", 3, "a new tag", "zip"),
        ("name", 1, "a text unlike any in training", "ψψ"),
        ("region", 2, "another spelling of a level", ""),
        ("region", 1, "a new level", "Mars"),
        ("region", 1, "a level that was rare in training", "Atlantis"),
    ]


def test_without_room_for_the_rare_levels_it_claims_no_more_than_it_knows(monkeypatch):
    monkeypatch.setattr("catlab.vae.inputs.ROOM", 4)
    inputs = fit_inputs(load_table(FRAME[["region"]]), "standard")
    assert reported(inputs, pd.DataFrame({"region": ["Atlantis", "Mars", "Mars"]})) == [
        ("region", 3, "a level that is new or was rare in training", "Mars")
    ]


@pytest.mark.parametrize("copies", [7, 50, 4_099])
def test_equal_rows_have_equal_vectors(model, copies):
    shops = synthetic_merchants(600).iloc[[5] * copies + [6, 5]]
    vectors = model.embed(load_table(shops))
    assert np.unique(vectors, axis=0, return_counts=True)[1].tolist() in (
        [copies + 1, 1],
        [1, copies + 1],
    )
