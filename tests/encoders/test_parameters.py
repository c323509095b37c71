"""An encoder that was loaded or handed out has the parameters that fit it again."""

import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import catlab
from catlab import CategoryEncoder, CatlabError
from catlab.encoders.encodings import ENCODINGS
from tests.encoders.conftest import NEW, OLD, OLD_SHOPS
from tests.encoders.test_informed import vectors_of
from tests.support import FIXTURES

QUICK = [
    name
    for name, encoding in ENCODINGS.items()
    if encoding.compared and encoding.deployable and encoding.default
]
ROWS = OLD[:150].assign(
    day=np.arange(150) // 3,
    stars=np.arange(150) % 5 + 1,
    paid=OLD["paid"][:150].map({True: "yes", False: "no"}).mask(lambda y: y.index % 9 == 0),
)
PROBE = pd.concat([OLD[140:170], NEW[:10]])
SIDES = {
    "attributes": OLD_SHOPS,
    "embedding": vectors_of(OLD_SHOPS),
    "on": "shop_id",
    "attribute_roles": {"staff": "categorical"},
}


def assert_same(one, other):
    assert list(one.get_feature_names_out()) == list(other.get_feature_names_out())
    np.testing.assert_array_equal(one.transform(PROBE), other.transform(PROBE))


@pytest.mark.parametrize("method", QUICK)
def test_a_clone_of_a_loaded_encoder_fits_to_the_same_numbers(method, tmp_path):
    chosen = {"smoothing": 3, "ridge": 2, "seed": 7, "target_type": "continuous"}
    encoder = CategoryEncoder(method, ["till", "name"], **SIDES, **chosen)
    X, y = ROWS[["shop_id", "name", "till"]], ROWS["stars"]
    expected = encoder.fit_transform(X, y)
    encoder.save(tmp_path / "saved")
    copy = clone(CategoryEncoder.load(tmp_path / "saved"))
    assert copy.get_params().items() >= (chosen | {"columns": ["till", "name"]}).items()
    np.testing.assert_array_equal(copy.fit_transform(X, y), expected)
    assert_same(copy, encoder)


@pytest.mark.parametrize(
    ("encodings", "asked", "how"),
    [
        (QUICK, {"target": "paid", "seed": 3, "learner": "linear"}, {}),
        (["informed"], {"target": "stars", "group": "day"}, {"groups": ROWS["day"]}),
        (["informed"], {"target": "size", "time": "day", "smoothing": 4}, {"times": ROWS["day"]}),
        (["target"], {"target": "paid", "positive": "no", "smoothing": None}, {}),
        (["target"], {"target": "amount", "above": 1, "hold_out": 0.5}, {}),
    ],
)
def test_a_comparison_fits_exactly_the_encoder_that_it_hands_out(encodings, asked, how):
    columns = ["till", "shop_id"]
    comparison = catlab.compare(ROWS, columns=columns, arms=encodings, folds=2, **SIDES, **asked)
    for encoding in encodings:
        handed = comparison.encoder(encoding)
        for again in CategoryEncoder(**handed.get_params()), clone(handed):
            encoded = again.fit_transform(ROWS[columns], ROWS[asked["target"]], **how)
            np.testing.assert_array_equal(
                encoded, comparison.encode(encoding).iloc[:, ROWS.shape[1] :]
            )
            assert_same(again, handed)


def test_saved_attributes_do_not_take_another_role_in_silence(fitted, tmp_path):
    fitted.save(tmp_path / "saved")
    loaded = CategoryEncoder.load(tmp_path / "saved").set_params(attribute_roles={"trade": "text"})
    with pytest.raises(CatlabError, match="give the attributes again"):
        loaded.fit(OLD, OLD["paid"])


def test_refitting_an_encoder_of_format_2_says_what_the_file_lacks():
    folder = FIXTURES / "format-2/encoders"
    rows = pd.concat([pd.read_csv(folder / "new_rows.csv")] * 4)
    y = np.arange(len(rows)) % 2
    with warnings.catch_warnings(action="error"):
        loaded = CategoryEncoder.load(folder / "informed.catenc")
        loaded.transform(rows)
        clone(loaded).set_params(smoothing=None, ridge=None, seed=0).fit(rows, y)
    for encoder in clone(clone(loaded)), loaded:
        with pytest.warns(UserWarning, match="smoothing, ridge and seed it was fitted"):
            encoder.fit(rows, y)
