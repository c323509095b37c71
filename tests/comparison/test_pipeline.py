import json
import pickle
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.metrics import roc_auc_score

import catlab
from tests.support import ROOT

ASKED = {"columns": ["shop"], "folds": 2}


@pytest.mark.parametrize(
    ("arm", "learner"), [("target", "trees"), ("native", "trees"), ("one_hot", "linear")]
)
def test_fitted_on_a_folds_rows_it_gets_that_folds_score(frame, arm, learner):
    frame["when"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(frame["day"], unit="D")
    asked = {"features": ["when", "card"], "arms": [arm], "learner": learner, **ASKED}
    result, scores = catlab.compare(frame, target="paid", **asked), []
    pipeline = result.pipeline()
    for train, test in result._problem.folds:
        model = clone(pipeline).fit(frame.iloc[train], frame["paid"][train])
        chances = model.predict_proba(frame.iloc[test])[:, 1]
        scores.append(roc_auc_score(frame["paid"][test], chances))
    assert np.mean(scores) == pytest.approx(result.scores.loc[arm, "score"], abs=0.005)


@pytest.mark.parametrize(
    ("asked", "values"),
    [
        ({"target": "size"}, {"small", "medium", "large"}),
        ({"target": "flag"}, {0, 1}),
        ({"target": "amount", "above": 1}, {False, True}),
    ],
)
def test_it_predicts_the_targets_own_values(frame, asked, values):
    frame["flag"] = (frame["amount"] > 0).astype(int)
    pipeline = catlab.compare(frame, arms=["target"], **asked, **ASKED).pipeline()
    assert set(pipeline.predict(frame[["shop"]])) == values


def test_it_takes_the_honest_winner_to_any_rows_and_survives_pickling(frame, tmp_path):
    shops = frame.groupby("shop", as_index=False).agg(usual=("amount", "mean"))
    asked = {"features": ["day"], "attributes": shops, "on": "shop", "learner": "linear"}
    arms = ["label", "target_naive", "attributes"]
    pipeline = catlab.compare(frame, target="amount", arms=arms, **asked, **ASKED).pipeline()
    assert list(pipeline[0].get_feature_names_out()) == ["usual", "day"]

    new = pd.DataFrame({"day": [3, np.inf, np.nan], "shop": ["s1", None, "new"]})
    new.to_csv(tmp_path / "new.csv", index=False)
    predicted = pipeline.predict(new)
    assert predicted[0] == pytest.approx(shops.set_index("shop")["usual"]["s1"], abs=0.3)
    for rows in tmp_path / "new.csv", pl.from_pandas(new):
        np.testing.assert_allclose(pickle.loads(pickle.dumps(pipeline)).predict(rows), predicted)
    with pytest.raises(catlab.CatlabError, match='lacks "day"'):
        pipeline.predict(new[["shop"]])


def test_a_notebook_shows_the_verdict_and_a_dot_for_each_score(frame):
    frame = frame.rename(columns={"amount": "<b>&"})
    result = catlab.compare(
        frame, target="paid", features=["<b>&"], arms=["none", "label"], **ASKED
    )
    page = ElementTree.fromstring(f"<div>{result._repr_html_()}</div>")
    shown = " ".join(page.itertext())
    assert result.verdict in shown and '"<b>&" all but equals the target' in shown
    assert len(page.findall(".//circle")) == 2 and "0.5: guessing" in shown


def test_the_example_notebook_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells, variables = json.loads((ROOT / "examples" / "encoding.ipynb").read_bytes())["cells"], {}
    for cell in cells:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), variables)
    assert variables["score"] > 0.9 and variables["table_score"] > 0.9
