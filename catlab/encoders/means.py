"""Target encoding: each level's mean of the target, pulled toward a prior."""

from dataclasses import replace

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray, IntArray
from catlab.encoders.outliers import working_unit
from catlab.encoders.parts import FittedPart, Lookup, numbered
from catlab.encoders.training import Categories, Fold, TrainingData

USUAL_SMOOTHING = 10.0  # where the rows cannot tell
LEAST_SMOOTHING, MOST_SMOOTHING = 0.5, 1_000.0


def shrunk_means(
    totals: FloatArray, counts: FloatArray, prior: FloatArray | float, smoothing: float
) -> FloatArray:
    """Pull each category's mean toward the prior, as if by `smoothing` extra rows.

    A category with no rows gets the prior, also when `smoothing` is 0.
    """
    weight = np.where(counts > 0, counts + smoothing, 1)
    return np.where(counts > 0, (totals + smoothing * prior) / weight, prior)


def tally(
    codes: IntArray, size: int, y: FloatArray, weights: FloatArray | None = None
) -> tuple[FloatArray, FloatArray]:
    """Each code's sum of y, (size, outputs), and its number of rows, (size, 1)."""
    y = y if weights is None else y * weights[:, None]
    totals = np.column_stack([np.bincount(codes, output, size) for output in y.T])
    return totals.astype(float), np.bincount(codes, weights, size)[:, None].astype(float)


def estimate_smoothing(codes: IntArray, y: FloatArray, weights: FloatArray | None = None) -> float:
    """M = the variance of y within a level / the variance between the levels' true means.

    Both come from a one-way analysis of variance, summed over the outputs.
    """
    y = y / working_unit(y)
    if weights is None:
        unit, centred = 1.0, y - y.mean(axis=0)
        total = (centred**2).sum()
    else:
        unit, centred = float(weights.mean()), y - np.average(y, axis=0, weights=weights)
        weights = weights / unit
        total = (weights @ centred**2).sum()
    totals, counts = tally(codes, codes.max() + 1, centred, weights)
    rows, levels = len(y), np.count_nonzero(counts)
    if levels in (1, rows):
        return USUAL_SMOOTHING * unit
    explained = (totals**2 / np.where(counts > 0, counts, 1)).sum()
    within = (total - explained) / (rows - levels)
    between = (explained - (levels - 1) * within) / (rows - (counts**2).sum() / rows)
    if between <= 0:
        return MOST_SMOOTHING * unit
    return float(np.clip(within / between, LEAST_SMOOTHING, MOST_SMOOTHING)) * unit


def target_means(
    codes: IntArray,
    size: int,
    y: FloatArray,
    smoothing: float | None,
    weights: FloatArray | None = None,
) -> FloatArray:
    """The shrunk mean of each output for each code: (size, outputs)."""
    smoothing = estimate_smoothing(codes, y, weights) if smoothing is None else smoothing
    overall = np.average(y, axis=0, weights=weights)
    return shrunk_means(*tally(codes, size, y, weights), overall, smoothing)


def cross_fitted_means(
    codes: IntArray,
    y: FloatArray,
    folds: list[Fold],
    smoothing: float | None,
    weights: FloatArray | None = None,
) -> FloatArray:
    """Each row's shrunk mean, learnt from the other folds: prior, M and all.

    Rows that no fold reaches (the earliest, in a split by time) are NaN.
    """
    train, size = np.full(y.shape, np.nan), codes.max() + 1
    for learn, apply in folds:
        own = None if weights is None else weights[learn]
        train[apply] = target_means(codes[learn], size, y[learn], smoothing, own)[codes[apply]]
    return train


def cross_fit(codes: IntArray, training: TrainingData) -> FloatArray:
    return cross_fitted_means(
        codes, training.y, training.folds, training.smoothing, training.weights
    )


def means_lookup(name: str, stem: str, column: Categories, training: TrainingData) -> Lookup:
    """The shrunk means over all training rows, which is what any other row gets."""
    smoothing = (
        estimate_smoothing(column.codes, training.y, training.weights)
        if training.smoothing is None
        else training.smoothing
    )
    means = target_means(column.codes, column.size + 1, training.y, smoothing, training.weights)
    return Lookup(name, numbered(stem, training.y.shape[1]), column.labels, means, smoothing)


def target_naive(name: str, column: Categories, training: TrainingData) -> FittedPart:
    """Shrunk means in which each training row's own label takes part. This leaks."""
    return FittedPart(means_lookup(name, f"{name}_target_naive", column, training))


def target(name: str, column: Categories, training: TrainingData) -> FittedPart:
    train = cross_fit(column.codes, training)
    return FittedPart(means_lookup(name, f"{name}_target", column, training), train)


def target_counts(name: str, column: Categories, training: TrainingData) -> FittedPart:
    """Cross-fitted means, then the level's count in all training rows."""
    lookup = means_lookup(name, name, column, training)
    counts = np.bincount(column.codes, training.weights, column.size + 1)
    values = np.column_stack([lookup.values, counts])
    names = numbered(f"{name}_target_counts", values.shape[1])
    train = cross_fit(column.codes, training)
    return FittedPart(
        replace(lookup, names=names, values=values),
        np.column_stack([train, counts[column.codes]]),
    )


def ordered_means(
    codes: IntArray,
    y: FloatArray,
    turns: IntArray,
    smoothing: float,
    prior: float | None = None,
    weights: FloatArray | None = None,
) -> FloatArray:
    """Each row's shrunk mean over the earlier rows of its level, for one output.

    With no `prior`, it is the mean of all earlier rows, so the very first rows are NaN.
    """
    sums = pd.DataFrame({"y": y, "rows": 1.0}).mul(1 if weights is None else weights, axis=0)
    if prior is None:
        totals, counts = _earlier(np.zeros_like(codes), sums, turns)
        priors = totals / np.where(counts > 0, counts, np.nan)
        return shrunk_means(*_earlier(codes, sums, turns), priors, smoothing)
    return shrunk_means(*_earlier(codes, sums, turns), prior, smoothing)


def ordered(name: str, column: Categories, training: TrainingData) -> FittedPart:
    """CatBoost's ordered target statistics. With automatic smoothing M is 1, as it is there."""
    smoothing = training.unit if training.smoothing is None else training.smoothing
    train = [
        ordered_means(column.codes, output, training.turns, smoothing, weights=training.weights)
        for output in training.y.T
    ]
    lookup = means_lookup(name, f"{name}_ordered", column, replace(training, smoothing=smoothing))
    return FittedPart(lookup, np.column_stack(train))


def _earlier(codes: IntArray, sums: pd.DataFrame, turns: IntArray) -> tuple[FloatArray, FloatArray]:
    """For each row, the sums of "y" and "rows" over rows of the same code and an earlier turn."""
    groups = sums.groupby([codes, turns])
    before = groups.sum().groupby(level=0).shift(fill_value=0).groupby(level=0).cumsum()
    rows = groups.ngroup().to_numpy()
    return before["y"].to_numpy()[rows], before["rows"].to_numpy()[rows]
