"""Each category's own prior: a ridge regression from its features to its mean."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from catlab.arrays import FloatArray, IntArray
from catlab.encoders.means import USUAL_SMOOTHING, shrunk_means, tally
from catlab.encoders.outliers import clip_outliers, working_unit
from catlab.encoders.training import TrainingData

MAX_STEPS = 1_000  # real tables take a few dozen
USUAL_STEPS = 40

GOOD_ENOUGH = 0.02  # of the ridge's residual: the noise in the means moves a prior far more


def ridge_path(
    x: sparse.csr_array,
    y: FloatArray,
    weights: FloatArray,
    ridges: Sequence[float],
    tolerance: float,
    good_enough: float = 0,
) -> FloatArray:
    """For each ridge, the b that minimises Σ weights × (y − x b)² + ridge × |b|²: (b, ridges).

    That is (A + ridge × I) b = xᵀ W y, with A = xᵀ W x. Lanczos's method builds a small basis in
    which A is tridiagonal. The basis does not depend on the ridge, so all of them share it.

    It stops at a relative residual of `tolerance`, or after the usual steps of `good_enough`. The
    more rows, the more steps a digit takes, so without that the time would outgrow the table.
    """
    across, weights = x.T, weights.astype(x.dtype)
    start = across @ (weights * y).astype(x.dtype)
    length = float(np.linalg.norm(start))
    if length == 0 or np.isinf(min(ridges)):
        return np.zeros((x.shape[1], len(ridges)), x.dtype)
    basis = np.empty((MAX_STEPS + 1, x.shape[1]), x.dtype)  # takes memory only as it is filled
    basis[0] = start / length
    diagonal, beside = [], [0.0]  # of A, in that basis
    error, pivot = 1.0, np.inf  # of the smallest ridge, which is the slowest to converge
    for step in range(MAX_STEPS):
        found = basis[: step + 1]
        direction = across @ (weights * (x @ basis[step]))
        diagonal.append(float(basis[step] @ direction))
        direction -= diagonal[-1] * basis[step] + beside[-1] * basis[max(step - 1, 0)]
        direction -= (found @ direction) @ found  # rounding would bring old directions back
        rest = float(np.linalg.norm(direction))
        pivot = diagonal[-1] + min(ridges) - beside[-1] ** 2 / pivot
        error *= rest / pivot
        if error < tolerance or (step >= USUAL_STEPS and error < good_enough):
            break
        beside.append(rest)
        basis[step + 1] = direction / rest
    else:
        warnings.warn(
            f"The prior's ridge regression has not converged after {MAX_STEPS:,} steps, so the "
            "encodings are approximate. Give a larger ridge.",
            stacklevel=2,
        )
    strengths, axes = np.linalg.eigh(np.diag(diagonal) + np.diag(beside[1 : len(found)], -1))
    in_basis = axes @ (length * axes[0][:, None] / np.add.outer(strengths, ridges))
    return np.asarray(found.T @ in_basis.astype(x.dtype))


# encoding(c) = (sum of y in c + M × prior(c)) / (rows in c + M)
#
# Everything is worked out from sums and counts per category, so the rows are read only to tally.


class Tally(NamedTuple):
    totals: FloatArray  # (categories, outputs)
    counts: FloatArray  # (categories, 1): their rows, or those rows' weight

    @property
    def mean(self) -> FloatArray:
        return np.asarray(self.totals.sum(axis=0) / self.counts.sum())

    def only(self, kept: np.ndarray) -> "Tally":
        """As if the other categories had no rows."""
        return Tally(self.totals * kept[:, None], self.counts * kept[:, None])


@dataclass(frozen=True, eq=False)
class Prior:
    overall: FloatArray  # (outputs,): the mean of all rows
    weights: FloatArray  # (features, outputs): how far each feature moves the prior from there
    smoothing: float
    ridge: float | None  # None if the features tell nothing, and all weights are 0
    limits: FloatArray | None = None  # the least and the greatest target, if they were saved

    def __post_init__(self) -> None:
        if self.limits is not None and self.limits.shape != (2,):
            raise ValueError("the limits are two numbers")

    def of(self, features: sparse.csr_array) -> FloatArray:
        """A regression can overshoot, so it is cut to the limits, and shares add up to 1."""
        guesses = np.asarray(self.overall + features @ self.weights)
        if self.limits is None:
            return guesses
        guesses = guesses.clip(*self.limits)
        return guesses / guesses.sum(axis=1, keepdims=True) if len(self.overall) > 1 else guesses

    def shrink(self, features: sparse.csr_array, rows: Tally) -> FloatArray:
        return shrunk_means(*rows, self.of(features), self.smoothing)


@dataclass(frozen=True, eq=False)
class PriorData:
    """One column's categories, with their features and their rows."""

    features: sparse.csr_array  # (categories, features)
    codes: IntArray  # each row's category
    training: TrainingData

    @property
    def usual_smoothing(self) -> float:
        """M if it is given, and else the one to work with until it is chosen."""
        given = self.training.smoothing
        return USUAL_SMOOTHING * self.training.unit if given is None else given

    def in_working_unit(self) -> "PriorData":
        """For what does not depend on the target's unit, such as the choice of M."""
        y = self.training.y
        return replace(self, training=replace(self.training, y=y / working_unit(clip_outliers(y))))

    def tally(self, rows: IntArray, clipped: bool = False) -> Tally:
        """If `clipped`, a wild target counts as no more than an extreme one."""
        y = self.training.y[rows]
        y = clip_outliers(y) if clipped and self.training.numeric else y
        size, weights = self.features.shape[0], self.training.weights_of(rows)
        return Tally(*tally(self.codes[rows], size, y, weights))

    def trust(self, counts: FloatArray) -> FloatArray:
        """A category's weight in the ridge: 1 with one row, and at most 1 + M with any number."""
        smoothing = self.usual_smoothing
        unit = self.training.unit if self.training.smoothing is None else 1
        return counts * (1 + smoothing / unit) / (counts + smoothing)

    def fit(self, rows: IntArray, smoothing: float, ridge: float) -> Prior:
        learnt, y = self.tally(rows, clipped=True), self.training.y[rows]
        unit = working_unit(learnt.totals)
        weights = self.solve(Tally(learnt.totals / unit, learnt.counts), [ridge], 1e-4)[:, 0]
        return Prior(
            overall=learnt.mean,
            weights=weights if unit == 1 else weights.astype(float) * unit,
            smoothing=smoothing,
            ridge=ridge if np.isfinite(ridge) else None,
            limits=np.array([y.min(), y.max()]),
        )

    def solve(self, rows: Tally, ridges: Sequence[float], tolerance: float) -> FloatArray:
        """The weights: (features, ridges, outputs). A category is one row of the regression."""
        seen = np.flatnonzero(rows.counts)
        gaps = rows.totals[seen] / rows.counts[seen] - rows.mean
        known, trust = self.features[seen], self.trust(rows.counts[seen, 0])
        paths = [ridge_path(known, gap, trust, ridges, tolerance, GOOD_ENOUGH) for gap in gaps.T]
        return np.stack(paths, axis=-1)
