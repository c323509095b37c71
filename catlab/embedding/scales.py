"""The two ways to bring a column of numbers to a size that a network can take."""

from dataclasses import dataclass

import numpy as np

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
        if not ((np.diff(self.knots) > 0).all() and (abs(scaled) < 10).all()):
            raise ValueError("the knots are out of order, or their values out of range")

    def apply(self, values: FloatArray) -> FloatArray:
        if self.inf_is_zero:
            values = np.where(np.isinf(values), 0, values)
        return np.where(np.isnan(values), self.fill, np.interp(values, self.knots, self.scaled))

    def invert(self, scaled: FloatArray) -> FloatArray:
        """Back to the column's own units, and within its range."""
        return np.interp(scaled, self.scaled, self.knots)


def min_max(values: FloatArray) -> Scale:
    """The classic scale, [0, 1], on which one outlier squeezes every other row to nearly 0."""
    finite = values[np.isfinite(values)]
    seen = np.append(finite, 0) if np.isinf(values).any() or not len(finite) else finite
    knots = np.unique([seen.min(), seen.max()]).tolist()
    scaled = [0.0, 1.0][: len(knots)]
    fill = float(np.interp(finite.mean() if len(finite) else 0, knots, scaled))
    return Scale(knots, scaled, fill, inf_is_zero=True)


def ranks(values: FloatArray) -> Scale:
    """Ranks, centred and scaled to variance 1, so that a heavy tail cannot flatten the rest."""
    ordered = np.sort(values[np.isfinite(values)])
    if not len(ordered):
        return Scale([0.0], [0.0], 0.0)
    knots = np.unique(ordered[np.linspace(0, len(ordered) - 1, QUANTILES).round().astype(int)])
    below, up_to = ordered.searchsorted(knots, "left"), ordered.searchsorted(knots, "right")
    scaled = ((below + up_to) / (2 * len(ordered)) - 0.5) * np.sqrt(12)
    fill = float(np.interp(np.median(ordered), knots, scaled))
    return Scale(knots.tolist(), scaled.tolist(), fill)
