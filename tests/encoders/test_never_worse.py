"""Tables on which a clever encoder can do worse than a plain mean."""

import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.stats import spearmanr
from sklearn.linear_model import Ridge

from catlab import CategoryEncoder, CatlabError
from catlab.encoders import priors as ridge
from catlab.encoders.outliers import clip_outliers
from tests.encoders.conftest import NEW, OLD

LATIN, CHINESE = "abcdefghijklmnopqrstuvwxyz", [chr(0x4E00 + at) for at in range(2_000)]


def words(rng, letters, number, length=7):
    return np.array(["".join(each) for each in rng.choice(list(letters), (number, length))])


@pytest.mark.parametrize(
    ("letters", "trades"), [(LATIN, [" bakery", " garage"]), (CHINESE, [" 面包店", " 修车厂"])]
)
def test_unseen_names_are_encoded_alike_in_training_and_later(letters, trades):
    rng, is_garage = np.random.default_rng(0), np.arange(600) % 2
    X = np.char.add(words(rng, letters, 600, length=4), np.array(trades)[is_garage])[:, None]
    y = 10 + 10 * is_garage + rng.normal(size=600)
    encoder = CategoryEncoder()
    train, later = encoder.fit_transform(X[:300], y[:300]), encoder.transform(X[300:])
    for start, mean in (0, 10), (1, 20):
        assert later[start::2, 0].mean() == pytest.approx(mean, abs=1)
        assert later[start::2, 0].mean() == pytest.approx(train[start::2, 0].mean(), abs=0.3)


def test_counts_are_as_large_in_training_as_later():
    encoder = CategoryEncoder()
    train = encoder.fit_transform(OLD[["till"]], OLD["paid"])[:, 1]
    assert train.mean() == pytest.approx(encoder.transform(NEW[["till"]])[:, 1].mean(), rel=0.02)


@pytest.mark.parametrize("seed", range(3))
def test_names_that_say_nothing_give_a_model_nothing_to_memorise(seed):
    rng, at = np.random.default_rng(seed), np.arange(2_000) % 100
    names = np.char.add(words(rng, "aeioklmn", 100), rng.choice(["land", "stan", "ia"], 100))
    y = rng.normal(size=100)[at] + 0.3 * rng.normal(size=2_000)
    encoder = CategoryEncoder()
    encoded = encoder.fit_transform(names[at, None], y, groups=at)
    assert encoded.shape[1] == 2
    np.testing.assert_allclose(encoder.transform([["Newland"], ["Oldstan"]])[:, 0], y.mean())
    # A fold's overall mean is shared by its 400 rows. One fold may see a signal by chance.
    assert (np.unique(encoded[:, 0], return_counts=True)[1] == 400).sum() >= 4


def test_a_pair_is_output_only_if_it_adds_to_its_columns():
    rng = np.random.default_rng(0)
    a, b, c = rng.integers(6, size=(3, 2_000))
    X, y = (
        pd.DataFrame({"a": a, "b": b, "c": c}).astype("str"),
        c + (a == b) + rng.normal(size=2_000),
    )
    names = CategoryEncoder().fit(X, y).get_feature_names_out()
    assert [name for name in names if "_and_" in name] == ["a_and_b_target"]


@pytest.mark.parametrize("wild", [1e6, -1e6])
def test_one_wild_target_moves_only_its_own_category(wild):
    rng = np.random.default_rng(0)
    shops, means, at = words(rng, LATIN, 60), rng.normal(100, 10, 60), rng.integers(60, size=600)
    y = means[at] + rng.normal(0, 5, 600)
    y[0] = wild
    encoded = CategoryEncoder().fit(shops[at, None], y).transform(shops[:, None])[:, 0]
    others = np.arange(60) != at[0]
    assert spearmanr(encoded[others], means[others]).statistic > 0.96
    assert np.abs(encoded - means)[others].max() < 15


@pytest.mark.parametrize(
    "y",
    [np.r_[np.zeros(990), 100 + np.arange(10)], np.arange(500.0) % 5, np.array([1.0, 2, 900])],
    ids=["rare claims", "ratings", "three rows"],
)
def test_ordinary_targets_have_no_outliers(y):
    np.testing.assert_array_equal(clip_outliers(y[:, None])[:, 0], y)


@pytest.mark.parametrize(("target", "outputs"), [("paid", 1), ("size", 3)])
def test_shares_are_shares(target, outputs):
    encoder = CategoryEncoder(ridge=0.01, smoothing=50)
    train = encoder.fit_transform(OLD[["name"]], OLD[target])
    extreme = pd.DataFrame({"name": ["Garage", "Bakery", *NEW["name"]]})
    shares = np.vstack([train, encoder.transform(extreme)])[:, :outputs]
    assert shares.min() >= 0
    assert shares.max() <= 1
    assert outputs == 1 or np.allclose(shares.sum(axis=1), 1)
    why = encoder.why("Garage")
    assert why.prior == pytest.approx(why.overall + why.reasons["effect"].sum(), abs=1e-4)


@pytest.mark.parametrize("classes", [["l", "m", "s"], [2, 9, 10]])
def test_classes_name_the_numbered_columns(classes, tmp_path):
    y = OLD["size"].map(dict(zip("lms", classes, strict=True)))
    CategoryEncoder(smoothing=0).fit(OLD[["till"]], y).save(tmp_path / "saved")
    encoder = CategoryEncoder.load(tmp_path / "saved")
    assert encoder.classes_.tolist() == classes
    shares = y[OLD["till"] == "A"].value_counts(normalize=True)[encoder.classes_]
    np.testing.assert_allclose(encoder.transform([["A"]])[0, :3], shares)
    assert f'_2 is "{classes[2]}"' in encoder.fit(OLD[["till"]], y).notes_[0]
    assert encoder.fit(OLD[["till"]], OLD["amount"]).classes_ is None


def test_a_slow_ridge_runs_until_it_converges_or_says_that_it_has_not(monkeypatch):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(300, 250)) * np.geomspace(1, 100, 250), rng.normal(size=300)
    problem = (sparse.csr_array(x), y, np.ones(300), [0.3], 1e-8)
    expected = Ridge(0.3, fit_intercept=False).fit(x, y).coef_
    np.testing.assert_allclose(ridge.ridge_path(*problem)[:, 0], expected, atol=1e-6)
    monkeypatch.setattr(ridge, "MAX_STEPS", 100)
    with pytest.warns(UserWarning, match="has not converged"):
        ridge.ridge_path(*problem)


@pytest.mark.parametrize("method", ["informed", "target_counts", "ordered", "frequency"])
def test_a_weight_counts_as_that_many_rows(method):
    weights = np.random.default_rng(0).integers(4, size=len(OLD))
    repeated, asked = OLD.loc[OLD.index.repeat(weights)], pd.concat([OLD[:50], NEW[:50]])[["name"]]
    one, other = (CategoryEncoder(method, smoothing=3, ridge=2) for _ in range(2))
    one.fit(OLD[["name"]], OLD["amount"], sample_weight=weights)
    other.fit(repeated[["name"]], repeated["amount"])
    np.testing.assert_allclose(one.transform(asked), other.transform(asked), atol=1e-3)


@pytest.mark.parametrize("method", ["informed", "target", "ordered"])
def test_the_scale_of_the_weights_does_not_move_estimated_means(method):
    plain, heavy = (
        CategoryEncoder(method).fit_transform(OLD[["name"]], OLD["paid"], sample_weight=weights)
        for weights in (None, np.full(len(OLD), 1_000))
    )
    np.testing.assert_allclose(heavy[:, 0], plain[:, 0], atol=1e-4)


@pytest.mark.parametrize("weight", [-1, np.nan, "heavy", 0])
def test_bad_weights_are_refused(weight):
    with pytest.raises(CatlabError, match="sample_weight must be"):
        CategoryEncoder().fit(OLD[["name"]], OLD["paid"], sample_weight=[weight] * len(OLD))


def test_a_quantity_taken_for_a_category_is_warned_of_unless_it_was_chosen():
    X = OLD[["name"]].assign(age=OLD.index * 7 % 61 + 18, store_id=OLD.index % 40)
    with pytest.warns(UserWarning, match='each value of "age" as a category.*TableEncoder'):
        CategoryEncoder().fit(X, OLD["paid"])
    with warnings.catch_warnings(action="error"):
        CategoryEncoder(columns=["name", "age"]).fit(X, OLD["paid"])
