import numpy as np
import pandas as pd
import pytest

from catlab.errors import CatlabError
from catlab.table.reading import load_table
from catlab.vae.architecture import long_run_notice
from catlab.vae.inputs import fit_inputs
from catlab.vae.settings import VAESettings
from tests.support import read, shared


def test_classic_fills_with_the_finite_mean_then_zeroes_inf_then_scales():
    table = read("x,c\n2.5,a\n,b\ninf,\n7.5,a\n-inf,a\n")
    inputs = fit_inputs(table, "classic")
    batch = inputs.encode(table)
    np.testing.assert_allclose(batch.numbers[:, 0], [1 / 3, 2 / 3, 0, 1, 0], atol=1e-7)
    assert batch.codes[:, 0].tolist() == [0, 2, 1, 0, 0]
    assert inputs.width == 4


def test_classic_width_on_the_real_sample():
    assert fit_inputs(load_table(shared("data/elo_merchants_sample.csv")), "classic").width == 513


def test_the_group_is_a_number_only_in_classic_and_the_id_is_never_an_input(merchants):
    classic, standard = fit_inputs(merchants, "classic"), fit_inputs(merchants, "standard")
    assert "merchant_group_id" in [each.column for each in classic.each if each.role == "numeric"]
    assert "merchant_group_id" in [each.column for each in standard.each if each.categories]
    assert "merchant_id" not in classic.columns + standard.columns


def test_ranks_survive_an_outlier():
    values = np.r_[np.random.default_rng(0).lognormal(size=999), 1e12]
    table = load_table(pd.DataFrame({"x": values}))
    scaled = fit_inputs(table, "standard").encode(table).numbers[:, 0]
    ranks = (pd.Series(values).rank(pct=True) - 0.5) * np.sqrt(12)
    np.testing.assert_allclose(scaled, ranks, atol=0.02)


def test_rare_and_new_levels_share_a_code():
    table = load_table(pd.DataFrame({"c": ["a"] * 600 + ["b"] * 398 + ["rare", "odd"]}))
    inputs = fit_inputs(table, "standard")
    assert inputs.encode(read("c,k\nb,1\nrare,1\nnew,1\na,1\n")).codes[:, 0].tolist() == [
        1,
        2,
        2,
        0,
    ]


def test_new_rows_are_read_with_the_training_tables_habits():
    table = read("day;price\n12/31/2023;1.234,5\n01/15/2024;10,5\n06/20/2024;5.000\n")
    inputs = fit_inputs(table, "classic")
    assert list(inputs.each[0].parts) == ["month", "weekday"]
    alone = inputs.encode(read("day,price\n01/02/2024,2.000\n"))
    clear = inputs.encode(read("day,price\n2024-01-02,2000\n"))
    np.testing.assert_array_equal(alone.numbers, clear.numbers)


def test_classic_refuses_a_wide_table_and_suggests_standard():
    table = load_table(pd.DataFrame({"code": [f"c{n % 4_001}" for n in range(9_000)]}))
    with pytest.raises(CatlabError, match=r"4,001 inputs.*4,000.*standard"):
        fit_inputs(table, "classic")
    assert fit_inputs(table, "standard").width <= 401


def test_only_a_long_run_is_announced(merchants):
    def notice(preset, rows):
        return long_run_notice(
            fit_inputs(merchants, preset), VAESettings(preset).for_table(rows, {}), rows
        )

    assert "long run" in notice("classic", 334_696)[0]
    assert notice("standard", 7_589) == []


@pytest.mark.parametrize(
    "bad",
    [{"epochs": 0}, {"epochs": 2.5}, {"kl_weight": float("nan")}, {"preset": "x"}, {"seed": None}],
)
def test_settings_keep_their_bounds(bad):
    with pytest.raises(CatlabError, match=r"must be|is not one of"):
        VAESettings(**bad)


@pytest.mark.parametrize("preset", ["standard", "classic", "masked"])
@pytest.mark.parametrize(
    "values",
    [
        [0.3, 0.1 + 0.2, 0.5],
        [1.5, *(1.5 + np.arange(1, 4) * 2.0**-52)],
        [-1.7e308, 0.5, 1.6e308, 1.7e308],
        [-1.7e308, 1.7e308],
        [0.0, 5e-324, 1e-323, 3e-323],
    ],
)
def test_numbers_that_are_nearly_equal_or_huge_keep_their_own_shares(values, preset):
    cells = pd.DataFrame({"x": [*map(repr, map(float, values)), None] * 6})
    table = load_table(cells, roles={"x": "numeric"})
    inputs = fit_inputs(table, preset)
    bins = inputs.each[0].quantiles
    assert bins.values == values
    assert bins.shares == pytest.approx([1 / len(values)] * len(values))
    scaled = inputs.encode(table).numbers[:, 0]
    assert np.isfinite(scaled).all()
    assert (np.diff(scaled[: len(values)]) >= 0).all()
    assert scaled[0] < scaled[len(values) - 1]
