"""The two ways to bring a column of numbers to a size that a network can take."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from catlab.arrays import FloatArray

QUANTILES = 256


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
