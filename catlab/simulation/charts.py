"""The simulation's pictures: bars, curves along a slider, and shrinkage.

They take turns in one plot. Each has its own `uirevision`, or Plotly would carry an axis over.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from catlab.encoders.charts import dots_by_encoding
from catlab.encoders.encodings import ENCODINGS, encoding_name
from catlab.encoders.scoring import mean_of_defined, sd_of_defined
from catlab.simulation.cells import Simulation
from catlab.simulation.sentences import named
from catlab.simulation.shrinkage import Shrinkage
from catlab.theme import palette
from catlab.theme.figures import INK, Figure, Trace, figure, guide, name_axis
from catlab.wording import figure as three_places

IN_THE_MARGIN = {"x": 1, "xref": "paper", "xanchor": "left", "xshift": 6, "showarrow": False}


def auc_by_encoding(
    result: Simulation, encodings: Sequence[str], pinned: Simulation | None
) -> Figure:
    """Bars that start at chance, against the line of having no category."""
    values = [result.auc(encoding) for encoding in encodings]
    before = [
        pinned.auc(encoding) if pinned and encoding in pinned.scores else np.nan
        for encoding in encodings
    ]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": _rounded(values),
        "marker": {"color": [ENCODINGS[encoding].colour for encoding in encodings]},
        "width": 0.7,
    }
    marker = {"symbol": "line-ns", "size": 24, "line": {"width": 3, "color": INK}}
    marks = {"name": "Pinned", "mode": "markers", "x": _rounded(before), "marker": marker}
    marks |= {"y": list(range(len(encodings)))}
    return figure(
        [bars | {"showlegend": False}, *[marks] * bool(pinned)],
        60 + 40 * len(encodings),
        xaxis={"title": {"text": "AUC on test rows"}, "range": _auc_range([*values, *before])},
        yaxis=name_axis([encoding_name(encoding) for encoding in encodings]),
        annotations=[
            {"text": f"<b>{three_places(value)}</b>", "y": row, "font": {"size": 16}}
            | IN_THE_MARGIN
            for row, value in enumerate(values)
        ],
        margin={"r": 64},
        shapes=[] if math.isnan(values[0]) else [guide("", x=round(values[0], 5))],
        showlegend=bool(pinned),
        meta={"title": "AUC of each encoding"},
        uirevision="bars",
        dragmode=False,
        hovermode=False,
    )


def auc_by_subset(result: Simulation, encodings: Sequence[str], subsets: Sequence[str]) -> Figure:
    values = {
        each: _rounded([result.auc(encoding, each) for encoding in encodings]) for each in subsets
    }
    dots = dots_by_encoding(encodings, values, "AUC")
    low, high = _auc_range([auc for each in values.values() for auc in each])
    dots["layout"]["xaxis"]["range"] = [low - 0.01, high + 0.01]  # room for a dot at either end
    dots["layout"]["meta"] = {"title": "AUC of each encoding, by kind of row"}
    dots["layout"]["uirevision"] = "dots"
    return dots


def curves(
    encodings: Sequence[str], steps: Mapping[str, Simulation | None], slider: str, as_gain: bool
) -> Figure:
    """AUC at each stop of a slider, evenly spaced, passing over those not yet computed.

    As a gain over no category, each curve has a band of ± 1 sd over the data sets.
    """
    known = {label: result for label, result in steps.items() if result}
    traces: list[Trace] = []
    for encoding in encodings:
        datasets = [
            each.gains(encoding) if as_gain else each.per_dataset(encoding)
            for each in known.values()
        ]
        means = np.array([mean_of_defined(each) for each in datasets])
        line = {"color": ENCODINGS[encoding].colour, "width": 2.5}
        line["dash"] = "dash" if encoding in ("none", "truth") else "solid"
        curve = {
            "name": encoding_name(encoding),
            "x": list(known),
            "y": _rounded(means),
            "line": line,
        }
        curve |= {"mode": "lines+markers", "marker": {"size": 5}, "hovertemplate": "%{y:.3f}"}
        traces.append(curve | {"legendgroup": encoding})
        if as_gain:
            sds = np.array([sd_of_defined(each) for each in datasets])
            traces.append(_band(encoding, list(known), means - sds, means + sds))
    stops = {"type": "category", "categoryarray": list(steps), "range": [-0.3, len(steps) - 0.7]}
    return figure(
        traces,
        360,
        xaxis={"title": {"text": slider}} | stops,
        yaxis={"title": {"text": f"AUC gained over {named('none')}" if as_gain else "AUC"}},
        hovermode="x unified",
        uirevision=slider,
        meta={"title": f"AUC by {slider[0].lower()}{slider[1:]}"},
        dragmode=False,
    )


def shrinkage_picture(found: Shrinkage) -> Figure:
    points, worked = found.points, found.worked

    def dots(name: str, column: str, colour: str) -> Trace:
        places = {"x": points["count"].tolist(), "y": _rounded(points[column])}
        hover = {"hovertemplate": "%{x} rows: %{y:.3f}"}
        return {"name": name, "mode": "markers", "marker": {"color": colour}} | places | hover

    example = {
        "name": "Worked example",
        "x": [float(worked["count"])] * 2,
        "y": _rounded([worked["raw"], worked["smoothed"]]),
        "marker": {"size": 12, "color": palette.VERMILION},
    }
    return figure(
        [
            dots("Raw mean", "raw", palette.PALE),
            dots("Smoothed", "smoothed", palette.BLUE),
            example,
        ],
        320,
        xaxis={"title": {"text": "Training rows in the category"}, "type": "log", "dtick": 1},
        yaxis={"title": {"text": "Mean of the target"}, "range": [-0.04, 1.04]},
        shapes=[guide("prior", y=found.prior)],
        uirevision="shrinkage",
        meta={"title": f"Each category's mean, smoothed with M = {found.smoothing:g}"},
        dragmode=False,
    )


def _auc_range(values: Sequence[float]) -> list[float]:
    """From chance upward, in round steps, so that the axis seldom moves with a slider."""
    defined = [0.5, 0.8, *(value for value in values if not math.isnan(value))]
    return [math.floor(min(defined) * 20) / 20, math.ceil(max(defined) * 20) / 20]


def _band(encoding: str, stops: list[str], lower: Any, upper: Any) -> Trace:
    """One outline: out along the lower edge, and back along the upper."""
    outline = {"x": stops + stops[::-1], "y": _rounded([*lower, *upper[::-1]]), "mode": "none"}
    fill = {"fill": "toself", "fillcolor": ENCODINGS[encoding].colour, "opacity": 0.13}
    return outline | fill | {"legendgroup": encoding, "showlegend": False, "hoverinfo": "skip"}


def _rounded(values: Any) -> list[float]:
    """A browser is sent hundreds of these figures at once, so spare it the digits."""
    return [round(float(value), 5) for value in values]
