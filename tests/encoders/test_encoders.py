from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from category_encoders import CountEncoder, MEstimateEncoder, OrdinalEncoder
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import r2_score, roc_auc_score
from sklearn.model_selection import KFold
from sklearn.preprocessing import OneHotEncoder, TargetEncoder

from catlab.encoders import means
from catlab.encoders.encodings import fit_encoding
from catlab.encoders.scoring import auc, r_squared
from catlab.encoders.splits import RandomSplit, TimeSplit
from catlab.encoders.training import Categories, TrainingData

SEEDS, SIZE = st.integers(0, 10_000), 15
FOLDS = KFold(5, shuffle=True, random_state=0)


def case(seed, smoothing=2.0):
    """Sixty rows of twelve levels. Three more levels are never seen."""
    rng = np.random.default_rng(seed)
    codes, y = (12 * rng.random(60) ** 2).astype(int), rng.integers(0, 2, (60, 1)) * 1.0
    column = Categories(codes, pd.Index([f"level {code}" for code in range(SIZE)]))
    return column, TrainingData(
        {"c": column}, y, list(FOLDS.split(y)), rng.permutation(60), smoothing
    )


class Encoded(NamedTuple):
    train: np.ndarray
    lookup: np.ndarray


def encode(encoding, training):
    encoder, train = fit_encoding(encoding, training)
    every = Categories(np.arange(SIZE), training.columns["c"].labels)
    return Encoded(train, encoder.transform({"c": every}))


def frames(column):
    labels = np.array(column.labels, dtype=object)
    return pd.DataFrame({"c": labels[column.codes]}), pd.DataFrame({"c": labels})


def test_the_worked_target_means():
    y = np.array([[1.0], [1], [0], [0], [0], [1]])
    found = means.target_means(np.array([0, 0, 0, 1, 1, 2]), 4, y, 2)
    np.testing.assert_allclose(found[:, 0], [0.6, 0.25, 2 / 3, 0.5])
    assert means.target_means(np.zeros(6, int), 2, y, 0)[1] == 0.5


def test_the_worked_ordered_statistics():
    codes, y = np.array([0, 1, 0, 0, 2, 1, 0]), np.array([0.0, 0, 1, 1, 1, 1, 0])
    found = means.ordered_means(codes, y, np.arange(7), smoothing=1, prior=0.05)
    np.testing.assert_allclose(found, [0.05, 0.05, 0.025, 0.35, 0.05, 0.025, 0.5125])


@given(SEEDS, st.sampled_from([0.0, 1.0, 10.0]))
def test_target_agrees_with_scikit_learn(seed, smoothing):
    column, training = case(seed, smoothing)
    train, everything = frames(column)
    oracle = TargetEncoder(smooth=smoothing, cv=FOLDS, target_type="continuous")
    found = encode("target", training)
    np.testing.assert_allclose(
        found.train, oracle.fit_transform(train, training.y[:, 0]), atol=1e-12
    )
    np.testing.assert_allclose(found.lookup, oracle.transform(everything), atol=1e-12)


@given(SEEDS)
def test_encoders_agree_with_category_encoders(seed):
    column, training = case(seed)
    train, everything = frames(column)
    oracle = MEstimateEncoder(m=2).fit(train, training.y[:, 0]).transform(everything)
    np.testing.assert_allclose(encode("target_naive", training).lookup, oracle)
    counts = CountEncoder(handle_unknown=0).fit(train).transform(everything)
    np.testing.assert_array_equal(encode("frequency", training).lookup, counts)
    from_one = OrdinalEncoder().fit(train).transform(everything).to_numpy()
    np.testing.assert_array_equal(
        encode("label", training).lookup, np.where(from_one < 0, -1, from_one - 1)
    )


@given(SEEDS)
def test_one_hot_pools_the_levels_that_scikit_learn_pools(seed):
    column, training = case(seed)
    train, _ = frames(column)
    oracle = OneHotEncoder(min_frequency=2, sparse_output=False).fit_transform(train)
    found = encode("one_hot", training).train
    np.testing.assert_array_equal(found @ found.T, oracle @ oracle.T)


def test_hashing_depends_on_the_label_alone():
    column, training = case(0)
    backwards = Categories(column.codes, column.labels[::-1])
    first, second = (
        encode("hashing", replace(training, columns={"c": c})) for c in (column, backwards)
    )
    np.testing.assert_array_equal(first.lookup, second.lookup[::-1])
    assert (first.lookup.sum(axis=1) == 1).all()


@given(SEEDS)
def test_ordered_agrees_with_a_loop_when_turns_tie(seed):
    column, training = case(seed)
    y, turns = training.y[:, 0], training.turns // 7
    found = means.ordered_means(column.codes, y, turns, 2)
    for row, value in enumerate(found):
        earlier = turns < turns[row]
        own = y[earlier & (column.codes == column.codes[row])]
        prior = y[earlier].mean() if earlier.any() else np.nan
        assert value == pytest.approx((own.sum() + 2 * prior) / (len(own) + 2), nan_ok=True)


@given(SEEDS)
def test_row_order_changes_no_mapping(seed):
    column, training = case(seed)
    shuffled = Categories(column.codes[training.turns], column.labels)
    shuffled_by = replace(training, columns={"c": shuffled}, y=training.y[training.turns])
    np.testing.assert_array_equal(
        encode("frequency", training).lookup, encode("frequency", shuffled_by).lookup
    )
    np.testing.assert_allclose(
        encode("target", training).lookup, encode("target", shuffled_by).lookup
    )


@given(SEEDS)
def test_scores_agree_with_scikit_learn(seed):
    column, training = case(seed)
    y, guesses = training.y[:, 0], column.codes / 10
    assert auc(y == 1, guesses) == pytest.approx(roc_auc_score(y, guesses))
    assert r_squared(y, guesses) == pytest.approx(r2_score(y, guesses))
    assert np.isnan(auc(y > 5, guesses))


@pytest.mark.parametrize("by_time", [False, True])
def test_m_is_what_a_slow_cross_validation_on_the_split_chooses(by_time):
    rng, rows = np.random.default_rng(0), np.arange(600)
    codes = rng.integers(120, size=600)
    y = (rng.normal(0, 0.4, 120)[codes] + rng.normal(size=600))[:, None]
    folds = (TimeSplit(0, rows * 1.0) if by_time else RandomSplit(0)).inner(rows)

    def slow(allowed):
        errors = np.zeros(len(means.SMOOTHINGS))
        for learn, test in folds:
            learn, test = np.intersect1d(learn, allowed), np.intersect1d(test, allowed)
            misses, ms = [], means.SMOOTHINGS
            for row in test:
                if len(own := y[learn[codes[learn] == codes[row]], 0]):
                    misses.append((own.sum() + ms * y[learn].mean()) / (len(own) + ms) - y[row])
            errors += len(misses) * np.var(misses, axis=0) if misses else 0
        return means.SMOOTHINGS[errors.argmin()] if errors.any() else means.USUAL_SMOOTHING

    found = means.Folds(codes, TrainingData({}, y, folds, rows))
    assert found.smoothing() == slow(rows)
    assert [found.smoothing_without(at) for at in range(5)] == [slow(learn) for learn, _ in folds]
