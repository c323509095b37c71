"""The simulation's pictures: scores along the unseen share, and what M does to the means.

A picture that stays the same along a slider is made once, and has `marks` for each stop, which are
laid over its layout. Those that take turns in one plot have their own `uirevision`, or Plotly would
carry an axis over.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from catlab.arrays import FloatArray, IntArray
from catlab.encoders.charts import dots_by_encoding
from catlab.encoders.encodings import ENCODINGS, encoding_name
from catlab.encoders.scoring import mean_of_defined, sd_of_defined
from catlab.simulation.cells import Simulation
from catlab.simulation.own_column import HeldOutCurve
from catlab.simulation.smoothing import CategoryMeans, ErrorCurve
from catlab.theme import palette
from catlab.theme.figures import INK, PAPER, Figure, Trace, figure, guide, plain
from catlab.wording import count
from catlab.wording import figure as three_places

HEIGHT = 310
DOTS, COMMONEST = 250, 40  # categories drawn, and how many of the largest are sure to be
NAMED = 5
Marks = dict[str, Any]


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


def scores_by_share(
    shares: Sequence[float], scores: Mapping[str, FloatArray], metric: str, as_gain: bool = False
) -> Figure:
    """A curve for each encoding, from its scores: (shares, data sets), NaN where not yet known.

    As a gain over no category, each curve has a band of ± 1 sd over the data sets.
    """
    known = ~np.isnan(scores["none"]).all(axis=1)
    x = np.array(shares)[known].tolist()
    traces: list[Trace] = []
    for encoding, own in scores.items():
        values = (own - scores["none"] if as_gain else own)[known]
        means = np.array([mean_of_defined(each) for each in values])
        line = {"color": ENCODINGS[encoding].colour, "width": 2.5}
        line["dash"] = "dash" if encoding in ("none", "truth") else "solid"
        curve = {"name": encoding_name(encoding), "x": x, "y": _rounded(means), "line": line}
        mode = "lines" if known.all() else "lines+markers"
        traces.append(curve | {"mode": mode, "hovertemplate": "%{y:.3f}"})
        if as_gain:
            sds = np.array([sd_of_defined(each) for each in values])
            traces.append(_band(encoding, x, means - sds, means + sds))
    title = f"{metric} gained, ± 1 sd" if as_gain else f"{metric} on test rows"
    return figure(
        traces,
        HEIGHT,
        xaxis={"title": {"text": "Unseen share"}, "range": [-0.01, 1.01], "tickformat": ".0%"},
        yaxis={"title": {"text": title}},
        margin={"r": 196},
        showlegend=False,
        hovermode="x unified",
        uirevision="shares",
        meta={"title": f"{metric} by unseen share"},
        dragmode=False,
    )


def share_marks(unseen_share: float, scores: Mapping[str, float]) -> Marks:
    """A line at the share, and for a legend the encodings in the order of their scores there."""
    lines = [
        f'<span style="color:{ENCODINGS[each].colour}">●</span> '
        f"<b>{three_places(scores[each])}</b> {encoding_name(each)}"
        for each in sorted(scores, key=lambda each: -scores[each])
    ]
    legend = {
        "text": "<br>".join(lines),
        "align": "left",
        "showarrow": False,
        "font": {"size": 12.5},
    }
    place = {"x": 1, "xref": "paper", "xanchor": "left", "y": 1, "yref": "paper", "yanchor": "top"}
    return {"shapes": [guide("", x=unseen_share)], "annotations": [legend | place | {"xshift": 4}]}


def means_against_truth(
    means: CategoryMeans, smoothing: float, truth: str, with_names: bool = False
) -> Figure:
    """A dot for each category, sized by its rows. On the diagonal, its encoding is right."""
    shown = _some(means.counts)
    x, y, counts = means.truth[shown], means.smoothed(smoothing)[shown], means.counts[shown]
    names = [plain(means.names[at], 24) for at in shown]
    across, upward = (
        _range(np.r_[x, means.prior]),
        _range(np.r_[x, means.smoothed(0)[shown], means.prior]),
    )
    sizes = 4 + 20 * np.sqrt(counts / max(counts.max(initial=0), 200))
    marker = {"color": palette.BLUE, "opacity": 0.65, "line": {"color": PAPER, "width": 0.5}}
    dots = {
        "mode": "markers",
        "x": x.astype("f4"),
        "y": y.astype("f4"),
        "marker": marker | {"size": sizes.round().astype("u1")},
        "text": [f"{name}, {count(int(n), 'row')}" for name, n in zip(names, counts, strict=True)],
        "hovertemplate": "%{text}<br>Encoded: %{y:.3~f}<br>" + truth + ": %{x:.3~f}<extra></extra>",
    }
    diagonal = {"type": "line", "line": {"color": INK, "width": 1}, "opacity": 0.6}
    diagonal |= {"x0": across[0], "y0": across[0], "x1": across[1], "y1": across[1]}
    labels = [
        {"text": names[at], "x": x[at], "y": y[at], "font": {"size": 11}, "arrowwidth": 1}
        | {"ax": 24 if x[at] < np.mean(across) else -24, "ay": [-44, 36, -64, 56][order % 4]}
        | {"arrowcolor": palette.GREY, "arrowhead": 0, "bgcolor": PAPER, "opacity": 0.9}
        for order, at in enumerate(_spread_out(x) if with_names else [])
    ]
    return figure(
        [dots],
        HEIGHT,
        xaxis={"title": {"text": f"{truth} (a dot is a category)"}, "range": across},
        yaxis={"title": {"text": "Encoded value"}, "range": upward},
        shapes=[diagonal, guide("prior", y=means.prior)],
        annotations=labels,
        meta={"title": f"Encoded value against {truth.lower()}, at M = {smoothing:g}"},
        dragmode=False,
    )


def errors_by_smoothing(curve: ErrorCurve, pinned: ErrorCurve | None = None) -> Figure:
    """The stops of M are evenly spaced, as they are on the slider."""
    stops, errors = list(curve.errors), list(curve.errors.values())
    line = {"mode": "lines", "y": _rounded(errors), "line": {"color": palette.BLUE, "width": 2.5}}
    traces: list[Trace] = [line | {"hovertemplate": "%{y}<extra></extra>"}]
    if pinned:
        before = {"name": "Pinned", "y": _rounded([pinned.errors[each] for each in stops])}
        traces.append(before | {"mode": "lines", "line": {"color": palette.GREY, "dash": "dot"}})
    if not math.isnan(curve.best):
        best = {"x": [stops.index(curve.best)], "y": _rounded([curve.errors[curve.best]])}
        best |= {"mode": "markers+text", "text": ["best"], "textposition": "top center"}
        marker = {"color": palette.VERMILION, "size": 12}
        traces.append(best | {"marker": marker, "hoverinfo": "skip", "cliponaxis": False})
    yaxis: dict[str, Any] = {"title": {"text": "Error against the true rate"}}
    if isinstance(curve, HeldOutCurve):
        yaxis = {"title": {"text": "Error on held-out rows"}, "tickformat": ".1~%"}
    ticks = {"tickvals": list(range(0, len(stops), 2)), "ticktext": [f"{m:g}" for m in stops[::2]]}
    return figure(
        traces,
        HEIGHT,
        xaxis={"title": {"text": "Smoothing M"}, "range": [-0.5, len(stops) - 0.5]} | ticks,
        yaxis=yaxis,
        showlegend=False,
        meta={"title": "Error by smoothing M"},
        dragmode=False,
    )


def smoothing_marks(stops: Sequence[float], smoothing: float) -> Marks:
    at = stops.index(smoothing)
    line = guide(f" M = {smoothing:g} ", x=at)
    line["label"]["xanchor"] = "left" if at < len(stops) / 2 else "right"
    return {"shapes": [line]}


def _range(values: FloatArray) -> list[float]:
    """It holds these values at every M, so that the dots move and the axes do not."""
    room = 0.06 * (np.ptp(values) or 1)
    return [values.min() - room, values.max() + room]


def _some(counts: FloatArray) -> IntArray:
    """The commonest categories, and an even spread of the rest. The largest come first."""
    order = np.argsort(-counts, kind="stable")
    rest = order[COMMONEST:]
    return np.r_[order[:COMMONEST], rest[:: max(1, math.ceil(len(rest) / (DOTS - COMMONEST)))]]


def _spread_out(x: FloatArray) -> IntArray:
    """The first dot in each of `NAMED` equal stretches of x, so that their names lie apart."""
    stretches = np.digitize(x, np.histogram_bin_edges(x, NAMED)[1:-1])
    return np.unique(stretches, return_index=True)[1]


def _auc_range(values: Sequence[float]) -> list[float]:
    """From chance upward, in round steps, so that the axis seldom moves with a slider."""
    defined = [0.5, 0.8, *(value for value in values if not math.isnan(value))]
    return [math.floor(min(defined) * 20) / 20, math.ceil(max(defined) * 20) / 20]


def _band(encoding: str, stops: list[float], lower: Any, upper: Any) -> Trace:
    """One outline: out along the lower edge, and back along the upper."""
    outline = {"x": stops + stops[::-1], "y": _rounded([*lower, *upper[::-1]]), "mode": "none"}
    fill = {"fill": "toself", "fillcolor": ENCODINGS[encoding].colour, "opacity": 0.13}
    return outline | fill | {"hoverinfo": "skip"}


def _rounded(values: Any) -> list[float]:
    """A browser is sent hundreds of these figures at once, so spare it the digits."""
    return [round(float(value), 5) for value in values]
