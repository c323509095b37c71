"""A score for each fold, also where a fold has too few rows to be scored alone.

R² on six rows divides by the variance of those six, which can be anything. So small folds are
pooled: their predictions are put together and scored once.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from catlab.arrays import BoolArray, FloatArray, IntArray
from catlab.comparison.results import FEWEST_ROWS
from catlab.comparison.targets import score
from catlab.encoders.targets import Target

ROWS_TO_STAND_ALONE = 30  # in every fold


class Predictions(NamedTuple):
    """One fold's, for some of its test rows."""

    rows: IntArray
    values: FloatArray  # (rows, outputs)
    usual: FloatArray  # the mean prediction for the fold's training rows

    def where(self, chosen: BoolArray) -> "Predictions":
        return Predictions(self.rows[chosen], self.values[chosen], self.usual)


def needs_pooling(target: Target, folds: Sequence[IntArray]) -> bool:
    """Whether some fold has few of these test rows, or only rows with one and the same target."""
    return any(
        len(rows) < ROWS_TO_STAND_ALONE or np.ptp(target.values[rows]) == 0 for rows in folds
    )


def distinct_rows(folds: Sequence[IntArray]) -> int:
    """Draws with categories held out can test a row more than once."""
    return len(np.unique(np.concatenate(folds)))


def fold_scores(target: Target, folds: Sequence[Predictions], tested: int) -> FloatArray:
    """A figure for each fold, whose mean is the score. `tested` counts all test rows.

    Pooled, the figures are the jackknife's pseudo-values: each is the pooled score, moved by as
    much as it depends on that fold. They vary as the folds' own scores would.
    """
    rows = [fold.rows for fold in folds]
    if not needs_pooling(target, rows):
        return np.array([score(target, fold.rows, fold.values) for fold in folds])
    figures = np.full(len(folds), np.nan)
    if distinct_rows(rows) < min(FEWEST_ROWS, tested):
        return figures
    pooled, used = _pooled(target, folds), [at for at, each in enumerate(rows) if len(each)]
    without = np.array([_pooled(target, [*folds[:at], *folds[at + 1 :]]) for at in used])
    if np.isnan(without).any():  # the score hangs on one fold, so its spread is unknown
        figures[used[0]] = pooled
    else:
        figures[used] = pooled + (len(used) - 1) * (without.mean() - without)
    return figures


def _pooled(target: Target, folds: Sequence[Predictions]) -> float:
    """For AUC, a probability counts by how far it is from its fold's usual one.

    A class that is common among a fold's test rows is rare in its training rows. Without this, a
    model that knows only how common each class is would score below 0.5.
    """
    values = [
        (each.values - each.usual).round(6) if target.classes else each.values for each in folds
    ]
    return score(target, np.concatenate([each.rows for each in folds]), np.vstack(values))
