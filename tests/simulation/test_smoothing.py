import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats
from scipy.special import expit
from sklearn.metrics import roc_auc_score

import catlab
from catlab.simulation.own_column import OwnColumn, held_out_curve, study, weighted_auc
from catlab.simulation.scenario import SMOOTHING_STEPS, DataSettings, Scenario, SimulatedData
from catlab.simulation.sentences import on_smoothing
from catlab.simulation.smoothing import error_curve
from catlab.table.reading import load_table
from tests.support import shared

MS = (0, 1, 2, 5, 10, 20, 50, 100, 200)


@pytest.mark.parametrize(
    ("data", "best", "errors"),
    [
        ({}, 10, [1666, 1169, 1012, 895, 889, 926, 990, 1035, 1076]),
        ({"effect": 1.5}, 2, [1544, 1159, 1098, 1151, 1269, 1404, 1563, 1659, 1735]),
        ({"effect": 0.3, "rarity": 0}, 100, [1696, 1191, 984, 723, 572, 475, 423, 420, 432]),
    ],
)
def test_the_reference_errors(data, best, errors):
    curve = error_curve(DataSettings(**data), 0.25, SMOOTHING_STEPS)
    assert [curve.errors[m] * 10_000 for m in MS] == pytest.approx(errors, abs=0.6)
    assert min(MS, key=curve.errors.get) == best
    assert curve.errors[curve.best] == min(curve.errors.values())


def test_the_error_is_that_of_a_loop_over_the_test_rows():
    data = SimulatedData(DataSettings(rows=500, categories=40, effect=2), 0)
    train, misses = data.train, []
    rates = [
        integrate.quad(lambda z, e=e: expit(e - 1.2 + 0.58**0.5 * z) * stats.norm.pdf(z), -8, 8)[0]
        for e in data.effects[:40]
    ]
    for category in data.test(0.3).categories:
        if len(own := train.y[train.categories == category]):
            misses.append((own.sum() + 4.5 * train.y.mean()) / (len(own) + 4.5) - rates[category])
    settings = {"rows": 500, "categories": 40, "effect": 2, "worlds": 1}
    found = catlab.simulate(unseen_share=0.3, smoothing=4.5, **settings).attrs
    assert found["smoothing_error"] == pytest.approx(np.sqrt(np.mean(np.square(misses))))
    assert found["best_smoothing"] in SMOOTHING_STEPS


def test_the_sentence_on_m():
    curve = error_curve(DataSettings(), 0.25, SMOOTHING_STEPS)
    assert (
        on_smoothing(curve, 10) == "M = 10 is best here. With no smoothing the error is 87% larger."
    )
    assert on_smoothing(curve, 200).endswith("At M = 200 the error is 21% larger.")
    assert "whatever M is" in on_smoothing(error_curve(DataSettings(), 1, SMOOTHING_STEPS), 10)


@pytest.mark.parametrize(
    ("file", "names", "removed"),
    [
        ("elo_transactions_sample", "merchant_id authorized_flag", [165, 211, 175, 85]),
        ("amazon_employee_access", "RESOURCE ACTION", [-134, 15, 35, 14]),
        ("movielens_ratings", "movieId rating", [130, 162, 148, 54]),
    ],
)
def test_the_reference_errors_of_real_columns(file, names, removed):
    column = OwnColumn.read(load_table(shared(f"data/{file}.csv")), *names.split())
    curve = held_out_curve(column, SMOOTHING_STEPS)
    assert [1_000 * (1 - curve.errors[m]) for m in (0, 2, 10, 200)] == pytest.approx(removed, abs=1)
    assert curve.best in curve.as_good and {0, 200}.isdisjoint(curve.as_good)


def test_a_column_with_known_variances_gets_their_ratio_and_a_line_that_runs():
    rng, name = np.random.default_rng(0), "shop's \\ {name}"
    shops = rng.integers(400, size=4_000)
    y = rng.normal(size=400)[shops] + rng.normal(0, 3**0.5, 4_000)
    frame = pd.DataFrame({name: [f"s{each}" for each in shops], "y": y})
    column = OwnColumn.read(load_table(frame), name, "y")
    result = study(column, Scenario().stops)
    assert 3 in result.curve.as_good
    scores = result.scores[3]
    assert scores["target_prior"][0] > 0.05 > scores["target_prior"][-1] > scores["none"][-1] - 0.2
    assert scores["target_zero"][0] == scores["target_prior"][0]
    made = {"catlab": catlab}
    exec(column.python(result.curve.best), made)
    assert made["encoder"].fit(frame[[name]], y).smoothing_ == {name: result.curve.best}


def test_the_weighted_auc_is_scikit_learns():
    rng = np.random.default_rng(0)
    y, ranks, weights = rng.integers(2, size=99), rng.integers(7, size=99), rng.random(99)
    expected = roc_auc_score(y, ranks, sample_weight=weights)
    assert weighted_auc(y, ranks, weights) == pytest.approx(expected)
