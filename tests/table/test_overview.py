"""Distributions and associations, against SciPy and pandas."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats.contingency import association

from catlab.table.associations import strongest_pairs
from catlab.table.charts import distribution
from catlab.table.reading import load_table
from catlab.workspace.examples import EXAMPLES

PENGUINS = EXAMPLES["penguins"].table


def strengths(table):
    return {(pair.first, pair.second): pair.strength for pair in strongest_pairs(table, 40)}


def test_the_strengths_are_spearman_the_correlation_ratio_and_cramer():
    frame, found = PENGUINS.typed, strengths(PENGUINS)
    numbers = ("flipper_length_mm", "body_mass_g")
    ranks = frame[numbers[0]].astype(float).rank()
    means = ranks.groupby(frame["species"]).transform("mean")
    expected = {
        numbers: frame[list(numbers)].astype(float).corr("spearman").iloc[0, 1],
        ("species", numbers[0]): ranks.corr(means),
        ("species", "island"): association(pd.crosstab(frame["species"], frame["island"])),
    }
    assert {pair: found[pair] for pair in expected} == pytest.approx(expected, abs=0.01)
    assert list(found.values()) == sorted(found.values(), reverse=True)


@pytest.mark.parametrize("rows", [30, 3_000])
def test_only_the_planted_pairs_are_found_among_noise_of_many_levels(rows):
    rng = np.random.default_rng(0)
    sizes = [2, 3, 5, rows // 10, rows // 4]
    frame = pd.DataFrame({f"c{n}": rng.choice(size, rows) for n, size in enumerate(sizes)})
    frame = ("level " + frame.astype(str)).assign(x=rng.normal(size=rows), same="a")
    assert strengths(load_table(frame)) == {}
    frame["holed"] = np.exp(-frame["x"]).where(np.arange(rows) % 4 > 0)
    assert strengths(load_table(frame)) == {("x", "holed"): pytest.approx(1)}


def test_the_bars_count_every_row_that_has_a_value():
    species, mass = distribution(PENGUINS, "species"), distribution(PENGUINS, "body_mass_g")
    assert species.summary == "Adelie (44%), Gentoo (36%), Chinstrap (20%)"
    grams = PENGUINS.quantity("body_mass_g")
    edges = [label.replace(",", "").split(" to ") for label in mass.labels]
    assert mass.counts == [((grams >= int(low)) & (grams < int(high))).sum() for low, high in edges]
    assert sum(mass.counts) == 342


def test_an_age_of_999_does_not_squeeze_the_others_into_one_bar():
    ages = distribution(load_table(pd.DataFrame({"age": [*range(20, 80, 2), 999]})), "age")
    assert (ages.summary, sum(ages.counts), max(ages.counts)) == ("20 to 999", 31, 3)
    assert ages.labels[-1].endswith("or more")


@pytest.mark.parametrize("scale", [1e-300, 1e-9, 0.1, 1e18, 1e306])
@pytest.mark.parametrize("zeros", [0, 5_000])
def test_numbers_of_any_size_are_all_counted(scale, zeros):
    values = np.r_[np.arange(-15, 16) * scale, np.zeros(zeros), np.inf, np.nan]
    table = load_table(pd.DataFrame({"x": values}), roles={"x": "numeric"})
    assert sum(distribution(table, "x").counts) == 31 + zeros
