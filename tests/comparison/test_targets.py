import numpy as np
import pandas as pd
import pytest

import catlab
from catlab import CategoryEncoder, CatlabError, TableEncoder
from catlab.cli import main
from catlab.comparison.suggestions import likely_target
from catlab.encoders.targets import read_target
from catlab.table.reading import load_table
from tests.encoders.conftest import NEW, OLD


def table_of(answers):
    return load_table(pd.DataFrame({"y": answers * 5, "shop": np.arange(5 * len(answers)) % 3}))


@pytest.mark.parametrize("blank", ["NA", "n/a", "NULL", "None", "-", "", "?"])
@pytest.mark.parametrize(("no", "yes"), [("no", "yes"), ("N", "Y"), ("0", "1"), ("False", "True")])
@pytest.mark.parametrize("named", [False, True])
def test_no_answer_is_neither_no_nor_a_third_class(blank, no, yes, named):
    table = table_of([yes, blank, no])
    target = read_target(table, "y", positive=yes if named else None)
    np.testing.assert_array_equal(target.values, [1, np.nan, 0] * 5)
    assert likely_target(table) == "y"


@pytest.mark.parametrize(
    "answers", [["EU", "NA", "AS", "AF"], ["None", "Some", "Much"], ["NA", "EU"]]
)
def test_a_real_answer_that_looks_like_a_blank_is_kept(answers):
    assert read_target(table_of(answers), "y").classes == sorted(answers)


def test_no_answer_can_itself_be_predicted():
    target = read_target(table_of(["yes", "NA", "no"]), "y", positive="NA")
    np.testing.assert_array_equal(target.values, [0, 1, 0] * 5)


def both_encoders(frame, **asked):
    comparison = catlab.compare(
        frame, target="y", columns=["shop"], arms=["target"], folds=2, **asked
    )
    alone = CategoryEncoder("target", **asked).fit(frame[["shop"]], frame["y"])
    return comparison.encoder(), alone


NEW_SHOP = pd.DataFrame({"shop": ["new"]})
RATINGS = pd.DataFrame({"y": [1, 2, 3, 4, 5] * 40, "shop": list("abcd") * 50})


@pytest.mark.parametrize(("low", "high"), [(2, 10), (-2, -1), (9.5, 10.5), ("900", "1,000")])
def test_the_greater_number_is_the_positive_class(low, high):
    frame = pd.DataFrame({"y": [high, low, low, low] * 5, "shop": list("ab") * 10})
    for encoder in both_encoders(frame):
        assert encoder.transform(NEW_SHOP).tolist() == [[0.25]]


SHOPS = pd.DataFrame({"shop": [f"shop {number % 60}" for number in range(300)]})
ROWS = np.arange(300)


@pytest.mark.parametrize(
    ("name", "values", "outputs"),
    [
        ("branch_id", 1 + ROWS % 30, 30),
        ("branch", 101 + ROWS % 30, 30),
        ("storeCode", 1.0 + ROWS % 30, 30),
        ("y", 1_003 + 137 * (ROWS % 30), 30),
        ("y", [f"branch {row % 30}" for row in ROWS], 30),
        ("age_group", 1 + ROWS % 5, 5),
        ("species", ROWS % 3, 3),
        ("y", 1 + ROWS % 5, 5),
        ("y", 1.0 + ROWS % 5, 1),
        ("rating", 1 + ROWS % 5, 1),
        ("visit_count", ROWS % 5, 1),
        ("children", np.r_[ROWS[2:] % 4, 5, 7], 1),
        ("store_sales", 1 + ROWS % 30, 1),
    ],
)
def test_one_rule_tells_classes_from_a_quantity(name, values, outputs):
    y = pd.Series(values, name=name)
    result = catlab.compare(SHOPS.assign(**{name: y}), target=name, arms=["none"], folds=2)
    assert result._results.metric == ("r2" if outputs == 1 else "auc")
    assert CategoryEncoder("target").fit_transform(SHOPS, y).shape[1] == outputs
    names = TableEncoder(roles={"shop": "categorical"}).fit(SHOPS, y).get_feature_names_out()
    assert sum("informed" in each for each in names) == outputs


def test_the_table_encoder_is_told_the_target_type_and_saves_it(tmp_path):
    encoder = TableEncoder(target_type="multiclass").fit(SHOPS, ROWS % 30)
    encoder.save(tmp_path / "saved")
    assert "shop_informed_29" in encoder.get_feature_names_out()
    assert TableEncoder.load(tmp_path / "saved").target_type == "multiclass"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("unit", [1e200, 1e25, 1e-25, 1e-200])
@pytest.mark.parametrize("method", ["informed", "target"])
def test_the_encodings_do_not_depend_on_the_targets_unit(method, unit):
    X, y = OLD[["name", "till"]], OLD["amount"] + 3 * (OLD["till"] == "A") * (OLD["name"] > "M")
    usual, scaled = CategoryEncoder(method), CategoryEncoder(method)
    expected, found = usual.fit_transform(X, y), scaled.fit_transform(X, y * unit)
    units = [
        unit if name.endswith(method) or "target" in name else 1
        for name in usual.get_feature_names_out()
    ]
    np.testing.assert_allclose(found / units, expected, atol=1e-3)
    new = NEW[["name", "till"]]
    np.testing.assert_allclose(scaled.transform(new) / units, usual.transform(new), atol=1e-3)
    assert scaled.smoothing_ == pytest.approx(usual.smoothing_)


@pytest.mark.parametrize("unit", [2.0**600, 2.0**-600])
def test_nor_does_a_comparison(frame, unit):
    usual, scaled = (
        catlab.compare(each, target="amount", columns=["shop"], arms=["target"], folds=2)
        for each in (frame, frame.assign(amount=frame["amount"] * unit))
    )
    np.testing.assert_allclose(scaled.scores["score"], usual.scores["score"], atol=1e-4)
    for result in (
        lambda x: x.pipeline().predict(frame),
        lambda x: x.encode("target")["shop_target"],
    ):
        np.testing.assert_allclose(result(scaled) / unit, result(usual), atol=1e-3)


@pytest.mark.parametrize(
    ("asked", "prior"),
    [
        ({"target_type": "continuous"}, [3]),
        ({"target_type": "multiclass"}, [0.2] * 5),
        ({"target_type": "binary", "above": 3}, [0.4]),
        ({"positive": 1}, [0.2]),
    ],
)
def test_the_target_type_is_the_same_to_both(asked, prior):
    for encoder in both_encoders(RATINGS, **asked):
        np.testing.assert_allclose(encoder.transform(NEW_SHOP), [prior])


@pytest.mark.parametrize(
    ("y", "asked", "message"),
    [
        (RATINGS["y"], {"target_type": "binary"}, "5 classes; the limit is 2"),
        (["a", "b"] * 100, {"target_type": "continuous"}, '"a" is not a number'),
        (RATINGS["y"], {"target_type": "ordinal"}, "is not one of"),
        (RATINGS["y"], {"target_type": "continuous", "above": 2}, "binary, not continuous"),
    ],
)
def test_a_target_type_that_does_not_fit_is_refused(y, asked, message):
    with pytest.raises(CatlabError, match=message):
        catlab.compare(RATINGS.assign(y=y), target="y", **asked)
    with pytest.raises(CatlabError, match=message):
        CategoryEncoder(**asked).fit(RATINGS[["shop"]], y)


def test_the_target_type_is_a_flag(tmp_path, capsys):
    RATINGS.to_csv(path := tmp_path / "ratings.csv", index=False)
    asked = "--target y --target-type multiclass --arms none --folds 2 --json"
    assert main(["compare", str(path), *asked.split()]) == 0
    assert '"metric": "auc"' in capsys.readouterr().out
