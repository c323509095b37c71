"""Pictures of a table's columns."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray
from catlab.charts import palette
from catlab.charts.figures import Figure, Trace, figure, name_axis, plain
from catlab.tables.associations import Pair
from catlab.tables.distributions import Distribution
from catlab.tables.review import ColumnSummary

MAX_BARS = 30
HEIGHT = 320
LEVELS_ON_AXIS = 12
SKEWED = 30  # positive numbers get a log scale if the highest is this many times the median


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


def level_counts(levels: Mapping[str, int]) -> Figure:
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
