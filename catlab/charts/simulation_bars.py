"""Bars."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from catlab.charts import palette
from catlab.charts.options import TEXT, Options, chart, guide, legend, name_axis, number, value_axis
from catlab.encoders.arms import arm_name
from catlab.simulation.run import Simulation
from catlab.wording import figure

SYMBOLS = {"All test rows": "circle", "Seen": "rect", "Unseen": "triangle", "Training": "diamond"}


SUBSET_NAMES = {"all": "All test rows", "seen": "Seen", "unseen": "Unseen", "train": "Training"}


def auc_by_arm(result: Simulation, pinned: Simulation | None = None) -> Options:
    """Bars that start at chance, against the line of having no category."""
    arms = result.scenario.arms
    values = [result.auc(arm) for arm in arms]
    bars: Options = {
        "type": "bar",
        "name": "AUC",
        "data": _coloured(arms, values),
        "barMaxWidth": 30,
    }
    if not math.isnan(values[0]):
        bars["markLine"] = guide("no category", xAxis=values[0])
        bars["markLine"]["label"]["position"] = "start"
    series = [bars]
    if pinned:
        before = [pinned.auc(arm) if arm in pinned.scenario.arms else np.nan for arm in arms]
        marks = {"type": "scatter", "name": "Pinned", "symbol": "rect", "symbolSize": [4, 36]}
        series.append(marks | {"data": list(map(number, before)), "color": palette.GREY})
        values = values + before
    low = min(0.5, math.floor(np.nanmin([*values, 1]) * 20) / 20)
    high = max(0.8, math.ceil(np.nanmax([*values, 0]) * 20) / 20)
    x_axis = value_axis("AUC on test rows", min=low, max=high)
    names = name_axis([arm_name(arm) for arm in arms])
    figures = name_axis([figure(result.auc(arm)) for arm in arms])
    figures["axisLabel"] = {"fontSize": TEXT + 2, "fontWeight": "bold", "interval": 0}
    figures |= {"axisLine": {"show": False}}
    return chart(
        x_axis, names, series, yAxis=[names, figures], legend=legend(data=["Pinned"] * bool(pinned))
    )


def auc_by_subset(result: Simulation, subsets: Sequence[str]) -> Options:
    arms = result.scenario.arms
    values = {SUBSET_NAMES[each]: [result.auc(arm, each) for arm in arms] for each in subsets}
    return _dots(arms, values, "AUC")


def _dots(arms: Sequence[str], values: Mapping[str, list[float]], metric: str) -> Options:
    """A row per arm in the arm's colour, and a symbol per set of values; the first is filled."""
    series = [
        {
            "type": "scatter",
            "name": name,
            "data": _coloured(arms, figures),
            "symbol": SYMBOLS[name] if not order else f"empty{SYMBOLS[name].title()}",
            "symbolSize": 15,
            "color": palette.GREY,
            "itemStyle": {"opacity": 1},
        }
        for order, (name, figures) in enumerate(values.items())
    ]
    names = name_axis([arm_name(arm) for arm in arms])
    names |= {"splitLine": {"show": True}, "axisLine": {"onZero": False}}
    return chart(value_axis(metric), names, series)


def _coloured(arms: Sequence[str], values: Sequence[float]) -> list[Options]:
    return [
        {"value": number(value), "itemStyle": {"color": palette.ARMS[arm]}}
        for arm, value in zip(arms, values, strict=True)
    ]
