from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.metrics import r2_score, roc_auc_score
from sklearn.preprocessing import TargetEncoder

from catlab import CategoryEncoder, CatlabError
from catlab.encoders.priors import ridge_path
from tests.encoders.conftest import COLUMNS, NEW, NEW_SHOPS, OLD, OLD_SHOPS


def slow_informed(names, y, asked, smoothing, ridge):
    """The formula, one category at a time, with scikit-learn's n-grams and its ridge."""
    known = sorted(set(names))
    rows = {name: y[names == name] for name in {*known, *asked}}
    grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 4)).fit(known)
    trust = [len(rows[name]) * (1 + smoothing) / (len(rows[name]) + smoothing) for name in known]
    model = Ridge(ridge, fit_intercept=False).fit(
        grams.transform(known).toarray(), [rows[name].mean() - y.mean() for name in known], trust
    )
    idf = dict(zip(grams.get_feature_names_out(), grams.idf_, strict=True))
    rarest, priors = 1 + np.log((1 + len(known)) / 2), []
    for name in asked:  # an unknown n-gram adds to the length, as if only this name had it
        counts = Counter(grams.build_analyzer()(name))
        length = np.linalg.norm([times * idf.get(gram, rarest) for gram, times in counts.items()])
        row = [counts[gram] * weight / length for gram, weight in idf.items()]
        priors.append(np.clip(y.mean() + model.coef_ @ row, y.min(), y.max()))
    return [
        (rows[name].sum() + smoothing * prior) / (len(rows[name]) + smoothing)
        for name, prior in zip(asked, priors, strict=True)
    ]


@pytest.mark.parametrize(("smoothing", "ridge"), [(2, 1), (25, 0.3), (0.5, 40)])
@pytest.mark.parametrize("target", ["paid", "amount"])
def test_it_equals_the_slow_formula(target, smoothing, ridge):
    asked = pd.concat([OLD[:40], NEW[:40]])[["name"]]
    encoder = CategoryEncoder(smoothing=smoothing, ridge=ridge).fit(OLD[["name"]], OLD[target])
    expected = slow_informed(OLD["name"], OLD[target] * 1.0, list(asked["name"]), smoothing, ridge)
    np.testing.assert_allclose(encoder.transform(asked)[:, 0], expected, atol=1e-3)


@given(st.integers(0, 10_000))
def test_the_ridge_path_equals_scikit_learns_ridges(seed):
    rng = np.random.default_rng(seed)
    cells = rng.random((rng.integers(2, 30), 12))
    x = sparse.csr_array(cells * (rng.random(cells.shape) < 0.3))
    y, weights = rng.normal(size=x.shape[0]), rng.uniform(1, 5, x.shape[0])
    expected = [Ridge(r, fit_intercept=False).fit(x.toarray(), y, weights).coef_ for r in (0.3, 9)]
    np.testing.assert_allclose(ridge_path(x, y, weights, [0.3, 9], 1e-9).T, expected, atol=1e-6)


def test_with_nothing_known_it_is_target_encoding():
    """No two of these codes start alike, so they say nothing of one another."""
    rng = np.random.default_rng(0)
    codes, y = rng.choice(list("012345678"), (200, 1)), rng.integers(2, size=200)
    asked = np.array(list("0123456789"))[:, None]
    expected = TargetEncoder(smooth=7).fit(codes, y).transform(asked)
    found = CategoryEncoder(smoothing=7).fit(codes, y).transform(asked)
    np.testing.assert_allclose(found[:, :1], expected)


def test_on_hashes_it_is_no_worse_than_target_encoding():
    rng = np.random.default_rng(0)
    hashes, effects = np.array([rng.bytes(6).hex() for _ in range(600)]), rng.normal(size=600)
    at = (600 * rng.random(6_000) ** 3).astype(int)
    X, y = hashes[at, None], effects[at] + 2 * rng.normal(size=6_000)
    informed, plain = (
        CategoryEncoder(method).fit(X[:3_000], y[:3_000]).transform(X[3_000:])
        for method in ("informed", "target_counts")
    )
    assert informed.shape == plain.shape
    assert r2_score(y[3_000:], informed[:, 0]) > r2_score(y[3_000:], plain[:, 0]) - 0.003


@pytest.mark.parametrize("target", ["paid", "amount", "size"])
@pytest.mark.parametrize("follow", [None, "groups", "times"])
def test_a_rows_label_never_changes_its_own_encoding(target, follow):
    how = {"groups": {"groups": OLD.index % 37}, "times": {"times": OLD.index}}.get(follow, {})
    encoder, y = CategoryEncoder(attributes=OLD_SHOPS, on="shop_id"), OLD[target].copy()
    before = encoder.fit_transform(OLD[COLUMNS], y, **how)
    y[300] = y[y != y[300]].iloc[0]
    after = encoder.fit_transform(OLD[COLUMNS], y, **how)
    unchanged = {None: [300], "groups": OLD.index % 37 == 300 % 37, "times": slice(301)}[follow]
    np.testing.assert_array_equal(after[unchanged], before[unchanged])
    assert not np.array_equal(after, before, equal_nan=True)


def test_shuffled_labels_score_at_chance():
    scores = []
    for seed in range(5):
        y = np.random.default_rng(seed).permutation(OLD["paid"])
        scores.append(roc_auc_score(y, CategoryEncoder().fit_transform(OLD[["name"]], y)[:, 0]))
    assert np.mean(scores) == pytest.approx(0.5, abs=0.05)


def test_a_name_never_seen_gets_what_it_gives_away():
    informed, plain = (
        CategoryEncoder(method).fit(OLD[["name"]], OLD["paid"]).transform(NEW[["name"]])[:, 0]
        for method in ("informed", "target")
    )
    assert roc_auc_score(NEW["paid"], plain) == 0.5
    assert roc_auc_score(NEW["paid"], informed) > 0.8


def vectors_of(shops):
    trades = pd.get_dummies(shops["trade"], dtype=float).set_axis(["z0", "z1", "z2"], axis=1)
    return trades.set_axis(shops["shop_id"])


@pytest.mark.parametrize(("side", "of"), [("attributes", pd.DataFrame), ("embedding", vectors_of)])
def test_an_entity_can_be_given_later(side, of):
    X, y, new = OLD[["shop_id"]], OLD["paid"], NEW[["shop_id"]]
    early = CategoryEncoder(**{side: of(pd.concat([OLD_SHOPS, NEW_SHOPS]))}).fit(X, y)
    late = CategoryEncoder(**{side: of(OLD_SHOPS)}).fit(X, y)
    assert f"not in the {side}" in " ".join(late.notes(new))
    assert roc_auc_score(NEW["paid"], late.transform(new)[:, 0]) == 0.5
    encoded = late.add_entities(**{side: of(NEW_SHOPS)}).transform(new)
    assert roc_auc_score(NEW["paid"], encoded[:, 0]) > 0.8
    np.testing.assert_allclose(encoded, early.transform(new), atol=1e-5)


@settings(max_examples=25)
@given(rows=st.lists(st.integers(0, 79), min_size=1, max_size=12))
def test_a_rows_encoding_does_not_depend_on_its_batch(fitted, rows):
    whole = pd.concat([OLD[:40], NEW[:40]])[COLUMNS]
    np.testing.assert_array_equal(fitted.transform(whole.iloc[rows]), fitted.transform(whole)[rows])


@pytest.mark.parametrize("name", [OLD["name"][0], "Somebody's garage"])
def test_why_gives_the_formula_with_the_categorys_own_numbers(fitted, name):
    why, own = fitted.why(name, "name"), OLD["paid"][OLD["name"] == name]
    encoded = fitted.transform(OLD[COLUMNS][:1].assign(name=name))[0]
    assert encoded[list(fitted.get_feature_names_out()).index("name_informed")] == why.encoding
    assert (why.rows, why.overall) == (len(own), pytest.approx(OLD["paid"].mean()))
    assert why.encoding == pytest.approx(
        (own.sum() + why.smoothing * why.prior) / (len(own) + why.smoothing)
    )
    assert why.prior == pytest.approx(why.overall + why.reasons["effect"].sum(), abs=1e-6)
    assert why.similar["category"][0].lower().endswith(name.split()[-1].lower())
    assert why.formula in str(why)


def test_only_the_informed_encoder_says_why():
    with pytest.raises(CatlabError, match="Only the informed encoder"):
        CategoryEncoder("frequency").fit(OLD[["name"]]).why("x")
