"""Which values a column takes and how often, as a few bars."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray, IntArray, sample_rows
from catlab.columns.facets import QuantityFacet
from catlab.columns.kind import Holds
from catlab.columns.levels import level_counts
from catlab.tables.table import Table
from catlab.wording import shorten

BARS = 20
ROWS_FOR_EDGES = 10_000  # a sample settles where the bars lie, and then all rows are counted
FAR_OUT = 3  # in interquartile ranges beyond a quartile: Tukey's outer fence


@dataclass(frozen=True)
class Distribution:
    labels: list[str]
    counts: list[int]  # the rows in each bar; a missing cell is in none
    summary: str
    # A histogram's axis, with bar i at i. Without one, the commonest values come first.
    ticks: dict[float, str] = field(default_factory=dict)
    left_out: int = 0  # rarer values that have no bar


def distribution(table: Table, name: str) -> Distribution:
    column, holds = table[name], table.kinds[name].holds
    if holds is Holds.MEMBERS:
        return _commonest(column.tags.names, column.tags.counts(slice(None)), len(table))
    if holds is Holds.QUANTITY and isinstance(facet := table.facet(name), QuantityFacet):
        return _histogram(facet.values[np.isfinite(facet.values)], facet.text)
    return _commonest(column.levels.categories, level_counts(column.levels)[:-1], len(table))


def _commonest(names: pd.Index, counts: IntArray, rows: int) -> Distribution:
    top = pd.Series(counts).nlargest(BARS)
    labels = names[top.index].tolist()
    if len(names) > 1 and top.max() == 1:
        summary = f"all different, such as {shorten(labels[0], 30)}"
    else:
        shares = zip(labels[:3], top / rows, strict=False)
        parts = [f"{shorten(label, 20)} ({_percent(share)})" for label, share in shares]
        summary = ", ".join(parts + ["…"] * (len(names) > 3))
    return Distribution(labels, top.tolist(), summary, left_out=len(names) - len(top))


def _percent(share: float) -> str:
    return "<1%" if share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def _histogram(values: FloatArray, text: Callable[[float], str]) -> Distribution:
    """A bar for each value if they are few. Otherwise the end bars take in any far-out values."""
    if not len(values):
        return Distribution([], [], "")
    lowest, highest = values.min(), values.max()
    summary = text(lowest) if lowest == highest else f"{text(lowest)} to {text(highest)}"
    sample = values[sample_rows(len(values), ROWS_FOR_EDGES)]
    if len(np.unique(sample)) <= BARS:
        distinct, counts = np.unique(values, return_counts=True)
        if len(distinct) <= BARS:
            labels = list(map(text, distinct))
            return Distribution(labels, counts.tolist(), summary, dict(enumerate(labels)))

    edges = _round_edges(*_usual_range(sample, lowest, highest))
    counts = np.histogram(values, np.r_[-np.inf, edges[1:-1], np.inf])[0]
    labels = [f"{text(low)} to {text(high)}" for low, high in pairwise(edges)]
    ticks = {at - 0.5: text(edge) for at, edge in enumerate(edges) if at % 4 == 2}
    if lowest < edges[0]:
        labels[0] = f"below {text(edges[1])}"
        ticks = {at: tick for at, tick in ticks.items() if at > 3} | {0: labels[0]}
    if highest >= edges[-1]:
        last, labels[-1] = len(labels) - 1, f"{text(edges[-2])} or more"
        ticks = {at: tick for at, tick in ticks.items() if at < last - 3} | {last: labels[-1]}
    return Distribution(labels, counts.tolist(), summary, ticks)


def _usual_range(sample: FloatArray, lowest: float, highest: float) -> tuple[float, float]:
    """Without the far-out values, one of which would squeeze all the others into one bar."""
    for tail in (0.25, 0.05, 0.01):  # further out, if most rows have one value
        low, high = np.quantile(sample, [tail, 1 - tail], method="nearest").tolist()
        if reach := FAR_OUT * (high - low):
            usual = sample[(sample >= low - reach) & (sample <= high + reach)]
            return usual.min(), usual.max()
    return lowest, highest


def _round_edges(low: float, high: float) -> FloatArray:
    """About `BARS` steps of 1, 2 or 5 times a power of ten, from `low` to beyond `high`."""
    rough = max(high / BARS - low / BARS, abs(high) * 1e-12, 1e-300)
    decimals = -math.floor(math.log10(rough))
    step = next(each for n in (1, 2, 5, 10) if (each := n * 10.0**-decimals) >= 0.75 * rough)
    first = math.floor(low / step)
    steps = range(first, max(math.floor(high / step), first + 1) + 2)
    return np.array([round(each * step, decimals) for each in steps])  # 0.3, not 3 × 0.1
