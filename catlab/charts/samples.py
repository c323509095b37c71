"""Sampled rows beside real ones."""

import numpy as np

from catlab.arrays import FloatArray
from catlab.charts import palette
from catlab.charts.figures import Figure, figure, name_axis, plain
from catlab.decoding.samples import ColumnPair, GroupedColumn


def distributions(column: GroupedColumn) -> Figure:
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "x": shares.tolist(),
            "marker": {"color": colour},
            "hovertemplate": "%{x:.1%}",
        }
        for shares, name, colour in zip(
            column.shares, ["Real", "Sampled"], [palette.BLUE, palette.ORANGE], strict=True
        )
    ]
    return figure(
        bars,
        250,
        xaxis={"tickformat": ".0%", "nticks": 4},
        yaxis=name_axis(column.labels, 20) | {"showgrid": False},
        legend={"x": 1, "xanchor": "right"},
        dragmode=False,
        meta={"title": f"{plain(column.name)}: real rows and samples"},
    )


def pair_grid(pair: ColumnPair, joint: FloatArray, colour: str, whose: str) -> Figure:
    """For each group of the pair's first column, how its rows spread over the second's."""
    spread = joint / np.maximum(joint.sum(axis=1, keepdims=True), 1e-12)
    grid = {
        "type": "heatmap",
        "z": spread.tolist(),
        "zmin": 0,
        "zmax": 1,
        "xgap": 2,
        "ygap": 2,
        "colorscale": [[0, "rgba(134,140,150,0.08)"], [1, colour]],
        "showscale": False,
        "hovertemplate": "%{z:.0%} of this line's rows<extra></extra>",
    }

    def axis(column: GroupedColumn) -> dict[str, object]:
        title = {"text": plain(column.name, 30)}
        return name_axis(column.labels, 16) | {"title": title, "showgrid": False}

    across = axis(pair.second) | {"range": [-0.5, len(pair.second.labels) - 0.5]}
    meta = {"title": f"{whose} rows: {plain(pair.first.name)} and {plain(pair.second.name)}"}
    return figure([grid], 300, xaxis=across, yaxis=axis(pair.first), dragmode=False, meta=meta)
