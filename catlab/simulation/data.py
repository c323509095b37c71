"""The simulated data sets: categories with hidden effects, and rows drawn from them.

The design is Jason Karpeles's; see docs/simulation.md. The order of the draws fixes the figures.
"""

import copy
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from catlab.arrays import BoolArray, FloatArray, IntArray
from catlab.simulation.scenario import DataSettings

TEST_ROWS_PER_TRAINING_ROW = 0.6


class SimulatedRows(NamedTuple):
    categories: IntArray
    x: FloatArray  # (rows, 2)
    y: BoolArray


class SimulatedData:
    """Categories below `settings.categories` can occur in training. The others are always new."""

    def __init__(self, settings: DataSettings, index: int) -> None:
        self.settings, self.seed = settings, settings.seed + index
        known = settings.categories
        popularity = np.arange(1.0, known + 1) ** -settings.skew
        self.popularity = popularity / popularity.sum()
        log_p = np.log(self.popularity)
        standard = (log_p - log_p.mean()) / log_p.std() if log_p.std() > 1e-9 else 0 * log_p
        rarity = -settings.rarity * np.r_[standard, np.full(known, standard[-1])]

        rng = np.random.default_rng(self.seed)
        self.effects = rng.normal(0, settings.effect, 2 * known) + rarity
        self.train = self._rows(rng, rng.choice(known, settings.rows, p=self.popularity))
        self.seen = np.bincount(self.train.categories, minlength=2 * known) > 0  # by category
        self._after_training = rng

    def test(self, unseen_share: float) -> SimulatedRows:
        """Test rows go on from the same point of the stream, so no model depends on the share."""
        rng, known = copy.deepcopy(self._after_training), self.settings.categories
        rows = round(TEST_ROWS_PER_TRAINING_ROW * self.settings.rows)
        new = round(unseen_share * rows)
        old_categories = rng.choice(known, rows - new, p=self.popularity)
        return self._rows(rng, np.r_[old_categories, known + rng.integers(known, size=new)])

    def stream(self, number: int) -> np.random.Generator:
        """Randomness for one encoding, which changes neither the data nor any other encoding."""
        return np.random.default_rng([self.seed, number])

    def _rows(self, rng: np.random.Generator, categories: IntArray) -> SimulatedRows:
        x = rng.normal(size=(len(categories), 2))
        chance = expit(-1.2 + 0.7 * x[:, 0] - 0.3 * x[:, 1] + self.effects[categories])
        return SimulatedRows(categories, x, rng.random(len(categories)) < chance)
