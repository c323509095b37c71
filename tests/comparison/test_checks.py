import numpy as np
import pandas as pd
import pytest

import catlab
from catlab.encoders.means import SMOOTHINGS
from tests.support import shared


def test_an_attribute_that_gives_the_target_away_is_warned_of(frame):
    means = frame.groupby("shop")["amount"].mean()
    shops = pd.DataFrame({"mean": means, "noise": np.arange(80) % 3}).reset_index()
    frame["good"] = frame["shop"].map(means > 0)
    joined = {"attributes": shops.sample(frac=1, random_state=0), "on": "shop"}
    result = catlab.compare(
        frame, target="good", columns=["card"], arms=["attributes"], folds=2, **joined
    )
    [warning] = [note for note in result.notes if "all but equals" in note]
    assert warning.startswith('The attribute "mean"')
    assert 'alone was given 2 columns of the attributes ("mean" and "noise")' in result.verdict
    assert "row itself" not in result.verdict


def test_the_bank_tables_own_columns_are_named_as_the_winners_alone():
    path = shared("data/bank-additional.csv")
    asked = {"target": "y", "attributes": path, "arms": ["none", "target", "attributes"]}
    result = catlab.compare(path, folds=2, **asked)
    assert result.scores["score"].idxmax() == "attributes"
    assert (
        '“Attributes” alone was given 10 columns of the attributes ("age", "dur' in result.verdict
    )
    assert "These describe the row itself" in result.verdict


def test_no_category_is_run_for_the_verdict_even_if_it_is_not_asked_for(frame):
    """The feature tells all there is, and each name is new, so no encoding can help."""
    rng = np.random.default_rng(0)
    frame["shop"] = [f"s{row}" for row in range(900)]
    frame["hint"] = frame["amount"] + rng.normal(size=900)
    vectors = pd.DataFrame(rng.normal(size=(900, 2))).assign(shop=frame["shop"])
    result = catlab.compare(
        frame,
        target="paid",
        columns=["shop"],
        features=["hint"],
        embedding=vectors,
        arms=["target", "embedding"],
        folds=3,
    )
    assert list(result.scores.index) == ["target", "embedding"]
    assert "On categories never seen" in result.verdict
    assert "it helps" not in result.verdict and "was not run" not in result.verdict


def test_no_answers_are_counted_in_the_notes(frame):
    frame.loc[:6, "paid"] = "NA"
    notes = catlab.compare(frame, target="paid", columns=["shop"], arms=["none"], folds=2).notes
    assert 'Left out for having no target: 7 rows. A target of "NA" counts as none.' in notes


def test_the_estimated_m_is_reported_and_is_the_one_used(frame):
    once = pd.DataFrame({"shop": ["once", "once"], "paid": ["yes", None]})
    frame = pd.concat([frame, once], ignore_index=True)
    result = catlab.compare(
        frame, target="paid", columns=["shop"], arms=["target"], smoothing=None, folds=2
    )
    [note] = [note for note in result.notes if note.startswith("M is estimated")]
    m = float(note.partition("On all rows “Target mean” uses ")[2].split()[0])
    prior = (frame["paid"].dropna() == "yes").mean()
    encoded = result.encode("target")["shop_target"].iloc[-1]
    assert encoded == pytest.approx((1 + m * prior) / (1 + m), abs=1e-3)
    assert encoded < 0.9


@pytest.mark.parametrize("split", [{}, {"hold_out": 0.5}, {"group": "shop"}])
def test_the_m_that_is_reported_is_the_encoders(frame, split):
    asked = {"target": "paid", "columns": ["shop"], "arms": ["informed"], "folds": 2}
    result = catlab.compare(frame, **asked, **split)
    [note] = [note for note in result.notes if " M " in f" {note}"]
    assert note.endswith(f'uses {result.encoder().smoothing_["shop"]:g} for "shop".')


def test_each_column_takes_its_own_m_and_keeps_it_when_saved(frame, tmp_path):
    frame = frame.assign(twin=frame["shop"], third=frame["shop"])
    columns, given = ["shop", "twin", "third"], {"shop": 0.25, "twin": 77}
    asked = {"target": "paid", "columns": columns, "arms": ["target", "informed"], "folds": 2}
    result = catlab.compare(frame, smoothing=given, **asked)
    for arm in asked["arms"]:
        result.encoder(arm).save(tmp_path / "saved")
        loaded = catlab.CategoryEncoder.load(tmp_path / "saved")
        assert loaded.smoothing == given and loaded.smoothing_.items() > given.items()
        assert loaded.smoothing_["third"] in SMOOTHINGS
    for wrong, message in [({"shap": 1}, "not encoded"), ({"shop": -1}, "0 or more")]:
        with pytest.raises(catlab.CatlabError, match=message):
            catlab.compare(frame, smoothing=wrong, **asked)
