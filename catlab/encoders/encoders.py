"""The encoders, shared by the simulation and the comparison.

A column arrives as integer codes, one per level, with missing as a level like any other. Every
encoder turns the training rows into a lookup table with a row for each code, seen or not.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.preprocessing import TargetEncoder
from sklearn.utils import murmurhash3_32

from catlab.arrays import FloatArray, IntArray

BUCKETS = 32  # columns that one-hot and hashing may spend on one category column

Fold = tuple[IntArray, IntArray]  # rows to learn from, and rows to apply it to


@dataclass(frozen=True, eq=False)
class Categories:
    """One column's training rows."""

    codes: IntArray
    labels: Sequence[object] | pd.Index  # of every code, also those that training never meets

    @property
    def size(self) -> int:
        return len(self.labels)

    @cached_property
    def counts(self) -> IntArray:
        return np.bincount(self.codes, minlength=self.size)


@dataclass(frozen=True, eq=False)
class Supervision:
    """The training rows' target, and which rows may learn from which."""

    y: FloatArray  # (rows, outputs): one output, or one per class if there are more than two
    smoothing: float | None  # M; None estimates it from the data
    folds: list[Fold]  # for cross-fitting
    turns: IntArray  # for ordered statistics: a row sees only the rows of earlier turns


class Encoded(NamedTuple):
    train: FloatArray  # (training rows, columns)
    lookup: FloatArray  # (codes, columns), for any other row


def label(column: Categories, rng: np.random.Generator | None = None) -> Encoded:
    """Number the levels in order of first appearance, or at random. An unseen level is −1."""
    seen = pd.unique(column.codes)
    lookup = np.full(column.size, -1.0)
    lookup[rng.permutation(seen) if rng else seen] = np.arange(len(seen))
    return from_lookup(column, lookup)


def frequency(column: Categories) -> Encoded:
    """The level's count in training. An unseen level is 0."""
    return from_lookup(column, column.counts.astype(float))


def one_hot(column: Categories) -> Encoded:
    """A column for each common level. Rare and unseen levels share the last."""
    common = np.argsort(-column.counts, kind="stable")[: BUCKETS - 1]
    common = common[column.counts[common] > 1]
    bucket = np.full(column.size, len(common))
    bucket[common] = np.arange(len(common))
    return from_lookup(column, np.eye(len(common) + 1, dtype=np.float32)[bucket])


def hashing(column: Categories) -> Encoded:
    """One-hot of a hash of the label. Nothing is learnt, and unrelated levels collide."""
    bucket = [murmurhash3_32(str(text), positive=True) % BUCKETS for text in column.labels]
    return from_lookup(column, np.eye(BUCKETS, dtype=np.float32)[bucket])


def shrunk_means(
    totals: FloatArray, counts: IntArray, prior: FloatArray | float, smoothing: float
) -> FloatArray:
    """Pull each category's mean toward the prior, as if by `smoothing` extra rows.

    A category with no rows gets the prior, also when `smoothing` is 0.
    """
    weight = np.where(counts > 0, counts + smoothing, 1)
    return np.where(counts > 0, (totals + smoothing * prior) / weight, prior)


def target_means(codes: IntArray, size: int, y: FloatArray, smoothing: float | None) -> FloatArray:
    """The shrunk mean of each output for each code: (size, outputs)."""
    if smoothing is None:
        encoder = TargetEncoder([np.arange(size)], target_type="continuous", smooth="auto")
        return np.column_stack([encoder.fit(codes[:, None], each).encodings_[0] for each in y.T])
    counts = np.bincount(codes, minlength=size)
    totals = np.column_stack([np.bincount(codes, output, size) for output in y.T])
    return shrunk_means(totals.astype(float), counts[:, None], y.mean(axis=0), smoothing)


def target_naive(column: Categories, by: Supervision) -> Encoded:
    """Shrunk means in which each training row's own label takes part. This leaks."""
    return from_lookup(column, target_means(column.codes, column.size, by.y, by.smoothing))


def target(column: Categories, by: Supervision) -> Encoded:
    """Shrunk means, cross-fitted: a training row is encoded from the other folds, prior and all.

    Rows that no fold reaches (the earliest, in a split by time) are NaN.
    """
    train = np.full(by.y.shape, np.nan)
    for learn, apply in by.folds:
        means = target_means(column.codes[learn], column.size, by.y[learn], by.smoothing)
        train[apply] = means[column.codes[apply]]
    return Encoded(train, target_naive(column, by).lookup)


def target_with_counts(column: Categories, by: Supervision) -> Encoded:
    return combine([target(column, by), frequency(column)])


def ordered_means(
    codes: IntArray, y: FloatArray, turns: IntArray, smoothing: float, prior: float | None = None
) -> FloatArray:
    """Each row's shrunk mean over the earlier rows of its level, for one output.

    With no `prior`, it is the mean of all earlier rows, so the very first rows are NaN.
    """
    if prior is None:
        totals, counts = _earlier(np.zeros_like(codes), y, turns)
        priors = totals / np.where(counts > 0, counts, np.nan)
        return shrunk_means(*_earlier(codes, y, turns), priors, smoothing)
    return shrunk_means(*_earlier(codes, y, turns), prior, smoothing)


def ordered(column: Categories, by: Supervision) -> Encoded:
    """CatBoost's ordered target statistics. With automatic smoothing M is 1, as it is there."""
    smoothing = 1.0 if by.smoothing is None else by.smoothing
    train = [ordered_means(column.codes, output, by.turns, smoothing) for output in by.y.T]
    return Encoded(np.column_stack(train), target_means(column.codes, column.size, by.y, smoothing))


def from_lookup(column: Categories, lookup: FloatArray) -> Encoded:
    lookup = lookup.reshape(column.size, -1)
    return Encoded(lookup[column.codes], lookup)


def combine(parts: Sequence[Encoded]) -> Encoded:
    """Several encodings of one column, side by side."""
    return Encoded(*(np.hstack(arrays) for arrays in zip(*parts, strict=True)))


def _earlier(codes: IntArray, y: FloatArray, turns: IntArray) -> tuple[FloatArray, IntArray]:
    """For each row, the sum and count of y over rows of the same code and an earlier turn."""
    groups = pd.Series(y).groupby([codes, turns])
    per_turn = groups.agg(["sum", "count"])
    before = per_turn.groupby(level=0).shift(fill_value=0).groupby(level=0).cumsum()
    rows = groups.ngroup().to_numpy()
    return before["sum"].to_numpy()[rows], before["count"].to_numpy()[rows]


UNSUPERVISED: dict[str, Callable[[Categories], Encoded]] = {
    "label": label,
    "frequency": frequency,
    "one_hot": one_hot,
    "hashing": hashing,
}
SUPERVISED: dict[str, Callable[[Categories, Supervision], Encoded]] = {
    "target": target,
    "target_counts": target_with_counts,
    "target_naive": target_naive,
    "ordered": ordered,
}
