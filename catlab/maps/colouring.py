"""Which colour each row gets, before any particular colours are chosen."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray, IntArray
from catlab.tables import merchants
from catlab.tables.table import Table

IN_LEGEND = 12  # the groups after these share one entry of the legend, but not one colour
OTHER, MISSING = -1, -2
QUANTILES = 5


@dataclass(frozen=True, eq=False)
class Groups:
    """Discrete colours: row i is in the group `labels[codes[i]]`, or OTHER, or MISSING."""

    title: str
    codes: IntArray
    labels: list[str]
    note: str = ""

    @cached_property
    def entries(self) -> IntArray:
        """Each row's entry in the legend."""
        return np.minimum(self.codes, IN_LEGEND)


@dataclass(frozen=True, eq=False)
class Scale:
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


Colours = Groups | Scale


def common_levels(table: Table, name: str) -> pd.Index:
    """A column's levels, the most common first."""
    counts = table[name].levels.value_counts(dropna=True)
    return pd.Index(counts.sort_values(ascending=False, kind="stable").index, dtype="str")


def key_columns(table: Table) -> list[str]:
    """Up to three columns to colour by first and to show on hover."""
    known = [table.schema[name] for name in merchants.FIRST_COLOURS if name in table.schema]
    legible = [name for name in table.named("categorical") if 2 < len(table[name].texts) <= 400]
    choices = known + table.named("tags") + legible + table.inputs + list(table.columns)
    return list(dict.fromkeys(choices))[:3]


def value_text(value: float, is_date: bool = False) -> str:
    if is_date:
        return str(np.datetime64(int(value), "s").astype("datetime64[D]"))
    return f"{value:,.0f}" if abs(value) >= 10_000 else f"{value:.4g}"
