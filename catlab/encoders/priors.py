"""Each category's own prior: a ridge regression from its features to its mean.

    encoding(c) = (sum of y in c + M × prior(c)) / (rows in c + M)

Everything is worked out from sums and counts per category, so the rows are read only to tally.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from catlab.arrays import FloatArray, IntArray
from catlab.encoders.means import USUAL_SMOOTHING, shrunk_means, tally
from catlab.encoders.ridge import ridge_path
from catlab.encoders.training import TrainingData

SMOOTHINGS = (0.5, 1.0, 2.0, 3.0, 5.0, 10.0, 20.0, 50.0, 100.0, 300.0, 1_000.0)
RIDGES = (0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1_000.0, np.inf)  # inf: features tell nothing
USUAL_RIDGE = 10.0


class Tally(NamedTuple):
    totals: FloatArray  # (categories, outputs)
    counts: IntArray  # (categories, 1)

    @property
    def mean(self) -> FloatArray:
        return np.asarray(self.totals.sum(axis=0) / self.counts.sum())


@dataclass(frozen=True, eq=False)
class Prior:
    overall: FloatArray  # (outputs,): the mean of all rows
    weights: FloatArray  # (features, outputs): how far each feature moves the prior from there
    smoothing: float
    ridge: float | None  # None if the features tell nothing, and all weights are 0

    def of(self, features: sparse.csr_array) -> FloatArray:
        return np.asarray(self.overall + features @ self.weights)

    def shrink(self, features: sparse.csr_array, rows: Tally) -> FloatArray:
        return shrunk_means(*rows, self.of(features), self.smoothing)


def fit_prior(features: sparse.csr_array, rows: Tally, smoothing: float, ridge: float) -> Prior:
    weights = np.stack([path[:, 0] for path in _paths(features, rows, smoothing, [ridge], 1e-4)], 1)
    return Prior(rows.mean, weights, smoothing, ridge if np.isfinite(ridge) else None)


def cross_fit(
    features: sparse.csr_array, codes: IntArray, training: TrainingData
) -> tuple[Prior, FloatArray]:
    """The prior from all rows, and each row's means and count from the other folds.

    The count too, or a model would never meet a count of 0, which every new category has. Rows
    that no fold reaches (the earliest, in a split by time) have NaN as their means.
    """
    trials = Trials(features, codes, training)
    train = np.column_stack([np.full(training.y.shape, np.nan), np.zeros(len(codes))])
    for number, (learn, apply) in enumerate(training.folds):
        rows = trials.tally(learn)
        prior = fit_prior(features, rows, *trials.best([number]))
        train[apply] = np.hstack([prior.shrink(features, rows), rows.counts])[codes[apply]]
    choice = trials.best(range(len(training.folds)))
    return fit_prior(features, trials.tally(np.arange(len(codes))), *choice), train


class Trials:
    """Chooses M and the ridge for a fold, by cross-validation within the rows it learns from.

    The inner folds are the other folds, so they follow the same groups or times.
    """

    def __init__(self, features: sparse.csr_array, codes: IntArray, training: TrainingData) -> None:
        self.features, self.codes, self.training = features, codes, training
        self.smoothings = SMOOTHINGS if training.smoothing is None else (training.smoothing,)
        self.ridges = RIDGES if training.ridge is None else (training.ridge,)
        self.first_smoothing = USUAL_SMOOTHING if training.smoothing is None else training.smoothing
        self.errors = np.zeros((len(training.folds), len(self.smoothings), len(self.ridges)))
        if self.errors[:1].size > 1:
            self._try_pairs()

    def tally(self, rows: IntArray) -> Tally:
        return Tally(*tally(self.codes[rows], self.features.shape[0], self.training.y[rows]))

    def best(self, folds: Sequence[int]) -> tuple[float, float]:
        errors = self.errors[list(folds)].sum(axis=0)
        if not errors.any():
            return self.first_smoothing, self.training.ridge or USUAL_RIDGE
        smoothings, ridges = np.nonzero(errors == errors.min())
        # No M is better than another when every test category is new.
        tied = [self.smoothings[at] for at in smoothings]
        return min(tied, key=lambda each: abs(each - USUAL_SMOOTHING)), self.ridges[ridges[-1]]

    def _try_pairs(self) -> None:
        """What is learnt without two folds is tested on each, for the sake of the other."""
        folds = self.training.folds
        learns = np.zeros((len(folds), len(self.codes)), bool)
        for number, (learn, _) in enumerate(folds):
            learns[number, learn] = True
        tests = [self.tally(apply) for _, apply in folds]
        for first, second in zip(*np.triu_indices(len(folds), 1), strict=True):
            rows = self.tally(np.flatnonzero(learns[first] & learns[second]))
            if not rows.counts.any():
                continue
            priors = self._priors(rows)
            for fold, other in (first, second), (second, first):
                if learns[fold, folds[other][1]].all():
                    self.errors[fold] += self._errors(rows, priors, tests[other])

    def _priors(self, rows: Tally) -> FloatArray:
        """(ridges, categories, outputs)."""
        paths = _paths(self.features, rows, self.first_smoothing, self.ridges, 1e-2)
        return np.asarray(rows.mean + np.stack([(self.features @ path).T for path in paths], -1))

    def _errors(self, rows: Tally, priors: FloatArray, test: Tally) -> FloatArray:
        """The test rows' squared error, (M, ridges), but for what no encoding changes.

        An error that all rows share is forgiven too, as the model that follows will take it out.
        """
        met = np.flatnonzero(test.counts)
        counts, priors = test.counts[met], priors[:, met]
        errors = []
        for smoothing in self.smoothings:
            guesses = shrunk_means(rows.totals[met], rows.counts[met], priors, smoothing)
            misses = guesses - test.totals[met] / counts
            misses -= np.average(misses, axis=1, weights=counts[:, 0], keepdims=True)
            errors.append((counts * misses**2).sum(axis=(1, 2)))
        return np.array(errors)


def _paths(
    features: sparse.csr_array,
    rows: Tally,
    smoothing: float,
    ridges: Sequence[float],
    tolerance: float,
) -> list[FloatArray]:
    """For each output, the features' weights under each ridge. A category is one weighted row."""
    seen = np.flatnonzero(rows.counts)
    counts = rows.counts[seen, 0]
    gaps = rows.totals[seen] / counts[:, None] - rows.mean
    trust = counts * (1 + smoothing) / (counts + smoothing)
    known = features[seen]
    return [ridge_path(known, gap, trust, ridges, tolerance) for gap in gaps.T]
