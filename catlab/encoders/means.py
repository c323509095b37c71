"""Target encoding: each level's mean of the target, pulled toward a prior."""

from dataclasses import replace

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray, IntArray
from catlab.encoders.parts import FittedPart, Lookup, numbered
from catlab.encoders.training import Categories, Fold, TrainingData

USUAL_SMOOTHING = 10.0  # where the rows cannot tell
LEAST_SMOOTHING, MOST_SMOOTHING = 0.5, 1_000.0


def shrunk_means(
    totals: FloatArray, counts: IntArray, prior: FloatArray | float, smoothing: float
) -> FloatArray:
    """Pull each category's mean toward the prior, as if by `smoothing` extra rows.

    A category with no rows gets the prior, also when `smoothing` is 0.
    """
    weight = np.where(counts > 0, counts + smoothing, 1)
    return np.where(counts > 0, (totals + smoothing * prior) / weight, prior)


def tally(codes: IntArray, size: int, y: FloatArray) -> tuple[FloatArray, IntArray]:
    """Each code's sum of y, (size, outputs), and its number of rows, (size, 1)."""
    totals = np.column_stack([np.bincount(codes, output, size) for output in y.T])
    return totals.astype(float), np.bincount(codes, minlength=size)[:, None]


def estimate_smoothing(codes: IntArray, y: FloatArray) -> float:
    """M = the variance of y within a level / the variance between the levels' true means.

    Both come from a one-way analysis of variance, summed over the outputs.
    """
    totals, counts = tally(codes, codes.max() + 1, y - y.mean(axis=0))
    rows, levels = len(y), np.count_nonzero(counts)
    if levels in (1, rows):
        return USUAL_SMOOTHING
    explained = (totals**2 / np.maximum(counts, 1)).sum()
    within = (rows * y.var(axis=0).sum() - explained) / (rows - levels)
    between = (explained - (levels - 1) * within) / (rows - (counts**2).sum() / rows)
    if between <= 0:
        return MOST_SMOOTHING
    return float(np.clip(within / between, LEAST_SMOOTHING, MOST_SMOOTHING))


def target_means(codes: IntArray, size: int, y: FloatArray, smoothing: float | None) -> FloatArray:
    """The shrunk mean of each output for each code: (size, outputs)."""
    smoothing = estimate_smoothing(codes, y) if smoothing is None else smoothing
    return shrunk_means(*tally(codes, size, y), y.mean(axis=0), smoothing)


def cross_fitted_means(
    codes: IntArray, y: FloatArray, folds: list[Fold], smoothing: float | None
) -> FloatArray:
    """Each row's shrunk mean, learnt from the other folds: prior, M and all.

    Rows that no fold reaches (the earliest, in a split by time) are NaN.
    """
    train = np.full(y.shape, np.nan)
    for learn, apply in folds:
        train[apply] = target_means(codes[learn], codes.max() + 1, y[learn], smoothing)[
            codes[apply]
        ]
    return train


def means_lookup(name: str, stem: str, column: Categories, training: TrainingData) -> Lookup:
    """The shrunk means over all training rows, which is what any other row gets."""
    smoothing = (
        estimate_smoothing(column.codes, training.y)
        if training.smoothing is None
        else training.smoothing
    )
    means = target_means(column.codes, column.size + 1, training.y, smoothing)
    return Lookup(name, numbered(stem, training.y.shape[1]), column.labels, means, smoothing)


def target_naive(name: str, column: Categories, training: TrainingData) -> FittedPart:
    """Shrunk means in which each training row's own label takes part. This leaks."""
    return FittedPart(means_lookup(name, f"{name}_target_naive", column, training))


def target(name: str, column: Categories, training: TrainingData) -> FittedPart:
    train = cross_fitted_means(column.codes, training.y, training.folds, training.smoothing)
    return FittedPart(means_lookup(name, f"{name}_target", column, training), train)


def target_counts(name: str, column: Categories, training: TrainingData) -> FittedPart:
    """Cross-fitted means, then the level's count in all training rows."""
    lookup = means_lookup(name, name, column, training)
    values = np.column_stack([lookup.values, np.append(column.counts, 0)])
    names = numbered(f"{name}_target_counts", values.shape[1])
    train = cross_fitted_means(column.codes, training.y, training.folds, training.smoothing)
    return FittedPart(
        replace(lookup, names=names, values=values),
        np.column_stack([train, column.counts[column.codes]]),
    )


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


def ordered(name: str, column: Categories, training: TrainingData) -> FittedPart:
    """CatBoost's ordered target statistics. With automatic smoothing M is 1, as it is there."""
    smoothing = 1.0 if training.smoothing is None else training.smoothing
    train = [
        ordered_means(column.codes, output, training.turns, smoothing) for output in training.y.T
    ]
    lookup = means_lookup(name, f"{name}_ordered", column, replace(training, smoothing=smoothing))
    return FittedPart(lookup, np.column_stack(train))


def _earlier(codes: IntArray, y: FloatArray, turns: IntArray) -> tuple[FloatArray, IntArray]:
    """For each row, the sum and count of y over rows of the same code and an earlier turn."""
    groups = pd.Series(y).groupby([codes, turns])
    per_turn = groups.agg(["sum", "count"])
    before = per_turn.groupby(level=0).shift(fill_value=0).groupby(level=0).cumsum()
    rows = groups.ngroup().to_numpy()
    return before["sum"].to_numpy()[rows], before["count"].to_numpy()[rows]
