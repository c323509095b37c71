"""Keeping a wild target, such as a typing slip, or a huge unit from spoiling the encodings."""

import numpy as np

from catlab.arrays import FloatArray, sample_rows

TAIL = 0.025  # the share of the values, at either end, that lies outside the usual range
MARGIN = 2  # in usual ranges; for a bell curve the cut is then 10 standard deviations out


def clip_outliers(y: FloatArray) -> FloatArray:
    """Cut the values that lie far outside the usual range. Most targets have none.

    The range is that of the rows or of the distinct values, whichever is wider. So the few claims
    in a target that is nearly always 0 are not outliers.
    """
    sample = np.sort(y[sample_rows(len(y), 5_000)], axis=None)
    lows, highs = zip(_usual_range(sample), _usual_range(np.unique(sample)), strict=True)
    low, high = min(lows), max(highs)
    if high <= low:
        return y
    return y.clip(low - MARGIN * (high - low), high + MARGIN * (high - low))


def working_unit(y: FloatArray) -> float:
    """What to divide a target by, so that its squares neither overflow nor vanish in float32.

    It is a power of two, which changes no digit, and 1 for a target of any ordinary size.
    """
    exponent = int(np.frexp(np.abs(y).max(initial=0))[1])
    return 1.0 if -10 < exponent < 30 else 2.0 ** (exponent - 1)


def _usual_range(ascending: FloatArray) -> tuple[float, float]:
    """Among fewer than five values, none can be called unusual."""
    tail = int(np.ceil(TAIL * len(ascending))) if len(ascending) >= 5 else 0
    return ascending[tail], ascending[-1 - tail]
