import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from catlab import CategoryEncoder, CatlabError
from tests.encoders.conftest import COLUMNS, NEW, OLD

CROSS_FITTED = "fit_transform is cross-fitted, so it differs from fit and then transform"
CANNOT_APPLY = {
    "check_transformer_general": CROSS_FITTED,
    "check_transformer_data_not_an_array": CROSS_FITTED,
    "check_sample_weight_equivalence_on_dense_data": "repeated rows would fall in other folds",
}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(("method", "excused"), [("informed", CANNOT_APPLY), ("frequency", {})])
def test_scikit_learns_own_checks(method, excused):
    results = check_estimator(CategoryEncoder(method), expected_failed_checks=excused, on_fail=None)
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []
    assert {r["check_name"] for r in results if r["status"] == "xfail"} == set(excused)
    assert sum(r["status"] == "passed" for r in results) >= 40


def test_it_is_tuned_inside_a_column_transformer():
    columns = make_column_transformer((CategoryEncoder(), ["name"]))
    model = make_pipeline(columns, StandardScaler(), LogisticRegression())
    grid = {"columntransformer__categoryencoder__method": ["frequency", "informed"]}
    search = GridSearchCV(model, grid, scoring="roc_auc", cv=2).fit(OLD, OLD["paid"])
    assert list(search.best_params_.values()) == ["informed"]
    assert search.score(NEW, NEW["paid"]) > 0.8
    assert search.best_estimator_[0].get_feature_names_out()[0] == "categoryencoder__name_informed"


@pytest.mark.parametrize(
    "convert", [pl.from_pandas, pd.DataFrame.to_numpy], ids=["polars", "array"]
)
def test_polars_and_arrays_give_what_pandas_gives(convert):
    ours, theirs = (CategoryEncoder() for _ in range(2))
    np.testing.assert_array_equal(
        ours.fit_transform(OLD[COLUMNS], OLD["size"]),
        theirs.fit_transform(convert(OLD[COLUMNS]), list(OLD["size"])),
    )
    np.testing.assert_array_equal(ours.transform(NEW), theirs.transform(convert(NEW[COLUMNS])))
    assert list(theirs.get_feature_names_out(COLUMNS)) == list(ours.get_feature_names_out())


def test_set_output_keeps_the_index_and_gives_only_the_chosen_columns():
    encoder = CategoryEncoder("target_counts", columns=["till"]).set_output(transform="pandas")
    encoded = encoder.fit(OLD, OLD["paid"]).transform(NEW[5:8])
    assert list(encoded.index) == [5, 6, 7]
    assert encoded.iloc[:, 1].tolist() == NEW["till"][5:8].map(OLD["till"].value_counts()).tolist()
    assert list(encoded) == ["till_target_counts_0", "till_target_counts_1"]


def test_training_rows_new_levels_and_absent_columns_are_said(fitted):
    with pytest.warns(UserWarning, match="were in training"):
        fitted.transform(OLD[COLUMNS])
    with pytest.raises(CatlabError, match='lacks "till"'):
        fitted.transform(NEW[["shop_id", "name"]])
    notes = " ".join(fitted.notes(pd.concat([NEW[:1], OLD[:2]])))
    assert f'"name" has 1 level (1 row), such as "{NEW["name"][0]}", not seen' in notes
    assert "2 of 3 rows (counting from 0: 1 and 2) equal a row that was in training" in notes


@pytest.mark.parametrize(
    ("options", "y", "message"),
    [
        ({"method": "native"}, OLD["paid"], "cannot be used as an encoder"),
        ({"method": "attributes"}, OLD["paid"], "needs the attributes"),
        ({"columns": ["nope"]}, OLD["paid"], 'no column "nope"'),
        ({"smoothing": -1}, OLD["paid"], "Smoothing M"),
        ({}, OLD["paid"][1:], "one value for each of 600 rows"),
        ({}, ["yes"] * 600, "only one class"),
        ({}, OLD["name"], "the limit is 60"),
    ],
)
def test_bad_input_gets_its_cause(options, y, message):
    with pytest.raises(CatlabError, match=message):
        CategoryEncoder(**options).fit(OLD[COLUMNS], y)


def test_it_needs_no_tensorflow():
    code = (
        "import sys, catlab; "
        "catlab.CategoryEncoder().fit([['ab'], ['cd'], ['ef']] * 4, [0, 1] * 6); "
        "print('tensorflow' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


@pytest.mark.parametrize(
    "labels", [["x0", "x1"], ["x1", "x0"], [0, 1], [1, 0], [7, 3], ["shop", "shop "]], ids=str
)
def test_columns_are_matched_by_label_in_any_order(labels, tmp_path):
    old, new = (each[["name", "till"]].set_axis(labels, axis=1) for each in (OLD, OLD[:9]))
    encoder = CategoryEncoder("frequency").fit(old)
    encoder.save(tmp_path / "saved")
    expected = np.column_stack([new[label].map(old[label].value_counts()) for label in labels])
    for each in encoder, CategoryEncoder.load(tmp_path / "saved"):
        for rows in new, new.iloc[:, ::-1], new.to_numpy():
            np.testing.assert_array_equal(each.transform(rows), expected)


def test_real_columns_called_x0_and_x1_are_not_taken_for_others():
    encoder = CategoryEncoder("frequency").fit(OLD[["name", "till"]].set_axis(["x0", "x1"], axis=1))
    assert list(encoder.feature_names_in_) == ["x0", "x1"]
    with pytest.raises(CatlabError, match="none of the encoder's columns"):
        encoder.transform(OLD[["till", "name"]])


@pytest.mark.parametrize("output", ["pandas", "polars"])
@pytest.mark.parametrize(
    ("X", "chosen"),
    [
        (OLD[COLUMNS].set_axis([0, 1, 2], axis=1), [2, 1]),
        (OLD[COLUMNS].set_axis([10, 20, 30], axis=1), [2, 1]),
        (OLD[COLUMNS].set_axis(["id", "shop ", " till"], axis=1), [" till", "shop "]),
        (pl.from_pandas(OLD[COLUMNS].set_axis(["id", "shop ", "till"], axis=1)), ["till", "shop "]),
    ],
    ids=["numbered", "integers", "spaces", "polars"],
)
def test_any_labels_work_in_a_column_transformer_with_set_output(X, chosen, output):
    columns = make_column_transformer((CategoryEncoder("frequency"), chosen))
    expected = CategoryEncoder("frequency").fit_transform(OLD[["till", "name"]])
    encoded = columns.set_output(transform=output).fit_transform(X)
    np.testing.assert_array_equal(encoded, expected)
    np.testing.assert_array_equal(columns.transform(X[:5]), expected[:5])
    assert len(set(columns.get_feature_names_out())) == 2
