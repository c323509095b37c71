import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from catlab.maps.columns import ColumnSample, nearest_points, what_it_shows
from catlab.maps.lookup import row_names
from catlab.maps.projections import pca_map
from catlab.table.reading import load_table

RNG = np.random.default_rng(0)
KIND = RNG.integers(8, size=400)
PLACES = np.c_[10 * KIND, np.zeros(400)] + RNG.normal(size=(400, 2))
FRAME = pd.DataFrame(
    {
        "noise": RNG.choice(list("abcde"), 400),
        "half": np.where(KIND < 4, "west", "east"),
        "kind": [f"kind {each}" for each in KIND],
        "height": PLACES[:, 1],
    }
)
TABLE = load_table(FRAME)


def sentence(name):
    return what_it_shows(name, TABLE.facet(name), np.arange(400), *nearest_points(PLACES))


def test_many_levels_kept_apart_show_more_than_two_and_noise_shows_least():
    sample = ColumnSample.of(TABLE)
    best = sample.best_shown(PLACES)
    assert (best[0], best[-1]) == ("kind", "noise")
    assert sample.best_shown(PLACES, expected="noise")[0] == "kind"


@pytest.mark.parametrize("name", ["kind", "noise"])
def test_the_sentence_has_the_share_of_the_ten_nearest_points(name):
    cells, near = FRAME[name].to_numpy(), cdist(PLACES, PLACES).argsort()[:, 1:11]
    same, chance = (cells[near] == cells[:, None]).mean(), (cells == cells[:, None]).mean()
    assert f"{same:.0%} of a row's nearest points" in sentence(name)
    assert f"By chance it would be {chance:.0%}" in sentence(name)
    assert ("does not show" in sentence(name)) == (name == "noise")


def test_principal_axes_are_named_after_the_columns_that_drive_them():
    across, up = pca_map(PLACES, 2, ColumnSample.of(TABLE)).axes
    assert across == "kind and half (100% of the variance)"
    assert up.startswith("height (")


def test_a_row_is_named_by_words_rather_than_by_a_number():
    cars = pd.DataFrame({"id": range(1, 61), "model": [f"model {n % 20}" for n in range(60)]})
    table = load_table(cars, roles={"id": "id", "model": "categorical"})
    assert row_names(table, np.array([23])) == ["model 3 (24)"]
    assert row_names(table, np.array([23]), "id") == ["24"]
    assert row_names(TABLE, np.array([23])) == ["row 23"]
