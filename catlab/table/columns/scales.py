"""A column of numbers as a network takes it: brought to a common size, and cut into bins."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from catlab.arrays import FloatArray, IntArray

QUANTILES = 256


MAX_VALUES = 500
MAX_BINS = 32  # of equally many rows
ROWS_PER_BIN = 30
MAX_REPEATED = 100  # values that recur get a bin of their own, as they may act like levels
MIN_REPEATS = 8


@dataclass(frozen=True)
class Scale:
    """Straight lines from `knots` to `scaled`, and flat beyond them."""

    knots: list[float]
    scaled: list[float]
    fill: float  # what a missing number becomes, already scaled
    inf_is_zero: bool = False

    def __post_init__(self) -> None:
        if not len(self.knots) == len(self.scaled) > 0:
            raise ValueError("each knot needs one scaled value")
        scaled = np.array([*self.scaled, self.fill], float)
        if not (is_ascending(self.knots) and (abs(scaled) < 10).all()):
            raise ValueError("the knots are out of order, or their values out of range")

    def apply(self, values: FloatArray) -> FloatArray:
        if self.inf_is_zero:
            values = np.where(np.isinf(values), 0, values)
        return np.where(np.isnan(values), self.fill, interpolate(values, self.knots, self.scaled))


def min_max(values: FloatArray) -> Scale:
    """The classic scale, [0, 1], on which one outlier squeezes every other row to nearly 0."""
    finite = values[np.isfinite(values)]
    seen = np.append(finite, 0) if np.isinf(values).any() or not len(finite) else finite
    knots = np.unique([seen.min(), seen.max()]).tolist()
    scaled = [0.0, 1.0][: len(knots)]
    unit = _unit(seen)
    mean = (finite / unit).mean() * unit if len(finite) else 0.0
    return Scale(knots, scaled, float(interpolate(mean, knots, scaled)), inf_is_zero=True)


def ranks(values: FloatArray) -> Scale:
    """Ranks, centred and scaled to variance 1, so that a heavy tail cannot flatten the rest."""
    ordered = np.sort(values[np.isfinite(values)])
    if not len(ordered):
        return Scale([0.0], [0.0], 0.0)
    knots = np.unique(ordered[np.linspace(0, len(ordered) - 1, QUANTILES).round().astype(int)])
    scaled = (mid_ranks(ordered, knots) - 0.5) * np.sqrt(12)
    fill = float(interpolate(median(ordered), knots, scaled))
    return Scale(knots.tolist(), scaled.tolist(), fill)


def mid_ranks(ordered: FloatArray, values: FloatArray) -> FloatArray:
    """The share of `ordered` that lies below each value, where its equals count half."""
    below, up_to = ordered.searchsorted(values, "left"), ordered.searchsorted(values, "right")
    return (below + up_to) / (2 * len(ordered))


def interpolate(
    values: ArrayLike, knots: ArrayLike, heights: FloatArray | list[float]
) -> FloatArray:
    """`np.interp`, also where knots lie so far apart, or so close, that a slope would overflow."""
    knots, unit = np.asarray(knots), _unit(knots)
    found = np.interp(np.clip(values, knots[0], knots[-1]) / unit, knots / unit, heights)
    return np.asarray(np.clip(found, np.min(heights), np.max(heights)))


def median(finite: FloatArray) -> float:
    return float(np.median(finite / _unit(finite)) * _unit(finite))


def is_ascending(values: Sequence[float]) -> bool:
    return all(lower < upper for lower, upper in pairwise(values))


def _unit(finite: ArrayLike) -> float:
    """1, or for huge numbers a power of two in which their sums and gaps cannot overflow."""
    return 2.0**64 if np.max(np.abs(finite), initial=0) > 1e280 else 1.0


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
