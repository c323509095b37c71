"""Which colour each row gets, before any particular colours are chosen."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from catlab.arrays import FloatArray, IntArray

IN_LEGEND = 12  # there are so many colours
LARGEST = 10  # of more levels than that, these are coloured and the rest are grey
OTHER, MISSING = -1, -2
QUANTILES = 5


@dataclass(frozen=True, eq=False)
class Groups:
    """Discrete colours: row i is in the group `labels[codes[i]]`, or OTHER, or MISSING.

    A code is a place in the palette, so some of the labels may have no rows.
    """

    title: str
    codes: IntArray
    labels: list[str]
    note: str = ""

    @property
    def entries(self) -> IntArray:
        """Each row's entry in the legend."""
        return self.codes


@dataclass(frozen=True, eq=False)
class Gradient:
    """Continuous colours by rank, which no outlier can flatten."""

    title: str
    ranks: FloatArray  # from 0 to 1; NaN where missing
    ticks: dict[float, str]  # the value at some of those ranks
    note: str = "Colours go by rank."

    @cached_property
    def entries(self) -> IntArray:
        return np.where(np.isnan(self.ranks), MISSING, 0)

    @property
    def codes(self) -> IntArray:
        """Each row's fifth of the ranks, for whatever needs groups."""
        fifths = np.minimum(self.ranks * QUANTILES, QUANTILES - 1)
        return np.nan_to_num(fifths, nan=MISSING).astype(int)


Colours = Groups | Gradient


def number_text(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 10_000 else f"{value:.4g}"
