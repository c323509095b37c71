"""Pictures of a table's columns: which values each takes, its blanks, and which go together."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray, IntArray, sample_rows
from catlab.table.associations import Pair
from catlab.table.columns.facets import QuantityFacet
from catlab.table.columns.kind import Holds
from catlab.table.columns.levels import level_counts
from catlab.table.review import ColumnSummary
from catlab.table.table import Table
from catlab.theme import palette
from catlab.theme.figures import Figure, Trace, figure, name_axis, plain
from catlab.wording import shorten

BARS = 20
ROWS_FOR_EDGES = 10_000  # a sample settles where the bars lie, and then all rows are counted
FAR_OUT = 3  # in interquartile ranges beyond a quartile: Tukey's outer fence

MAX_BARS = 30
HEIGHT = 320
LEVELS_ON_AXIS = 12
SKEWED = 30  # positive numbers get a log scale if the highest is this many times the median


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


def missing_values(columns: Sequence[ColumnSummary], rows: int) -> Figure:
    """The columns with the most missing values."""
    worst = sorted((each for each in columns if each.missing), key=lambda each: -each.missing)
    worst = worst[:MAX_BARS]
    bars = _bars([each.missing / rows for each in worst], [f"{each.missing:,}" for each in worst])
    bars["hovertemplate"] = "%{text} rows, %{x:.2%}<extra></extra>"
    x_axis = {
        "title": {"text": "Share of rows"},
        "tickformat": ".1~%",
        "range": [0, 1.2 * worst[0].missing / rows],
    }
    return _ranking("Missing values", bars, name_axis([each.name for each in worst]), x_axis)


def level_count_bars(levels: Mapping[str, int]) -> Figure:
    """The columns with the most levels."""
    names = sorted(levels, key=lambda name: -levels[name])[:MAX_BARS]
    bars = _bars([levels[name] for name in names], [f"{levels[name]:,}" for name in names])
    x_axis = {"title": {"text": "Levels"}, "range": [0, 1.2 * levels[names[0]]]}
    return _ranking("Levels in each column", bars, name_axis(names), x_axis)


def pair_strengths(pairs: Sequence[Pair], chosen: Pair) -> Figure:
    bars = _bars([pair.strength for pair in pairs], [f"{pair.strength:.2f}" for pair in pairs])
    bars["marker"]["color"] = [palette.BLUE if pair == chosen else palette.PALE for pair in pairs]
    labels = [f"{plain(pair.first, 28)} and<br>{plain(pair.second, 28)}" for pair in pairs]
    x_axis = {"title": {"text": "Association"}, "range": [0, 1.15], "tickvals": [0, 0.5, 1]}
    names = name_axis(labels) | {"ticktext": labels}
    return _ranking("The most strongly related pairs", bars, names, x_axis, per_bar=42)


def column_distribution(name: str, found: Distribution) -> Figure:
    title, rows = f"Distribution of {plain(name)}", {"title": {"text": "Rows"}}
    if not found.ticks:
        bars = _bars(found.counts, [f"{each:,}" for each in found.counts])
        rows_axis = rows | {"range": [0, 1.2 * max(found.counts)]}
        return _ranking(title, bars, name_axis(found.labels), rows_axis, per_bar=24)
    bars = {
        "type": "bar",
        "hovertext": [plain(label) for label in found.labels],
        "y": found.counts,
        "marker": {"color": palette.BLUE},
        "hovertemplate": "%{hovertext}: %{y:,} rows<extra></extra>",
    }
    ticks = {"tickvals": list(found.ticks), "ticktext": list(map(plain, found.ticks.values()))}
    x_axis = ticks | {"title": {"text": plain(name)}, "ticks": "outside"}
    layout = {"bargap": 0.05, "dragmode": False, "meta": {"title": title}, "uirevision": name}
    return figure([bars], HEIGHT, xaxis=x_axis, yaxis=rows, **layout)


def pair_scatter(first: pd.Series, second: pd.Series, times: Sequence[str] = ()) -> Figure:
    """A dot for each row. The columns named in `times` hold seconds since 1970."""
    if first.dtype == "category" and second.dtype != "category":
        first, second = second, first  # names are easier to read down the side
    rng = np.random.default_rng(0)
    (x, x_axis), (y, y_axis) = (_along(each, each.name in times, rng) for each in (first, second))
    marker = {"color": palette.BLUE, "size": 5, "opacity": 0.5}
    dots = {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker}
    title = f"{plain(second.name, 30)} against {plain(first.name, 30)}"
    layout = {"dragmode": False, "hovermode": False, "meta": {"title": title}, "uirevision": title}
    return figure([dots], HEIGHT + 30, xaxis=x_axis, yaxis=y_axis, **layout)


def _along(
    column: pd.Series, is_time: bool, rng: np.random.Generator
) -> tuple[FloatArray, dict[str, Any]]:
    """Each row's place, and the axis. A level's dots are spread out, so that they can be seen."""
    axis: dict[str, Any] = {"title": {"text": plain(column.name, 40)}, "type": "linear"}
    if column.dtype == "category":
        counts = column.value_counts()
        names = counts.index[counts > 0][:LEVELS_ON_AXIS].astype("str")
        places = names.get_indexer(column.astype("str"))
        places = np.where(places < 0, np.nan, places + rng.uniform(-0.3, 0.3, len(column)))
        ticks = name_axis(names.tolist(), 18) | {"range": [-0.5, len(names) - 0.5]}
        return places, axis | ticks | {"showgrid": False}
    if is_time:
        return 1000 * column.to_numpy(), axis | {"type": "date"}
    if column.min() > 0 and column.max() > SKEWED * column.median():
        axis = {"title": {"text": f"{plain(column.name, 40)} (log scale)"}, "type": "log"}
    return column.to_numpy(), axis


def _bars(lengths: Sequence[float], texts: Sequence[str]) -> Trace:
    return {
        "type": "bar",
        "x": list(lengths),
        "text": list(texts),
        "textposition": "outside",
        "cliponaxis": False,
        "orientation": "h",
        "marker": {"color": palette.BLUE},
        "hovertemplate": "%{text}<extra></extra>",
    }


def _ranking(
    title: str, bars: Trace, names: dict[str, Any], x_axis: dict[str, Any], per_bar: int = 30
) -> Figure:
    layout = {"dragmode": False, "meta": {"title": title}, "uirevision": title}
    y_axis = names | {"showgrid": False}
    return figure([bars], 80 + per_bar * len(bars["x"]), xaxis=x_axis, yaxis=y_axis, **layout)
