"""Each category's own prior: a ridge regression from its traits to its mean.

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
from catlab.encoders.training import Training

SMOOTHINGS = (0.5, 1.0, 2.0, 3.0, 5.0, 10.0, 20.0, 50.0, 100.0, 300.0, 1_000.0)
RIDGES = (0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1_000.0, np.inf)  # inf: traits tell nothing
USUAL_RIDGE = 10.0
TRIAL_SMOOTHING = 3.0  # weighs the categories while M is still to be found


class Tally(NamedTuple):
    totals: FloatArray  # (categories, outputs)
    counts: IntArray  # (categories, 1)

    @property
    def mean(self) -> FloatArray:
        return np.asarray(self.totals.sum(axis=0) / self.counts.sum())


@dataclass(frozen=True, eq=False)
class Prior:
    overall: FloatArray  # (outputs,): the mean of all rows
    weights: FloatArray  # (traits, outputs): how far each trait moves the prior from there
    smoothing: float
    ridge: float | None  # None if the traits tell nothing, and all weights are 0

    def of(self, traits: sparse.csr_array) -> FloatArray:
        return np.asarray(self.overall + traits @ self.weights)

    def shrink(self, traits: sparse.csr_array, rows: Tally) -> FloatArray:
        return shrunk_means(*rows, self.of(traits), self.smoothing)


def fit_prior(traits: sparse.csr_array, rows: Tally, smoothing: float, ridge: float) -> Prior:
    weights = np.stack([path[:, 0] for path in _paths(traits, rows, smoothing, [ridge], 1e-4)], 1)
    return Prior(rows.mean, weights, smoothing, ridge if np.isfinite(ridge) else None)


def cross_fit(traits: sparse.csr_array, codes: IntArray, by: Training) -> tuple[Prior, FloatArray]:
    """The prior from all rows, and each row's encoding from the other folds: M, ridge and all."""
    trials = Trials(traits, codes, by)
    train = np.full(by.y.shape, np.nan)
    for number, (learn, apply) in enumerate(by.folds):
        rows = trials.tally(learn)
        prior = fit_prior(traits, rows, *trials.best([number]))
        train[apply] = prior.shrink(traits, rows)[codes[apply]]
    choice = trials.best(range(len(by.folds)))
    return fit_prior(traits, trials.tally(np.arange(len(codes))), *choice), train


class Trials:
    """Chooses M and the ridge for a fold, by cross-validation within the rows it learns from.

    The inner folds are the other folds, so they follow the same groups or times.
    """

    def __init__(self, traits: sparse.csr_array, codes: IntArray, by: Training) -> None:
        self.traits, self.codes, self.by = traits, codes, by
        self.smoothings = SMOOTHINGS if by.smoothing is None else (by.smoothing,)
        self.ridges = RIDGES if by.ridge is None else (by.ridge,)
        self.errors = np.zeros((len(by.folds), len(self.smoothings), len(self.ridges)))
        if self.errors[:1].size > 1:
            self._try_pairs()

    def tally(self, rows: IntArray) -> Tally:
        return Tally(*tally(self.codes[rows], self.traits.shape[0], self.by.y[rows]))

    def best(self, folds: Sequence[int]) -> tuple[float, float]:
        errors = self.errors[list(folds)].sum(axis=0)
        if not errors.any():
            smoothing, ridge = self.by.smoothing, self.by.ridge
            return USUAL_SMOOTHING if smoothing is None else smoothing, ridge or USUAL_RIDGE
        smoothing, ridge = np.argwhere(errors == errors.min())[-1]
        return self.smoothings[smoothing], self.ridges[ridge]

    def _try_pairs(self) -> None:
        """What is learnt without two folds is tested on each, for the sake of the other."""
        folds = self.by.folds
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
        smoothing = TRIAL_SMOOTHING if self.by.smoothing is None else self.by.smoothing
        paths = _paths(self.traits, rows, smoothing, self.ridges, 1e-2)
        return np.asarray(rows.mean + np.stack([(self.traits @ path).T for path in paths], -1))

    def _errors(self, rows: Tally, priors: FloatArray, test: Tally) -> FloatArray:
        """The test rows' squared error, less what no encoding can explain: (M, ridges)."""
        met = np.flatnonzero(test.counts)
        means, counts, priors = (
            test.totals[met] / test.counts[met],
            test.counts[met],
            priors[:, met],
        )
        guesses = (
            shrunk_means(rows.totals[met], rows.counts[met], priors, smoothing)
            for smoothing in self.smoothings
        )
        return np.array([(counts * (guess - means) ** 2).sum(axis=(1, 2)) for guess in guesses])


def _paths(
    traits: sparse.csr_array,
    rows: Tally,
    smoothing: float,
    ridges: Sequence[float],
    tolerance: float,
) -> list[FloatArray]:
    """For each output, the traits' weights under each ridge. A category is one weighted row."""
    seen = np.flatnonzero(rows.counts)
    counts = rows.counts[seen, 0]
    gaps = rows.totals[seen] / counts[:, None] - rows.mean
    trust = counts * (1 + smoothing) / (counts + smoothing)
    known = traits[seen]
    return [ridge_path(known, gap, trust, ridges, tolerance) for gap in gaps.T]
