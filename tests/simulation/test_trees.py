import numpy as np
import pytest

from catlab.encoders.scoring import booster
from catlab.simulation.trees import Feature, Trees


@pytest.mark.parametrize("rows", [25, 2_000])  # with 25 rows, no tree has a split
def test_the_tables_give_the_boosters_own_scores(rows):
    rng = np.random.default_rng(0)
    x = np.c_[rng.normal(size=(rows, 2)), rng.integers(5, size=rows), np.ones(rows)]
    model = booster().fit(x, x[:, 0] * x[:, 2] + rng.normal(size=rows) > 0)
    at_thresholds = np.c_[x[:, :2], x[:, 2] + 0.5, x[:, 3]]
    new = np.r_[x, at_thresholds, rng.normal(0, 9, (500, 4))]
    features = [Feature.sorted(column) for column in new.T]
    assert np.array_equal(Trees(model).decision_function(features), model.decision_function(new))
