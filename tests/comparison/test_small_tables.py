import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold, cross_val_predict

import catlab
from catlab.comparison.suggestions import likely_columns, likely_target
from catlab.table.reading import load_table


@pytest.fixture
def plants():
    rng = np.random.default_rng(0)
    feed, light = np.repeat(["none", "some", "much"], 10), rng.random(30)
    height = np.repeat([0, 2, 4], 10) + light + rng.normal(0, 0.5, 30)
    return pd.DataFrame({"feed": feed, "light": light, "height": height})


@pytest.mark.parametrize("learner", ["trees", "linear"])
def test_thirty_rows_are_enough_to_learn_from(plants, learner):
    asked = {"features": ["light"], "arms": ["none", "one_hot"], "learner": learner}
    scores = catlab.compare(plants, target="height", **asked).scores["score"]
    assert scores["one_hot"] > 0.7 > 0.2 > scores["none"]


def test_small_folds_are_scored_together(plants):
    result = catlab.compare(plants, target="height", arms=["one_hot"])
    model, folds = clone(result.pipeline()), KFold(5, shuffle=True, random_state=0)
    predicted = cross_val_predict(model, plants[["feed"]], plants["height"], cv=folds)
    expected = r2_score(plants["height"], predicted)
    assert result.scores.loc["one_hot", "score"] == pytest.approx(expected, abs=1e-5)
    assert any("all 30 are scored together" in note for note in result.notes)


def test_knowing_nothing_scores_one_half_although_the_folds_differ_in_their_classes(plants):
    plants = plants.assign(tall=plants["height"] > 2.5, bed=np.arange(30) // 3)
    result = catlab.compare(plants, target="tall", columns=["feed"], group="bed", arms=["none"])
    assert result.scores.loc["none", "score"] == pytest.approx(0.5, abs=1e-5)


@pytest.mark.parametrize("new", [6, 25])
def test_a_few_unseen_rows_get_no_score(frame, new):
    frame.loc[: new - 1, "shop"] = [f"only {each}" for each in range(new)]
    result = catlab.compare(frame, target="amount", columns=["shop"], arms=["none"])
    unseen = result.scores.loc["none", "unseen"]
    if new == 6:
        assert np.isnan(unseen) and "never seen" not in result.verdict
        assert any("it takes 20, and the folds have 6" in note for note in result.notes)
    else:
        y = frame["amount"]
        assert unseen == pytest.approx(r2_score(y[:new], np.full(new, y.mean())), abs=0.03)


def test_what_the_page_suggests(plants):
    assert likely_target(load_table(plants)) is None
    assert likely_target(load_table(plants.assign(sex=["m", "f"] * 15))) is None
    assert likely_target(load_table(plants.assign(died=["yes", "no"] * 15))) == "died"
    assert likely_target(load_table(plants.rename(columns={"light": "Target"}))) == "Target"
    numbers = load_table(plants.assign(feed=[4, 6, 8] * 10))
    assert likely_columns(numbers, ["height"]) == ["feed"]
