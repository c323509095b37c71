"""Which colour each row gets, before any particular colours are chosen."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray, IntArray
from catlab.tables import merchants
from catlab.tables.table import Table

MAX_GROUPS = 9
OTHER, MISSING = -1, -2


@dataclass(frozen=True, eq=False)
class Groups:
    """Discrete colours: row i is in the group `labels[codes[i]]`, or OTHER, or MISSING."""

    title: str
    codes: IntArray
    labels: list[str]


@dataclass(frozen=True, eq=False)
class Scale:
    """Continuous colours by rank, which no outlier can flatten."""

    title: str
    ranks: FloatArray  # from 0 to 1; NaN where missing
    ticks: dict[float, str]  # the value at some of those ranks


def colour_by(table: Table, name: str, picked: Sequence[str] = ()) -> Groups | Scale:
    """Colour the `picked` levels, or else the most common ones."""
    if table.is_quantity(name):
        return _scale(name, table.quantity(name), table.roles[name] == "date")
    levels = table[name].levels
    labels = list(picked or common_levels(table, name)[:MAX_GROUPS])
    return Groups(
        name,
        np.append(pd.Index(labels).get_indexer(levels.categories), MISSING)[levels.codes],
        labels,
    )


def common_levels(table: Table, name: str) -> pd.Index:
    """A column's levels, the most common first."""
    counts = table[name].levels.value_counts(dropna=True)
    return pd.Index(counts.sort_values(ascending=False, kind="stable").index, dtype="str")


def key_columns(table: Table) -> list[str]:
    """Up to three columns to colour by first and to show on hover."""
    known = [table.schema[name] for name in merchants.FIRST_COLOURS if name in table.schema]
    legible = [name for name in table.named("categorical") if 2 < len(table[name].texts) <= 400]
    return list(dict.fromkeys(known + legible + table.inputs + list(table.columns)))[:3]


def value_text(value: float, is_date: bool = False) -> str:
    if is_date:
        return str(np.datetime64(int(value), "s").astype("datetime64[D]"))
    return f"{value:,.0f}" if abs(value) >= 1_000 else f"{value:.3g}"


def _scale(name: str, values: FloatArray, is_date: bool) -> Scale:
    ranks = pd.Series(values).rank(method="min").to_numpy() - 1
    ranks = ranks / max(np.nanmax(ranks, initial=0), 1)
    ticks = {}
    if not np.isnan(ranks).all():
        for wanted in np.linspace(0, 1, 5):
            row = np.nanargmin(np.abs(ranks - wanted))
            ticks[float(ranks[row])] = value_text(values[row], is_date)
    return Scale(name, ranks, ticks)
