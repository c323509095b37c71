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
    with pytest.warns(UserWarning, match='lacks "till"'):
        fitted.transform(NEW[["shop_id", "name"]])
    notes = " ".join(fitted.notes(pd.concat([NEW[:1], OLD[:2]])))
    assert f'"name" has 1 level (1 row), such as "{NEW["name"][0]}", not seen' in notes
    assert "2 of 3 rows (counting from 0: 1 and 2) equal a row that was in training" in notes


@pytest.mark.parametrize(
    ("options", "y", "message"),
    [
        ({"method": "native"}, OLD["paid"], "not an encoder to take away"),
        ({"method": "attributes"}, OLD["paid"], "needs the attributes"),
        ({"columns": ["nope"]}, OLD["paid"], 'no column "nope"'),
        ({"smoothing": -1}, OLD["paid"], "Smoothing M"),
        ({}, OLD["paid"][1:], "one value for each of 600 rows"),
        ({}, ["yes"] * 600, "only one class"),
        ({}, OLD["name"], "the limit is 20"),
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
