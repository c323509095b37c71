"""Choosing a column's ridge and M by cross-validation, and judging what its features are worth.

A fold's choice may not depend on that fold's labels, so it is made within the other folds. One
trial serves two folds: what is learnt without both is tested on each, for the sake of the other.
"""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from catlab.arrays import FloatArray
from catlab.encoders.means import SMOOTHINGS, least_error, shrunk_means, squared_errors
from catlab.encoders.priors import PriorData, Tally

RIDGES = (0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1_000.0)
USUAL_RIDGE, NO_FEATURES = 10.0, np.inf
CONVINCING = 3.0  # standard errors by which a gain must exceed 0
EASY_TO_MEMORISE = 4  # rows that have one and the same encoding


class Choice(NamedTuple):
    smoothing: float
    ridge: float
    evidence: float  # the gain from the features, on new categories, in standard errors


class Trials:
    def __init__(self, data: PriorData) -> None:
        self.data, training = data, data.training
        given = training.smoothing
        self.smoothings = SMOOTHINGS * training.unit if given is None else np.array([given])
        self.ridges = (*(RIDGES if training.ridge is None else [training.ridge]), NO_FEATURES)
        folds, ridges = len(training.folds), len(self.ridges)
        # For each fold's sake: squared errors on known categories, and on each new one.
        self.known_errors = np.zeros((folds, len(self.smoothings), ridges))
        self.new_errors = np.zeros((folds, data.features.shape[0], ridges))
        self.easy_to_memorise = self._rows_alike() >= EASY_TO_MEMORISE
        self._run()

    def best(self, folds: Sequence[int]) -> Choice:
        """The ridge and M with the least error, on known and new categories together.

        The features are used only if they help with new ones: a known one has its own rows.
        """
        known, new = (
            each[list(folds)].sum(axis=0) for each in (self.known_errors, self.new_errors)
        )
        new = new[new.any(axis=1)]
        at = int((known.min(axis=0) + new.sum(axis=0))[:-1].argmin())
        gains = new[:, -1] - new[:, at]
        evidence = standard_errors_above_0(gains)
        if self.data.training.ridge is None:
            if not gains.any():
                at = self.ridges.index(USUAL_RIDGE)  # the rows cannot tell
            elif evidence <= (CONVINCING if self.easy_to_memorise else 0):
                at = self.ridges.index(NO_FEATURES)
        smoothing = least_error(known[:, at], self.smoothings, self.data.usual_smoothing)
        return Choice(smoothing, self.ridges[at], evidence)

    def _rows_alike(self) -> float:
        """How many other rows share the average row's encoding because their category is new.

        If folds hold out whole categories, each gets one prior that no other has. A model can
        then learn the categories by heart from it, which costs more than a faint signal gains.
        """
        codes, size, pairs = self.data.codes, self.data.features.shape[0], 0
        for learn, apply in self.data.training.folds:
            is_new = np.bincount(codes[learn], minlength=size) == 0
            rows = np.bincount(codes[apply], minlength=size)[is_new]
            pairs += int(rows @ (rows - 1))
        return pairs / len(codes)

    def _run(self) -> None:
        data, folds = self.data, self.data.training.folds
        learns = np.zeros((len(folds), len(data.codes)), bool)
        for number, (learn, _) in enumerate(folds):
            learns[number, learn] = True
        tests = [data.tally(apply, clipped=True) for _, apply in folds]
        turns = np.arange(data.features.shape[0]) % max(len(folds), 1)
        for first, second in combinations(range(len(folds)), 2):
            if not len(shared := np.flatnonzero(learns[first] & learns[second])):
                continue
            rows = data.tally(shared, clipped=True)
            # Large categories are never new by chance, so they take turns to be left out.
            tested = (tests[first].counts + tests[second].counts)[:, 0] > 0
            left_out = tested & (turns == (first + second) % len(folds))
            if not (learnt := rows.only(~left_out)).counts.any():
                continue
            priors = self._priors(learnt)
            is_known = learnt.counts[:, 0] > 0
            for fold, other in (first, second), (second, first):
                if learns[fold, folds[other][1]].all():
                    test = tests[other]
                    both = Tally(rows.totals + test.totals, rows.counts + test.counts)
                    self._test_known(fold, learnt, priors, test.only(is_known))
                    self._test_new(fold, priors, both.only(~is_known))

    def _priors(self, rows: Tally) -> FloatArray:
        """(categories, ridges, outputs)."""
        weights = self.data.solve(rows, self.ridges, tolerance=1e-2)
        moves = [self.data.features @ weights[..., at] for at in range(weights.shape[-1])]
        return np.asarray(rows.mean + np.stack(moves, axis=-1))

    def _test_known(self, fold: int, learnt: Tally, priors: FloatArray, test: Tally) -> None:
        met = np.flatnonzero(test.counts)
        totals, counts, priors = learnt.totals[met, None], learnt.counts[met, None], priors[met]
        means, weights = test.totals[met] / test.counts[met], test.counts[met, 0]
        for at, smoothing in enumerate(self.smoothings):
            guesses = shrunk_means(totals, counts, priors, smoothing)
            self.known_errors[fold, at] += squared_errors(guesses, means, weights).sum(axis=0)

    def _test_new(self, fold: int, priors: FloatArray, test: Tally) -> None:
        met = np.flatnonzero(test.counts)
        means, trust = test.totals[met] / test.counts[met], self.data.trust(test.counts[met, 0])
        self.new_errors[fold, met] += squared_errors(priors[met], means, trust)


def standard_errors_above_0(gains: FloatArray) -> float:
    """The t statistic of their mean; 0 if they are too few to have one."""
    if len(gains) < 2 or not (spread := gains.std(ddof=1)):
        return 0.0
    return float(gains.mean() / spread * np.sqrt(len(gains)))
