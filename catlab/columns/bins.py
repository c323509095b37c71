"""Quantile bins of a column of numbers or dates, and the values that it can be decoded to."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray, IntArray
from catlab.columns.scales import is_ascending

MAX_VALUES = 500
MAX_BINS = 32  # of equally many rows
ROWS_PER_BIN = 30
MAX_REPEATED = 100  # values that recur get a bin of their own, as they may act like levels
MIN_REPEATS = 8


@dataclass(frozen=True)
class QuantileBins:
    """Cells of the training table in ascending order: all distinct ones, or evenly spaced ranks.

    Each of these values stands for the numbers nearest to it, and neighbours share a bin.
    """

    texts: list[str]  # as they were written
    values: list[float]
    shares: list[float]  # of the rows that have a value
    bins: list[int]  # 0, 0, 0, 1, 2, 2, …

    def __post_init__(self) -> None:
        if not len(set(self.texts)) == len(self.values) == len(self.shares) == len(self.bins) > 0:
            raise ValueError("each value needs a text, a share and a bin")
        if not is_ascending(self.values):
            raise ValueError("the values are out of order")
        if self.bins[0] != 0 or not set(np.diff(self.bins).tolist()) <= {0, 1}:
            raise ValueError("the bins are out of order")
        if not (min(self.shares) > 0 and np.isclose(sum(self.shares), 1)):
            raise ValueError("the shares do not add up")

    @classmethod
    def fit(cls, texts: pd.Index, values: FloatArray, counts: IntArray) -> Self | None:
        """From a column's distinct texts, their values and their rows. None if it has no value."""
        usable = np.flatnonzero(np.isfinite(values) & (counts > 0))
        if not len(usable):
            return None
        usable = usable[np.argsort(-counts[usable], kind="stable")]  # the commonest spelling first
        distinct, first, which = np.unique(values[usable], return_index=True, return_inverse=True)
        repeats, rows = np.bincount(which, counts[usable]), counts[usable].sum()
        kept = np.arange(len(distinct))
        if len(kept) > MAX_VALUES:
            kept = np.unique(np.cumsum(repeats).searchsorted(np.linspace(1, rows, MAX_VALUES)))
        shares = np.bincount(nearest(distinct[kept], distinct), repeats) / rows
        return cls(
            texts[usable[first[kept]]].tolist(),
            distinct[kept].tolist(),
            shares.tolist(),
            _bins(shares, repeats[kept], rows).tolist(),
        )

    @cached_property
    def ranks(self) -> FloatArray:
        """Of each value, from 0 to 1."""
        return np.cumsum(self.shares) - np.array(self.shares) / 2

    @cached_property
    def bin_shares(self) -> FloatArray:
        return np.bincount(self.bins, self.shares).astype(float)

    @cached_property
    def values_by_bin(self) -> list[IntArray]:
        return np.split(np.arange(len(self.bins)), np.flatnonzero(np.diff(self.bins)) + 1)

    def bin_means(self, per_value: FloatArray) -> FloatArray:
        return np.bincount(self.bins, per_value * np.array(self.shares)) / self.bin_shares


def nearest(ascending: FloatArray, values: FloatArray) -> IntArray:
    """For each of `values`, the position of the closest of `ascending`."""
    lower, upper = ascending[:-1], ascending[1:]
    halfway = lower + (upper / 2 - lower / 2)  # halved first, as the gap itself may overflow
    # No float lies between 0.3 and 0.1 + 0.2, so halfway may round up to the upper value.
    return np.searchsorted(np.where(halfway < upper, halfway, lower), values)


def _bins(shares: np.ndarray, repeats: np.ndarray, rows: int) -> IntArray:
    wanted = int(np.clip(rows // ROWS_PER_BIN, 4, MAX_BINS))
    if len(shares) <= wanted:
        return np.arange(len(shares))
    by_rank = ((np.cumsum(shares) - shares / 2) * wanted).astype(int)
    alone = repeats >= max(MIN_REPEATS, rows / MAX_VALUES)
    alone[np.argsort(-repeats, kind="stable")[MAX_REPEATED:]] = False
    return np.cumsum(np.r_[0, (np.diff(by_rank) > 0) | alone[1:] | alone[:-1]])
