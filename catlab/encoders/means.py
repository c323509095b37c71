"""Target encoding: each level's mean of the target, pulled toward a prior."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray, IntArray, sample_rows
from catlab.encoders.outliers import working_unit
from catlab.encoders.parts import FittedPart, Lookup, numbered
from catlab.encoders.training import Categories, Fold, TrainingData

USUAL_SMOOTHING = 10.0  # where the rows cannot tell
SMOOTHINGS = np.array([0.5, 1, 2, 3, 5, 10, 20, 50, 100, 300, 1_000])  # to choose from
LEVELS_TESTED = 2_000  # in a fold; more would hardly change the choice

Sums = tuple[FloatArray, FloatArray]  # each code's sum of y, and its number of rows


def shrunk_means(
    totals: FloatArray, counts: FloatArray, prior: FloatArray | float, smoothing: FloatArray | float
) -> FloatArray:
    """Pull each category's mean toward the prior, as if by `smoothing` extra rows.

    A category with no rows gets the prior, also when `smoothing` is 0.
    """
    weight = np.where(counts > 0, counts + smoothing, 1)
    return np.where(counts > 0, (totals + smoothing * prior) / weight, prior)


def tally(codes: IntArray, size: int, y: FloatArray, weights: FloatArray | None = None) -> Sums:
    """Each code's sum of y, (size, outputs), and its number of rows, (size, 1)."""
    y = y if weights is None else y * weights[:, None]
    totals = np.column_stack([np.bincount(codes, output, size) for output in y.T])
    return totals.astype(float), np.bincount(codes, weights, size)[:, None].astype(float)


def squared_errors(guesses: FloatArray, means: FloatArray, weights: FloatArray) -> FloatArray:
    """The weighted squared error of guesses of (categories, choices, outputs), over the outputs.

    An error that all categories share is forgiven, as the model that follows will take it out.
    """
    if len(means) < 2:
        return np.zeros(guesses.shape[:2])
    misses = guesses - means[:, None]
    misses -= np.tensordot(weights / weights.sum(), misses, axes=1)
    return np.asarray(weights[:, None] * (misses**2).sum(axis=-1))


def least_error(errors: FloatArray, smoothings: FloatArray, usual: float) -> float:
    """The M whose error on held-out rows is least, or the `usual` one if the rows cannot tell."""
    return float(smoothings[errors.argmin()]) if np.ptp(errors) > 1e-9 * errors.max() else usual


class Folds:
    """A column's sums and counts on either side of each fold, and the M that they speak for.

    M is chosen by cross-validation on the training rows' own folds, so it follows their split.
    """

    def __init__(self, codes: IntArray, training: TrainingData) -> None:
        self._training, size = training, codes.max() + 1
        y = training.y / working_unit(training.y)
        self._tallies = [
            [tally(codes[rows], size, y[rows], training.weights_of(rows)) for rows in fold]
            for fold in training.folds
        ]

    def smoothing(self) -> float:
        return self._best((learnt, tested) for learnt, tested in self._tallies)

    def smoothing_without(self, fold: int) -> float:
        """A fold's M may not depend on its own labels, so it is chosen within the other folds."""
        folds, (_, (own_totals, own_counts)) = self._training.folds, self._tallies[fold]
        trials = []
        for other, ((totals, counts), tested) in enumerate(self._tallies):
            if _learns_from(folds[fold], folds[other]):
                is_in = _learns_from(folds[other], folds[fold])  # not so in a split by time
                trials.append(((totals - is_in * own_totals, counts - is_in * own_counts), tested))
        return self._best(trials)

    def _best(self, trials: Iterable[tuple[Sums, Sums]]) -> float:
        unit = self._training.unit
        smoothings, errors = SMOOTHINGS * unit, np.zeros(len(SMOOTHINGS))
        for (totals, counts), (test_totals, test_counts) in trials:
            met = np.flatnonzero((counts > 1e-9 * unit) & (test_counts > 0))
            if len(met := met[sample_rows(len(met), LEVELS_TESTED)]):
                prior = totals.sum(axis=0) / counts.sum()
                sums = totals[met, None], counts[met, None]
                guesses = shrunk_means(*sums, prior, smoothings[:, None])
                means = test_totals[met] / test_counts[met]
                errors += squared_errors(guesses, means, test_counts[met, 0]).sum(axis=0)
        return least_error(errors, smoothings, USUAL_SMOOTHING * unit)


def _learns_from(fold: Fold, other: Fold) -> bool:
    """A fold learns from all of another's own rows, or from none."""
    return bool((fold[0] == other[1][0]).any())


def smoothing_of(codes: IntArray, training: TrainingData) -> float:
    """The M that was given, or else the one that cross-validation chooses."""
    return Folds(codes, training).smoothing() if training.smoothing is None else training.smoothing


def target_means(
    codes: IntArray, size: int, y: FloatArray, smoothing: float, weights: FloatArray | None = None
) -> FloatArray:
    """The shrunk mean of each output for each code: (size, outputs)."""
    overall = np.average(y, axis=0, weights=weights)
    return shrunk_means(*tally(codes, size, y, weights), overall, smoothing)


def cross_fit(codes: IntArray, training: TrainingData) -> FloatArray:
    """Each row's shrunk mean, learnt from the other folds: prior, M and all.

    Rows that no fold reaches (the earliest, in a split by time) are NaN.
    """
    y, size, folds = training.y, codes.max() + 1, training.folds
    smoothings = (
        map(Folds(codes, training).smoothing_without, range(len(folds)))
        if training.smoothing is None
        else [training.smoothing] * len(folds)
    )
    train = np.full(y.shape, np.nan)
    for (learn, apply), smoothing in zip(folds, smoothings, strict=True):
        means = target_means(codes[learn], size, y[learn], smoothing, training.weights_of(learn))
        train[apply] = means[codes[apply]]
    return train


def means_lookup(name: str, stem: str, column: Categories, training: TrainingData) -> Lookup:
    """The shrunk means over all training rows, which is what any other row gets."""
    smoothing = smoothing_of(column.codes, training)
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
