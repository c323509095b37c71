import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import catlab
from catlab.comparison.problem import Problem
from catlab.comparison.question import Question
from catlab.errors import CatlabError
from catlab.table.reading import load_table


def scores(frame, **asked):
    return catlab.compare(frame, **{"columns": ["shop"], "folds": 2, **asked}).scores["score"]


def test_the_best_encoding_depends_on_the_model(frame):
    trees, linear = (
        scores(frame, target="paid", arms=["label", "one_hot"], learner=learner)
        for learner in ("trees", "linear")
    )
    assert trees["label"] > trees["one_hot"]
    assert linear["one_hot"] > 0.8 > 0.6 > linear["label"]


def test_one_hot_is_sparse_and_whole_for_the_linear_model(frame):
    question = Question("paid", columns=["shop"], learner="linear")
    problem = Problem(load_table(frame), question)
    train, test = problem.folds[0]
    block = problem.encode("one_hot", train, test)
    assert sparse.issparse(block.train)
    assert block.train.shape[1] == frame["shop"][train].nunique() + 1


@pytest.mark.parametrize(
    ("asked", "good"),
    [
        ({"target": "amount"}, 0.5),
        ({"target": "size", "group": "card"}, 0.72),
        ({"target": "paid", "time": "day"}, 0.75),
    ],
)
def test_the_linear_model_takes_every_target_split_and_dirty_number(frame, asked, good):
    rng = np.random.default_rng(1)
    frame["wild"] = rng.choice([0.5, 1, 2, np.nan], 900)
    frame.loc[[5, 500, 800], "wild"] = [np.inf, 1e9, -np.inf]
    frame["empty"] = np.where(frame.index == 7, 2.5, np.nan)
    roles = {"wild": "numeric", "empty": "numeric"}
    encodings = ["none", "one_hot", "target", "informed"]
    found = scores(
        frame, features=[*roles, "card"], roles=roles, arms=encodings, learner="linear", **asked
    )
    assert (found[1:] > good).all()
    assert found["none"] == pytest.approx(0 if asked["target"] == "amount" else 0.5, abs=0.08)


def test_the_units_of_a_feature_change_nothing(frame):
    asked = {"target": "paid", "features": ["noisy"], "arms": ["none"], "learner": "linear"}
    noisy = frame["amount"] + np.random.default_rng(1).normal(0, 2, 900)
    small, large = (scores(frame.assign(noisy=noisy * unit), **asked) for unit in (1e-4, 1e4))
    assert small["none"] == pytest.approx(large["none"], abs=1e-4)
    assert small["none"] > 0.7


def test_the_booster_splits_native_codes_as_categories():
    shop = np.repeat(np.arange(250), 24)
    frame = pd.DataFrame({"shop": [f"s{each:03}" for each in shop], "y": shop % 2})
    assert scores(frame, target="y", arms=["native"])["native"] > 0.9


def test_the_new_encodings_are_on_where_they_apply(frame):
    table = load_table(frame)
    trees, linear = (
        set(Problem(table, Question("paid", learner=each)).encodings)
        for each in ("trees", "linear")
    )
    assert {"informed", "names", "native"} <= trees
    assert trees - linear == {"native"}
    with pytest.raises(CatlabError, match="needs trees"):
        Question("paid", encodings=["native"], learner="linear")
